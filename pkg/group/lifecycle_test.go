package group

import (
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestCreate(t *testing.T) {
	const (
		minimal = "minSize: 0, maxSize: 10, launchTemplate: {launchTemplateID: lt-1}"
		sent    = "LaunchTemplate.LaunchTemplateId=lt-1 MaxSize=10 MinSize=0 Tags.1.Key=" + plan.OwnerTag +
			" Tags.1.PropagateAtLaunch=false Tags.1.Value=ns/g"
	)
	create := func(in Input) Result {
		result, err := Create(in)
		if err != nil {
			result.Blockers = []error{err}
		}
		return result
	}
	run(t, create, map[string]testCase{
		"InitProviderIsNotRecorded": {
			reason: "initProvider is sent, but only forProvider is ours afterwards, and it wins where both have a field.",
			args:   args{forProvider: minimal, initProvider: "desiredCapacity: 2, maxSize: 99, launchConfigurationName: old"},
			want: want{
				calls:    []call{{operation: "CreateAutoScalingGroup", params: "DesiredCapacity=2 " + sent}},
				recorded: []string{"launchTemplate.launchTemplateID", "maxSize", "minSize"},
			},
		},
		"ImpossibleStart": {
			reason: "The API server cannot judge the two blocks together, so the planner names the path.",
			args:   args{forProvider: minimal, initProvider: "desiredCapacity: 11"},
			want: want{
				blockers: []string{"spec.initProvider.desiredCapacity: the group cannot start at 11, outside its bounds of 0 to 10"},
			},
		},
	})
}

func TestDelete(t *testing.T) {
	run(t, func(in Input) Result { return Delete(in, true) }, map[string]testCase{
		"Shrink": {
			reason: "The bounds empty the group, so no desired capacity is sent.",
			args:   args{group: "instances: {total: 4}"},
			want:   want{calls: update("MaxSize=0 MinSize=0", plan.TerminatesInstances)},
		},
		"Wait": {
			reason: "What keeps the group from emptying is named.",
			args:   args{group: "maxSize: 0, desiredCapacity: 0, instances: {total: 2, protected: 2}"},
			want:   want{blockers: []string{"2 instances are protected from scale-in: lift the protection"}},
		},
		"Empty": {
			reason: "An empty group is deleted without force.",
			args:   args{group: "desiredCapacity: 0"},
			want:   want{calls: []call{{operation: "DeleteAutoScalingGroup", harm: plan.DeletesData}}},
		},
		"Forced": {
			reason: "forceDelete skips the wait.",
			args:   args{forProvider: "forceDelete: true", group: "instances: {total: 4}"},
			want:   want{calls: []call{{operation: "DeleteAutoScalingGroup", params: "ForceDelete=true", harm: plan.DeletesData}}},
		},
		"Protected": {
			reason: "A group that cannot be deleted keeps its instances.",
			args:   args{forProvider: "deletionProtection: prevent-all-deletion", group: "instances: {total: 4}"},
			want: want{
				blockers: []string{"deletion protection is prevent-all-deletion: set spec.forProvider.deletionProtection to none"},
			},
		},
		"AlreadyDeleting": {
			reason: "AWS refuses every write to a group that it is deleting.",
			args:   args{group: "status: Delete in progress"},
		},
	})
}
