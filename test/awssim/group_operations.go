package awssim

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// groupNamePattern is printable ASCII without the space and the colon.
var groupNamePattern = regexp.MustCompile(`^[!-9;-~]+$`)

func createGroup(q *request, in *autoscaling.CreateAutoScalingGroupInput) (*none, *apiError) {
	name := aws.ToString(in.AutoScalingGroupName)
	if err := cmp.Or(
		checkName("autoScalingGroupName", in.AutoScalingGroupName),
		invalidIf(!groupNamePattern.MatchString(name), "AutoScalingGroup name contains invalid characters: %s", name),
		checkRequired("minSize", in.MinSize != nil),
		checkRequired("maxSize", in.MaxSize != nil),
		checkLength("placementGroup", in.PlacementGroup, 1, 255),
		q.checkNameIsFree(name),
		checkQuota("AutoScalingGroups", len(q.groups.current)+1, q.sim.opts.Quotas.Groups),
	); err != nil {
		return nil, err
	}

	g := (&group{name: name, settings: q.defaultSettings(name)}).clone()
	g.settings.Operator = in.Operator
	settings := convert[*autoscaling.UpdateAutoScalingGroupInput](in)
	settings.DesiredCapacity = cmp.Or(in.DesiredCapacity, in.MinSize)
	if in.InstanceId != nil {
		if err := q.copyInstance(g, *in.InstanceId, settings); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(
		updateGroup(q, g, settings),
		invalidIf(g.source == launchSource{}, oneSourceMessage),
		invalidIf(len(g.zones) == 0, "At least one Availability Zone or VPC Subnet is required."),
		q.createChildren(g, in),
	); err != nil {
		return nil, err
	}
	if in.InstanceId != nil {
		q.launchConfigs[name] = &autoscaling.CreateLaunchConfigurationInput{InstanceId: in.InstanceId}
	}
	q.commit(g, true)
	return &none{}, nil
}

func (r *Region) checkNameIsFree(name string) *apiError {
	switch g := r.groups.current[name]; {
	case g == nil:
		return nil
	case g.deleting():
		return refuse("AlreadyExists", "AutoScalingGroup by this name already exists - A group with the name %s already exists and is pending delete", name)
	}
	return refuse("AlreadyExists", "AutoScalingGroup by this name already exists - A group with the name %s already exists", name)
}

// copyInstance gives a new group a launch configuration of its own name, and
// the instance's zone unless it names its own.
func (r *Region) copyInstance(g *group, id string, in *autoscaling.UpdateAutoScalingGroupInput) *apiError {
	if in.LaunchConfigurationName != nil || in.LaunchTemplate != nil || in.MixedInstancesPolicy != nil {
		return invalid(oneSourceMessage)
	}
	owner := r.groups.current[r.groupOfInstance(id)]
	if owner == nil {
		return instanceNotFound(id)
	}
	g.source.configuration = &g.name
	g.zones = []zone{owner.instance(id).zone}
	return nil
}

func (q *request) createChildren(g *group, in *autoscaling.CreateAutoScalingGroupInput) *apiError {
	for _, spec := range in.LifecycleHookSpecificationList {
		if err := putHook(q, g, convert[*autoscaling.PutLifecycleHookInput](&spec)); err != nil {
			return err
		}
	}
	return cmp.Or(
		g.putTags(in.Tags),
		g.attach(olderAPI(typeClassic, in.LoadBalancerNames)),
		g.attach(olderAPI(typeTargetGroup, in.TargetGroupARNs)),
		g.attach(trafficSources(in.TrafficSources)),
	)
}

func updateGroup(q *request, g *group, in *autoscaling.UpdateAutoScalingGroupInput) *apiError {
	return cmp.Or(
		g.configure(in),
		g.resize(in.MinSize, in.MaxSize, in.DesiredCapacity),
		q.place(g, in),
		q.changeSource(g, launchSource{in.LaunchConfigurationName, in.LaunchTemplate, in.MixedInstancesPolicy}),
		invalidIf(valueOr(g.settings.DesiredCapacityType, "units") != "units" && q.requirements(g.source) == nil,
			"DesiredCapacityType is supported only with attribute-based instance type selection."),
	)
}

func deleteGroup(q *request, in *autoscaling.DeleteAutoScalingGroupInput) (*none, *apiError) {
	return &none{}, q.edit(func(g *group) *apiError {
		if g.deleting() {
			return nil
		}
		if err := g.checkDeletable(aws.ToBool(in.ForceDelete)); err != nil {
			return err
		}
		g.goneAt = q.now.Add(q.sim.opts.DeleteDelay)
		g.minSize, g.maxSize, g.desired = 0, 0, 0
		g.warmPool = warmPool{}
		clear(g.schedules)
		if f := g.activeRefresh(); f != nil {
			f.end(q.now, types.InstanceRefreshStatusCancelled)
		}
		for i := range g.instances {
			q.terminate(&g.instances[i], g)
			q.shutDown(&g.instances[i]) // Past any hook.
		}
		return nil
	})
}

func (g *group) checkDeletable(force bool) *apiError {
	switch protection := g.settings.DeletionProtection; {
	case protection == types.DeletionProtectionPreventAllDeletion, force && protection == types.DeletionProtectionPreventForceDeletion:
		return invalid("Cannot delete AutoScalingGroup %s because its deletion protection is set to %s.", g.name, protection)
	case force:
		return nil
	case len(g.holds) > 0 || slices.ContainsFunc(g.instances, func(i instance) bool { return i.activity != 0 }):
		return refuse("ScalingActivityInProgress", "You cannot delete an AutoScalingGroup while there are scaling activities in progress for that group.")
	case len(g.instances) > 0:
		return refuse("ResourceInUse", "You cannot delete an AutoScalingGroup while there are instances or pending Spot instance request(s) still in the group.")
	case g.warmPool.config != nil:
		return refuse("ResourceInUse", "You cannot delete an AutoScalingGroup while it has a warm pool.")
	}
	return nil
}

func describeGroups(q *request, in *autoscaling.DescribeAutoScalingGroupsInput) (*autoscaling.DescribeAutoScalingGroupsOutput, *apiError) {
	names := in.AutoScalingGroupNames
	if err := cmp.Or(
		invalidIf(len(names) > max(50, int(aws.ToInt32(in.MaxRecords))), "The number of group names that may be passed in is limited to 50, or to MaxRecords."),
		invalidIf(len(names) > 0 && len(in.Filters) > 0, "You cannot specify both AutoScalingGroupNames and Filters."),
	); err != nil {
		return nil, err
	}
	groups, err := filterGroups(q.visibleGroups(names), in.Filters)
	if err != nil {
		return nil, err
	}
	page, next, err := paginate(q, standardPages, groups, func(g *group) string { return g.name })
	return &autoscaling.DescribeAutoScalingGroupsOutput{
		NextToken: next,
		AutoScalingGroups: mapped(page, func(g *group) types.AutoScalingGroup {
			return q.sim.shuffleGroup(g.describe(valueOr(in.IncludeInstances, true)))
		}),
	}, err
}

func (s *Sim) shuffleGroup(g types.AutoScalingGroup) types.AutoScalingGroup {
	for _, joined := range []**string{&g.VPCZoneIdentifier, &g.HealthCheckType} {
		*joined = new(strings.Join(shuffle(s, strings.Split(**joined, ",")), ","))
	}
	for _, list := range [][]string{g.AvailabilityZones, g.AvailabilityZoneIds, g.LoadBalancerNames, g.TargetGroupARNs} {
		shuffle(s, list)
	}
	shuffle(s, g.Tags)
	shuffle(s, g.TrafficSources)
	shuffle(s, g.SuspendedProcesses)
	shuffle(s, g.EnabledMetrics)
	shuffle(s, g.Instances)
	return g
}
