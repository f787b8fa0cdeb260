package engine

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/fleet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/versions"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/words"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/template"
)

const (
	reasonOutsideVersion event.Reason = "OutsideVersion"

	sourceEarlierVersion = "earlierVersion"

	// maxSettings is how many settings of a version an event names.
	maxSettings = 10
)

// Followers finds the groups that roll out a template's versions.
type Followers interface {
	// Followers returns the groups that follow the template. They must not be modified.
	Followers(ctx context.Context) ([]*v1beta1.AutoScalingGroup, error)
}

func (p *templatePlanning) showNoTemplate() {
	p.removeCondition(v1beta1.TypeRolledOut)
	p.showMissing()
}

// showRollout says how far the groups that follow the template have rolled to it.
func (p *templatePlanning) showRollout(ctx context.Context, in template.Input, result template.Result) error {
	if err := p.reportOutsideVersion(ctx, in, result); err != nil {
		return err
	}
	if result.Outdated && p.mayUpdate {
		p.setCondition(v1beta1.TypeRolledOut, corev1.ConditionFalse, v1beta1.ReasonWaitingForVersion, "the spec has not become a version yet")
		return nil
	}
	followers, err := p.cluster.Followers(ctx)
	if err != nil {
		return err
	}
	status := corev1.ConditionFalse
	reason, message := fleet.Progress(p.resource.Namespace, p.Observation, followers)
	if reason == v1beta1.ReasonUpToDate {
		status = corev1.ConditionTrue
	}
	p.setCondition(v1beta1.TypeRolledOut, status, reason, message)
	return nil
}

// reportOutsideVersion names a new version that another party made, and the settings that it changes.
func (p *templatePlanning) reportOutsideVersion(ctx context.Context, in template.Input, result template.Result) error {
	shown, number := p.resource.Status.AtProvider, plan.OrZero(in.Latest.VersionNumber)
	seen := max(shown.LatestVersion, in.Record.Newest.Number)
	if shown.ID != p.Observation.ID || seen == 0 || number <= seen || template.MadeFromSpec(in) {
		return nil
	}
	earlier := versions.Ref{ID: shown.ID, Version: strconv.FormatInt(seen, 10)}
	set, err := versions.Read(ctx, p.Reader, sourceEarlierVersion, versions.Query{Others: []versions.Ref{earlier}})
	if errors.Is(err, clients.ErrPending) {
		return err
	}

	message := fmt.Sprintf("Version %d was made outside Crossplane", number)
	if before, listed := set[earlier]; !listed {
		message += fmt.Sprintf(", and version %d cannot be read to compare it with", seen)
	} else if changes := versions.Of(in.Latest).Changes(before); len(changes) == 0 {
		message += fmt.Sprintf(", with the data of version %d", seen)
	} else {
		message += fmt.Sprintf(", and changes %s from version %d", words.List(changes, ", ", maxSettings), seen)
	}
	if result.Outdated && p.mayUpdate {
		message += "; it differs from the spec, so a new version will put the declared settings back"
	} else {
		message += "; the groups that follow this template take it"
	}
	p.Events = append(p.Events, event.Normal(reasonOutsideVersion, message))
	return nil
}
