package contract

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

// An endpoint is an AWS to test, with the things that the tests do not create.
type endpoint struct {
	config      aws.Config
	subnets     []string // Two, in different zones.
	image       string
	targetGroup string // Optional.
	topic       string // Optional.
	hookRole    string // Optional. It may publish to the topic.
	launches    bool   // Instances cost money, so a real account must opt in.
	patience    time.Duration
	poll        time.Duration
	sleep       func(time.Duration)
}

// A suite is one test's clients, launch template and group name.
type suite struct {
	*WithT
	endpoint
	t   *testing.T
	ctx context.Context
	asg *autoscaling.Client
	ec2 *ec2.Client

	name       *string // Of both the template and the group.
	templateID *string
	caller     arn.ARN
}

func newSuite(t *testing.T) *suite {
	t.Helper()
	e := connect(t)
	s := &suite{
		WithT: NewWithT(t), endpoint: e, t: t,
		// Clean-up runs after the test's own context has ended.
		ctx:  context.WithoutCancel(t.Context()),
		asg:  autoscaling.NewFromConfig(e.config),
		ec2:  ec2.NewFromConfig(e.config),
		name: new("asg-contract-" + strings.ToLower(rand.Text())),
	}
	// A minute is plenty for a read to catch up. Only deletes and refreshes need more.
	s.SetDefaultEventuallyTimeout(min(e.patience, time.Minute))
	s.SetDefaultEventuallyPollingInterval(e.poll)

	// Registered first, as a create may succeed although its reply is lost.
	t.Cleanup(s.removeTemplate)
	t.Cleanup(s.removeGroup)
	out, err := s.ec2.CreateLaunchTemplate(s.ctx,
		&ec2.CreateLaunchTemplateInput{LaunchTemplateName: s.name, LaunchTemplateData: s.data("t3.micro")})
	s.Expect(err).NotTo(HaveOccurred())
	s.templateID = out.LaunchTemplate.LaunchTemplateId
	s.caller, err = arn.Parse(*out.LaunchTemplate.CreatedBy)
	s.Expect(err).NotTo(HaveOccurred())
	s.Eventually(func() error {
		return awserr.Of(
			s.ec2.DescribeLaunchTemplates(s.ctx, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{*s.templateID}}))
	}).Should(Succeed())
	return s
}

func (s *suite) removeTemplate() {
	err := awserr.Of(s.ec2.DeleteLaunchTemplate(s.ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: s.name}))
	s.Expect(err).To(Or(Succeed(), awserr.HaveCode("InvalidLaunchTemplateName.NotFoundException", "")),
		"template %s is left behind", *s.name)
}

func (s *suite) removeGroup() {
	s.Eventually(func() error {
		// These fail if the group is going or gone, which the delete then shows.
		_ = s.update(autoscaling.UpdateAutoScalingGroupInput{InstanceLifecyclePolicy: onAbandon(types.RetentionActionTerminate)})
		_ = s.update(autoscaling.UpdateAutoScalingGroupInput{DeletionProtection: types.DeletionProtectionNone})
		return s.delete(true)
	}).WithTimeout(s.patience).Should(awserr.BeInvalid("not found"), "group %s is left behind", *s.name)
}

func (s *suite) data(instanceType ec2types.InstanceType) *ec2types.RequestLaunchTemplateData {
	return &ec2types.RequestLaunchTemplateData{ImageId: &s.image, InstanceType: instanceType}
}

func (s *suite) version(v string) *types.LaunchTemplateSpecification {
	return &types.LaunchTemplateSpecification{LaunchTemplateId: s.templateID, Version: &v}
}

func (s *suite) addVersion(in ec2.CreateLaunchTemplateVersionInput) *ec2types.LaunchTemplateVersion {
	s.t.Helper()
	in.LaunchTemplateId = s.templateID
	out, err := s.ec2.CreateLaunchTemplateVersion(s.ctx, &in)
	s.Expect(err).NotTo(HaveOccurred())
	return out.LaunchTemplateVersion
}

// versionWith adds a version that differs from the first, and returns it for a group to use.
func (s *suite) versionWith(data ec2types.RequestLaunchTemplateData) *types.LaunchTemplateSpecification {
	s.t.Helper()
	v := s.addVersion(ec2.CreateLaunchTemplateVersionInput{SourceVersion: new("1"), LaunchTemplateData: &data})
	return s.version(fmt.Sprint(*v.VersionNumber))
}

// madeUp is the ARN of something that need not exist, in the caller's account.
func (s *suite) madeUp(service, resource string) *string {
	made := arn.ARN{
		Partition: s.caller.Partition, Service: service, Region: s.config.Region, AccountID: s.caller.AccountID, Resource: resource,
	}
	if service == "iam" {
		made.Region = ""
	}
	return new(made.String())
}

func (s *suite) inOtherRegion(name string) string {
	other := "us-west-2"
	if s.config.Region == other {
		other = "us-east-1"
	}
	return strings.Replace(name, s.config.Region, other, 1)
}

// minimal is a group that can hold no instance.
func (s *suite) minimal() *autoscaling.CreateAutoScalingGroupInput {
	return &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: s.name, MinSize: aws.Int32(0), MaxSize: aws.Int32(0),
		LaunchTemplate: s.version("1"), VPCZoneIdentifier: &s.subnets[0],
	}
}

func (s *suite) create(in *autoscaling.CreateAutoScalingGroupInput) types.AutoScalingGroup {
	s.t.Helper()
	s.Expect(s.asg.CreateAutoScalingGroup(s.ctx, in)).Error().NotTo(HaveOccurred())
	return s.await(Not(BeZero()))
}

// withGroup starts a test that has a minimal group.
func withGroup(t *testing.T) *suite {
	t.Helper()
	s := newSuite(t)
	s.create(s.minimal())
	return s
}

func (s *suite) update(in autoscaling.UpdateAutoScalingGroupInput) error {
	in.AutoScalingGroupName = s.name
	return awserr.Of(s.asg.UpdateAutoScalingGroup(s.ctx, &in))
}

func (s *suite) delete(force bool) error {
	return awserr.Of(
		s.asg.DeleteAutoScalingGroup(s.ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: s.name, ForceDelete: &force}))
}

// suspend returns once the group shows the process as suspended.
func (s *suite) suspend(process string) (resume func()) {
	s.t.Helper()
	s.Expect(s.asg.SuspendProcesses(s.ctx, &autoscaling.SuspendProcessesInput{
		AutoScalingGroupName: s.name, ScalingProcesses: []string{process},
	})).Error().NotTo(HaveOccurred())
	s.await(HaveField("SuspendedProcesses", ContainElement(field("ProcessName", process))))
	return func() {
		s.Expect(s.asg.ResumeProcesses(s.ctx, &autoscaling.ResumeProcessesInput{
			AutoScalingGroupName: s.name, ScalingProcesses: []string{process},
		})).Error().NotTo(HaveOccurred())
	}
}

// await returns the group once it matches. A missing group is the zero value.
func (s *suite) await(matchers ...OmegaMatcher) (group types.AutoScalingGroup) {
	s.t.Helper()
	s.Eventually(func(g Gomega) types.AutoScalingGroup {
		out, err := s.asg.DescribeAutoScalingGroups(s.ctx,
			&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{*s.name}})
		g.Expect(err).NotTo(HaveOccurred())
		group = append(out.AutoScalingGroups, types.AutoScalingGroup{})[0]
		return group
	}).Should(And(matchers...))
	return group
}

// field matches a field by what it points to, if it is a pointer.
func field[T any](name string, want T) OmegaMatcher {
	return HaveField(name, HaveValue(BeEquivalentTo(want)))
}

func numbered(format string, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf(format, i)
	}
	return list
}
