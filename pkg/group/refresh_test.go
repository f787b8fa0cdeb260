package group

import (
	"fmt"
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestRefresh(t *testing.T) {
	const (
		toVersion2 = `launchTemplate: {version: "2"}, instanceRefresh: {}`
		toVersion3 = `launchTemplate: {version: "3"}, instanceRefresh: {}`
	)
	version := []string{"launchTemplate.version"}
	target := newPlanner(args{forProvider: toVersion2}.input(t)).launchDigest()
	started := fmt.Sprintf("launch: old, refresh: {target: %q, state: Started, id: r-1}", target)
	ours := func(status string) string {
		return "refreshes: [{instanceRefreshId: r-1, status: " + status +
			`, desiredConfiguration: {launchTemplate: {launchTemplateId: lt-1, version: "2"}}}]`
	}
	start := []call{{
		operation: "StartInstanceRefresh",
		params:    "DesiredConfiguration.LaunchTemplate.LaunchTemplateId=lt-1 DesiredConfiguration.LaunchTemplate.Version=2",
		harm:      plan.ReplacesInstances, needs: []string{actionPutHook, actionAttach},
	}}
	run(t, Update, map[string]testCase{
		"Start": {
			reason: "The new source goes in the refresh and not in an update, so that AWS can roll it back.",
			args:   args{forProvider: toVersion2, group: onVersion1, record: "launch: old"},
			want:   want{calls: start, held: version, recorded: version, rollout: v1beta1.ReasonStarting},
		},
		"Running": {
			reason: "Our refresh is left to run.",
			args:   args{forProvider: toVersion2, group: onVersion1, record: started, read: ours("InProgress")},
			want:   want{held: version, recorded: version, rollout: v1beta1.ReasonInProgress},
		},
		"TargetChanged": {
			reason: "A refresh to a source that is no longer wanted is cancelled.",
			args:   args{forProvider: toVersion3, group: onVersion1, record: started, read: ours("InProgress")},
			want: want{
				calls: []call{{operation: "CancelInstanceRefresh"}}, held: version, recorded: version, rollout: v1beta1.ReasonInProgress,
			},
		},
		"AnothersRefresh": {
			reason: "Another party's refresh is waited for, never cancelled.",
			args: args{forProvider: toVersion2, group: onVersion1, record: "launch: old",
				read: "refreshes: [{instanceRefreshId: theirs, status: InProgress}]"},
			want: want{held: version, recorded: version, rollout: v1beta1.ReasonWaitingForOtherRefresh},
		},
		"Failed": {
			reason: "A target that failed is not tried again by itself.",
			args:   args{forProvider: toVersion2, group: onVersion1, record: started, read: ours("RollbackSuccessful")},
			want:   want{held: version, recorded: version, rollout: v1beta1.ReasonFailed},
		},
		"Retried": {
			reason: "A new value of the retry annotation asks for another attempt.",
			args: args{forProvider: toVersion2, group: onVersion1, record: started, read: ours("RollbackSuccessful"),
				edit: func(in *Input) { in.Retry = "again" }},
			want: want{calls: start, held: version, recorded: version, rollout: v1beta1.ReasonStarting},
		},
		"OutsideChange": {
			reason: "The spec did not change, so the group is repaired in place and no instance is replaced.",
			args:   args{forProvider: toVersion2, group: onVersion1, record: fmt.Sprintf("launch: %q", target)},
			want: want{calls: update("LaunchTemplate.LaunchTemplateId=lt-1 LaunchTemplate.Version=2", plan.Harmless), recorded: version,
				rollout: v1beta1.ReasonUpToDate},
		},
	})
}
