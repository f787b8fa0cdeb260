package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// InstanceRefresh says how running instances are replaced.
type InstanceRefresh struct {
	// Strategy replaces whole instances (Rolling, AWS's default) or only their root volumes.
	// A group with nodes takes only Rolling.
	// +kubebuilder:validation:Enum=Rolling;ReplaceRootVolume
	// +optional
	Strategy string `json:"strategy,omitempty"`

	// Preferences tune the refresh. Changing them does not start one.
	// +optional
	Preferences *RefreshPreferences `json:"preferences,omitempty"`

	// Paused holds a rollout that has not started, and pauses one that has. Without
	// nodes, AWS fails a refresh after 14 days.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Sequence orders this group's rollouts after those of other groups in its namespace.
	// +optional
	Sequence *RolloutSequence `json:"sequence,omitempty"`

	// Windows lists when a rollout may start and take further instances. With none,
	// it always may. Going back after a failure waits for no window.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	// +optional
	Windows []RolloutWindow `json:"windows,omitempty"`

	// Freezes lists periods in which every window stays closed.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Freezes []RolloutFreeze `json:"freezes,omitempty"`
}

// A RolloutWindow is a period that comes again and again.
type RolloutWindow struct {
	// Schedule says when the window opens, as five fields of cron, such as "0 2 * * MON-THU".
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^ *([^ ]+ +){4}[^ ]+ *$')",message="must be five fields of cron: minute, hour, day of the month, month and weekday"
	Schedule string `json:"schedule"`

	// Duration is how long it stays open. It lies between 1s and 744h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('744h')",message="must be a duration between 1s and 744h, such as 4h"
	Duration metav1.Duration `json:"duration"`

	// TimeZone is an IANA name, such as Europe/Berlin. It defaults to UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
}

// A RolloutFreeze is one period without rollouts.
// +kubebuilder:validation:XValidation:rule="self.until > self.from",message="a freeze must end after it starts",fieldPath=".until"
type RolloutFreeze struct {
	// From is when it starts, such as 2027-11-25T00:00:00Z.
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	From string `json:"from"`

	// Until is when it ends.
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	Until string `json:"until"`
}

// A RolloutSequence places a group in a wave. A wave starts when every group in the
// lower waves of the same sequence is rolled out.
type RolloutSequence struct {
	// Name is shared by the groups of one sequence.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Wave is the group's place in the sequence. Groups of one wave roll together.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	Wave int32 `json:"wave"`
}

// RefreshPreferences tune an instance refresh.
// +kubebuilder:validation:XValidation:rule="!has(self.maxHealthyPercentage) || (has(self.minHealthyPercentage) && self.maxHealthyPercentage - self.minHealthyPercentage <= 100)",message="maxHealthyPercentage needs a minHealthyPercentage at most 100 below it",fieldPath=".maxHealthyPercentage"
// +kubebuilder:validation:XValidation:rule="!has(self.checkpointDelay) || has(self.checkpointPercentages)",message="checkpointDelay needs checkpointPercentages",fieldPath=".checkpointDelay"
type RefreshPreferences struct {
	// AutoRollback returns instances to the old launch source if the refresh fails.
	// With nodes it defaults to true.
	// +optional
	AutoRollback *bool `json:"autoRollback,omitempty"`

	// AlarmSpecification names CloudWatch alarms that fail the refresh.
	// +optional
	AlarmSpecification *AlarmSpecification `json:"alarmSpecification,omitempty"`

	// BakeTime is how many seconds to wait at the end before the refresh succeeds.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=172800
	// +optional
	BakeTime *int32 `json:"bakeTime,omitempty"`

	// CheckpointPercentages lists, in ascending order, where the refresh pauses.
	// The last must be 100 for every instance to be replaced.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:Minimum=1
	// +kubebuilder:validation:items:Maximum=100
	// +kubebuilder:validation:XValidation:rule="self.isSorted()",message="checkpointPercentages must ascend"
	// +optional
	CheckpointPercentages []int32 `json:"checkpointPercentages,omitempty"`

	// CheckpointDelay is how many seconds each pause lasts. AWS's default is 3600.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=172800
	// +optional
	CheckpointDelay *int32 `json:"checkpointDelay,omitempty"`

	// InstanceWarmup is how many seconds to wait after a new instance is in service.
	// It defaults to defaultInstanceWarmup, then healthCheckGracePeriod.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	InstanceWarmup *int32 `json:"instanceWarmup,omitempty"`

	// MinHealthyPercentage is the share of the desired capacity that stays in service.
	// It defaults to the maintenance policy's, then 90.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	MinHealthyPercentage *int32 `json:"minHealthyPercentage,omitempty"`

	// MaxHealthyPercentage is the share of the desired capacity that may run at once.
	// +kubebuilder:validation:Minimum=100
	// +kubebuilder:validation:Maximum=200
	// +optional
	MaxHealthyPercentage *int32 `json:"maxHealthyPercentage,omitempty"`

	// ScaleInProtectedInstances says what to do with protected instances. AWS's default,
	// Wait, fails the refresh after an hour. With nodes it stalls the group instead.
	// +kubebuilder:validation:Enum=Refresh;Ignore;Wait
	// +optional
	ScaleInProtectedInstances string `json:"scaleInProtectedInstances,omitempty"`

	// StandbyInstances says what to do with instances in standby. AWS's default, Wait,
	// fails the refresh after an hour. With nodes it stalls the group instead.
	// +kubebuilder:validation:Enum=Terminate;Ignore;Wait
	// +optional
	StandbyInstances string `json:"standbyInstances,omitempty"`

	// SkipMatching leaves instances that already have the new launch source. Left out,
	// it is on when only template versions change and some instances are up to date.
	// +optional
	SkipMatching *bool `json:"skipMatching,omitempty"`
}

// An AlarmSpecification names CloudWatch alarms.
type AlarmSpecification struct {
	// Alarms lists alarms by name.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	Alarms []string `json:"alarms"`
}
