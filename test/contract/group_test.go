package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func TestCreateEchoesDefaults(t *testing.T) {
	s := newSuite(t)
	s.Expect(s.create(s.minimal())).To(And(
		field("DesiredCapacity", 0),
		field("DefaultCooldown", 300),
		field("HealthCheckType", "EC2"),
		field("HealthCheckGracePeriod", 0),
		field("NewInstancesProtectedFromScaleIn", false),
		field("TerminationPolicies", []string{"Default"}),
		field("LaunchTemplate.LaunchTemplateName", *s.name),
		field("LaunchTemplate.LaunchTemplateId", *s.templateID),
		HaveField("ServiceLinkedRoleARN", HaveValue(HaveSuffix("/AWSServiceRoleForAutoScaling"))),
		HaveField("AutoScalingGroupARN",
			HaveValue(And(HavePrefix(*s.madeUp("autoscaling", "")), HaveSuffix(":autoScalingGroupName/"+*s.name)))),
		HaveField("AvailabilityZones", HaveLen(1)),
		HaveField("Status", BeNil()),
	))
}

func TestAssumedEchoes(t *testing.T) {
	s := newSuite(t)
	in := s.minimal()
	in.LaunchTemplate.Version = nil
	group := s.create(in)
	for name, matcher := range map[string]OmegaMatcher{
		"ZoneIDs":             HaveField("AvailabilityZoneIds", HaveLen(1)),
		"ZoneDistribution":    field("AvailabilityZoneDistribution.CapacityDistributionStrategy", "balanced-best-effort"),
		"CapacityReservation": field("CapacityReservationSpecification.CapacityReservationPreference", "default"),
		"LifecyclePolicy":     field("InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon", "terminate"),
		"NoCapacityType":      HaveField("DesiredCapacityType", BeNil()),
		"NoVersion":           HaveField("LaunchTemplate.Version", BeNil()),
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(group).To(matcher) })
	}
}

func TestCreateRefusals(t *testing.T) {
	type input = autoscaling.CreateAutoScalingGroupInput
	for name, tc := range map[string]struct {
		reason   string
		change   func(*suite, *input)
		fragment string
	}{
		"IDAndName": {"Describe echoes both, so an echo cannot be sent back.",
			func(s *suite, in *input) { in.LaunchTemplate.LaunchTemplateName = s.name }, ""},
		"UnknownVersion": {"A version is checked even at size 0.",
			func(s *suite, in *input) { in.LaunchTemplate = s.version("7") }, ""},
		"UnknownTemplate": {"It is Auto Scaling's error code, not EC2's.",
			func(s *suite, in *input) {
				in.LaunchTemplate = &types.LaunchTemplateSpecification{LaunchTemplateName: new(*s.name + "-missing")}
			}, ""},
		"NoSource":   {"A group needs a launch source.", func(_ *suite, in *input) { in.LaunchTemplate = nil }, ""},
		"TwoSources": {"It takes only one.", func(s *suite, in *input) { in.MixedInstancesPolicy = s.mixed(nil) }, ""},
		"NoPlace":    {"It needs zones or subnets.", func(_ *suite, in *input) { in.VPCZoneIdentifier = nil }, ""},
		"DesiredOverMax": {"Nothing is clamped.",
			func(_ *suite, in *input) { in.DesiredCapacity = aws.Int32(1) }, "must be between the specified min size"},
		"EmptyPlacementGroup": {"Only an update may clear it.", func(_ *suite, in *input) { in.PlacementGroup = new("") }, ""},
		"ShortLifetime":       {"It is 0 or at least a day.", func(_ *suite, in *input) { in.MaxInstanceLifetime = aws.Int32(60) }, ""},
		"ReservedTag": {"The aws: prefix is AWS's own.",
			func(_ *suite, in *input) { in.Tags = []types.Tag{{Key: new("aws:x"), Value: new("y")}} }, ""},
		"EC2AndELB": {"EC2 checks always run, and cannot be listed beside others.",
			func(_ *suite, in *input) { in.HealthCheckType = new("EC2,ELB") }, "in addition to other health check types"},
		"HalfAMaintenancePolicy": {"Both members are needed.", func(_ *suite, in *input) {
			in.InstanceMaintenancePolicy = &types.InstanceMaintenancePolicy{MinHealthyPercentage: aws.Int32(90)}
		}, ""},
		"SomeWeights": {"Weights go on all overrides or none.", func(s *suite, in *input) {
			in.LaunchTemplate, in.MixedInstancesPolicy = nil, s.mixed(nil)
			in.MixedInstancesPolicy.LaunchTemplate.Overrides[0].WeightedCapacity = new("2")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSuite(t)
			in := s.minimal()
			tc.change(s, in)
			s.Expect(awserr.Of(s.asg.CreateAutoScalingGroup(s.ctx, in))).To(awserr.BeInvalid(tc.fragment), tc.reason)
		})
	}
}

func TestLambdaTerminationPolicyRefusals(t *testing.T) {
	s := withGroup(t)
	function := *s.madeUp("lambda", "function:choose")
	for fragment, policies := range map[string][]string{
		"first in the list":           {"OldestInstance", function},
		"Only one lambda":             {function, function + ":live"},
		"unsupported version $LATEST": {function + ":$LATEST"},
		"does not exist":              {s.inOtherRegion(function)},
	} {
		s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{TerminationPolicies: policies})).To(awserr.BeInvalid(fragment))
	}
}

func TestNameIsUnique(t *testing.T) {
	s := withGroup(t)
	s.Expect(awserr.Of(s.asg.CreateAutoScalingGroup(s.ctx, s.minimal()))).To(awserr.HaveCode("AlreadyExists", ""))
}

func TestUpdateIsAPatch(t *testing.T) {
	s := newSuite(t)
	in := s.minimal()
	in.DefaultCooldown, in.HealthCheckGracePeriod, in.CapacityRebalance = aws.Int32(10), aws.Int32(20), new(true)
	in.TerminationPolicies = []string{"OldestInstance", "Default"}
	s.create(in)

	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{
		DefaultCooldown: aws.Int32(0), CapacityRebalance: new(false), LaunchTemplate: s.version("$Latest"),
	})).To(Succeed())
	s.await(
		field("DefaultCooldown", 0), field("CapacityRebalance", false), field("LaunchTemplate.Version", "$Latest"),
		field("HealthCheckGracePeriod", 20), field("TerminationPolicies", in.TerminationPolicies),
	)
}

func TestClearedSettingsAreAbsent(t *testing.T) {
	s := withGroup(t)
	set := func(warmup, lifetime, lowest, highest int32) error {
		return s.update(autoscaling.UpdateAutoScalingGroupInput{
			DefaultInstanceWarmup: &warmup, MaxInstanceLifetime: &lifetime, PlacementGroup: new(""),
			InstanceMaintenancePolicy: &types.InstanceMaintenancePolicy{MinHealthyPercentage: &lowest, MaxHealthyPercentage: &highest},
		})
	}
	s.Expect(set(0, 86400, 90, 120)).To(Succeed())
	s.await(field("DefaultInstanceWarmup", 0), field("MaxInstanceLifetime", 86400), HaveField("InstanceMaintenancePolicy", Not(BeNil())))
	s.Expect(set(-1, 0, -1, -1)).To(Succeed())
	s.await(
		HaveField("DefaultInstanceWarmup", BeNil()), HaveField("MaxInstanceLifetime", BeNil()),
		HaveField("InstanceMaintenancePolicy", BeNil()), HaveField("PlacementGroup", BeNil()),
	)
}

func TestSizesOutsideTheBounds(t *testing.T) {
	s := withGroup(t)
	// Should AWS accept one of these after all, it still launches nothing.
	s.suspend("Launch")

	one := aws.Int32(1)
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{MinSize: one})).To(awserr.BeInvalid("greater than or equal to min bound"))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{DesiredCapacity: one})).
		To(awserr.BeInvalid("must be between the specified min size"))
	s.Expect(awserr.Of(
		s.asg.SetDesiredCapacity(s.ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: s.name, DesiredCapacity: one}))).
		To(awserr.BeInvalid("above max value"))
}

func TestZonesFollowSubnets(t *testing.T) {
	s := newSuite(t)
	echoed := s.create(s.minimal()).AvailabilityZones
	move := autoscaling.UpdateAutoScalingGroupInput{VPCZoneIdentifier: &s.subnets[1], AvailabilityZones: echoed}
	s.Expect(s.update(move)).To(awserr.BeInvalid(""), "the echoed zones do not hold the new subnet")

	move.AvailabilityZones = nil
	s.Expect(s.update(move)).To(Succeed())
	s.await(field("VPCZoneIdentifier", s.subnets[1]), HaveField("AvailabilityZones", And(HaveLen(1), Not(Equal(echoed)))))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{VPCZoneIdentifier: new("")})).To(awserr.BeInvalid(""))
}

func (s *suite) mixed(d *types.InstancesDistribution) *types.MixedInstancesPolicy {
	return &types.MixedInstancesPolicy{InstancesDistribution: d, LaunchTemplate: &types.LaunchTemplate{
		LaunchTemplateSpecification: s.version("1"),
		Overrides:                   []types.LaunchTemplateOverrides{{InstanceType: new("t3.small")}, {InstanceType: new("t3.micro")}},
	}}
}

func TestMixedInstancesPolicy(t *testing.T) {
	s := newSuite(t)
	in := s.minimal()
	in.LaunchTemplate, in.MixedInstancesPolicy = nil, s.mixed(nil)
	policy := s.create(in).MixedInstancesPolicy
	s.Expect(policy.LaunchTemplate.Overrides).To(HaveExactElements(field("InstanceType", "t3.small"), field("InstanceType", "t3.micro")))
	s.Expect(policy.InstancesDistribution).To(And(
		field("OnDemandAllocationStrategy", "prioritized"), field("OnDemandBaseCapacity", 0),
		field("OnDemandPercentageAboveBaseCapacity", 100), field("SpotAllocationStrategy", "lowest-price"), field("SpotInstancePools", 2),
	))

	distribute := func(d types.InstancesDistribution) error {
		return s.update(autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: s.mixed(&d)})
	}
	const path = "MixedInstancesPolicy.InstancesDistribution."
	optimized := new("capacity-optimized")
	s.Expect(distribute(types.InstancesDistribution{SpotAllocationStrategy: optimized, SpotInstancePools: aws.Int32(2)})).
		To(awserr.BeInvalid("SpotInstancePools"))
	s.Expect(distribute(types.InstancesDistribution{SpotAllocationStrategy: optimized, SpotMaxPrice: new("0.5")})).To(Succeed())
	s.await(HaveField(path+"SpotInstancePools", BeNil()), field(path+"SpotMaxPrice", "0.5"))

	s.Expect(distribute(types.InstancesDistribution{SpotMaxPrice: new("")})).To(Succeed())
	s.await(HaveField(path+"SpotMaxPrice", BeNil()), field(path+"SpotAllocationStrategy", *optimized))

	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: s.version("1")})).To(Succeed())
	s.await(HaveField("MixedInstancesPolicy", BeNil()), HaveField("LaunchTemplate", Not(BeNil())))
}

func TestDescribeGroups(t *testing.T) {
	s := withGroup(t)
	describe := func(in autoscaling.DescribeAutoScalingGroupsInput) (*autoscaling.DescribeAutoScalingGroupsOutput, error) {
		return s.asg.DescribeAutoScalingGroups(s.ctx, &in)
	}
	type input = autoscaling.DescribeAutoScalingGroupsInput
	names, hundred := append(numbered(*s.name+"-%d", 99), *s.name), aws.Int32(100)

	s.Expect(describe(input{AutoScalingGroupNames: names, MaxRecords: hundred})).To(HaveField("AutoScalingGroups", HaveLen(1)),
		"unknown names are skipped")
	s.Expect(awserr.Of(describe(input{AutoScalingGroupNames: names[:51]}))).To(awserr.BeInvalid(""))
	s.Expect(awserr.Of(describe(input{AutoScalingGroupNames: append(names, "x"), MaxRecords: hundred}))).To(awserr.BeInvalid(""))
	s.Expect(awserr.Of(describe(input{MaxRecords: aws.Int32(101)}))).To(awserr.BeInvalid(""))
	s.Expect(awserr.Of(describe(input{NextToken: new("nonsense")}))).To(awserr.HaveCode("InvalidNextToken", ""))
	s.Expect(awserr.Of(
		describe(input{AutoScalingGroupNames: names[:1], Filters: []types.Filter{{Name: new("tag-key"), Values: []string{"x"}}}}))).
		To(awserr.BeInvalid(""))
}

func TestDeletion(t *testing.T) {
	s := withGroup(t)
	protect := func(level types.DeletionProtection) {
		s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{DeletionProtection: level})).To(Succeed())
		s.await(field("DeletionProtection", level))
	}
	protect(types.DeletionProtectionPreventAllDeletion)
	s.Expect(s.delete(false)).To(awserr.BeInvalid(""))
	protect(types.DeletionProtectionPreventForceDeletion)
	s.Expect(s.delete(true)).To(awserr.BeInvalid(""))

	s.Expect(s.delete(false)).To(Succeed())
	s.Eventually(s.update).WithArguments(autoscaling.UpdateAutoScalingGroupInput{MaxSize: aws.Int32(0)}).WithTimeout(s.patience).
		Should(awserr.BeInvalid("not found"))
	s.await(BeZero())
}
