package rollout

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// due is a group whose rollout to version 2 is due, and which no gate holds.
func due() Input {
	version := func(number string) *v1beta1.LaunchTemplateSpecification {
		return &v1beta1.LaunchTemplateSpecification{LaunchTemplateID: new("lt-1"), Version: &number}
	}
	in := Input{
		Name: "g", Spec: &v1beta1.AutoScalingGroupSpec{}, Now: time.Unix(1e9, 0), Lag: time.Minute, Settled: true,
		Catalog: Catalog{Group: &sdk.Group{}, Declared: Source{LaunchTemplate: version("2")}, Versions: Versions{
			{ID: "lt-1", Version: "1"}: {Digest: "old"}, {ID: "lt-1", Version: "2"}: {Digest: "new"},
		}},
		Have: map[string]bool{SourceRefreshes: true, SourceVersions: true}, Record: plan.Record{Launch: "1"},
		Undrained: func() bool { return false }, Unprepared: func() string { return "" },
		Launch: Launch{Digest: "2", Declared: true, Differs: func(s Source) bool { return *s.LaunchTemplate.Version != "2" }},
	}
	in.Launch.Note("launchTemplate.version", "2", "1")
	in.Group.LaunchTemplate, in.Wave.Confirmed = version("1"), true
	in.Spec.ForProvider.InstanceRefresh = &v1beta1.InstanceRefresh{Sequence: &v1beta1.RolloutSequence{Name: "prod", Wave: 1}}
	return in
}

func TestGates(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(*Input)
		want Standing
	}{
		"Paused": {
			func(in *Input) { in.Spec.ForProvider.InstanceRefresh.Paused, in.Wave.Blocker = true, "group canary" },
			Standing{Reason: v1beta1.ReasonPaused, Message: "instanceRefresh.paused holds"},
		},
		"LowerWave": {
			func(in *Input) { in.Wave.Blocker = "group canary" },
			Standing{Reason: v1beta1.ReasonWaitingForWave, Message: "waits for group canary"},
		},
		"LowerWaveMayNotKnowYet": {
			func(in *Input) { in.Wave.Delay = time.Second },
			Standing{Reason: v1beta1.ReasonWaitingForWave, Message: "learn", RecheckIn: time.Second},
		},
		"Unproven": {
			func(in *Input) { in.Wave.Lower = []LowerGroup{{Name: "canary", Stopped: true}} },
			Standing{
				Reason: v1beta1.ReasonWaitingForWave, Message: "canary in a lower wave stopped short",
				NeedsPerson: true, StoppedBelow: true,
			},
		},
		"Undrained": {
			func(in *Input) { in.Undrained = func() bool { return true } },
			Standing{Reason: v1beta1.ReasonWaitingForNodes, Message: "allowUndrained", Held: v1beta1.ReasonUndrained},
		},
		"Window": {
			func(in *Input) {
				in.Spec.ForProvider.InstanceRefresh.Windows = []v1beta1.RolloutWindow{{Schedule: "0 2 * * *"}}
			},
			Standing{
				Reason: v1beta1.ReasonWaitingForWindow, Message: "opens at 2001-09-09T02:00:00Z",
				RecheckIn: 800 * time.Second, NextWindow: time.Unix(1e9+800, 0).UTC(),
			},
		},
		"AnothersRefresh": {
			func(in *Input) {
				in.Refreshes = []types.InstanceRefresh{{InstanceRefreshId: new("theirs"), Status: "InProgress"}}
			},
			Standing{Reason: v1beta1.ReasonWaitingForOtherRefresh, Message: "another party"},
		},
		"Unprepared": {
			func(in *Input) { in.Unprepared = func() string { return "until it is attached" } },
			Standing{
				Reason: v1beta1.ReasonStarting, Message: "until it is attached", Held: v1beta1.ReasonWaiting, RecheckIn: 30 * time.Second,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, in := NewWithT(t), due()
			g.Expect(Plan(in).Steps).To(ConsistOf(HaveField("Operation", "StartInstanceRefresh")))
			tc.edit(&in)
			got := Plan(in)
			g.Expect(got.Standing.Message).To(ContainSubstring(tc.want.Message))
			got.Standing.Message = tc.want.Message
			g.Expect(got).To(And(HaveField("Standing", tc.want), HaveField("Steps", BeEmpty()), HaveField("SendSource", false)))
		})
	}
}
