package template

import (
	"context"
	"math"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// Users lists the whole region, and names the groups that launch from each of the templates with the given IDs.
var Users = clients.Sweep[[]string]{Resource: "templateUsers", Batch: math.MaxInt, Fetch: fetchUsers}

func fetchUsers(a *clients.Account) clients.Fetch[[]string] {
	return func(ctx context.Context, ids []string) (map[string]*[]string, error) {
		users := map[string]*[]string{}
		for _, id := range ids {
			users[id] = new([]string)
		}
		add := func(group string, used []string) {
			for _, id := range used {
				if list := users[id]; list != nil {
					*list = slices.Compact(slices.Sorted(slices.Values(append(*list, group))))
				}
			}
		}
		// A group shows the template of a running refresh only in its new instances.
		var mayRefresh []string
		err := a.VisitGroups(ctx, nil, func(g *types.AutoScalingGroup) {
			name, used := aws.ToString(g.AutoScalingGroupName), templateIDs(g.LaunchTemplate, g.MixedInstancesPolicy)
			add(name, used)
			if slices.ContainsFunc(g.Instances, func(i types.Instance) bool {
				id := templateIDs(i.LaunchTemplate, nil)[0]
				return users[id] != nil && !slices.Contains(used, id)
			}) {
				mayRefresh = append(mayRefresh, name)
			}
		})
		if err != nil {
			return nil, err
		}
		for _, name := range mayRefresh {
			out, err := a.AutoScaling.DescribeInstanceRefreshes(ctx,
				&autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &name, MaxRecords: aws.Int32(1)})
			if err != nil {
				return nil, err
			}
			for _, r := range out.InstanceRefreshes {
				if c := r.DesiredConfiguration; c != nil && r.EndTime == nil {
					add(name, templateIDs(c.LaunchTemplate, c.MixedInstancesPolicy))
				}
			}
		}
		return users, nil
	}
}

// templateIDs has an entry for each place in a launch source, which is empty if that names no template.
func templateIDs(top *types.LaunchTemplateSpecification, policy *types.MixedInstancesPolicy) []string {
	id := func(t *types.LaunchTemplateSpecification) string {
		return aws.ToString(ptr.Deref(t, types.LaunchTemplateSpecification{}).LaunchTemplateId)
	}
	ids := []string{id(top)}
	if policy != nil && policy.LaunchTemplate != nil {
		ids = append(ids, id(policy.LaunchTemplate.LaunchTemplateSpecification))
		for _, o := range policy.LaunchTemplate.Overrides {
			ids = append(ids, id(o.LaunchTemplateSpecification))
		}
	}
	return ids
}
