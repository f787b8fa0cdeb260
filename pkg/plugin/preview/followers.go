package preview

import (
	"context"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

func (it *item) getsVersion() bool {
	return it.wrote("CreateLaunchTemplateVersion") || it.wrote("CreateLaunchTemplate")
}

// listFollowers says, for each template that changes, what becomes of each group that uses it.
// It asks AWS, because a group on $Latest changes whether or not a resource manages it.
func (p *preview) listFollowers(ctx context.Context) {
	byARN := map[string]*v1beta1.AutoScalingGroup{}
	followers := map[key][]*item{}
	for _, g := range expectedOf[*v1beta1.AutoScalingGroup](p) {
		if arn := g.Status.AtProvider.ARN; byARN[arn] == nil || engine.OwnsSomething(g) {
			byARN[arn] = g
		}
		for _, followed := range rollout.FollowedTemplates(g) {
			if it, k := p.items[keyOf(g)], (key{v1beta1.LaunchTemplateKind, followed}); it != nil && !slices.Contains(followers[k], it) {
				followers[k] = append(followers[k], it)
			}
		}
	}

	for _, t := range p.itemsOf(v1beta1.LaunchTemplateKind) {
		if !t.getsVersion() && !t.wrote("ModifyLaunchTemplate") {
			continue
		}
		for _, it := range followers[t.key()] {
			effect := report.Stays
			if t.getsVersion() {
				effect = it.following()
			}
			t.Followers = append(t.Followers,
				report.Follower{Namespace: it.Namespace, Name: it.Name, ExternalName: engine.AWSName(p.expected[it.key()]), Effect: effect})
		}
		if t.Action == report.Create {
			continue
		}
		live := p.liveGroups(ctx, t.Region)
		for i := range live {
			p.addUser(t, &live[i], byARN)
		}
	}
}

// liveGroups returns the name, the ARN, the tags and the launch source of each of a region's groups.
func (p *preview) liveGroups(ctx context.Context, region string) []forecast.Group {
	if groups, read := p.live[region]; read {
		return groups
	}
	described, err := awsread.ListGroups(ctx, p.regions[region].Account, nil, nil)
	if err != nil {
		p.warnings = append(p.warnings,
			"cannot list the groups that use a template without a reference: "+awsread.WithRemedy(err, region).Error())
	}
	groups := make([]forecast.Group, len(described))
	for i, g := range described {
		groups[i].AutoScalingGroupObservation = v1beta1.AutoScalingGroupObservation{
			AutoScalingGroupName: plan.OrZero(g.AutoScalingGroupName), ARN: plan.OrZero(g.AutoScalingGroupARN),
			LaunchTemplate:       sdk.To[*v1beta1.LaunchTemplateSpecification](g.LaunchTemplate),
			MixedInstancesPolicy: sdk.To[*v1beta1.MixedInstancesPolicy](g.MixedInstancesPolicy),
			Tags:                 sdk.To[[]v1beta1.ObservedTag](g.Tags),
		}
	}
	p.live[region] = groups
	return groups
}

// addUser lists a group that has the template in AWS, unless it is listed already.
func (p *preview) addUser(t *item, live *forecast.Group, byARN map[string]*v1beta1.AutoScalingGroup) {
	template, _ := t.resource.(*v1beta1.LaunchTemplate)
	f, region := report.Follower{ExternalName: live.AutoScalingGroupName}, p.regions[t.Region]
	var planned *item
	if g := byARN[live.ARN]; g != nil {
		f.Namespace, f.Name, planned = g.Namespace, g.Name, p.items[keyOf(g)]
	}
	if forecasted := region.Group(f.ExternalName); forecasted != nil {
		live = forecasted
	}
	for _, used := range forecast.Templates(live) {
		switch version := plan.OrZero(used.Version); {
		case plan.OrZero(used.LaunchTemplateID) != template.Status.AtProvider.ID:
		case planned != nil && region.IsNewVersion(template.Status.AtProvider.ID, version):
			f.Effect = planned.following()
		case version == "$Latest" && t.getsVersion(), (version == "" || version == "$Default") && t.wrote("ModifyLaunchTemplate"):
			f.Effect = report.NewInstances
		case p.partial && f.Name == "" && t.getsVersion() && group.OwnerOf(live.Tags) != nil:
			f.Effect = report.Unknown
			p.doubt("the group %s uses LaunchTemplate %s, and its resource is in a namespace that you may not list", f.ExternalName,
				t.key().ObjectKey)
		case f.Effect == "":
			f.Effect = report.Stays
		}
	}
	if f.Effect != "" &&
		!slices.ContainsFunc(t.Followers, func(listed report.Follower) bool { return listed.ExternalName == f.ExternalName }) {
		t.Followers = append(t.Followers, f)
	}
}

// following says how a group that was planned takes a new version.
func (it *item) following() report.Following {
	inSource := func(c report.Change) bool { return strings.Contains(c.Path, "launchTemplate") }
	switch {
	case it.rolls:
		return report.Rolls
	case slices.ContainsFunc(it.Writes, func(w report.Write) bool { return slices.ContainsFunc(w.Changes, inSource) }):
		return report.NewInstances
	case it.Error != "":
		return report.Unknown
	case it.Action == report.Wait || len(it.Notes) > 0 || len(it.Unapplied) > 0:
		return report.Held
	}
	return report.Stays
}
