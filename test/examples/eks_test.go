package examples

import (
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/examples/eks"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	al2023Image       = "/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id"
	bottlerocketImage = "/aws/service/bottlerocket/aws-k8s-1.34/x86_64/latest/image_id"
)

// A site is where docs/eks.md stands after its second step.
type site struct {
	*harness.World
	kubelets *kubelet.Kubelets
}

// newSite has an API server of its own, because the examples name the namespace and the provider config default.
func newSite(t *testing.T) site {
	stack.Require(t, stack.KubernetesPrograms...)
	g := NewWithT(t)
	k, err := stack.StartKubernetes(cluster.Options)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(k.Stop()).To(Succeed()) })

	// The provider gets the rights that the page gives it, and no others.
	_, step, _ := strings.Cut(string(read(g, stack.Root(), "docs/eks.md")), "\n## 2. ")
	step, _, _ = strings.Cut(step, "\n## ")
	entry := regexp.MustCompile(`--kubernetes-groups (\S+)`).FindStringSubmatch(step)
	g.Expect(entry).NotTo(BeEmpty())
	user, err := k.User("access-entry", entry[1])
	g.Expect(err).NotTo(HaveOccurred())
	prod, err := eks.Start(user.Config)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(prod.Stop)

	s := site{World: harness.New(t, k, harness.Options{Namespaces: []string{"default"}, Stopped: true})}
	for line := range strings.Lines(step) {
		if command, found := strings.CutPrefix(line, "kubectl "); found {
			s.kubectl(strings.Fields(command)...)
		}
	}
	aws := httptest.NewServer(prod.Beside(s.Sim))
	t.Cleanup(aws.Close)
	s.Namespace, s.Options.Provider = "default", func(o *controller.Options) { o.DefaultEndpoint = aws.URL }
	s.Start()
	t.Cleanup(s.Stop)
	s.kubelets = eks.StartKubelets(k.Client, s.Cloud)
	t.Cleanup(s.kubelets.Stop)

	s.kubectl("create", "namespace", "crossplane-system")
	s.kubectl("apply", "-f", "examples/providerconfig/secret.yaml")
	s.publish("ami-0000000a", 200*time.Hour)
	return s
}

// kubectl runs as from the repository's root.
func (s site) kubectl(args ...string) {
	for i := range args {
		if i > 0 && args[i-1] == "-f" {
			args[i] = filepath.Join(stack.Root(), args[i])
		}
	}
	s.Expect(s.Kube.Kubectl(s.Ctx, args...)).Error().NotTo(HaveOccurred())
}

func (s site) publish(image string, age time.Duration) {
	s.Cloud.PutImage(awssim.Image{ID: image, Name: image, Created: time.Now().Add(-age)})
	for _, name := range []string{al2023Image, bottlerocketImage} {
		s.Cloud.PutParameter(awssim.Parameter{Name: name, Value: image})
	}
}

// joined waits until a group has so many nodes, which must look as its tags tell the autoscaler. It returns the first.
func (s site) joined(group string, size int) string {
	var node corev1.Node
	s.Eventually(func(g Gomega) {
		g.Expect(s.Group(group)).To(And(
			harness.HaveCondition(xpv2.TypeReady, true), harness.HaveCondition(v1beta1.TypeClusterReachable, true),
			harness.HaveCondition(v1beta1.TypeNodesReady, true),
			HaveField("Status.AtProvider.HealthyCapacity", HaveValue(BeEquivalentTo(size)))))
		g.Expect(s.Kube.Client.Get(s.Ctx, client.ObjectKey{Name: s.kubelets.NodeName(*s.Live(group).Instances[0].InstanceId)}, &node)).
			To(Succeed())
	}).Should(Succeed(), group)

	const prefix = "k8s.io/cluster-autoscaler/node-template/"
	tags := s.Tags(group)
	s.Expect(tags).To(HaveKey("k8s.io/cluster-autoscaler/prod"))
	var taints []string
	for tag, value := range tags {
		if key, found := strings.CutPrefix(tag, prefix+"label/"); found {
			s.Expect(node.Labels).To(HaveKeyWithValue(key, value))
		} else if key, found := strings.CutPrefix(tag, prefix+"taint/"); found {
			taints = append(taints, key+"="+value)
		}
	}
	for _, taint := range node.Spec.Taints {
		s.Expect(taints).To(ContainElement(taint.ToString()))
	}
	s.Expect(node.Spec.Taints).To(HaveLen(len(taints)))
	return node.Name
}

// runPod starts a pod that may be moved.
func (s site) runPod(node string) {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Namespace, Name: node, Annotations: map[string]string{"cluster-autoscaler.kubernetes.io/safe-to-evict": "true"},
		},
		Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
	s.Expect(s.Kube.Client.Create(s.Ctx, pod)).To(Succeed())
	s.Eventually(func() (bool, error) {
		err := s.Kube.Client.Get(s.Ctx, s.Key(node), pod)
		return kubelet.Ready(pod), err
	}).Should(BeTrue())
}

// patches publishes an image that is old enough, and waits until the groups run nothing else.
func (s site) patches(groups ...string) {
	s.publish("ami-0000000b", 100*time.Hour)
	for _, group := range groups {
		s.Eventually(func(g Gomega) {
			g.Expect(s.Group(group)).To(harness.HaveCondition(v1beta1.TypeRolledOut, true))
			g.Expect(s.Live(group).Instances).To(HaveEach(HaveField("LaunchTemplate.Version", HaveValue(Equal("2")))))
		}).WithTimeout(3*harness.Patience).Should(Succeed(), group)
	}
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
	s.Expect(s.Calls("StartInstanceRefresh")).To(BeEmpty())
}

func TestTheWalkthroughsPoolGrowsIsDrainedAndPatchesItself(t *testing.T) {
	s := newSite(t)
	r := render(s, stack.Root(), pool(s, stack.Root(), ""), readyTemplate)
	// What Crossplane would do with it.
	for _, o := range []client.Object{&r.Template, &r.Groups[0], &r.Groups[1]} {
		o.SetNamespace(s.Namespace)
		o.SetName(o.GetAnnotations()[resourceName])
		o.SetOwnerReferences([]metav1.OwnerReference{
			{APIVersion: "example.org/v1alpha1", Kind: "NodePool", Name: "workers", UID: "workers", Controller: new(true)},
		})
		s.Expect(s.Kube.Client.Create(s.Ctx, o)).To(Succeed())
	}
	const first, second = "zone-eu-west-1a", "zone-eu-west-1b"
	s.joined(first, 1)
	s.runPod(s.joined(second, 1))
	s.Expect(s.Tags(first)).To(And(HaveKeyWithValue("kubernetes.io/cluster/prod", "owned"),
		HaveKeyWithValue("k8s.io/cluster-autoscaler/node-template/label/pool", "workers")))

	s.Resize(first, 2)
	s.joined(first, 2)
	s.Rests()
	for _, i := range s.Live(first).Instances {
		s.runPod(s.kubelets.NodeName(*i.InstanceId))
	}
	s.Resize(first, 1)
	s.Eventually(func() []string { return s.Events(first) }).Should(ContainElement(HavePrefix("DrainFinished")))
	s.patches(first, second)
}

func TestTheWholeExamplesJoinAndPatchThemselves(t *testing.T) {
	s := newSite(t)
	s.kubectl("apply", "-f", "examples/eks", "-f", "examples/patching")
	for group, size := range map[string]int{"canary": 1, "apps": 3, "stateful": 2} {
		s.joined(group, size)
	}
	groups := []string{"al2023", "bottlerocket"}
	for _, group := range groups {
		s.Settle(group)
		s.Resize(group, 1)
		s.runPod(s.joined(group, 1))
		s.Expect(s.Tags(group)).To(HaveKeyWithValue("k8s.io/cluster-autoscaler/node-template/label/pool", group))
	}
	s.Rests()

	// The test cannot wait for the night. test/loop takes examples/patching through weeks of windows.
	for _, group := range groups {
		s.kubectl("patch", "asg", group, "--type=merge", "--patch", `{"spec": {"forProvider": {"instanceRefresh": {"windows": null}}}}`)
	}
	s.patches(groups...)
}
