package group

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// forgetAfter is how long a refresh that AWS gave an ID may go unlisted.
const forgetAfter = 10 * time.Minute

// follow updates the record from AWS, and says whether our refresh may still be running.
func (p *planner) follow(target string) bool {
	next := &p.ledger.Next
	r := &next.Refresh
	shown := plan.OrZero(p.have.InstanceRefresh)
	succeeded := r.State == string(types.InstanceRefreshStatusSuccessful)
	if r.State != stateStarted && (r.ID == "" || shown.InstanceRefreshID == r.ID && shown.Status == r.State && (r.Target == target || succeeded)) {
		return false
	}
	if !p.read(SourceRefreshes) {
		return !succeeded
	}
	ours := p.findOurs(*r)
	p.Rollout.Ours = ours
	if ours != nil && !succeeded && r.Target != "" && r.Target != target && p.rollsOutSpec(ours) {
		r.Target = target
	}
	if r.State != stateStarted {
		return false
	}

	switch {
	case ours != nil:
		r.ID, r.After = plan.OrZero(ours.InstanceRefreshId), ""
		if active(*ours) {
			return true
		}
		r.State = string(ours.Status)
		if ours.Status == types.InstanceRefreshStatusSuccessful {
			next.Launch, r.Mixed, r.At = r.Target, false, p.Now.Unix()+1
			if r.Target != target {
				// The spec changed, but the refresh ended before we could cancel it. So another
				// is owed, even if a stale read still shows the group on the declared source.
				*r = plan.Refresh{Target: target, State: stateOwed, Mixed: true}
			}
		}
	case r.ID == "" && !p.Settled, r.ID != "" && p.since(r.At) < forgetAfter:
		return true
	case r.ID == "":
		r.State = stateOwed // The call never reached AWS.
	default:
		*r = plan.Refresh{}
	}
	return false
}

// rollsOutSpec says whether a refresh leads to the declared source, however that is spelled.
func (p *planner) rollsOutSpec(r *types.InstanceRefresh) bool {
	in := p.Input
	if r.DesiredConfiguration != nil {
		in.Group = convert.To[v1beta1.AutoScalingGroupObservation](r.DesiredConfiguration)
	}
	l := newPlanner(in).launchSource()
	return !l.Changed()
}

// findOurs finds the recorded refresh. A crash can lose its ID. It is then the oldest
// refresh since our call whose desired configuration matches the one that we sent.
func (p *planner) findOurs(r plan.Refresh) *types.InstanceRefresh {
	var ours *types.InstanceRefresh
	for i, candidate := range p.Refreshes {
		id := plan.OrZero(candidate.InstanceRefreshId)
		if id == r.ID {
			return &p.Refreshes[i]
		}
		if id == r.After {
			break
		}
		if r.ID == "" && r.Request == requestDigest(candidate.DesiredConfiguration, r.ByName) {
			ours = &p.Refreshes[i]
		}
	}
	return ours
}

// requestDigest fingerprints the members of a desired configuration that AWS
// echoes as they were sent.
func requestDigest(c *types.DesiredConfiguration, byName bool) string {
	config := plan.OrZero(c)
	mixed := plan.OrZero(plan.OrZero(config.MixedInstancesPolicy).LaunchTemplate)
	t := sentTemplate(config)
	marks := []*string{t.LaunchTemplateId, t.Version}
	if byName {
		marks[0] = t.LaunchTemplateName
	}
	for _, o := range mixed.Overrides {
		marks = append(marks, o.InstanceType)
	}
	return plan.Digest(marks)
}

func sentTemplate(c types.DesiredConfiguration) types.LaunchTemplateSpecification {
	if c.LaunchTemplate != nil {
		return *c.LaunchTemplate
	}
	return plan.OrZero(plan.OrZero(plan.OrZero(c.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification)
}
