// Package readiness holds the versions of the readiness function's input.
package readiness

//go:generate go tool -modfile=../../tools/go.mod controller-gen object crd:crdVersions=v1 paths=./... output:crd:artifacts:config=../../package/function/input
