package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	discoveryPrefix = "k8s.io/cluster-autoscaler/"
	templatePrefix  = discoveryPrefix + "node-template/"
)

var (
	taintValue = regexp.MustCompile(`^([^:]{0,239}):(NoSchedule|PreferNoSchedule|NoExecute)$`)
	quantity   = regexp.MustCompile(`^[0-9]{1,20}([KMGTPE]i|[mkMGTPE])?$`)
)

// declarable says whether a spec may have a tag. AWS's own and the owner tag are not the user's.
func declarable(key string) bool {
	return !strings.HasPrefix(strings.ToLower(key), "aws:") && key != plan.OwnerTag
}

func addTags(s *v1beta1.GroupSettings, live *liveGroup, note noter) {
	for _, t := range live.Tags {
		if key := plan.OrZero(t.Key); declarable(key) {
			s.Tags = append(s.Tags,
				v1beta1.Tag{Key: key, Value: plan.OrZero(t.Value), PropagateAtLaunch: plan.NonZero(plan.OrZero(t.PropagateAtLaunch))})
		}
	}
	slices.SortFunc(s.Tags, func(a, b v1beta1.Tag) int { return cmp.Compare(a.Key, b.Key) })
	if len(s.Tags) > maxTags {
		note("it has AWS's limit of tags, so there is no room for the owner tag: delete one in AWS first; %s is left out",
			s.Tags[maxTags].Key)
		s.Tags = s.Tags[:maxTags]
	}
	if len(s.ScalingPolicies) == 0 { // The API refuses the two together.
		foldAutoscalerTags(s)
	}
}

// foldAutoscalerTags writes as clusterAutoscaler the tags that it stands for exactly.
func foldAutoscalerTags(s *v1beta1.GroupSettings) {
	a, enabled := &v1beta1.ClusterAutoscaler{Labels: map[string]v1beta1.TagValue{}, Resources: map[string]v1beta1.Quantity{}}, false
	rest := slices.DeleteFunc(slices.Clone(s.Tags), func(t v1beta1.Tag) bool {
		cluster, discovers := strings.CutPrefix(t.Key, discoveryPrefix)
		kind, name, _ := strings.Cut(strings.TrimPrefix(t.Key, templatePrefix), "/")
		switch taint := taintValue.FindStringSubmatch(t.Value); {
		case !discovers || t.PropagateAtLaunch != nil || strings.HasSuffix(t.Key, "/"):
			return false
		case cluster == "enabled" && t.Value == "true":
			enabled = true
		case a.ClusterName == "" && t.Value == "owned" && cluster != "enabled" && !strings.Contains(cluster, "/"):
			a.ClusterName = cluster
		case name == "":
			return false
		case kind == "label":
			a.Labels[name] = v1beta1.TagValue(t.Value)
		case kind == "taint" && taint != nil:
			a.Taints = append(a.Taints, v1beta1.Taint{Key: name, Value: taint[1], Effect: taint[2]})
		case kind == "resources" && quantity.MatchString(t.Value):
			a.Resources[name] = v1beta1.Quantity(t.Value)
		default:
			return false
		}
		return true
	})
	if !enabled || a.ClusterName == "" {
		return
	}
	if i := slices.Index(s.SuspendedProcesses, "AZRebalance"); i >= 0 {
		s.SuspendedProcesses = slices.Delete(s.SuspendedProcesses, i, i+1)
	} else {
		a.SuspendAZRebalance = new(false)
	}
	s.Tags, s.ClusterAutoscaler = rest, a
}
