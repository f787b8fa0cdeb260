// Package autoscalinggroup runs the engine for AutoScalingGroups in the managed reconciler.
package autoscalinggroup

import (
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/rolloutmetrics"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/internal/base"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/group"
)

// Setup adds the AutoScalingGroup controller.
func Setup(env base.Env) error {
	metrics, err := rolloutmetrics.Register(env.Metrics, env.Manager.GetCache(), env.Manager.Elected())
	if err != nil {
		return err
	}
	return base.Kind[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupObservation, group.Writer]{
		Name:   v1beta1.AutoScalingGroupKind,
		New:    func() *v1beta1.AutoScalingGroup { return &v1beta1.AutoScalingGroup{} },
		Engine: func(wake.Target) engine.GroupKind { return engine.Group(nil) },

		StatusChanged: metrics.StatusChanged,
	}.Setup(env)
}
