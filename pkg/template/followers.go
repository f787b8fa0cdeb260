package template

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	reasonOutsideVersion event.Reason = "OutsideVersion"

	sourceBaseVersion = "baseVersion"

	// maxSettings is how many settings of a version an event names.
	maxSettings = 10
)

// outOfReach says whether a group is in another namespace, and has nothing in the template's
// account and region. Whoever can write such a resource must not be able to hold the template.
func (p *planning) outOfReach(g *v1beta1.AutoScalingGroup) bool {
	sameAccount := g.Status.AccountID != "" && g.Status.AccountID == cmp.Or(p.Account, g.Status.AccountID)
	return g.Namespace != p.Resource.Namespace && (!sameAccount || g.Spec.ForProvider.Region != p.Resource.Spec.ForProvider.Region)
}

func (p *planning) followers(ctx context.Context) ([]*v1beta1.AutoScalingGroup, error) {
	all, err := p.cluster.Followers(ctx)
	return slices.DeleteFunc(all, p.outOfReach), err
}

func (p *planning) showNoTemplate() {
	p.RemoveCondition(v1beta1.TypeRolledOut)
	p.Status.AtProvider = v1beta1.LaunchTemplateObservation{}
	p.ShowMissing()
}

// showRollout says how far the groups that follow the template have rolled to it.
func (p *planning) showRollout(ctx context.Context, in Input, result Result) error {
	p.reportOutsideVersion(in)
	if result.Outdated && p.MayUpdate {
		p.SetCondition(v1beta1.TypeRolledOut, corev1.ConditionFalse, v1beta1.ReasonWaitingForVersion,
			"the spec has not become a version yet")
		return nil
	}
	followers, err := p.followers(ctx)
	if err != nil {
		return err
	}
	status := corev1.ConditionFalse
	reason, message := rollout.Progress(p.Resource.Namespace, p.Status.AtProvider, followers)
	if reason == v1beta1.ReasonUpToDate {
		status = corev1.ConditionTrue
	}
	p.SetCondition(v1beta1.TypeRolledOut, status, reason, message)
	return nil
}

// reportOutsideVersion names a new version that another party made, and the settings that it changes.
func (p *planning) reportOutsideVersion(in Input) {
	number, base := plan.OrZero(in.Latest.VersionNumber), plan.OrZero(plan.OrZero(in.Base).VersionNumber)
	if base == 0 || base == number || number <= in.Record.Newest.Number || !p.MayUpdate {
		return
	}
	message := fmt.Sprintf("Version %d was made outside Crossplane, with the data of version %d", number, base)
	if changes := summarize(in.Latest).Changes(summarize(*in.Base)); len(changes) > 0 {
		message = fmt.Sprintf("Version %d was made outside Crossplane, and changes %s from version %d", number,
			v1beta1.BoundedList(changes, ", ", maxSettings), base)
	}
	p.Events = append(p.Events, event.Normal(reasonOutsideVersion, message+"; no group takes it, and a new version puts the settings back"))
}
