package nodes

import (
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestWhatANewNodeLacks(t *testing.T) {
	tainted := func(key string) func(*corev1.Node) {
		return func(n *corev1.Node) { n.Spec.Taints = []corev1.Taint{{Key: key, Effect: corev1.TaintEffectNoSchedule}} }
	}
	gpu := func(n *corev1.Node) {
		n.Status.Allocatable = corev1.ResourceList{"nvidia.com/gpu": resource.MustParse("1")}
	}
	noNetwork := func(n *corev1.Node) {
		n.Status.Conditions = append(n.Status.Conditions,
			corev1.NodeCondition{Type: corev1.NodeNetworkUnavailable, Status: corev1.ConditionTrue})
	}
	const agents = "agent@old1 agent@old2 "
	for reason, tc := range map[string]struct {
		old, young func(*corev1.Node)
		pods, want string
		excused    bool
	}{
		"nothing":                              {pods: agents + "agent@new"},
		"a network":                            {young: noNetwork, want: "network"},
		"the end of a start-up taint":          {young: tainted("ebs.csi.aws.com/agent-not-ready"), want: "start-up taint"},
		"the end of one that we do not know":   {young: tainted("example.org/booting"), pods: "web@old1", want: "example.org/booting"},
		"not of one that old nodes have":       {old: tainted("gpu"), young: tainted("gpu"), pods: "web@old1"},
		"not of one that the pods tolerate":    {young: tainted("tolerated"), pods: "web@old1"},
		"a GPU":                                {old: gpu, want: "nvidia.com/gpu"},
		"not one that it has":                  {old: gpu, young: gpu},
		"a Ready DaemonSet pod":                {pods: agents + "!agent@new", want: "ns/agent"},
		"one that has yet to be made":          {pods: agents, want: "has no pod", excused: true},
		"not one that never worked":            {pods: "!agent@old1 !agent@old2 !agent@new"},
		"one that fails on an old node too":    {pods: "agent@old1 !agent@old2 !agent@new", want: "ns/agent", excused: true},
		"one of a revision that is new itself": {pods: agents + "!agent:2@new", want: "ns/agent", excused: true},
	} {
		t.Run(reason, func(t *testing.T) {
			g, r := NewWithT(t), bench()
			for id, edit := range map[string]func(*corev1.Node){"old1": tc.old, "old2": tc.old, "new": tc.young} {
				if edit != nil {
					r.setNode(id, edit)
				}
			}
			r.setPods(tc.pods, func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Key: "tolerated"}} })
			got := r.lackOf(r.instances[0], r.currentModel(), false)
			g.Expect(got.what).To(ContainSubstring(tc.want))
			g.Expect([]bool{got.what == "", got.excused}).To(Equal([]bool{tc.want == "", tc.excused}), got.what)
		})
	}
}

func TestWhichSelectorsBindAPodToAZone(t *testing.T) {
	in := func(zones ...string) *corev1.Affinity {
		return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
				{Key: "topology.ebs.csi.aws.com/zone", Operator: corev1.NodeSelectorOpIn, Values: zones},
			}}},
		}}}
	}
	g := NewWithT(t)
	g.Expect(selectsOneZone(&corev1.PodSpec{NodeSelector: map[string]string{corev1.LabelTopologyZone: "a"}})).To(BeTrue())
	g.Expect(selectsOneZone(&corev1.PodSpec{Affinity: in("a")})).To(BeTrue())
	g.Expect(selectsOneZone(&corev1.PodSpec{Affinity: in("a", "b")})).To(BeFalse())
	g.Expect(selectsOneZone(&corev1.PodSpec{NodeSelector: map[string]string{"pool": "a"}})).To(BeFalse())
}

func TestWhenAnUnhealthyTargetIsExcused(t *testing.T) {
	g, r := NewWithT(t), bench()
	health := func(old1, old2 elb.TargetHealthStateEnum) targetGroup {
		return targetGroup{Health: map[string]elb.TargetHealthStateEnum{"old1": old1, "old2": old2, "new": "unhealthy"}}
	}
	g.Expect(r.needsAPod(health("healthy", "healthy"))).To(BeFalse())
	g.Expect(r.needsAPod(health("healthy", "unhealthy"))).To(BeTrue())
	g.Expect(r.needsAPod(health("draining", "unhealthy"))).To(BeFalse(), "the last healthy target has gone")
}
