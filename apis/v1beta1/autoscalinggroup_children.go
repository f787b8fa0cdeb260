package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A TrafficSource is a load balancer or target group that instances join.
// +kubebuilder:validation:XValidation:rule="[has(self.identifier), has(self.identifierRef), has(self.identifierSelector)].filter(x, x).size() == 1",message="set exactly one of identifier, identifierRef and identifierSelector"
type TrafficSource struct {
	// Identifier is a target group's ARN, or a Classic Load Balancer's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=511
	// +optional
	Identifier *string `json:"identifier,omitempty"`

	// IdentifierRef names a target group (an ELB if type is elb) to take identifier from.
	// +optional
	IdentifierRef *Reference `json:"identifierRef,omitempty"`

	// IdentifierSelector selects a target group (an ELB if type is elb) to take identifier from.
	// +optional
	IdentifierSelector *Selector `json:"identifierSelector,omitempty"`

	// Type of the source. AWS works it out from the identifier if it is left out.
	// +kubebuilder:validation:Enum=elb;elbv2;vpc-lattice
	// +optional
	Type *string `json:"type,omitempty"`
}

// A NotificationConfiguration sends a group's events to one SNS topic.
// +kubebuilder:validation:XValidation:rule="[has(self.topicARN), has(self.topicARNRef), has(self.topicARNSelector)].filter(x, x).size() == 1",message="set exactly one of topicARN, topicARNRef and topicARNSelector"
type NotificationConfiguration struct {
	// TopicARN is the topic's ARN.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	TopicARN *string `json:"topicARN,omitempty"`

	// TopicARNRef names a Topic to take topicARN from.
	// +optional
	TopicARNRef *Reference `json:"topicARNRef,omitempty"`

	// TopicARNSelector selects a Topic to take topicARN from.
	// +optional
	TopicARNSelector *Selector `json:"topicARNSelector,omitempty"`

	// NotificationTypes lists the events, such as autoscaling:EC2_INSTANCE_LAUNCH.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	NotificationTypes []string `json:"notificationTypes"`
}

// A LifecycleHook pauses instances as they launch or terminate.
// +kubebuilder:validation:XValidation:rule="[has(self.notificationTargetARN), has(self.notificationTargetARNRef), has(self.notificationTargetARNSelector)].filter(x, x).size() <= 1",message="set only one of notificationTargetARN, notificationTargetARNRef and notificationTargetARNSelector"
// +kubebuilder:validation:XValidation:rule="[has(self.roleARN), has(self.roleARNRef), has(self.roleARNSelector)].filter(x, x).size() <= 1",message="set only one of roleARN, roleARNRef and roleARNSelector"
type LifecycleHook struct {
	// LifecycleHookName is the hook's name, unique in the group.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_/-]+$`
	LifecycleHookName string `json:"lifecycleHookName"`

	// LifecycleTransition is when the hook runs.
	// +kubebuilder:validation:Enum="autoscaling:EC2_INSTANCE_LAUNCHING";"autoscaling:EC2_INSTANCE_TERMINATING"
	LifecycleTransition string `json:"lifecycleTransition"`

	// HeartbeatTimeout is how many seconds the instance waits. AWS's default is 3600.
	// +kubebuilder:validation:Minimum=30
	// +kubebuilder:validation:Maximum=7200
	// +optional
	HeartbeatTimeout *int32 `json:"heartbeatTimeout,omitempty"`

	// DefaultResult applies when the wait times out. AWS's default is ABANDON.
	// +kubebuilder:validation:Enum=CONTINUE;ABANDON
	// +optional
	DefaultResult *string `json:"defaultResult,omitempty"`

	// NotificationMetadata is added to each notification. AWS keeps it when it is removed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4000
	// +optional
	NotificationMetadata *string `json:"notificationMetadata,omitempty"`

	// NotificationTargetARN is the SNS topic, SQS queue or Lambda function to notify.
	// EventBridge is told in any case.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1600
	// +optional
	NotificationTargetARN *string `json:"notificationTargetARN,omitempty"`

	// NotificationTargetARNRef names a Topic to take notificationTargetARN from.
	// +optional
	NotificationTargetARNRef *Reference `json:"notificationTargetARNRef,omitempty"`

	// NotificationTargetARNSelector selects a Topic to take notificationTargetARN from.
	// +optional
	NotificationTargetARNSelector *Selector `json:"notificationTargetARNSelector,omitempty"`

	// RoleARN is the role that publishes to an SNS or SQS target. It is not sent beside a
	// Lambda target or none. AWS keeps it when it is removed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1600
	// +optional
	RoleARN *string `json:"roleARN,omitempty"`

	// RoleARNRef names a Role to take roleARN from.
	// +optional
	RoleARNRef *Reference `json:"roleARNRef,omitempty"`

	// RoleARNSelector selects a Role to take roleARN from.
	// +optional
	RoleARNSelector *Selector `json:"roleARNSelector,omitempty"`
}

// A WarmPool keeps initialised instances beside the group.
// +structType=atomic
type WarmPool struct {
	// MinSize is the fewest instances in the pool. AWS's default is 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MinSize *int32 `json:"minSize,omitempty"`

	// MaxGroupPreparedCapacity is the most instances in the group and pool together.
	// AWS's default, -1, is the group's maxSize.
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxGroupPreparedCapacity *int32 `json:"maxGroupPreparedCapacity,omitempty"`

	// PoolState is the state that pooled instances wait in. AWS's default is Stopped.
	// +kubebuilder:validation:Enum=Stopped;Running;Hibernated
	// +optional
	PoolState string `json:"poolState,omitempty"`

	// InstanceReusePolicy says whether instances return to the pool.
	// +optional
	InstanceReusePolicy *InstanceReusePolicy `json:"instanceReusePolicy,omitempty"`
}

// An InstanceReusePolicy says whether instances return to the warm pool.
type InstanceReusePolicy struct {
	// ReuseOnScaleIn returns instances to the pool on scale-in. AWS's default is false.
	// +optional
	ReuseOnScaleIn *bool `json:"reuseOnScaleIn,omitempty"`
}

// A ScheduledAction resizes the group once, or on a schedule. Sizes that it
// leaves out stay as they are.
// +kubebuilder:validation:XValidation:rule="has(self.minSize) || has(self.maxSize) || has(self.desiredCapacity)",message="set at least one of minSize, maxSize and desiredCapacity"
// +kubebuilder:validation:XValidation:rule="has(self.recurrence) || has(self.startTime)",message="set recurrence or startTime"
// +kubebuilder:validation:XValidation:rule="!has(self.minSize) || !has(self.maxSize) || self.minSize <= self.maxSize",message="minSize must not be greater than maxSize",fieldPath=".minSize"
type ScheduledAction struct {
	// ScheduledActionName is the action's name, unique in the group.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ScheduledActionName string `json:"scheduledActionName"`

	// MinSize is the minimum to set.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MinSize *int32 `json:"minSize,omitempty"`

	// MaxSize is the maximum to set.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxSize *int32 `json:"maxSize,omitempty"`

	// DesiredCapacity is the size to set.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	DesiredCapacity *int32 `json:"desiredCapacity,omitempty"`

	// Recurrence is a cron expression of five fields. Without it, the action runs once.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^\S+( \S+){4}$`
	// +optional
	Recurrence *string `json:"recurrence,omitempty"`

	// TimeZone of the recurrence, such as Europe/Berlin. AWS's default is UTC.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	TimeZone *string `json:"timeZone,omitempty"`

	// StartTime is when the action runs, or its recurrence begins. An action without
	// recurrence counts as done once this has passed.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`

	// EndTime is when the recurrence ends.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
}
