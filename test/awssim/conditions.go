package awssim

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// SetSubnetZone places a subnet. Otherwise an ID that ends in a letter from a
// to f lies in that zone, and any other in a, b or c.
func (r *Region) SetSubnetZone(subnetID, zone string) {
	defer r.lock()()
	r.subnetZones[subnetID] = zone
}

// FailLaunches fails the launches of a group, which need not exist yet, with
// the reason as their activities' message. They succeed at once when cleared.
func (r *Region) FailLaunches(groupName, reason string) (clearFailure func()) {
	return setCondition(r, r.groupFailures, groupName, reason)
}

// FailLaunchesOfVersion fails launches from one version of the named template,
// which need not exist yet. A refresh to it fails after Options.LaunchRetryDuration.
func (r *Region) FailLaunchesOfVersion(templateName string, version int64, reason string) (clearFailure func()) {
	return setCondition(r, r.versionFailures, versionRef{templateName, version}, reason)
}

// setCondition returns what clears the condition. Groups whose launches have
// been failing then try again without waiting for their backoff.
func setCondition[K comparable, V any](r *Region, conditions map[K]V, key K, value V) func() {
	defer r.lock()()
	conditions[key] = value
	return func() {
		defer r.lock()()
		delete(conditions, key)
		for _, g := range r.groups.list(nil, view{}) {
			if g.failure.reason != "" || g.warmPool.failure.reason != "" || g.activeRefresh() != nil {
				r.commit(g.clone(), false)
			}
		}
	}
}

// RefuseInstanceProfile makes Auto Scaling refuse a profile, given by name or
// ARN, until a simulated time, as it does while IAM propagates a new one.
func (r *Region) RefuseInstanceProfile(profile string, until time.Time) {
	defer r.lock()()
	r.refusedProfiles[lastSegment(profile)] = until
}

// TimeOutRegionWideActivities makes DescribeScalingActivities stall, in real
// time, and then get an HTTP 504, unless it names a group.
func (r *Region) TimeOutRegionWideActivities(after time.Duration) (clearFailure func()) {
	return r.sim.Inject(Fault{
		Match: func(c Call) bool {
			return c.Operation == "DescribeScalingActivities" && c.Resource == "" && r.scope == scope{c.Account, c.Region}
		},
		Delay: after, Status: http.StatusGatewayTimeout, Message: "The request timed out.",
	})
}

// HoldActivity starts a scaling activity that runs until finish is called.
// Meanwhile an unforced delete of the group or its warm pool gets
// ScalingActivityInProgress, and so do the writes named in alsoRefuse.
func (r *Region) HoldActivity(groupName string, alsoRefuse ...string) (finish func(), err error) {
	var serial int64
	err = r.arrange(groupName, func(g *group) {
		serial = r.beginActivity(g, "Waiting for a scaling activity to finish", nil, causeUser)
		g.holds = append(g.holds, hold{activity: serial, refuses: alsoRefuse})
	})
	return func() {
		// If the group is gone, so is its activity.
		_ = r.arrange(groupName, func(g *group) {
			g.holds = slices.DeleteFunc(g.holds, func(h hold) bool { return h.activity == serial })
			r.endActivity(g, serial, types.ScalingActivityStatusCodeSuccessful, "")
		})
	}, err
}

// SeedTags puts tags on a group as AWS's own services do, so that their keys
// may begin with "aws:".
func (r *Region) SeedTags(groupName string, tags map[string]string) error {
	return r.arrange(groupName, func(g *group) {
		for key, value := range tags {
			g.setTag(types.Tag{Key: &key, Value: &value})
		}
	})
}

func (r *Region) arrange(groupName string, change func(*group)) error {
	defer r.lock()()
	g := r.groups.current[groupName]
	if g == nil {
		return fmt.Errorf("cannot find group %q in %s of account %s", groupName, r.name, r.account)
	}
	g = g.clone()
	change(g)
	r.commit(g, false)
	return nil
}
