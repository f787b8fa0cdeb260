package template

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	tagsField = "tags"
	maxTags   = 50
)

var (
	ownerFacet = facet{(*planner).ownerTag, []string{
		"ec2:DescribeLaunchTemplates", "ec2:CreateLaunchTemplate", "ec2:DeleteLaunchTemplate", "ec2:CreateTags",
		"autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeInstanceRefreshes",
	}}
	tagsFacet = facet{(*planner).tags, []string{"ec2:CreateTags", "ec2:DeleteTags"}}
)

// OwnerOf returns the value of a template's owner tag, if it has one.
func OwnerOf(t *types.LaunchTemplate) *string {
	for _, tag := range t.Tags {
		if plan.OrZero(tag.Key) == plan.OwnerTag {
			return new(plan.OrZero(tag.Value))
		}
	}
	return nil
}

func (p *planner) ownerTag() {
	if p.ReadOnly || OwnerOf(&p.Template) != nil {
		return
	}
	p.add(plan.Stamp(p.putTags([]v1beta1.TemplateTag{{Key: plan.OwnerTag, Value: p.Owner}}), p.Owner))
}

func (p *planner) tags() {
	var observed []v1beta1.TemplateTag
	for _, t := range p.Template.Tags {
		if key := plan.OrZero(t.Key); !strings.HasPrefix(key, "aws:") {
			observed = append(observed, v1beta1.TemplateTag{Key: key, Value: plan.OrZero(t.Value)})
		}
	}
	put, remove := plan.Entries[v1beta1.TemplateTag]{
		Name: tagsField, Key: func(t v1beta1.TemplateTag) string { return t.Key },
		Declared: p.Spec.ForProvider.Tags, Initial: p.Spec.InitProvider.Tags, Observed: observed,
	}.Plan(p.ledger)

	// Removing first makes room under AWS's limit.
	p.add(slices.Concat(plan.Batches(remove, maxTags, p.deleteTags), plan.Batches(put, maxTags, p.putTags))...)
}

func (p *planner) putTags(tags []v1beta1.TemplateTag) step {
	return plan.NewStep("set tags", Writer.CreateTags, &ec2.CreateTagsInput{Resources: p.resources(), Tags: sdkTags(tags)})
}

func (p *planner) deleteTags(tags []v1beta1.TemplateTag) step {
	sent := sdkTags(tags)
	for i := range sent {
		// With a value, AWS deletes the tag only if that value still matches.
		sent[i].Value = nil
	}
	return plan.NewStep("delete tags", Writer.DeleteTags, &ec2.DeleteTagsInput{Resources: p.resources(), Tags: sent})
}

func (p *planner) resources() []string {
	return []string{plan.OrZero(p.Template.LaunchTemplateId)}
}

func sdkTags(tags []v1beta1.TemplateTag) []types.Tag {
	out := make([]types.Tag, len(tags))
	for i, t := range tags {
		out[i] = types.Tag{Key: &t.Key, Value: &t.Value}
	}
	return out
}
