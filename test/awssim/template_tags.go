package awssim

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// describeTemplateTags is EC2's DescribeTags. Templates are the only resources here.
func describeTemplateTags(q *request, in *ec2.DescribeTagsInput) (*ec2.DescribeTagsOutput, *apiError) {
	found := []types.TagDescription{}
	for _, t := range q.templates.list(nil, q.view) {
		for _, key := range sortedKeys(t.tags) {
			found = append(found,
				types.TagDescription{ResourceId: &t.id, ResourceType: types.ResourceTypeLaunchTemplate, Key: &key, Value: new(t.tags[key])})
		}
	}
	for _, f := range in.Filters {
		name, wanted := aws.ToString(f.Name), wildcards(f.Values)
		switch member, byTag := templateTagMembers[name], tagFilter(name, wanted); {
		case member != nil:
			found = slices.DeleteFunc(found, func(t types.TagDescription) bool { return !wanted(member(t)) })
		case byTag != nil:
			found = slices.DeleteFunc(found, func(t types.TagDescription) bool { return !byTag(*t.Key, *t.Value) })
		default:
			return nil, refuse("InvalidParameterValue", "The filter '%s' is invalid", name)
		}
	}
	slices.SortStableFunc(found, func(a, b types.TagDescription) int { return strings.Compare(*a.ResourceId, *b.ResourceId) })
	page, next, err := paginate(q, ec2TagPages, found, func(t types.TagDescription) string { return childKey(*t.ResourceId, *t.Key) })
	return &ec2.DescribeTagsOutput{Tags: shuffle(q.sim, page), NextToken: next}, err
}

// templateTagMembers has what each filter of EC2's DescribeTags looks at.
var templateTagMembers = map[string]func(types.TagDescription) string{
	"resource-id":   func(t types.TagDescription) string { return *t.ResourceId },
	"resource-type": func(t types.TagDescription) string { return string(t.ResourceType) },
	"key":           func(t types.TagDescription) string { return *t.Key },
	"value":         func(t types.TagDescription) string { return *t.Value },
}
