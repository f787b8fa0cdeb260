// Package v1beta1 holds the provider's Kubernetes types and the validation that
// the API server applies to them.
// +kubebuilder:object:generate=true
// +groupName=autoscaling.aws.m.crossplane.io
// +versionName=v1beta1
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// go generate reaches this package last, when all CRDs are written.
//go:generate go run ../../hack/apidocs ../../docs/api.md ../../package/provider/crds ../../package/function/input

// The API group and version of every kind in this package.
const (
	Group   = "autoscaling.aws.m.crossplane.io"
	Version = "v1beta1"
)

// SchemeGroupVersion is Group and Version together.
var SchemeGroupVersion = schema.GroupVersion{Group: Group, Version: Version}

var schemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
	metav1.AddToGroupVersion(s, SchemeGroupVersion)
	return nil
})

// AddToScheme adds every kind in this package to s.
func AddToScheme(s *runtime.Scheme) error {
	return schemeBuilder.AddToScheme(s)
}

func register(objects ...runtime.Object) {
	schemeBuilder.Register(func(s *runtime.Scheme) error {
		s.AddKnownTypes(SchemeGroupVersion, objects...)
		return nil
	})
}
