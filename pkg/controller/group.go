package controller

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/eventqueue"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// setupGroups adds the AutoScalingGroup controller.
func setupGroups(env environment) error {
	metrics, err := registerRolloutMetrics(env.Metrics, env.Manager.GetCache(), env.Manager.Elected())
	if err != nil {
		return err
	}
	drains, err := nodes.Setup(nodes.Options{
		Manager: env.Manager, Log: env.Options.Logger, Clock: clock.RealClock{}, Timing: env.Timing, Pool: env.Pool, Secrets: env.Secrets,
		Metrics: env.Metrics, Warnings: env.Warnings,
	})
	if err != nil {
		return err
	}
	d := newDirectory(env.Manager)
	// Deprecated, but Crossplane grants providers events in the core API group only.
	events := event.NewAPIRecorder(env.Manager.GetEventRecorderFor(managed.ControllerName(v1beta1.AutoScalingGroupKind)))
	return kind[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupStatus, group.Writer]{
		Name:    v1beta1.AutoScalingGroupKind,
		New:     func() *v1beta1.AutoScalingGroup { return &v1beta1.AutoScalingGroup{} },
		NewList: func() client.ObjectList { return &v1beta1.AutoScalingGroupList{} },
		Engine: func(t wake.Target) group.Kind {
			d.forget(t) // Each reconcile says anew what it waits for.
			return group.NewKind(peers{directory: d, target: t}, drains.For(t))
		},
		StatusChanged: func(before, after *v1beta1.AutoScalingGroup) {
			metrics.StatusChanged(before, after)
			for _, e := range rollout.Events(before, after) {
				events.Event(after, e)
			}
		},
		ConnectionDetails: groupDetails,
		LeavesTraces:      group.LeavesHooks,
		Idle:              drains.Withdraw,
		Forget: func(t wake.Target) {
			d.forget(t)
			drains.Withdraw(t)
		},
	}.Setup(env)
}

func setupEventQueues(ctx context.Context, env environment) error {
	return eventqueue.Setup(ctx, env.Manager, eventqueue.Options{
		Timing: env.Timing, Credentials: env.Credentials, Pool: env.Pool, Warnings: env.Warnings,
		EachGroup: func(ctx context.Context, visit func(*v1beta1.AutoScalingGroup)) error {
			return eachCached(ctx, env.Manager.GetCache(), &v1beta1.AutoScalingGroup{}, &v1beta1.AutoScalingGroupList{}, visit)
		},
	})
}

func groupDetails(g *v1beta1.AutoScalingGroup) connectionDetails {
	at := &g.Status.AtProvider
	return connectionDetails{
		"name": at.AutoScalingGroupName, "arn": at.ARN, "region": g.Spec.ForProvider.Region,
		"launchTemplateVersion": at.LaunchTemplateVersion,
	}
}
