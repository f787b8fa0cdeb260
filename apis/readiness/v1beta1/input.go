// Package v1beta1 is the input of the readiness function.
// +kubebuilder:object:generate=true
// +groupName=readiness.fn.crossplane.io
// +versionName=v1beta1
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	// APIVersion is the apiVersion of an Input.
	APIVersion = "readiness.fn.crossplane.io/v1beta1"

	// Kind is the kind of an Input.
	Kind = "Input"

	// ContextKey is where earlier pipeline steps may put Settings. Their
	// scalars override the Input's, and their lists add to it.
	ContextKey = "readiness.fn.crossplane.io"
)

// Input says what a composite resource needs before it is ready. It is written
// in a Composition's pipeline step, and never stored as an object of its own.
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=crossplane
type Input struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Settings `json:",inline"`
}

// Settings are the fields that an Input and the pipeline context share.
type Settings struct {
	// ExpectedResourceCount is met when at least this many desired resources
	// are ready, leaving out the Usages that function-sequencer adds. It is a
	// whole number, which may be quoted.
	// +optional
	ExpectedResourceCount *intstr.IntOrString `json:"expectedResourceCount,omitempty"`

	// ExpectedResourceNames are composition resource names that must each be
	// desired and ready. A name need not be rendered yet.
	// +optional
	ExpectedResourceNames []string `json:"expectedResourceNames,omitempty"`

	// Expectations are rules that can follow the composite's spec.
	// +optional
	Expectations []Expectation `json:"expectations,omitempty"`

	// RequireSynced makes a resource with Synced=False not ready.
	// +optional
	RequireSynced *bool `json:"requireSynced,omitempty"`

	// RequireAllReady makes resources beyond the expectations hold the
	// composite back too.
	// +optional
	RequireAllReady *bool `json:"requireAllReady,omitempty"`

	// MarkOnly marks ready resources and leaves the composite to a later step.
	// Set it on the step that comes before function-sequencer.
	// +optional
	MarkOnly *bool `json:"markOnly,omitempty"`
}

// An Expectation asks for one resource by name, or for several by pattern. Its
// CEL expressions see the observed composite as `xr` and the pipeline context
// as `context`.
// +kubebuilder:validation:ExactlyOneOf=name;pattern
// +kubebuilder:validation:AtMostOneOf=name;count;countExpression
// +kubebuilder:validation:AtMostOneOf=readyWhen;readyExpression
type Expectation struct {
	// Name is a composition resource name.
	// +optional
	Name string `json:"name,omitempty"`

	// Pattern is an RE2 expression that matches whole composition resource
	// names. Every match must be ready.
	// +optional
	Pattern string `json:"pattern,omitempty"`

	// Count is the least number of resources that must match the pattern. It
	// is a whole number, which may be quoted. The default is 1.
	// +optional
	Count *intstr.IntOrString `json:"count,omitempty"`

	// CountExpression is a CEL expression that gives the count.
	// +optional
	CountExpression string `json:"countExpression,omitempty"`

	// When is a CEL expression. The expectation is ignored while it is false.
	// +optional
	When string `json:"when,omitempty"`

	// ReadyWhen says what makes these resources ready. The default is Ready.
	// +optional
	ReadyWhen ReadyWhen `json:"readyWhen,omitempty"`

	// ReadyExpression is a CEL expression that says whether a resource is
	// ready, in place of ReadyWhen. It sees the observed resource as `object`.
	// A resource that lacks a field which the expression reads is not ready.
	// +optional
	ReadyExpression string `json:"readyExpression,omitempty"`
}

// ReadyWhen says what makes a resource ready.
// +kubebuilder:validation:Enum=Ready;Exists
type ReadyWhen string

const (
	// ReadyWhenReady waits for the resource's Ready condition to be True. For
	// Kubernetes' own kinds, it waits for what their status calls ready.
	ReadyWhenReady ReadyWhen = "Ready"

	// ReadyWhenExists waits only for the resource to be created. It is for
	// kinds that never have a Ready condition, such as a ProviderConfig.
	ReadyWhenExists ReadyWhen = "Exists"
)
