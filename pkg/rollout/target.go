package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// awaitVersions holds a rollout until it is known what the declared versions hold.
func (r *rollout) awaitVersions() *Standing {
	pending := r.record.State != "" && r.record.State != stateSuccessful || r.record.SpecMovedOn
	switch {
	case r.Launch.Unresolved:
		return stands(v1beta1.ReasonWaitingForVersion, "a reference in the launch source cannot be resolved")
	case !pending && !r.Launch.Changed() && !r.OtherVersionsRun():
		return nil
	case !r.versionsRead():
		return stands(v1beta1.ReasonWaitingForVersion, "the versions of the launch template cannot be read")
	case r.Launch.Changed() && r.target != r.record.Target && (pending || r.target != r.out.Launch):
		return r.awaitListing()
	}
	return nil
}

// awaitListing holds a rollout to a version that AWS does not list. It may be one that
// equals what the instances run, or one that has failed before.
func (r *rollout) awaitListing() *Standing {
	for _, t := range r.Declared.templates() {
		v := r.version(t.spec)
		if _, listed := r.Versions[v.ref()]; listed || IsAlias(v.number) {
			continue
		}
		if !slices.Contains(r.Referenced, v1beta1.TemplateVersion(v.id, v.number)) {
			r.out.Steps = append(r.out.Steps, plan.Refusal[Writer](actionStart,
				fmt.Sprintf("%s: AWS does not list %s in %s", plan.Path(t.path), v, r.want.Region), r.Launch.Changes...))
		}
		return stands(v1beta1.ReasonWaitingForVersion, "AWS does not list %s in %s", v, r.want.Region)
	}
	return nil
}

// keepsTarget says whether the recorded rollout leads to the declared source, however
// that is spelled or numbered. If so, the record takes the new spelling.
func (r *rollout) keepsTarget() bool {
	switch old := r.record; {
	case old.Target == r.target:
		old.Data = cmp.Or(old.Data, r.dataDigest(r.Declared)) // The release did not record it.
	case old.Target == "":
		return false
	case old.Data != "" && old.Data == r.dataDigest(r.Declared):
	case old.State == stateDue && !old.Mixed && !r.groupDiffers() && r.target != r.out.Launch && (old.Direct || old.Data == ""):
	case r.ours == nil || old.ID != plan.OrZero(r.ours.InstanceRefreshId) || !r.leadsToSpec(r.ours):
		return false
	}
	if r.record.State == stateInPlace {
		r.out.Launch = r.target
	}
	r.record.Target = r.target
	return true
}
