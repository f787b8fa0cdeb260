package v1beta1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kinds that a resource's spec.providerConfigRef can name.
const (
	ClusterProviderConfigKind = "ClusterProviderConfig"
	ProviderConfigKind        = "ProviderConfig"
)

func init() {
	register(&ClusterProviderConfig{}, &ClusterProviderConfigList{}, &ProviderConfig{}, &ProviderConfigList{})
}

// A ClusterProviderConfig says how to reach an AWS account. Resources in every
// namespace can use it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories={crossplane,provider,aws}
// +kubebuilder:printcolumn:name="SOURCE",type=string,JSONPath=".spec.credentials.source"
// +kubebuilder:printcolumn:name="USERS",type=integer,JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type ClusterProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which credentials to use, and where to send requests.
	// +kubebuilder:validation:XValidation:rule="!has(self.credentials.secretRef) || has(self.credentials.secretRef.__namespace__)",message="a ClusterProviderConfig must give the Secret's namespace",fieldPath=".credentials.secretRef"
	// +kubebuilder:validation:XValidation:rule="!has(self.credentials.webIdentity) || !has(self.credentials.webIdentity.tokenSecretRef) || has(self.credentials.webIdentity.tokenSecretRef.__namespace__)",message="a ClusterProviderConfig must give the Secret's namespace",fieldPath=".credentials.webIdentity.tokenSecretRef"
	Spec ProviderConfigSpec `json:"spec"`

	// Status says how many resources use this config.
	// +optional
	Status ProviderConfigStatus `json:"status,omitempty"`
}

// A ClusterProviderConfigList is a list of ClusterProviderConfigs.
// +kubebuilder:object:root=true
type ClusterProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterProviderConfig `json:"items"`
}

// A ProviderConfig says how the resources of one namespace reach an AWS account.
// It belongs to a tenant: it reads Secrets of its own namespace only, cannot use
// the provider pod's identity, files or environment, and cannot set an endpoint.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,provider,aws}
// +kubebuilder:printcolumn:name="SOURCE",type=string,JSONPath=".spec.credentials.source"
// +kubebuilder:printcolumn:name="USERS",type=integer,JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which credentials to use.
	// +kubebuilder:validation:XValidation:rule="self.credentials.source in ['Secret', 'WebIdentity']",message="a ProviderConfig cannot use the provider pod's identity: use Secret or WebIdentity, or a ClusterProviderConfig",fieldPath=".credentials.source"
	// +kubebuilder:validation:XValidation:rule="!has(self.credentials.webIdentity) || !has(self.credentials.webIdentity.tokenFile)",message="a ProviderConfig cannot read the provider pod's files: use tokenSecretRef, or a ClusterProviderConfig",fieldPath=".credentials.webIdentity.tokenFile"
	// +kubebuilder:validation:XValidation:rule="!has(self.endpoint)",message="a ProviderConfig cannot set an endpoint: remove it, or use a ClusterProviderConfig",fieldPath=".endpoint"
	Spec ProviderConfigSpec `json:"spec"`

	// Status says how many resources use this config.
	// +optional
	Status ProviderConfigStatus `json:"status,omitempty"`
}

// A ProviderConfigList is a list of ProviderConfigs.
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ProviderConfig `json:"items"`
}

// ProviderConfigSpec is the spec of both kinds of provider config.
type ProviderConfigSpec struct {
	// Credentials that the provider starts from.
	Credentials ProviderCredentials `json:"credentials"`

	// AssumeRoleChain lists IAM roles to assume in order, each with the
	// credentials of the one before. The last role makes the calls.
	// +kubebuilder:validation:MaxItems=10
	// +listType=atomic
	// +optional
	AssumeRoleChain []AssumeRole `json:"assumeRoleChain,omitempty"`

	// Endpoint replaces AWS's public endpoints. Only a ClusterProviderConfig can set it.
	// +optional
	Endpoint *ProviderEndpoint `json:"endpoint,omitempty"`

	// EventQueues lists SQS queues that EventBridge feeds. With one, this config's groups
	// in its region learn of Spot warnings and of changes within seconds. The provider
	// deletes every message, so nothing else may read the queue.
	// +kubebuilder:validation:MaxItems=40
	// +listType=map
	// +listMapKey=url
	// +optional
	EventQueues []EventQueue `json:"eventQueues,omitempty"`
}

// TypeEventQueuesReadable is the condition of a config with eventQueues. It is False while one of them fails.
const TypeEventQueuesReadable xpv2.ConditionType = "EventQueuesReadable"

// An EventQueue is an SQS queue, such as cluster/events/queue.yaml makes.
type EventQueue struct {
	// Region of the queue, and of the groups that it is about.
	// +kubebuilder:validation:Pattern=`^[a-z]+(-[a-z]+)+-[0-9]+$`
	// +kubebuilder:validation:MaxLength=40
	Region string `json:"region"`

	// URL of the queue. It only names the queue: requests go to the config's endpoint.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@?# ]+/[^?# ]+$')",message="must be a queue's URL, such as https://sqs.eu-west-1.amazonaws.com/111122223333/nodes"
	URL string `json:"url"`
}

// ProviderConfigStatus is the status of both kinds of provider config.
type ProviderConfigStatus struct {
	xpv2.ProviderConfigStatus `json:",inline"`
}

// A CredentialsSource is where credentials come from.
// +kubebuilder:validation:Enum=Secret;IRSA;PodIdentity;WebIdentity;InjectedIdentity
type CredentialsSource string

// The sources of credentials.
const (
	CredentialsSourceSecret           CredentialsSource = "Secret"
	CredentialsSourceIRSA             CredentialsSource = "IRSA"
	CredentialsSourcePodIdentity      CredentialsSource = "PodIdentity"
	CredentialsSourceWebIdentity      CredentialsSource = "WebIdentity"
	CredentialsSourceInjectedIdentity CredentialsSource = "InjectedIdentity"
)

// ProviderCredentials are a source of credentials and its settings.
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="source Secret needs secretRef"
// +kubebuilder:validation:XValidation:rule="self.source == 'Secret' || !has(self.secretRef)",message="secretRef is used only with source Secret"
// +kubebuilder:validation:XValidation:rule="self.source != 'WebIdentity' || has(self.webIdentity)",message="source WebIdentity needs webIdentity"
// +kubebuilder:validation:XValidation:rule="self.source == 'WebIdentity' || !has(self.webIdentity)",message="webIdentity is used only with source WebIdentity"
type ProviderCredentials struct {
	// Source of the credentials. Secret reads access keys from secretRef.
	// WebIdentity trades an OIDC token for a role. The rest use the provider pod's
	// own identity, and only a ClusterProviderConfig can name them: IRSA (IAM roles
	// for service accounts), PodIdentity (EKS Pod Identity) and InjectedIdentity
	// (the AWS SDK's default chain).
	Source CredentialsSource `json:"source"`

	// SecretRef names the key of a Secret that holds access keys in the format of
	// AWS's credentials file. It is for source Secret.
	// +optional
	SecretRef *CredentialsSecretRef `json:"secretRef,omitempty"`

	// WebIdentity names the role and the token for source WebIdentity.
	// +optional
	WebIdentity *WebIdentity `json:"webIdentity,omitempty"`
}

// A CredentialsSecretRef names one key of a Secret.
type CredentialsSecretRef struct {
	// Namespace of the Secret. A ClusterProviderConfig must give it. A
	// ProviderConfig can leave it out, and can name no namespace but its own.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Name of the Secret.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// Key in the Secret's data.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
	Key string `json:"key"`
}

// WebIdentity is an IAM role, and an OIDC token that the role trusts.
// +kubebuilder:validation:XValidation:rule="has(self.tokenSecretRef) != has(self.tokenFile)",message="set exactly one of tokenSecretRef and tokenFile"
type WebIdentity struct {
	AssumedRole `json:",inline"`

	// TokenSecretRef names the key of a Secret that holds the token.
	// +optional
	TokenSecretRef *CredentialsSecretRef `json:"tokenSecretRef,omitempty"`

	// TokenFile is the path of the token in the provider's pod. It is read again at
	// each renewal. Only a ClusterProviderConfig can set it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	TokenFile string `json:"tokenFile,omitempty"`
}

// An AssumedRole is an IAM role and the name of the session to open in it.
type AssumedRole struct {
	// RoleARN is the role to assume, such as arn:aws:iam::111122223333:role/nodes.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[!-~]+$')",message="must be the ARN of an IAM role, such as arn:aws:iam::111122223333:role/nodes"
	RoleARN string `json:"roleARN"`

	// RoleSessionName names the session in CloudTrail. Defaults to provider-aws-autoscaling.
	// +kubebuilder:validation:MinLength=2
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[\w+=,.@-]*$`
	// +optional
	RoleSessionName string `json:"roleSessionName,omitempty"`
}

// AssumeRole is one step of a role chain.
type AssumeRole struct {
	AssumedRole `json:",inline"`

	// ExternalID is the value that the role's trust policy asks for, if any.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1224
	// +kubebuilder:validation:Pattern=`^[\w+=,.@:/-]*$`
	// +optional
	ExternalID string `json:"externalID,omitempty"`
}

// A ProviderEndpoint is an address that stands in for AWS.
type ProviderEndpoint struct {
	// URL that receives every request to AWS, in every region.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@?# ]+(/[^?# ]*)?$')",message="must be an http or https URL with no user or query, such as https://aws.example.com"
	URL string `json:"url"`
}
