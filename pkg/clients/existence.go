package clients

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
)

// GroupHasTags is a second opinion on a group that the sweep does not list. A refusal
// counts as no, so that an IAM policy without DescribeTags still works.
func (a *Account) GroupHasTags(ctx context.Context, name string) (bool, error) {
	out, err := a.AutoScaling.DescribeTags(ctx, &autoscaling.DescribeTagsInput{Filters: []types.Filter{{Name: new("auto-scaling-group"), Values: []string{name}}}})
	return err == nil && len(out.Tags) > 0, unlessRejected(err)
}

// TemplateHasVersions is a second opinion on a launch template that the sweep does not list.
func (a *Account) TemplateHasVersions(ctx context.Context, name string) (bool, error) {
	out, err := a.EC2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: &name, Versions: []string{"$Default"}})
	return err == nil && len(out.LaunchTemplateVersions) > 0, unlessRejected(err)
}

func unlessRejected(err error) error {
	if Rejected(err) {
		return nil
	}
	return Explain(err)
}
