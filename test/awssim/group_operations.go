package awssim

import (
	"cmp"
	"regexp"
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
		return refuse("AlreadyExists",
			"AutoScalingGroup by this name already exists - A group with the name %s already exists and is pending delete", name)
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
	return cmp.Or(
		q.createHooks(g, in),
		g.putTags(in.Tags),
		q.attach(g, olderAPI(typeClassic, in.LoadBalancerNames)),
		q.attach(g, olderAPI(typeTargetGroup, in.TargetGroupARNs)),
		q.attach(g, trafficSources(in.TrafficSources)),
	)
}

func updateGroup(q *request, g *group, in *autoscaling.UpdateAutoScalingGroupInput) *apiError {
	return cmp.Or(
		g.configure(in),
		g.resize(in.MinSize, in.MaxSize, in.DesiredCapacity),
		q.place(g, in),
		q.changeSource(g, launchSource{in.LaunchConfigurationName, in.LaunchTemplate, in.MixedInstancesPolicy}),
		q.checkPartition(aws.ToString(in.ServiceLinkedRoleARN)),
		q.checkTerminationPolicies(in.TerminationPolicies),
		g.checkReservationPreference(g.source),
		invalidIf(valueOr(g.settings.DesiredCapacityType, "units") != "units" && q.requirements(g.source) == nil,
			"DesiredCapacityType is supported only with attribute-based instance type selection."),
	)
}

func describeGroups(q *request, in *autoscaling.DescribeAutoScalingGroupsInput) (*autoscaling.DescribeAutoScalingGroupsOutput, *apiError) {
	names := in.AutoScalingGroupNames
	if err := cmp.Or(
		invalidIf(len(names) > max(50, int(aws.ToInt32(in.MaxRecords))),
			"The number of group names that may be passed in is limited to 50, or to MaxRecords."),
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
