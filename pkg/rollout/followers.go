package rollout

import (
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// maxNamed is how many groups a template's condition names.
const maxNamed = 10

// Progress returns the reason and message of RolledOut for a template in the given namespace.
func Progress(namespace string, t v1beta1.LaunchTemplateObservation, followers []*v1beta1.AutoScalingGroup) (xpv2.ConditionReason, string) {
	var behind []laggard
	for _, g := range followers {
		if r := reason(g, latest(t)); r != v1beta1.ReasonUpToDate && RollsOut(g) && !meta.WasDeleted(g) {
			behind = append(behind, newLaggard(g, r))
		}
	}
	if len(behind) == 0 {
		return v1beta1.ReasonUpToDate, ""
	}
	slices.SortFunc(behind, gravestFirst)
	names := make([]string, len(behind))
	for i, g := range behind {
		if names[i] = fmt.Sprintf("%s (%s)", g.Name, g.reason); g.Namespace != namespace {
			names[i] = g.Namespace + "/" + names[i]
		}
	}
	return behind[0].reason, fmt.Sprintf("version %d is not rolled out to %s", t.LatestVersion, v1beta1.BoundedList(names, ", ", maxNamed))
}
