package awssim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

var terminationPolicies = []string{
	"Default", "AllocationStrategy", "ClosestToNextInstanceHour", "NewestInstance",
	"OldestInstance", "OldestLaunchConfiguration", "OldestLaunchTemplate",
}

func (r *Region) defaultSettings(name string) types.AutoScalingGroup {
	return types.AutoScalingGroup{
		AutoScalingGroupARN:              r.newARN("autoScalingGroup", name, ""),
		CreatedTime:                      new(r.now),
		DefaultCooldown:                  aws.Int32(300),
		HealthCheckType:                  new("EC2"),
		HealthCheckGracePeriod:           aws.Int32(0),
		NewInstancesProtectedFromScaleIn: new(false),
		TerminationPolicies:              []string{"Default"},
		ServiceLinkedRoleARN: new(globalARN(
			r.partition(), "iam", r.account, "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling")),
		AvailabilityZoneDistribution: &types.AvailabilityZoneDistribution{
			CapacityDistributionStrategy: types.CapacityDistributionStrategyBalancedBestEffort,
		},
		CapacityReservationSpecification: &types.CapacityReservationSpecification{
			CapacityReservationPreference: types.CapacityReservationPreferenceDefault,
		},
		InstanceLifecyclePolicy: &types.InstanceLifecyclePolicy{
			RetentionTriggers: &types.RetentionTriggers{TerminateHookAbandon: types.RetentionActionTerminate},
		},
	}
}

// configure patches the settings that are echoed as stored.
func (g *group) configure(in *autoscaling.UpdateAutoScalingGroupInput) *apiError {
	if err := checkSettings(in); err != nil {
		return err
	}
	patch := convert[types.AutoScalingGroup](*in)
	if len(patch.TerminationPolicies) == 0 {
		patch.TerminationPolicies = nil
	}
	if spec := patch.CapacityReservationSpecification; spec != nil {
		spec.CapacityReservationPreference = cmp.Or(spec.CapacityReservationPreference, types.CapacityReservationPreferenceDefault)
	}
	s := &g.settings
	overlay(s, patch)

	s.Context = unless(s.Context, "")
	s.PlacementGroup = unless(s.PlacementGroup, "")
	s.DefaultInstanceWarmup = unless(s.DefaultInstanceWarmup, -1)
	s.MaxInstanceLifetime = unless(s.MaxInstanceLifetime, 0)
	if p := s.InstanceMaintenancePolicy; p != nil && *p.MinHealthyPercentage == -1 {
		s.InstanceMaintenancePolicy = nil
	}
	return nil
}

func checkSettings(in *autoscaling.UpdateAutoScalingGroupInput) *apiError {
	lifetime := aws.ToInt32(in.MaxInstanceLifetime)
	healthChecks := strings.Split(valueOr(in.HealthCheckType, "EC2"), ",")
	reservation := valueOr(in.CapacityReservationSpecification, types.CapacityReservationSpecification{})
	return cmp.Or(
		checkAtLeast("defaultCooldown", in.DefaultCooldown, 0),
		checkAtLeast("defaultInstanceWarmup", in.DefaultInstanceWarmup, -1),
		checkAtLeast("healthCheckGracePeriod", in.HealthCheckGracePeriod, 0),
		checkLength("healthCheckType", in.HealthCheckType, 1, 32),
		checkAllOf("HealthCheckType", healthChecks, []string{"EC2", "EBS", "ELB", "VPC_LATTICE"}),
		invalidIf(len(healthChecks) > 1 && slices.Contains(healthChecks, "EC2"),
			"Specifying EC2 in addition to other health check types is not supported."),
		checkOneOf("DesiredCapacityType", in.DesiredCapacityType, "units", "vcpu", "memory-mib"),
		checkLength("placementGroup", in.PlacementGroup, 0, 255),
		checkLength("serviceLinkedRoleARN", in.ServiceLinkedRoleARN, 1, 1600),
		invalidIf(lifetime != 0 && lifetime < 86400,
			"maxInstanceLifetime must be either equal to 0 or greater than or equal to 86400 seconds."),
		invalidIf(reservation.CapacityReservationPreference == types.CapacityReservationPreferenceNone &&
			reservation.CapacityReservationTarget != nil,
			"A CapacityReservationTarget cannot be specified with the preference none."),
		checkMaintenancePolicy(in.InstanceMaintenancePolicy),
	)
}

func (r *Region) checkTerminationPolicies(policies []string) *apiError {
	builtIn := slices.DeleteFunc(slices.Clone(policies), isLambda)
	if err := checkAllOf("TerminationPolicies", builtIn, terminationPolicies); err != nil || len(builtIn) == len(policies) {
		return err
	}
	function, _ := arn.Parse(policies[0])
	return cmp.Or(
		invalidIf(len(policies) > len(builtIn)+1, "Only one lambda termination policy is allowed, but multiple were specified."),
		invalidIf(!isLambda(policies[0]), "Lambda termination policies need to be first in the list."),
		invalidIf(strings.HasSuffix(policies[0], ":$LATEST"), "Lambda function %s is qualified with unsupported version $LATEST.",
			policies[0]),
		invalidIf(function.Region != r.name || r.inOtherPartition(policies[0]), "Lambda function %s does not exist.", policies[0]),
	)
}

func checkMaintenancePolicy(p *types.InstanceMaintenancePolicy) *apiError {
	switch {
	case p == nil:
		return nil
	case p.MinHealthyPercentage == nil || p.MaxHealthyPercentage == nil:
		return invalid("Both MinHealthyPercentage and MaxHealthyPercentage must be specified.")
	case *p.MinHealthyPercentage == -1 && *p.MaxHealthyPercentage == -1:
		return nil
	}
	return checkHealthyRange(p.MinHealthyPercentage, p.MaxHealthyPercentage)
}

func checkHealthyRange(lowest, highest *int32) *apiError {
	return cmp.Or(
		checkRange("minHealthyPercentage", lowest, 0, 100),
		checkRange("maxHealthyPercentage", highest, 100, 200),
		invalidIf(highest != nil && lowest == nil, "MinHealthyPercentage must be specified with MaxHealthyPercentage."),
		invalidIf(aws.ToInt32(highest)-aws.ToInt32(lowest) > 100,
			"The difference between MaxHealthyPercentage and MinHealthyPercentage cannot be greater than 100."),
	)
}
