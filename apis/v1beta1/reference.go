package v1beta1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// A Reference names a Kubernetes resource that holds an AWS identifier.
type Reference struct {
	// Name of the referenced resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace of the referenced resource. Defaults to this resource's own.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
	// it, every installed kind that this field can refer to is searched.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	APIGroup string `json:"apiGroup,omitempty"`

	// Policy for resolving this reference. Unless resolve is IfNotPresent, the
	// value follows the referenced resource.
	// +optional
	Policy *ReferencePolicy `json:"policy,omitempty"`
}

// A Selector finds, by Kubernetes labels, resources that hold AWS identifiers.
// +structType=atomic
type Selector struct {
	// MatchLabels are the Kubernetes labels (not AWS tags) that a resource must have.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	MatchLabels map[string]string `json:"matchLabels,omitempty"`

	// MatchControllerRef selects only resources that have the same controller,
	// usually a composite resource, as this one.
	// +optional
	MatchControllerRef *bool `json:"matchControllerRef,omitempty"`

	// Namespace to search. Defaults to this resource's own.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
	// installed kind that this field can refer to is searched.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	APIGroup string `json:"apiGroup,omitempty"`

	// Policy for resolving this selector. Unless resolve is IfNotPresent, the
	// value follows the matching resources.
	// +optional
	Policy *ReferencePolicy `json:"policy,omitempty"`
}

// A ReferencePolicy says when a reference or selector is resolved, and whether it must be.
type ReferencePolicy struct {
	// Resolve is Always by default, unlike in other providers: the value follows
	// its target. IfNotPresent pins the first result until the reference is edited.
	// +kubebuilder:validation:Enum=Always;IfNotPresent
	// +optional
	Resolve *xpv2.ResolvePolicy `json:"resolve,omitempty"`

	// Resolution is Required by default: a failure is an error, and holds back what
	// needs the value. With Optional, the last value stays, or the field is left out.
	// +kubebuilder:validation:Enum=Required;Optional
	// +optional
	Resolution *xpv2.ResolutionPolicy `json:"resolution,omitempty"`
}

// A ResolvedReference is one identifier that a reference or selector led to.
type ResolvedReference struct {
	// Path of the field that takes the value.
	Path string `json:"path"`

	// APIGroup of the resource that the value was read from.
	APIGroup string `json:"apiGroup"`

	// Kind of the resource that the value was read from.
	Kind string `json:"kind"`

	// Namespace of that resource. Empty if it is cluster-scoped.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Name of that resource.
	Name string `json:"name"`

	// Value is the AWS identifier.
	Value string `json:"value"`

	// Version is a launch template's latest version number.
	// +optional
	Version string `json:"version,omitempty"`

	// Fingerprint of the reference or selector that led here. A pinned value or a
	// selector's choice is dropped when it no longer matches.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`
}
