package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

var (
	parameterImage = ec2types.RequestLaunchTemplateData{
		ImageId: new("resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"),
	}
	spotRequest = ec2types.RequestLaunchTemplateData{
		InstanceMarketOptions: &ec2types.LaunchTemplateInstanceMarketOptionsRequest{MarketType: ec2types.MarketTypeSpot},
	}
	reservedFirst = []types.TargetCapacityType{types.TargetCapacityTypeCapacityBlock, types.TargetCapacityTypeOnDemand}
)

func rootVolume(ebs ec2types.LaunchTemplateEbsBlockDeviceRequest) ec2types.RequestLaunchTemplateData {
	return ec2types.RequestLaunchTemplateData{
		BlockDeviceMappings: []ec2types.LaunchTemplateBlockDeviceMappingRequest{{DeviceName: new("/dev/xvda"), Ebs: &ebs}},
	}
}

func segments(orders ...[]types.TargetCapacityType) *types.InstancesDistribution {
	d := &types.InstancesDistribution{DistributionSegments: []types.DistributionSegment{}}
	for _, order := range orders {
		d.DistributionSegments = append(d.DistributionSegments, types.DistributionSegment{TargetCapacityTypes: order})
	}
	return d
}

// byAttributes is a mixed policy that selects instance types by their attributes.
func (s *suite) byAttributes() *types.MixedInstancesPolicy {
	policy := s.mixed(nil)
	policy.LaunchTemplate.Overrides = []types.LaunchTemplateOverrides{{InstanceRequirements: &types.InstanceRequirements{
		VCpuCount: &types.VCpuCountRequest{Min: aws.Int32(2)}, MemoryMiB: &types.MemoryMiBRequest{Min: aws.Int32(1024)},
	}}}
	return policy
}

func TestGp2TakesNoIopsAndNoThroughput(t *testing.T) {
	s := withGroup(t)
	use := func(ebs ec2types.LaunchTemplateEbsBlockDeviceRequest) error {
		// EC2 takes the version. Only a group refuses it.
		return s.update(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: s.versionWith(rootVolume(ebs))})
	}
	type volume = ec2types.LaunchTemplateEbsBlockDeviceRequest
	iops, throughput := aws.Int32(3000), aws.Int32(125)
	s.Expect(use(volume{VolumeType: "gp2", Iops: iops})).To(awserr.BeInvalid("iops is not supported for gp2"))
	s.Expect(use(volume{VolumeType: "gp2", Throughput: throughput})).To(awserr.BeInvalid("throughput is not supported for gp2"))
	s.Expect(use(volume{VolumeType: "gp2"})).To(Succeed())
	s.Expect(use(volume{VolumeType: "gp3", Iops: iops, Throughput: throughput})).To(Succeed())
}

func TestAMixedPolicyJudgesItsTemplate(t *testing.T) {
	s := withGroup(t)
	use := func(policy *types.MixedInstancesPolicy, data ec2types.RequestLaunchTemplateData) error {
		policy.LaunchTemplate.LaunchTemplateSpecification = s.versionWith(data)
		return s.update(autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: policy})
	}
	s.Expect(use(s.mixed(nil), spotRequest)).To(awserr.HaveCode("InvalidQueryParameter", "Incompatible launch template"))
	s.Expect(use(s.byAttributes(), parameterImage)).To(awserr.BeInvalid(""))
	s.Expect(use(s.mixed(nil), parameterImage)).To(Succeed())
}

func TestDistributionSegments(t *testing.T) {
	s := withGroup(t)
	distribute := func(d *types.InstancesDistribution) error {
		return s.update(autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: s.mixed(d)})
	}
	const path = "MixedInstancesPolicy.InstancesDistribution."
	withSegments := And(HaveField(path+"DistributionSegments", HaveLen(1)), HaveField(path+"OnDemandBaseCapacity", BeNil()),
		HaveField(path+"OnDemandPercentageAboveBaseCapacity", BeNil()))
	without := HaveField(path+"DistributionSegments", BeEmpty())

	s.Expect(distribute(segments(reservedFirst, reservedFirst))).To(awserr.BeInvalid(""), "one at most")
	s.Expect(distribute(segments([]types.TargetCapacityType{reservedFirst[1], reservedFirst[0]}))).To(awserr.BeInvalid("must be the last"))
	s.Expect(distribute(&types.InstancesDistribution{OnDemandAllocationStrategy: new("lowest-price"), OnDemandBaseCapacity: aws.Int32(1)})).
		To(Succeed())
	s.Expect(distribute(segments(reservedFirst))).To(awserr.BeInvalid(""), "the strategy that the group has is not prioritized")

	prioritized := segments(reservedFirst)
	prioritized.OnDemandAllocationStrategy = new("prioritized")
	both := segments(reservedFirst)
	both.OnDemandBaseCapacity = aws.Int32(0)
	for _, removal := range []*types.InstancesDistribution{
		{OnDemandBaseCapacity: aws.Int32(0)}, {OnDemandPercentageAboveBaseCapacity: aws.Int32(100)}, segments(), both,
	} {
		s.Expect(distribute(prioritized)).To(Succeed())
		s.await(withSegments)
		s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{
			CapacityReservationSpecification: &types.CapacityReservationSpecification{
				CapacityReservationPreference: types.CapacityReservationPreferenceNone,
			},
		})).To(awserr.BeInvalid(""), "segments need the default preference")
		s.Expect(distribute(removal)).To(Succeed())
		s.await(without)
	}
}

func TestAGroupKeepsTheIDOfADeletedTemplate(t *testing.T) {
	s := newSuite(t)
	byName, in := &types.LaunchTemplateSpecification{LaunchTemplateName: s.name, Version: new("1")}, s.minimal()
	in.LaunchTemplate = byName
	s.create(in)
	s.removeTemplate()
	again, err := s.ec2.CreateLaunchTemplate(s.ctx,
		&ec2.CreateLaunchTemplateInput{LaunchTemplateName: s.name, LaunchTemplateData: s.data("t3.micro")})
	s.Expect(err).NotTo(HaveOccurred())

	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{MaxSize: aws.Int32(1)})).To(Succeed(), "a size is all that it checks")
	s.await(field("MaxSize", 1), field("LaunchTemplate.LaunchTemplateId", *s.templateID))
	s.Eventually(s.update).WithArguments(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: byName}).Should(Succeed())
	s.await(field("LaunchTemplate.LaunchTemplateId", *again.LaunchTemplate.LaunchTemplateId))
}
