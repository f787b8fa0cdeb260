package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

type pool = autoscaling.PutWarmPoolInput

func (s *suite) putPool(in pool) error {
	in.AutoScalingGroupName = s.name
	return awserr.Of(s.asg.PutWarmPool(s.ctx, &in))
}

func (s *suite) deletePool() error {
	return awserr.Of(s.asg.DeleteWarmPool(s.ctx, &autoscaling.DeleteWarmPoolInput{AutoScalingGroupName: s.name}))
}

func TestWarmPool(t *testing.T) {
	s := withGroup(t)
	s.Expect(s.putPool(pool{})).To(Succeed())
	s.await(HaveField("WarmPoolConfiguration", And(Not(BeNil()), field("MinSize", 0), field("PoolState", "Stopped"))))

	s.Expect(s.putPool(pool{MaxGroupPreparedCapacity: aws.Int32(0), PoolState: types.WarmPoolStateRunning})).To(Succeed())
	s.await(HaveField("WarmPoolConfiguration", And(field("PoolState", "Running"), field("MaxGroupPreparedCapacity", 0))))
	s.Expect(s.putPool(pool{MaxGroupPreparedCapacity: aws.Int32(-1)})).To(Succeed())
	s.await(HaveField("WarmPoolConfiguration", And(field("PoolState", "Running"), HaveField("MaxGroupPreparedCapacity", BeNil()))))

	s.Expect(s.deletePool()).To(Succeed())
	s.Eventually(s.deletePool).WithTimeout(s.patience).Should(awserr.BeInvalid("No warm pool found"))

	s.Expect(s.putPool(pool{})).To(Succeed())
	s.Expect(s.delete(false)).To(Succeed(), "an empty pool does not block the group's deletion")
}

func TestHibernationNeedsAnEncryptedRootVolume(t *testing.T) {
	s := withGroup(t)
	hibernated := pool{PoolState: types.WarmPoolStateHibernated}
	s.Expect(s.putPool(hibernated)).To(awserr.BeInvalid("must be encrypted"))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{
		LaunchTemplate: s.versionWith(rootVolume(ec2types.LaunchTemplateEbsBlockDeviceRequest{Encrypted: new(true)})),
	})).To(Succeed())
	s.Expect(s.putPool(hibernated)).To(Succeed())
}

func TestSourcesThatRuleOutAWarmPool(t *testing.T) {
	type update = autoscaling.UpdateAutoScalingGroupInput
	for name, source := range map[string]func(*suite) update{
		"SpotInThePolicy": func(s *suite) update {
			return update{MixedInstancesPolicy: s.mixed(&types.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: aws.Int32(0)})}
		},
		"SpotInTheTemplate": func(s *suite) update { return update{LaunchTemplate: s.versionWith(spotRequest)} },
		"Parameter":         func(s *suite) update { return update{LaunchTemplate: s.versionWith(parameterImage)} },
		"Segments":          func(s *suite) update { return update{MixedInstancesPolicy: s.mixed(segments(reservedFirst))} },
		"Weights": func(s *suite) update {
			policy := s.mixed(nil)
			for n := range policy.LaunchTemplate.Overrides {
				policy.LaunchTemplate.Overrides[n].WeightedCapacity = new("2")
			}
			return update{MixedInstancesPolicy: policy}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withGroup(t)
			in := source(s)
			s.Expect(s.putPool(pool{})).To(Succeed())
			s.Expect(s.update(in)).To(awserr.BeInvalid(""))
			s.Expect(s.deletePool()).To(Succeed())
			s.Expect(s.update(in)).To(awserr.BeInvalid(""), "the pool is still being deleted")

			s.Eventually(s.update).WithArguments(in).WithTimeout(s.patience).Should(Succeed())
			s.Expect(s.putPool(pool{})).To(awserr.BeInvalid(""))
		})
	}
}
