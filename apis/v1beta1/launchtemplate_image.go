package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ImageFrom makes a template follow the image that a Systems Manager parameter names.
type ImageFrom struct {
	// SSMParameter is the name or the ARN of a parameter whose value is an AMI's ID.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^(arn:aws[a-z-]*:ssm:[a-z0-9-]+:[0-9]*:parameter)?[a-zA-Z0-9_./-]+(:[a-zA-Z0-9_.-]+)?$')",message="must be a parameter's name or ARN, with no resolve:ssm: before it"
	SSMParameter string `json:"ssmParameter"`

	// MinAge is how old an image must be, by its creation date, before it is taken.
	// It lies between 0s and 8760h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="(self == '0' || self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')) && duration(self) <= duration('8760h')",message="must be a duration between 0s and 8760h, such as 72h"
	// +kubebuilder:default="72h"
	// +optional
	MinAge *metav1.Duration `json:"minAge,omitempty"`

	// Exclude lists images that are never taken. Adding the one in use goes back to
	// the newest other that qualifies.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=21
	// +kubebuilder:validation:items:Pattern=`^ami-[0-9a-z]+$`
	// +listType=atomic
	// +optional
	Exclude []string `json:"exclude,omitempty"`
}

// ImageStatus says where a template stands that has imageFrom.
type ImageStatus struct {
	// Current is the image of the version that groups follow.
	// +optional
	Current *Image `json:"current,omitempty"`

	// Architecture is that of the current image, as EC2 last showed it.
	// +optional
	Architecture string `json:"architecture,omitempty"`

	// Waiting is the image that is to be taken next.
	// +optional
	Waiting *WaitingImage `json:"waiting,omitempty"`

	// RolledOut is the last image that every following group came to run.
	// +optional
	RolledOut *Image `json:"rolledOut,omitempty"`

	// Failed lists the last images whose rollout failed or was aborted. They are not taken again.
	// +optional
	Failed []string `json:"failed,omitempty"`

	// Parameter is the one that History is about.
	// +optional
	Parameter string `json:"parameter,omitempty"`

	// History lists the images that the parameter was seen to name, oldest first, without those that it recalled.
	// +optional
	History []Image `json:"history,omitempty"`

	// FromParameter is true if the parameter has named the current image.
	// +optional
	FromParameter bool `json:"fromParameter,omitempty"`
}

// An Image is an AMI.
type Image struct {
	// ID is the image's in EC2.
	ID string `json:"id"`

	// Name is the image's in EC2.
	// +optional
	Name string `json:"name,omitempty"`

	// CreationDate is unset if EC2 does not show the image.
	// +optional
	CreationDate *metav1.Time `json:"creationDate,omitempty"`
}

// A WaitingImage is one that the template has yet to take.
type WaitingImage struct {
	Image `json:",inline"`

	// DueTime is when it is minAge old.
	DueTime metav1.Time `json:"dueTime"`

	// WaitingFor names the groups that must first finish with the current image, if any.
	// +optional
	WaitingFor string `json:"waitingFor,omitempty"`
}
