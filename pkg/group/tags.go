package group

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	maxTags     = 50
	tagsPerCall = 25

	// propagatedTags records the keys whose propagation we turned on.
	propagatedTags = "propagatedTags"
)

var (
	ownerFacet = facet{
		name: "owner", before: (*planner).ownerTag,
		actions: actions("DescribeAutoScalingGroups", "DescribeTags", "CreateAutoScalingGroup", "DeleteAutoScalingGroup",
			"CreateOrUpdateTags"),
	}
	tagsFacet = facet{name: "tags", before: (*planner).tags, actions: actions("CreateOrUpdateTags", "DeleteTags")}
)

// hasTags is a second opinion on a group that the sweep does not list. A refusal
// counts as no, so that an IAM policy without DescribeTags still works.
func hasTags(ctx context.Context, a *clients.Account, name string) (bool, error) {
	out, err := a.AutoScaling.DescribeTags(ctx,
		&autoscaling.DescribeTagsInput{Filters: []types.Filter{{Name: new("auto-scaling-group"), Values: []string{name}}}})
	return err == nil && len(out.Tags) > 0, clients.UnlessRejected(err)
}

// OwnerOf returns the value of a group's owner tag, if it has one.
func OwnerOf(tags []v1beta1.ObservedTag) *string {
	for _, t := range tags {
		if t.Key == plan.OwnerTag {
			return &t.Value
		}
	}
	return nil
}

func (p *planner) ownerTag() {
	if p.Owner == "" || OwnerOf(p.have.Tags) != nil {
		return
	}
	p.add(plan.Stamp(p.putTags([]v1beta1.Tag{{Key: plan.OwnerTag, Value: p.Owner}}), p.Owner))
}

func (p *planner) tags() {
	var observed []v1beta1.Tag
	for _, t := range p.have.Tags {
		if !strings.HasPrefix(t.Key, "aws:") {
			observed = append(observed, v1beta1.Tag{Key: t.Key, Value: t.Value, PropagateAtLaunch: &t.PropagateAtLaunch})
		}
	}
	declared, initial, paths := p.specTags()
	p.warnOfUncountedGPUs()
	for i := range declared {
		declared[i].PropagateAtLaunch = p.propagation(declared[i], initial, observed)
	}

	put, remove := plan.Entries[v1beta1.Tag]{
		Name: "tags", Key: tagKey, Declared: declared, Initial: initial, Observed: observed,
		Path: func(key string) string { return cmp.Or(paths[key], "tags["+key+"]") },
	}.Plan(p.ledger)
	p.replace(len(observed)+added(put) > maxTags,
		plan.Batches(put, tagsPerCall, p.putTags),
		plan.Batches(remove, tagsPerCall, func(tags []v1beta1.Tag) step {
			sent := p.sdkTags(tags)
			for i := range sent {
				// With a value, AWS deletes the tag only if that value still matches.
				sent[i].Value, sent[i].PropagateAtLaunch = nil, nil
			}
			return plan.NewStep("delete tags", Writer.DeleteTags, &autoscaling.DeleteTagsInput{Tags: sent})
		}))
}

// propagation treats a tag's propagateAtLaunch as a field with an owner of its own, so
// that declaring only the value of an existing tag does not stop its propagation.
func (p *planner) propagation(t v1beta1.Tag, initial, observed []v1beta1.Tag) *bool {
	key := plan.Key{List: propagatedTags, Name: t.Key}
	switch on := plan.OrZero(propagates(observed, t.Key)); {
	case t.PropagateAtLaunch != nil:
		if *t.PropagateAtLaunch {
			p.ledger.Next.Add(key)
		}
		return t.PropagateAtLaunch
	case on && propagates(initial, t.Key) == nil && p.ledger.Applied.Has(key):
		p.ledger.Next.Add(key)
		return new(false)
	default:
		if propagates(initial, t.Key) == nil && p.ledger.Applied.Has(key) {
			p.ledger.Absent(key)
		}
		return &on
	}
}

func propagates(tags []v1beta1.Tag, key string) *bool {
	if i := slices.IndexFunc(tags, func(t v1beta1.Tag) bool { return t.Key == key }); i >= 0 {
		return tags[i].PropagateAtLaunch
	}
	return nil
}

func (p *planner) putTags(tags []v1beta1.Tag) step {
	return plan.NewStep("set tags", Writer.CreateOrUpdateTags, &autoscaling.CreateOrUpdateTagsInput{Tags: p.sdkTags(tags)})
}

func (p *planner) sdkTags(tags []v1beta1.Tag) []types.Tag {
	out := make([]types.Tag, len(tags))
	for i, t := range tags {
		out[i] = types.Tag{
			ResourceId: &p.Name, ResourceType: new("auto-scaling-group"),
			Key: &t.Key, Value: &t.Value, PropagateAtLaunch: cmp.Or(t.PropagateAtLaunch, new(false)),
		}
	}
	return out
}

func tagKey(t v1beta1.Tag) string { return t.Key }
