package clients

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
)

type (
	ec2Option         = func(*ec2.Options)
	ec2Call[I, O any] = func(context.Context, *I, ...ec2Option) (*O, error)
)

// An EC2Client makes the EC2 calls in use. It holds them as functions, because
// once reflection can reach an *ec2.Client the linker keeps all of its 800
// operations, which nearly doubles the binary and adds to resident memory.
type EC2Client struct {
	describeLaunchTemplates        ec2Call[ec2.DescribeLaunchTemplatesInput, ec2.DescribeLaunchTemplatesOutput]
	describeLaunchTemplateVersions ec2Call[ec2.DescribeLaunchTemplateVersionsInput, ec2.DescribeLaunchTemplateVersionsOutput]
	createLaunchTemplate           ec2Call[ec2.CreateLaunchTemplateInput, ec2.CreateLaunchTemplateOutput]
	createLaunchTemplateVersion    ec2Call[ec2.CreateLaunchTemplateVersionInput, ec2.CreateLaunchTemplateVersionOutput]
	modifyLaunchTemplate           ec2Call[ec2.ModifyLaunchTemplateInput, ec2.ModifyLaunchTemplateOutput]
	deleteLaunchTemplate           ec2Call[ec2.DeleteLaunchTemplateInput, ec2.DeleteLaunchTemplateOutput]
	describeSpotInstanceRequests   ec2Call[ec2.DescribeSpotInstanceRequestsInput, ec2.DescribeSpotInstanceRequestsOutput]
	describeInstanceStatus         ec2Call[ec2.DescribeInstanceStatusInput, ec2.DescribeInstanceStatusOutput]
	describeImages                 ec2Call[ec2.DescribeImagesInput, ec2.DescribeImagesOutput]
	createTags                     ec2Call[ec2.CreateTagsInput, ec2.CreateTagsOutput]
	deleteTags                     ec2Call[ec2.DeleteTagsInput, ec2.DeleteTagsOutput]
}

func newEC2Client(c *ec2.Client) *EC2Client {
	return &EC2Client{
		describeLaunchTemplates:        c.DescribeLaunchTemplates,
		describeLaunchTemplateVersions: c.DescribeLaunchTemplateVersions,
		createLaunchTemplate:           c.CreateLaunchTemplate,
		createLaunchTemplateVersion:    c.CreateLaunchTemplateVersion,
		modifyLaunchTemplate:           c.ModifyLaunchTemplate,
		deleteLaunchTemplate:           c.DeleteLaunchTemplate,
		describeSpotInstanceRequests:   c.DescribeSpotInstanceRequests,
		describeInstanceStatus:         c.DescribeInstanceStatus,
		describeImages:                 c.DescribeImages,
		createTags:                     c.CreateTags,
		deleteTags:                     c.DeleteTags,
	}
}

// DescribeLaunchTemplates is the SDK's.
func (c *EC2Client) DescribeLaunchTemplates(
	ctx context.Context, in *ec2.DescribeLaunchTemplatesInput, o ...ec2Option,
) (*ec2.DescribeLaunchTemplatesOutput, error) {
	return c.describeLaunchTemplates(ctx, in, o...)
}

// DescribeLaunchTemplateVersions is the SDK's.
func (c *EC2Client) DescribeLaunchTemplateVersions(
	ctx context.Context, in *ec2.DescribeLaunchTemplateVersionsInput, o ...ec2Option,
) (*ec2.DescribeLaunchTemplateVersionsOutput, error) {
	return c.describeLaunchTemplateVersions(ctx, in, o...)
}

// CreateLaunchTemplate is the SDK's.
func (c *EC2Client) CreateLaunchTemplate(
	ctx context.Context, in *ec2.CreateLaunchTemplateInput, o ...ec2Option,
) (*ec2.CreateLaunchTemplateOutput, error) {
	return c.createLaunchTemplate(ctx, in, o...)
}

// CreateLaunchTemplateVersion is the SDK's.
func (c *EC2Client) CreateLaunchTemplateVersion(
	ctx context.Context, in *ec2.CreateLaunchTemplateVersionInput, o ...ec2Option,
) (*ec2.CreateLaunchTemplateVersionOutput, error) {
	return c.createLaunchTemplateVersion(ctx, in, o...)
}

// ModifyLaunchTemplate is the SDK's.
func (c *EC2Client) ModifyLaunchTemplate(
	ctx context.Context, in *ec2.ModifyLaunchTemplateInput, o ...ec2Option,
) (*ec2.ModifyLaunchTemplateOutput, error) {
	return c.modifyLaunchTemplate(ctx, in, o...)
}

// DeleteLaunchTemplate is the SDK's.
func (c *EC2Client) DeleteLaunchTemplate(
	ctx context.Context, in *ec2.DeleteLaunchTemplateInput, o ...ec2Option,
) (*ec2.DeleteLaunchTemplateOutput, error) {
	return c.deleteLaunchTemplate(ctx, in, o...)
}

// CreateTags is the SDK's.
func (c *EC2Client) CreateTags(ctx context.Context, in *ec2.CreateTagsInput, o ...ec2Option) (*ec2.CreateTagsOutput, error) {
	return c.createTags(ctx, in, o...)
}

// DeleteTags is the SDK's.
func (c *EC2Client) DeleteTags(ctx context.Context, in *ec2.DeleteTagsInput, o ...ec2Option) (*ec2.DeleteTagsOutput, error) {
	return c.deleteTags(ctx, in, o...)
}

// DescribeSpotInstanceRequests is the SDK's.
func (c *EC2Client) DescribeSpotInstanceRequests(
	ctx context.Context, in *ec2.DescribeSpotInstanceRequestsInput, o ...ec2Option,
) (*ec2.DescribeSpotInstanceRequestsOutput, error) {
	return c.describeSpotInstanceRequests(ctx, in, o...)
}

// DescribeInstanceStatus is the SDK's.
func (c *EC2Client) DescribeInstanceStatus(
	ctx context.Context, in *ec2.DescribeInstanceStatusInput, o ...ec2Option,
) (*ec2.DescribeInstanceStatusOutput, error) {
	return c.describeInstanceStatus(ctx, in, o...)
}

// DescribeImages is the SDK's.
func (c *EC2Client) DescribeImages(ctx context.Context, in *ec2.DescribeImagesInput, o ...ec2Option) (*ec2.DescribeImagesOutput, error) {
	return c.describeImages(ctx, in, o...)
}
