package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	rolloutPoll = time.Second
	// secretGrace is how long the provider gets to see an edit of a Secret that we may not read.
	secretGrace = 3 * time.Second
)

// endedReasons are those that last until a person or a new version asks for a rollout.
var endedReasons = []xpv2.ConditionReason{
	v1beta1.ReasonUpToDate, v1beta1.ReasonOutdatedInstances, v1beta1.ReasonFailed, v1beta1.ReasonAborted, v1beta1.ReasonRecordUnreadable,
}

func (a *app) rolloutStatusCommand() *cobra.Command {
	var timeout time.Duration
	var watch bool
	cmd := a.selectingCommand("status", "Follow rollouts until they end", func(ctx context.Context, kube client.Client, s selection) error {
		if timeout < 0 {
			return errors.New("--timeout must not be negative")
		}
		f := &follower{
			app: a, kube: kube, selection: s, shown: map[string]string{}, trackers: map[string]*tracker{}, begun: time.Now(), watch: watch,
		}
		return f.follow(ctx, timeout)
	})
	cmd.Long = `Follow rollouts until they end, and print each group's progress and each node's step as they change.

Exits 0 once every group is rolled out, and 2 as soon as one cannot get there by itself, or at the timeout.`
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "How long to wait, such as 30m. Zero waits for ever")
	cmd.Flags().BoolVarP(&watch, "watch", "w", true, "Wait for the end. If false, print the present state and exit")
	return cmd
}

// A follower prints the progress of some groups' rollouts.
type follower struct {
	*app

	kube      client.Client
	selection selection
	watch     bool

	// shown holds the last line that was printed of each group.
	shown    map[string]string
	trackers map[string]*tracker

	// waiting names the groups that were not rolled out at the last check.
	waiting []string
	// begun is when the command began.
	begun time.Time
}

func (f *follower) follow(ctx context.Context, timeout time.Duration) error {
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	for first := true; ; first = false {
		switch err := f.check(ctx); {
		case err != nil && !first && passing(err):
			f.show("", fmt.Sprintf("cannot read the cluster, and trying again: %v", err))
		case err != nil || len(f.waiting) == 0 || !f.watch:
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-expired:
			return fmt.Errorf("timed out after %s, waiting for %s", timeout, v1beta1.BoundedList(f.waiting, ", ", 10))
		case <-time.After(rolloutPoll):
		}
	}
}

// passing says whether an error may be only a restart of the API server, which a long rollout can meet.
func passing(err error) bool {
	_, unsent := errors.AsType[*url.Error](err)
	return unsent || kerrors.IsServiceUnavailable(err) || kerrors.IsInternalError(err) || kerrors.IsTooManyRequests(err) ||
		kerrors.IsTimeout(err) || kerrors.IsServerTimeout(err)
}

// check prints what has changed, and fails if a rollout has.
func (f *follower) check(ctx context.Context) error {
	groups, others, err := f.groups(ctx, f.kube, f.selection)
	if err != nil {
		return err
	}
	templates, err := f.templates(ctx, groups)
	if err != nil {
		return err
	}
	for _, g := range others {
		f.show(title(g), title(g)+": skipped, because it has no rollouts")
	}
	slices.SortStableFunc(groups, func(a, b *v1beta1.AutoScalingGroup) int {
		return cmp.Compare(rollout.Sequence(a).Wave, rollout.Sequence(b).Wave)
	})

	var failures []error
	f.waiting = nil
	for _, g := range groups {
		reason, message := standing(g, templates)
		if key, err := f.unreadSecret(ctx, g, templates); err != nil {
			return err
		} else if key != nil && reason != reasonStalled {
			reason, message = v1beta1.ReasonWaitingForVersion, fmt.Sprintf("the provider may not have read the Secret %s yet", key)
		}
		t := cmp.Or(f.trackers[title(g)], &tracker{})
		f.trackers[title(g)] = t
		for _, line := range t.newSteps(g) {
			f.print("%s:   %s", title(g), line)
		}
		if left := t.timeLeft(g, time.Now()); reason == v1beta1.ReasonInProgress {
			message += left
		}
		switch {
		case reason == v1beta1.ReasonUpToDate:
			f.show(title(g), title(g)+": successfully rolled out")
			continue
		case slices.Contains(endedReasons, reason) || reason == reasonStalled:
			failures = append(failures, fmt.Errorf("%s is not rolled out (%s): %s", title(g), reason, message))
		}
		f.show(title(g), fmt.Sprintf("%s: %s: %s", title(g), reason, message))
		f.waiting = append(f.waiting, fmt.Sprintf("%s (%s)", title(g), reason))
	}
	if len(groups) > 1 {
		f.show("", fmt.Sprintf("%d of %d groups are rolled out", len(groups)-len(f.waiting), len(groups)))
	}
	return plan.Join(failures...)
}

func (f *follower) show(subject, line string) {
	if f.shown[subject] != line {
		f.shown[subject] = line
		f.print("%s", line)
	}
}

// templates returns those that the groups follow. An edit of one is a rollout that its groups do not show yet.
func (f *follower) templates(ctx context.Context, groups []*v1beta1.AutoScalingGroup) (rollout.Templates, error) {
	all, listed := rollout.Templates{}, map[string]bool{}
	for _, g := range groups {
		for _, key := range rollout.FollowedTemplates(g) {
			if listed[key.Namespace] {
				continue
			}
			listed[key.Namespace] = true
			var list v1beta1.LaunchTemplateList
			if err := f.kube.List(ctx, &list, client.InNamespace(key.Namespace)); err != nil {
				return nil, err
			}
			for i := range list.Items {
				all[client.ObjectKeyFromObject(&list.Items[i])] = &list.Items[i]
			}
		}
	}
	return all, nil
}

// unreadSecret names a user data Secret whose last edit the group's templates do not show yet.
// Such an edit changes no generation.
func (f *follower) unreadSecret(ctx context.Context, g *v1beta1.AutoScalingGroup, templates rollout.Templates) (*client.ObjectKey, error) {
	for _, followed := range rollout.FollowedTemplates(g) {
		t := plan.OrZero(templates[followed])
		ref := plan.OrZero(t.Spec.ForProvider.LaunchTemplateData).UserDataSecretRef
		if ref == nil || meta.IsPaused(&t) || meta.WasDeleted(&t) || !v1beta1.MayUpdate(&t) {
			continue
		}
		key, secret := client.ObjectKey{Namespace: t.Namespace, Name: ref.Name}, &metav1.PartialObjectMetadata{}
		secret.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
		switch err := f.kube.Get(ctx, key, secret); {
		case kerrors.IsForbidden(err):
			if f.watch && time.Since(f.begun) < secretGrace {
				return &key, nil
			}
		case client.IgnoreNotFound(err) != nil:
			return nil, err
		case secret.ResourceVersion != t.Status.AtProvider.UserDataSecretVersion:
			return &key, nil
		}
	}
	return nil, nil
}

const reasonStalled = xpv2.ConditionReason(v1beta1.TypeStalled)

// standing says where a rollout stands, and never trusts a status that is about an earlier request.
func standing(g *v1beta1.AutoScalingGroup, templates rollout.Templates) (xpv2.ConditionReason, string) {
	reason, c := rollout.Reason(g, templates), g.GetCondition(v1beta1.TypeRolledOut)
	for _, key := range rollout.FollowedTemplates(g) {
		if t := templates[key]; t != nil && !rollout.Versioned(t) {
			if message, stalled := stall(t); stalled {
				return reasonStalled, fmt.Sprintf("LaunchTemplate %s: %s", key, message)
			}
			return reason, fmt.Sprintf("the edit of LaunchTemplate %s has not become a version yet", key)
		}
	}
	// A rollout that ended badly stalls its group, and so does a reference to a template that is on its way.
	if message, stalled := stall(g); stalled && !slices.Contains(endedReasons, c.Reason) && reason != v1beta1.ReasonInProgress &&
		!awaitsTemplate(g, templates) {
		return reasonStalled, message
	}
	if reason != c.Reason || c.ObservedGeneration != g.Generation ||
		slices.Contains(endedReasons, reason) && reason != v1beta1.ReasonRecordUnreadable && rollout.Unanswered(g) {
		return v1beta1.ReasonStarting, "the provider has not seen the latest change yet"
	}
	if counts := plan.OrZero(g.Status.AtProvider.Instances); reason == v1beta1.ReasonInProgress && counts.Outdated != nil {
		return reason, fmt.Sprintf("%s; %s outdated", c.Message, report.Count(int(*counts.Outdated), "instance"))
	}
	return reason, c.Message
}

func stall(mg engine.Resource) (message string, stalled bool) {
	c := mg.GetCondition(v1beta1.TypeStalled)
	return c.Message, c.Status == corev1.ConditionTrue && c.ObservedGeneration == mg.GetGeneration()
}

// awaitsTemplate says whether a template that the group has yet to resolve exists by now.
func awaitsTemplate(g *v1beta1.AutoScalingGroup, templates rollout.Templates) bool {
	return slices.ContainsFunc(rollout.Followed(g), func(ref v1beta1.ResolvedReference) bool {
		return ref.Value == "" && templates[client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}] != nil
	})
}
