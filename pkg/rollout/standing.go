package rollout

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// Standing says where a group's rollout stands, as a later wave would judge it: its
// condition counts only once it is about the spec and the templates' newest versions.
func Standing(g *v1beta1.AutoScalingGroup, templates Templates) xpv2.ConditionReason {
	return waveReason(g, nil, templates)
}
