package awssim_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func TestARefusedVersionBlocksOnlyTheCallsThatSendIt(t *testing.T) {
	for code, fragment := range map[awssim.TemplateRefusal]string{
		awssim.TemplateAccessDenied:          "not authorized to use launch template",
		awssim.TemplateInvalidQueryParameter: "Incompatible launch template",
	} {
		w := newWorld(t, awssim.Options{})
		w.must(w.create(1))
		accept, refused := w.RefuseTemplateVersion(name, 1, code), awserr.HaveCode(string(code), fragment)
		w.Expect(w.update(updateInput{LaunchTemplate: version("$Latest"), DesiredCapacity: aws.Int32(2)})).To(refused)
		w.Expect(w.create(0, named("other"))).To(refused)
		w.Expect(w.refreshTo("1", types.RefreshPreferences{})).To(refused)
		w.must(w.update(updateInput{DesiredCapacity: aws.Int32(2)}))
		w.Expect(w.states()).To(Equal("InService InService"))
		accept()
		w.Expect(w.update(updateInput{LaunchTemplate: version("1")})).To(Succeed())
	}
}

func TestDependentActions(t *testing.T) {
	lattice := func(id string) []types.TrafficSourceIdentifier {
		return []types.TrafficSourceIdentifier{{Identifier: new("arn:aws:vpc-lattice:eu-west-1:123456789012:targetgroup/" + id)}}
	}
	use := func(data ec2types.RequestLaunchTemplateData) func(*world) error {
		return func(w *world) error {
			w.addVersion(data)
			return w.update(updateInput{LaunchTemplate: version("$Latest")})
		}
	}
	for action, call := range map[string]func(*world) error{
		"ec2:RunInstances":  use(ec2types.RequestLaunchTemplateData{ImageId: new("ami-2")}),
		"ssm:GetParameters": use(ec2types.RequestLaunchTemplateData{ImageId: new("resolve:ssm:/image")}),
		"iam:PassRole": use(ec2types.RequestLaunchTemplateData{
			IamInstanceProfile: &ec2types.LaunchTemplateIamInstanceProfileSpecificationRequest{Name: new("nodes")},
		}),
		"vpc-lattice:RegisterTargets": func(w *world) error {
			return awserr.Of(w.asg.AttachTrafficSources(w.ctx,
				&autoscaling.AttachTrafficSourcesInput{AutoScalingGroupName: new(name), TrafficSources: lattice("tg-new")}))
		},
		"vpc-lattice:DeregisterTargets": func(w *world) error {
			return awserr.Of(w.asg.DetachTrafficSources(w.ctx,
				&autoscaling.DetachTrafficSourcesInput{AutoScalingGroupName: new(name), TrafficSources: lattice("tg-old")}))
		},
		"cloudwatch:GetMetricData": func(w *world) error {
			return awserr.Of(w.asg.PutScalingPolicy(w.ctx, &autoscaling.PutScalingPolicyInput{
				AutoScalingGroupName: new(name), PolicyName: new("forecast"), PolicyType: new("PredictiveScaling"),
				PredictiveScalingConfiguration: &types.PredictiveScalingConfiguration{
					MetricSpecifications: []types.PredictiveScalingMetricSpecification{{
						TargetValue: new(50.0),
						CustomizedLoadMetricSpecification: &types.PredictiveScalingCustomizedLoadMetric{
							MetricDataQueries: []types.MetricDataQuery{{Id: new("load"), Expression: new("1")}},
						},
					}}},
			}))
		},
	} {
		t.Run(action, func(t *testing.T) {
			w := newWorld(t, awssim.Options{})
			w.must(w.create(0, func(in *createInput) { in.TrafficSources = lattice("tg-old") }))
			allow := w.DenyAction(action)
			w.Expect(call(w)).To(awserr.HaveCode("AccessDenied", "not authorized"))
			w.Expect(w.update(updateInput{MaxSize: aws.Int32(5)})).To(Succeed())
			allow()
			w.Expect(call(w)).To(Succeed())
			calls := w.sim.Calls()
			w.Expect(calls[len(calls)-1].DependentActions).To(ContainElement(action))
		})
	}
}

func TestPartitions(t *testing.T) {
	for regionName, partition := range map[string]string{"cn-north-1": "aws-cn", "us-gov-west-1": "aws-us-gov"} {
		w := newWorld(t, awssim.Options{})
		config := awssim.ClientConfig(w.url, regionName, "key")
		w.Region, w.asg = w.sim.Region(regionName), autoscaling.NewFromConfig(config)
		here := HaveValue(HavePrefix("arn:" + partition + ":"))

		w.Expect(ec2.NewFromConfig(config).CreateLaunchTemplate(w.ctx, &ec2.CreateLaunchTemplateInput{
			LaunchTemplateName: new(name), LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-1")},
		})).To(HaveField("LaunchTemplate.CreatedBy", here))
		w.must(w.create(0))
		w.Expect(w.group()).To(And(HaveField("AutoScalingGroupARN", here), HaveField("ServiceLinkedRoleARN", here)))
		w.Expect(w.update(updateInput{ServiceLinkedRoleARN: w.group().ServiceLinkedRoleARN})).To(Succeed())
		w.Expect(w.update(updateInput{ServiceLinkedRoleARN: new("arn:aws:iam::123456789012:role/r")})).To(awserr.BeInvalid("partition"))

		tokens := sts.NewFromConfig(config)
		assume := func(partition string) (*sts.AssumeRoleOutput, error) {
			return tokens.AssumeRole(w.ctx,
				&sts.AssumeRoleInput{RoleArn: new("arn:" + partition + ":iam::123456789012:role/r"), RoleSessionName: new("test")})
		}
		w.Expect(tokens.GetCallerIdentity(w.ctx, nil)).To(HaveField("Arn", here))
		w.Expect(assume(partition)).To(HaveField("AssumedRoleUser.Arn", here))
		w.Expect(awserr.Of(assume("aws"))).To(awserr.HaveCode("AccessDenied", ""))
	}
}
