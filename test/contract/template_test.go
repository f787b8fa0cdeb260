package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func (s *suite) templates(in ec2.DescribeLaunchTemplatesInput) (*ec2.DescribeLaunchTemplatesOutput, error) {
	return s.ec2.DescribeLaunchTemplates(s.ctx, &in)
}

func filter(name string, values ...string) ec2.DescribeLaunchTemplatesInput {
	return ec2.DescribeLaunchTemplatesInput{Filters: []ec2types.Filter{{Name: &name, Values: values}}}
}

func TestOnlyFiltersSkipUnknownTemplates(t *testing.T) {
	s := newSuite(t)
	names := []string{*s.name, *s.name + "-missing"}
	s.Expect(s.templates(filter("launch-template-name", names...))).To(HaveField("LaunchTemplates", HaveLen(1)))
	s.Expect(awserr.Of(s.templates(ec2.DescribeLaunchTemplatesInput{LaunchTemplateNames: names}))).
		To(awserr.HaveCode("InvalidLaunchTemplateName.NotFoundException", ""))
	s.Expect(awserr.Of(s.ec2.CreateLaunchTemplate(s.ctx,
		&ec2.CreateLaunchTemplateInput{LaunchTemplateName: s.name, LaunchTemplateData: s.data("t3.micro")}))).
		To(awserr.HaveCode("InvalidLaunchTemplateName.AlreadyExistsException", ""))

	s.removeTemplate()
	s.Eventually(func() error {
		return awserr.Of(s.templates(ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{*s.templateID}}))
	}).Should(awserr.HaveCode("InvalidLaunchTemplateId.NotFound", ""))
}

func TestVersions(t *testing.T) {
	s := newSuite(t)
	onlyType := &ec2types.RequestLaunchTemplateData{InstanceType: "t3.small"}
	s.Expect(s.addVersion(ec2.CreateLaunchTemplateVersionInput{LaunchTemplateData: onlyType, SourceVersion: new("1")})).
		To(And(field("VersionNumber", 2), field("DefaultVersion", false), field("LaunchTemplateData.ImageId", s.image)))
	s.Expect(s.addVersion(ec2.CreateLaunchTemplateVersionInput{LaunchTemplateData: onlyType})).
		To(And(field("VersionNumber", 3), HaveField("LaunchTemplateData.ImageId", BeNil())))

	in := s.minimal()
	in.LaunchTemplate = s.version("3")
	s.Expect(awserr.Of(s.asg.CreateAutoScalingGroup(s.ctx, in))).To(awserr.BeInvalid(""), "the missing image surfaces only here")

	s.Expect(s.ec2.ModifyLaunchTemplate(s.ctx, &ec2.ModifyLaunchTemplateInput{LaunchTemplateId: s.templateID, DefaultVersion: new("2")})).
		To(HaveField("LaunchTemplate", And(field("DefaultVersionNumber", 2), field("LatestVersionNumber", 3))))

	s.Eventually(func(g Gomega) (ours []int64) {
		pages := ec2.NewDescribeLaunchTemplateVersionsPaginator(s.ec2,
			&ec2.DescribeLaunchTemplateVersionsInput{Versions: []string{"$Latest", "$Default"}})
		for pages.HasMorePages() {
			page, err := pages.NextPage(s.ctx)
			g.Expect(err).NotTo(HaveOccurred())
			for _, v := range page.LaunchTemplateVersions {
				if *v.LaunchTemplateName == *s.name {
					ours = append(ours, *v.VersionNumber)
				}
			}
		}
		return ours
	}).Should(ConsistOf(int64(2), int64(3)), "aliases alone sweep the region")

	s.Expect(s.ec2.DeleteLaunchTemplateVersions(s.ctx,
		&ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateId: s.templateID, Versions: []string{"1", "9"}})).To(And(
		HaveField("SuccessfullyDeletedLaunchTemplateVersions", ConsistOf(field("VersionNumber", 1))),
		HaveField("UnsuccessfullyDeletedLaunchTemplateVersions", ConsistOf(field("VersionNumber", 9))),
	))
	s.Eventually(func() error {
		return awserr.Of(s.ec2.DescribeLaunchTemplateVersions(s.ctx,
			&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: s.templateID, Versions: []string{"1"}}))
	}).Should(awserr.HaveCode("InvalidLaunchTemplateId.VersionNotFound", ""))
}

func TestClientTokens(t *testing.T) {
	s := newSuite(t)
	in := ec2.CreateLaunchTemplateVersionInput{LaunchTemplateId: s.templateID, LaunchTemplateData: s.data("t3.small"), ClientToken: s.name}
	s.Expect(s.addVersion(in)).To(field("VersionNumber", 2))
	s.Expect(s.addVersion(ec2.CreateLaunchTemplateVersionInput{LaunchTemplateData: s.data("t3.small")})).To(field("VersionNumber", 3))
	s.Expect(s.addVersion(in)).To(field("VersionNumber", 2), "an old token replays its old version")

	in.LaunchTemplateData = s.data("t3.large")
	s.Expect(awserr.Of(s.ec2.CreateLaunchTemplateVersion(s.ctx, &in))).To(awserr.HaveCode("IdempotentParameterMismatch", ""))
}

func TestTemplateTags(t *testing.T) {
	s := newSuite(t)
	ids := []string{*s.templateID}
	s.Expect(s.ec2.CreateTags(s.ctx,
		&ec2.CreateTagsInput{Resources: ids, Tags: []ec2types.Tag{{Key: new("kept"), Value: s.name}, {Key: new("gone"), Value: new("")}}})).
		Error().NotTo(HaveOccurred())
	s.Expect(s.ec2.DeleteTags(s.ctx,
		&ec2.DeleteTagsInput{Resources: ids, Tags: []ec2types.Tag{{Key: new("kept"), Value: new("wrong")}, {Key: new("gone")}}})).
		Error().NotTo(HaveOccurred())
	s.Eventually(s.templates).WithArguments(filter("tag:kept", *s.name+"*")).
		Should(HaveField("LaunchTemplates", ConsistOf(HaveField("Tags", ConsistOf(field("Key", "kept"))))))
	s.Expect(s.templates(filter("tag:kept", *s.name+"-other"))).To(HaveField("LaunchTemplates", BeEmpty()))
}

func TestNetworkPerformanceOptions(t *testing.T) {
	s := newSuite(t)
	data := s.data("m8g.large")
	data.NetworkPerformanceOptions = &ec2types.LaunchTemplateNetworkPerformanceOptionsRequest{
		BandwidthWeighting: ec2types.InstanceBandwidthWeightingEbs1,
	}
	s.Expect(s.addVersion(ec2.CreateLaunchTemplateVersionInput{LaunchTemplateData: data})).
		To(field("LaunchTemplateData.NetworkPerformanceOptions.BandwidthWeighting", "ebs-1"))
}

func TestDescribeTagsFindsATemplate(t *testing.T) {
	s := newSuite(t)
	s.Expect(s.ec2.CreateTags(s.ctx, &ec2.CreateTagsInput{
		Resources: []string{*s.templateID}, Tags: []ec2types.Tag{{Key: new("owner"), Value: s.name}, {Key: new("other"), Value: new("")}},
	})).
		Error().NotTo(HaveOccurred())
	tags := func(name, value string) (*ec2.DescribeTagsOutput, error) {
		return s.ec2.DescribeTags(s.ctx, &ec2.DescribeTagsInput{Filters: []ec2types.Filter{
			{Name: new("resource-type"), Values: []string{"launch-template"}}, {Name: new("key"), Values: []string{"owner"}},
			{Name: &name, Values: []string{value}},
		}})
	}
	ours := HaveField("Tags", ConsistOf(And(field("ResourceId", *s.templateID), field("Value", *s.name))))
	s.Eventually(tags).WithArguments("resource-id", *s.templateID).Should(ours)
	s.Expect(tags("value", *s.name)).To(ours)
	s.Expect(tags("value", *s.name+"-other")).To(HaveField("Tags", BeEmpty()))

	s.removeTemplate()
	s.Eventually(tags).WithArguments("resource-id", *s.templateID).Should(HaveField("Tags", BeEmpty()),
		"a deleted template's tags go, and its ID is no error")
}
