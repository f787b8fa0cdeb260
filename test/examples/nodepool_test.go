package examples

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/examples/eks"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var families = map[string]func(string) (eks.Settings, error){"AL2023": eks.ParseAL2023, "Bottlerocket": eks.ParseBottlerocket}

// poolServer returns the API server, once it serves NodePools, and a dry run of creating one.
func poolServer(t *testing.T) (k *stack.Kubernetes, admit func(pool string) error) {
	g, k := NewWithT(t), cluster.Get(t)
	g.Expect(client.IgnoreAlreadyExists(k.Client.Create(t.Context(), poolCRD(g)))).To(Succeed())
	admit = func(pool string) error {
		o := &unstructured.Unstructured{}
		g.Expect(o.UnmarshalJSON([]byte(pool))).To(Succeed())
		return k.Client.Create(t.Context(), o, client.DryRunAll, client.FieldValidation("Strict"))
	}
	g.Eventually(admit, "1m", "100ms").WithArguments(pool(g, stack.Root(), "")).Should(Succeed())
	return k, admit
}

// renderAdmitted renders a pool that the API server takes, and has it judge the result too.
func renderAdmitted(t *testing.T, spec string) rendered {
	g := NewWithT(t)
	k, admit := poolServer(t)
	manifest := pool(g, stack.Root(), spec)
	g.Expect(admit(manifest)).To(Succeed())
	r := render(g, stack.Root(), manifest, readyTemplate)
	for _, o := range []client.Object{r.Template.DeepCopy(), r.Groups[0].DeepCopy()} {
		o.SetNamespace("default")
		o.SetName("rendered")
		g.Expect(k.Client.Create(t.Context(), o, client.DryRunAll)).To(Succeed())
	}
	return r
}

func (r rendered) userData() string { return *r.Template.Spec.ForProvider.LaunchTemplateData.UserData }

func TestAPoolWritesUserDataAndTagsFromOneList(t *testing.T) {
	for family, parse := range families {
		t.Run(family, func(t *testing.T) {
			g := NewWithT(t)
			// Bare, each of these would be something else in YAML or TOML.
			r := renderAdmitted(t, "family: "+family+`, clusterName: "007", cluster: {certificateAuthority: "1234"},
				labels: {pool: null, "true": "true", "007": "007", "null": "null", a.b/c.d: "1e3",
					day: "2027-01-01", empty: "", "no": "0x1F"},
				taints: [{key: "1.10", value: "007", effect: NoExecute}, {key: a.b/bare, effect: PreferNoSchedule},
					{key: "on", value: "", effect: NoSchedule}]`)
			want := eks.Settings{
				Cluster: "007", Endpoint: "https://replace-me.example", Authority: "1234", DNS: netip.MustParseAddr("172.20.0.10"),
				Labels: map[string]string{
					"true": "true", "007": "007", "null": "null", "a.b/c.d": "1e3", "day": "2027-01-01", "empty": "", "no": "0x1F",
				},
				Taints: []corev1.Taint{
					{Key: "1.10", Value: "007", Effect: "NoExecute"}, {Key: "a.b/bare", Effect: "PreferNoSchedule"},
					{Key: "on", Effect: "NoSchedule"},
				},
			}
			g.Expect(parse(r.userData())).To(Equal(want))

			g.Expect(r.Groups).To(HaveLen(2))
			for i, zone := range []v1beta1.TagValue{"eu-west-1a", "eu-west-1b"} {
				p := r.Groups[i].Spec.ForProvider
				labels := map[string]v1beta1.TagValue{corev1.LabelTopologyZone: zone}
				for key, value := range want.Labels {
					labels[key] = v1beta1.TagValue(value)
				}
				g.Expect(p.ClusterAutoscaler.Labels).To(Equal(labels))
				g.Expect(fmt.Sprint(p.ClusterAutoscaler.Taints)).
					To(Equal("[{1.10 007 NoExecute} {a.b/bare  PreferNoSchedule} {on  NoSchedule}]"))
				g.Expect(p.Nodes.EKSClusterName).To(Equal("007"))
				g.Expect(p.InstanceRefresh.Sequence).To(Equal(&v1beta1.RolloutSequence{Name: "workers", Wave: int32(i)}))
			}

			r = renderAdmitted(t, "family: "+family+`, labels: null, taints: [], cluster: {serviceCIDR: "fd12:3456:789a::/108"}`)
			g.Expect(parse(r.userData())).To(And(
				HaveField("DNS", netip.MustParseAddr("fd12:3456:789a::a")), HaveField("Labels", BeEmpty()), HaveField("Taints", BeEmpty())))
		})
	}
}

// The definition refuses this text wherever it would reach a flag. The composition must not depend on that for the rest.
func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		`a"b'c`, "a\n---\nkind: Secret", "a\n[settings.b]", "a, b", `a\n\`, "{{ fail }}", "%s $(a) #b", "é\a<&>",
	} {
		for family, parse := range families {
			g := NewWithT(t)
			r := render(g, stack.Root(), pool(g, stack.Root(), fmt.Sprintf(`family: %s, clusterName: %[2]q, instanceProfile: %[2]q,
				cluster: {endpoint: %[2]q, certificateAuthority: %[2]q}, securityGroupIDs: [%[2]q], instanceTypes: [%[2]q],
				windows: [{schedule: %[2]q, duration: 1h}]`, family, text)), readyTemplate)
			g.Expect(parse(r.userData())).To(And(HaveField("Cluster", text), HaveField("Endpoint", text), HaveField("Authority", text)))
			g.Expect(r.Template.Spec.ForProvider.LaunchTemplateData).To(And(
				HaveField("IAMInstanceProfile.Name", HaveValue(Equal(text))), HaveField("SecurityGroupIDs", ConsistOf(text))))
			g.Expect(r.Groups).To(And(HaveLen(2), HaveEach(HaveField("Spec.ForProvider", And(
				HaveField("Tags", ConsistOf(HaveField("Key", "kubernetes.io/cluster/"+text))),
				HaveField("MixedInstancesPolicy.LaunchTemplate.Overrides", ConsistOf(HaveField("InstanceType", HaveValue(Equal(text))))),
				HaveField("InstanceRefresh.Windows", ConsistOf(HaveField("Schedule", text))))))))
		}
	}
}

func TestAPoolsImage(t *testing.T) {
	g := NewWithT(t)
	for spec, parameter := range map[string]string{
		"": al2023Image, "family: Bottlerocket": bottlerocketImage,
		`architecture: arm64, cluster: {version: "1.30"}`: "/aws/service/eks/optimized-ami/1.30/amazon-linux-2023/arm64/standard/" +
			"recommended/image_id",
		"architecture: arm64, family: Bottlerocket": "/aws/service/bottlerocket/aws-k8s-1.34/arm64/latest/image_id",
	} {
		g.Expect(renderAdmitted(t, spec).Template.Spec.ForProvider.ImageFrom.SSMParameter).To(Equal(parameter))
	}
	pinned := renderAdmitted(t, `imageID: ami-0123456789abcdef0, windows: [{schedule: "0 2 * * *", duration: 1h30m}]`)
	g.Expect(pinned.Template.Spec.ForProvider).To(And(
		HaveField("ImageFrom", BeNil()), HaveField("LaunchTemplateData.ImageID", HaveValue(Equal("ami-0123456789abcdef0")))))
}

func TestTheLargestPoolFitsInAWS(t *testing.T) {
	var labels, taints []string
	for i := range 30 {
		key, value := fmt.Sprintf("%s/%063d", strings.Repeat("a", 18), i), strings.Repeat("v", 63)
		labels = append(labels, key+": "+value)
		taints = append(taints, fmt.Sprintf("{key: %s, value: %s, effect: PreferNoSchedule}", key, value))
	}
	for family := range families {
		// The provider's CRDs hold AWS's limits on user data and tags.
		renderAdmitted(t, fmt.Sprintf(
			"family: %s, clusterName: %s, cluster: {certificateAuthority: %s}, labels: {pool: null, %s}, taints: [%s]",
			family, strings.Repeat("c", 100), strings.Repeat("A", 8192), strings.Join(labels, ", "), strings.Join(taints[:10], ", ")))
	}
}

func TestTheDefinitionRefuses(t *testing.T) {
	g := NewWithT(t)
	k, admit := poolServer(t)
	refuses := func(spec string, fragments ...string) {
		t.Helper()
		err := admit(pool(g, stack.Root(), spec))
		for _, f := range fragments {
			g.Expect(err).To(MatchError(ContainSubstring(f)), spec)
		}
	}
	for _, key := range []string{
		"node-role.kubernetes.io/worker", "kubernetes.io/role", "k8s.io/a", "a.k8s.io/b", "node-restriction.kubernetes.io/a",
		"mynode.kubernetes.io/a", "node.k8s.io/a", "kubernetes.io/os2", "topology.kubernetes.io/rack", "a.kubernetes.io/os",
	} {
		refuses(fmt.Sprintf("labels: {%q: a}", key), "spec.labels: ", "the kubelet exits on the label "+key)
	}
	for _, key := range []string{
		"node.kubernetes.io/lifecycle", "a.node.kubernetes.io/b", "kubelet.kubernetes.io/a", "kubernetes.io/arch", "kubernetes.io",
		"beta.kubernetes.io/instance-type", "topology.kubernetes.io/zone", "mykubernetes.io/a", "cluster.x-k8s.io/a", "k8s.io.example/a",
	} {
		renderAdmitted(t, fmt.Sprintf("labels: {%q: a}", key))
	}

	for _, text := range []string{
		"a b", "a,b=c", "a=b", "a:b", `a"b`, "a'b", "a\n", "a\nb", `a\b`, "{{ a }}", "$a", "-a", "a.", "é", "a/b/c",
		strings.Repeat("a", 64),
	} {
		refuses(fmt.Sprintf("labels: {%q: a}", text), "spec.labels: ", "a key must be")
		refuses(fmt.Sprintf("labels: {pool: %q}", text), "spec.labels.pool: ")
		refuses(fmt.Sprintf("taints: [{key: %q, effect: NoSchedule}]", text), "spec.taints[0].key: ")
		refuses(fmt.Sprintf("taints: [{key: a, value: %q, effect: NoSchedule}]", text), "spec.taints[0].value: ")
	}
	const noFamily = "family: null, cluster: null, taints: null, "
	for spec, path := range map[string]string{
		`labels: {"": a}`:            "spec.labels",
		`labels: {Example.org/a: a}`: "spec.labels",
		`labels: {` + strings.Repeat("a", 19) + "/" + strings.Repeat("a", 63) + `: a}`: "spec.labels",

		`labels: {pool: true}`:              "spec.labels.pool",
		`taints: [{key: a}]`:                "spec.taints[0].effect",
		`taints: [{key: a, effect: Never}]`: "spec.taints[0].effect",
		`taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoExecute}]`: "spec.taints[1]",

		`clusterName: "a b"`:                     "spec.clusterName",
		`cluster: null`:                          "spec.cluster",
		`cluster: {version: 1.30}`:               "spec.cluster.version",
		`cluster: {endpoint: a.example}`:         "spec.cluster.endpoint",
		`cluster: {certificateAuthority: "--A"}`: "spec.cluster.certificateAuthority",
		`cluster: {serviceCIDR: 172.20.0.10}`:    "spec.cluster.serviceCIDR",
		`instanceProfile: null`:                  "spec.instanceProfile",
		`securityGroupIDs: null`:                 "spec.securityGroupIDs",
		`instanceType: m7i.large`:                "spec.instanceTypes",
		`instanceTypes: null`:                    "spec.instanceTypes",
		`family: Ubuntu`:                         "spec.family",
		noFamily + `labels: null`:                "spec.family",
		noFamily + `imageID: ami-0a`:             "spec.family",
	} {
		refuses(spec, path+": ")
	}

	apply := func(spec string) error {
		_, err := k.KubectlWithInput(t.Context(), pool(g, stack.Root(), spec), "apply", "-f", "-")
		return err
	}
	g.Expect(apply("")).To(Succeed())
	g.Expect(apply("labels: {node-role.kubernetes.io/a: a}")).To(MatchError(ContainSubstring("spec.labels: ")))
	g.Expect(apply(noFamily + "labels: null, imageID: ami-0a")).To(MatchError(ContainSubstring("family cannot be removed")))
	g.Expect(apply("family: Bottlerocket")).To(MatchError(ContainSubstring("to change family")))
	g.Expect(apply("architecture: arm64")).To(MatchError(ContainSubstring("to change architecture")))
	g.Expect(apply("family: Bottlerocket, architecture: arm64, imageID: ami-0a")).To(Succeed())
	g.Expect(apply("family: Bottlerocket, architecture: arm64")).To(Succeed())
	g.Expect(k.Kubectl(t.Context(), "delete", "nodepool", "workers")).Error().NotTo(HaveOccurred())
}

func TestTheReleasesPoolRendersAsBefore(t *testing.T) {
	g := NewWithT(t)
	release, err := stack.ReleaseRoot(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	_, admit := poolServer(t)
	manifest := pool(g, release, "")
	g.Expect(admit(manifest)).To(Succeed())
	for observed, groups := range map[string]int{"null": 0, `{"zone-eu-west-1b": {}}`: 1, readyTemplate: 2} {
		g.Expect(render(g, stack.Root(), manifest, observed)).To(And(
			Equal(render(g, release, manifest, observed)), HaveField("Groups", HaveLen(groups))))
	}
}
