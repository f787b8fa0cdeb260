package rollout

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// gates lists all that keeps a rollout from starting. The first that is closed gives RolledOut its reason
// and message, says when to look again, and keeps the group from taking the new source.
var gates = []stage{
	(*rollout).pauseGate,
	(*rollout).waveGate,
	(*rollout).proofGate,
	(*rollout).undrainedGate,
	(*rollout).windowGate,
	(*rollout).awaitNodes,
	(*rollout).startAlarmGate,
	(*rollout).otherRefreshGate,
	(*rollout).groupGate,
}

// cheapGates are those that need no read. A group that they hold costs no call.
var cheapGates = []stage{(*rollout).pauseGate, (*rollout).waveGate, (*rollout).windowGate}

func (r *rollout) passGates() *Standing { return r.first(gates) }

func (r *rollout) pauseGate() *Standing {
	if !r.paused() {
		return nil
	}
	return stands(v1beta1.ReasonPaused, "%s holds the rollout of %s", plan.Path("instanceRefresh.paused"), r.describeDeclared())
}

func (r *rollout) waveGate() *Standing {
	switch {
	case !r.inLaterWave() || r.undoes():
	case r.Wave.Blocker != "":
		s := stands(v1beta1.ReasonWaitingForWave, "the rollout of %s waits for %s", r.describeDeclared(), r.Wave.Blocker)
		s.StoppedBelow = slices.ContainsFunc(r.Wave.Lower, func(g LowerGroup) bool { return g.Stopped })
		if !r.Wave.NextWindow.IsZero() {
			s.NextWindow = r.calendar.Opening(r.Wave.NextWindow)
			s.Message += "; the windows let it start no sooner than " + stamp(s.NextWindow)
		}
		return s
	case !r.Wave.Confirmed || r.delayLeft() > 0:
		s := stands(v1beta1.ReasonWaitingForWave, "the rollout of %s waits for the lower waves to learn of any change of theirs",
			r.describeDeclared())
		s.RecheckIn = max(r.delayLeft(), time.Millisecond)
		return s
	}
	return nil
}

// proofGate holds a rollout whose lower waves are rolled out, but not to what it would bring.
func (r *rollout) proofGate() *Standing {
	name := r.unprovenBelow()
	if name == "" || r.undoes() {
		return nil
	}
	s := stands(v1beta1.ReasonWaitingForWave, "the rollout of %s waits, because group %s in a lower wave stopped short of this change; "+
		"put the change back, or roll it out there first, or give this group's annotation %s a new value to go ahead",
		r.describeDeclared(), name, v1beta1.AnnotationRetryInstanceRefresh)
	s.StoppedBelow = true
	return s.forPerson()
}

// UntilDrained completes "... must wait".
const UntilDrained = "because it would end Kubernetes nodes that nothing drains: " +
	"set spec.forProvider.nodes or a termination hook, or accept that with spec.forProvider.allowUndrained: true"

func (r *rollout) undrainedGate() *Standing {
	if r.record.State != stateDue || !r.Undrained() {
		return nil
	}
	return r.sayUndrained()
}

func (r *rollout) sayUndrained() *Standing {
	s := stands(v1beta1.ReasonWaitingForNodes, "the rollout of %s must wait %s", r.describeDeclared(), UntilDrained)
	s.Held = v1beta1.ReasonUndrained
	return s
}

func (r *rollout) otherRefreshGate() *Standing {
	runs := func(f types.InstanceRefresh) bool { return Active(f.Status) }
	if r.record.State != stateDue || !r.read(SourceRefreshes) || !slices.ContainsFunc(r.Refreshes, runs) {
		return nil
	}
	return stands(v1beta1.ReasonWaitingForOtherRefresh, "another party's instance refresh must end first")
}

// groupGate holds a rollout until the rest of the group is as its new instances need it.
func (r *rollout) groupGate() *Standing {
	if r.record.State != stateDue {
		return nil
	}
	until := r.Unprepared()
	if until == "" {
		return nil
	}
	s := stands(v1beta1.ReasonStarting, "the rollout of %s must wait %s", r.describeDeclared(), until)
	s.Held = v1beta1.ReasonWaiting
	return s
}
