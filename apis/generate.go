// Package apis names the release, and holds the commands that generate code and CRDs
// from the types in its subfolders. Run them with `make generate`.
package apis

// angryjet needs a package that compiles, so the deep copies come first.

//go:generate go tool -modfile=../tools/go.mod controller-gen object paths=./v1beta1
//go:generate go tool -modfile=../tools/go.mod angryjet generate-methodsets ./v1beta1
//go:generate ../hack/generate-crds.sh
//go:generate go run ../hack/iampolicy ../cluster/iam/policy.json
