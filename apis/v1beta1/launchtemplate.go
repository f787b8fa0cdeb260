package v1beta1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LaunchTemplateKind is the kind of a LaunchTemplate.
const LaunchTemplateKind = "LaunchTemplate"

// TemplateSettings describe the launch template in AWS.
type TemplateSettings struct {
	// LaunchTemplateData is what instances are launched with. Each change to it
	// makes one new version, which also carries the undeclared settings that the
	// template had when it was created or taken over.
	// +optional
	LaunchTemplateData *LaunchTemplateData `json:"launchTemplateData,omitempty"`

	// Tags of the template itself, which make no new version. Tags that others
	// made are left alone. Instances are tagged by launchTemplateData.tagSpecifications.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:XValidation:rule="size(self) <= 49",message="too many tags: AWS allows 50, and the provider's owner tag is one of them"
	// +kubebuilder:validation:XValidation:rule="self.all(t, t.key != 'autoscaling.aws.m.crossplane.io/owner')",message="the owner tag is set by the provider"
	// +listType=map
	// +listMapKey=key
	// +optional
	Tags []TemplateTag `json:"tags,omitempty"`
}

// A TemplateTag is a key and a value on a launch template, or on what it launches.
type TemplateTag struct {
	// Key of the tag.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="!self.lowerAscii().startsWith('aws:')",message="tag keys that start with aws: are reserved by AWS"
	Key string `json:"key"`

	// Value of the tag.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Value string `json:"value,omitempty"`
}

// LaunchTemplateParameters are the enforced settings of a launch template.
// +kubebuilder:validation:XValidation:rule="!has(self.imageFrom) || !self.?launchTemplateData.?imageID.hasValue()",message="imageFrom stands in place of launchTemplateData.imageID: set only one",fieldPath=".imageFrom"
type LaunchTemplateParameters struct {
	// Region is the AWS region of the template. It cannot be changed.
	// +kubebuilder:validation:Pattern=`^[a-z]+(-[a-z]+)+-[0-9]+$`
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="region cannot be changed: a template cannot move, so make a new resource"
	Region string `json:"region"`

	// DefaultVersion is the version that $Default stands for: a number, or $Latest
	// to move it with each new version. Left out, it stays where it is, which is 1
	// for a new template.
	// +kubebuilder:validation:MaxLength=18
	// +kubebuilder:validation:XValidation:rule="self == '$Latest' || self.matches('^[1-9][0-9]*$')",message="defaultVersion must be a version number or $Latest"
	// +optional
	DefaultVersion *string `json:"defaultVersion,omitempty"`

	// ImageFrom follows an image, in place of launchTemplateData.imageID. Each image
	// that is taken makes an ordinary version. If it is removed, the image stays.
	// +optional
	ImageFrom *ImageFrom `json:"imageFrom,omitempty"`

	TemplateSettings `json:",inline"`
}

// LaunchTemplateSpec is the desired state of a launch template.
// +kubebuilder:validation:XValidation:rule="!self.managementPolicies.exists(p, p == '*' || p == 'Create') || has(self.forProvider.launchTemplateData) || has(self.forProvider.imageFrom) || self.?initProvider.?launchTemplateData.hasValue()",message="launchTemplateData is required, in forProvider or initProvider",fieldPath=".forProvider.launchTemplateData"
type LaunchTemplateSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// ForProvider holds the settings that are sent on create and enforced
	// afterwards. A setting that is removed is left out of the next version. One
	// that was never here is left alone.
	ForProvider LaunchTemplateParameters `json:"forProvider"`

	// InitProvider holds settings that go into the first version and are never
	// enforced. forProvider wins where both have one.
	// +optional
	InitProvider TemplateSettings `json:"initProvider,omitzero"`
}

// LaunchTemplateObservation is a launch template as AWS describes it.
type LaunchTemplateObservation struct {
	// ID of the template.
	// +optional
	ID string `json:"id,omitempty"`

	// LaunchTemplateName is the template's name in AWS.
	// +optional
	LaunchTemplateName string `json:"launchTemplateName,omitempty"`

	// LatestVersion is the number that referring groups follow. It moves only to a
	// version that the provider made, or found when it took the template over. For a
	// template that it only observes, it is AWS's latest.
	// +optional
	LatestVersion int64 `json:"latestVersion,omitempty"`

	// DefaultVersion is the number that $Default stands for.
	// +optional
	DefaultVersion int64 `json:"defaultVersion,omitempty"`

	// UserDataSecretVersion is the resourceVersion of the user data's Secret that
	// this status is about.
	// +optional
	UserDataSecretVersion string `json:"userDataSecretVersion,omitempty"`

	// CreateTime is when the template was created.
	// +optional
	CreateTime *metav1.Time `json:"createTime,omitempty"`

	// Tags lists all of the template's tags, whoever made them.
	// +optional
	Tags map[string]string `json:"tags,omitempty"`

	// LaunchTemplateData is the latest version, without its user data. It has the
	// shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	LaunchTemplateData *LaunchTemplateData `json:"launchTemplateData,omitempty"`
}

// LaunchTemplateStatus is the observed state of a launch template.
type LaunchTemplateStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	ResourceStatus             `json:",inline"`

	// AtProvider is the template as AWS last described it.
	// +optional
	AtProvider LaunchTemplateObservation `json:"atProvider,omitzero"`

	// Image says which image is in use and which waits, if the spec has imageFrom.
	// +optional
	Image *ImageStatus `json:"image,omitempty"`
}

// A LaunchTemplate is an EC2 launch template. Each edit makes one new version,
// which the groups that refer to it follow.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,managed,aws}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=".status.atProvider.id"
// +kubebuilder:printcolumn:name="LATEST",type=integer,JSONPath=".status.atProvider.latestVersion"
// +kubebuilder:printcolumn:name="DEFAULT",type=integer,JSONPath=".status.atProvider.defaultVersion"
// +kubebuilder:printcolumn:name="ROLLOUT",type=string,JSONPath=".status.conditions[?(@.type=='RolledOut')].reason"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".metadata.annotations.crossplane\\.io/external-name",priority=1
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type LaunchTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state of the template.
	Spec LaunchTemplateSpec `json:"spec"`

	// Status is the observed state of the template.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status LaunchTemplateStatus `json:"status,omitzero"`
}

// GetManagedStatus returns Crossplane's part of the status.
func (t *LaunchTemplate) GetManagedStatus() *xpv2.ManagedResourceStatus {
	return &t.Status.ManagedResourceStatus
}

// GetResourceStatus returns the part of the status that all managed kinds share.
func (t *LaunchTemplate) GetResourceStatus() *ResourceStatus { return &t.Status.ResourceStatus }

// GetLastHandledReconcileAt returns the last reconcile request that was handled.
func (t *LaunchTemplate) GetLastHandledReconcileAt() string {
	return t.Status.LastHandledReconcileAt
}

// SetLastHandledReconcileAt records that a reconcile request was handled.
func (t *LaunchTemplate) SetLastHandledReconcileAt(token string) {
	t.Status.LastHandledReconcileAt = token
}

// LaunchTemplateList is a list of LaunchTemplates.
// +kubebuilder:object:root=true
type LaunchTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LaunchTemplate `json:"items"`
}

func init() { register(&LaunchTemplate{}, &LaunchTemplateList{}) }
