package awssim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	maxTags         = 50
	maxTagsPerCall  = 25
	tagResourceType = "auto-scaling-group"
)

func isReservedTag(key string) bool { return strings.HasPrefix(strings.ToLower(key), "aws:") }

func checkTag(key, value *string) *apiError {
	return cmp.Or(
		checkRequired("tags.key", key != nil),
		checkLength("tags.key", key, 1, 128),
		checkLength("tags.value", value, 0, 256),
		invalidIf(isReservedTag(aws.ToString(key)), "Tag keys starting with 'aws:' are reserved for internal use: %s", aws.ToString(key)),
	)
}

func (g *group) setTag(t types.Tag) {
	g.tags[*t.Key] = types.TagDescription{
		Key:               t.Key,
		Value:             new(aws.ToString(t.Value)),
		PropagateAtLaunch: new(valueOr(t.PropagateAtLaunch, true)),
		ResourceId:        new(g.name),
		ResourceType:      new(tagResourceType),
	}
}

func (g *group) putTags(tags []types.Tag) *apiError {
	for _, t := range tags {
		if err := checkTag(t.Key, t.Value); err != nil {
			return err
		}
		g.setTag(t)
	}
	return checkQuota("tags", len(slices.DeleteFunc(sortedKeys(g.tags), isReservedTag)), maxTags)
}

func putGroupTags(q *request, in *autoscaling.CreateOrUpdateTagsInput) (*none, *apiError) {
	return q.editTags(in.Tags, func(g *group, t types.Tag) *apiError { return g.putTags([]types.Tag{t}) })
}

func deleteGroupTags(q *request, in *autoscaling.DeleteTagsInput) (*none, *apiError) {
	return q.editTags(in.Tags, func(g *group, t types.Tag) *apiError {
		if err := checkTag(t.Key, t.Value); err != nil {
			return err
		}
		if t.Value == nil || *t.Value == aws.ToString(g.tags[*t.Key].Value) {
			delete(g.tags, *t.Key)
		}
		return nil
	})
}

// editTags applies all of a call's tags or none. Each names its own group.
func (q *request) editTags(tags []types.Tag, change func(*group, types.Tag) *apiError) (*none, *apiError) {
	if err := cmp.Or(checkRequired("tags", len(tags) > 0), checkCount("tags", len(tags), maxTagsPerCall)); err != nil {
		return nil, err
	}
	drafts := map[string]*group{}
	for _, t := range tags {
		name := aws.ToString(t.ResourceId)
		err := invalidIf(name == "" || aws.ToString(t.ResourceType) != tagResourceType,
			"Incomplete tags information: each tag needs a ResourceId and the ResourceType %s.", tagResourceType)
		if err == nil && drafts[name] == nil {
			drafts[name], err = q.draft(name)
		}
		if err == nil {
			err = change(drafts[name], t)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, g := range valuesByKey(drafts) {
		q.commit(g, true)
	}
	return &none{}, nil
}

// tagFilter interprets a filter on tags, for Auto Scaling and EC2 alike. It is
// nil for any other filter.
func tagFilter(name string, wanted func(string) bool) func(key, value string) bool {
	switch tagKey, byKey := strings.CutPrefix(name, "tag:"); {
	case byKey:
		return func(key, value string) bool { return key == tagKey && wanted(value) }
	case name == "tag-key":
		return func(key, _ string) bool { return wanted(key) }
	case name == "tag-value":
		return func(_, value string) bool { return wanted(value) }
	}
	return nil
}

func filterGroups(groups []*group, filters []types.Filter) ([]*group, *apiError) {
	for _, f := range filters {
		matches := tagFilter(aws.ToString(f.Name), func(s string) bool { return selects(f.Values, s) })
		if matches == nil {
			return nil,
				invalid("Filter type %s is not correct. Allowed Filter types are: tag-key, tag-value, tag:<key>", aws.ToString(f.Name))
		}
		groups = slices.DeleteFunc(groups, func(g *group) bool {
			for key, t := range g.tags {
				if matches(key, *t.Value) {
					return false
				}
			}
			return true
		})
	}
	return groups, nil
}

func describeTags(q *request, in *autoscaling.DescribeTagsInput) (*autoscaling.DescribeTagsOutput, *apiError) {
	found := []types.TagDescription{}
	for _, g := range q.visibleGroups(nil) {
		found = append(found, valuesByKey(g.tags)...)
	}
	for _, f := range in.Filters {
		member := tagMembers[aws.ToString(f.Name)]
		if member == nil {
			return nil, invalid("Filter type %s is not correct. Allowed Filter types are: %v", aws.ToString(f.Name), sortedKeys(tagMembers))
		}
		found = slices.DeleteFunc(found, func(t types.TagDescription) bool { return !selects(f.Values, member(t)) })
	}
	page, next, err := paginate(q, standardPages, found, func(t types.TagDescription) string { return childKey(*t.ResourceId, *t.Key) })
	return &autoscaling.DescribeTagsOutput{Tags: shuffle(q.sim, page), NextToken: next}, err
}

// tagMembers has what each filter of DescribeTags looks at.
var tagMembers = map[string]func(types.TagDescription) string{
	"auto-scaling-group":  func(t types.TagDescription) string { return *t.ResourceId },
	"key":                 func(t types.TagDescription) string { return *t.Key },
	"value":               func(t types.TagDescription) string { return *t.Value },
	"propagate-at-launch": func(t types.TagDescription) string { return strconv.FormatBool(*t.PropagateAtLaunch) },
}
