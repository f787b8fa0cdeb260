package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// An outsider is a service that manages AWS resources, and marks them with a tag.
type outsider struct {
	tag, name string

	// scales is true if it also sets a group's size.
	scales bool
}

var outsiders = []outsider{
	{tag: "eks:nodegroup-name", name: "the EKS managed node group", scales: true},
	{tag: "elasticbeanstalk:environment-name", name: "the Elastic Beanstalk environment", scales: true},
	{tag: "aws:cloudformation:stack-name", name: "the CloudFormation stack"},
	{tag: "kops.k8s.io/instancegroup", name: "the kOps instance group"},
	{tag: "crossplane-name", name: "another Crossplane provider's resource"},
}

// ownerOf returns the resource that the owner tag names, without its cluster's ID.
func ownerOf(tags map[string]string) (namespace, name string) {
	namespace, name, _ = strings.Cut(tags[plan.OwnerTag], "/")
	name, _, _ = strings.Cut(name, "@")
	return namespace, name
}

// noteOwners names whoever else manages an AWS resource.
func noteOwners(note noter, tags map[string]string, operator string) {
	for _, o := range outsiders {
		if value, ok := tags[o.tag]; ok {
			note("it belongs to %s %s, which may undo changes or delete it; release it there first, or keep to --observe", o.name, value)
		}
	}
	if operator != "" {
		note("it is operated by %s, and AWS refuses anyone else's writes; keep to --observe", operator)
	}
	if owner, ok := tags[plan.OwnerTag]; ok {
		note("its owner tag says that the resource %s already manages it; no other resource can until that one lets go", owner)
	}
}

// scalers names whatever sets a group's size.
func scalers(g *liveGroup) []string {
	var all []string
	tags := g.tags()
	if slices.ContainsFunc(slices.Collect(maps.Keys(tags)), func(key string) bool { return strings.HasPrefix(key, discoveryPrefix) }) {
		all = append(all, "cluster-autoscaler (it has "+discoveryPrefix+" tags)")
	}
	if _, ok := tags["AmazonECSManaged"]; ok {
		all = append(all, "an ECS capacity provider (it has the tag AmazonECSManaged)")
	}
	for _, o := range outsiders {
		if value, ok := tags[o.tag]; ok && o.scales {
			all = append(all, o.name+" "+value)
		}
	}
	for _, p := range g.policies {
		forecastOnly := plan.OrZero(p.PolicyType) == "PredictiveScaling" &&
			plan.OrZero(p.PredictiveScalingConfiguration).Mode != "ForecastAndScale"
		if (p.Enabled == nil || *p.Enabled) && !forecastOnly {
			all = append(all, "the scaling policy "+plan.OrZero(p.PolicyName))
		}
	}
	for _, s := range g.schedules {
		all = append(all, "the scheduled action "+plan.OrZero(s.ScheduledActionName))
	}
	return all
}
