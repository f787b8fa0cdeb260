package controller

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// setupGroups adds the AutoScalingGroup controller.
func setupGroups(env Env) error {
	metrics, err := registerRolloutMetrics(env.Metrics, env.Manager.GetCache(), env.Manager.Elected())
	if err != nil {
		return err
	}
	drains, err := nodes.Setup(nodes.Options{
		Manager: env.Manager, Log: env.Options.Logger, Clock: clock.RealClock{}, Timing: env.Timing, Pool: env.Pool, Secrets: env.Secrets, Metrics: env.Metrics,
	})
	if err != nil {
		return err
	}
	d := newDirectory(env.Manager)
	// Deprecated, but Crossplane grants providers events in the core API group only.
	events := event.NewAPIRecorder(env.Manager.GetEventRecorderFor(managed.ControllerName(v1beta1.AutoScalingGroupKind)))
	return Kind[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupObservation, group.Writer]{
		Name:    v1beta1.AutoScalingGroupKind,
		New:     func() *v1beta1.AutoScalingGroup { return &v1beta1.AutoScalingGroup{} },
		NewList: func() client.ObjectList { return &v1beta1.AutoScalingGroupList{} },
		Engine: func(t wake.Target) engine.GroupKind {
			d.forget(t) // Each reconcile says anew what it waits for.
			return engine.GroupWithNodes(peers{directory: d, target: t}, drains.For(t))
		},
		StatusChanged: func(before, after *v1beta1.AutoScalingGroup) {
			metrics.StatusChanged(before, after)
			for _, e := range engine.RolloutEvents(before, after) {
				events.Event(after, e)
			}
		},
		ConnectionDetails: groupDetails,
		Idle:              drains.Withdraw,
		Forget: func(t wake.Target) {
			d.forget(t)
			drains.Withdraw(t)
		},
	}.Setup(env)
}

func groupDetails(g *v1beta1.AutoScalingGroup) ConnectionDetails {
	at := &g.Status.AtProvider
	return ConnectionDetails{
		"name": at.AutoScalingGroupName, "arn": at.ARN, "region": g.Spec.ForProvider.Region, "launchTemplateVersion": at.LaunchTemplateVersion,
	}
}
