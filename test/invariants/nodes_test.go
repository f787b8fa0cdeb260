package invariants

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

func TestDrains(t *testing.T) {
	for i := range max(rapidFlag("checks")/50, 1) {
		seed := rapidFlag("seed") + i
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			c := newDrainCase(t, seed)
			for range 10 {
				c.disturb()
			}
			c.judge()
		})
	}
}

// A drainCase is a group of nodes with pods, whose drains have all the time that they need.
type drainCase struct {
	*harness.World
	t        *testing.T
	random   *rand.Rand
	kubelets *kubelet.Kubelets
	spec     string

	mu sync.Mutex
	// early lists the releases that came before the pods were gone.
	early []string
}

const drainedGroup = "workers"

func newDrainCase(t *testing.T, seed int) *drainCase {
	k := cluster.Get(t)
	c := &drainCase{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0))}
	c.World = harness.New(t, k, harness.Options{Sim: awssim.Options{
		Seed: int64(seed), SerialHooks: seed%2 == 0, LifecycleActionDelay: time.Duration(seed%3) * 100 * time.Millisecond,
	}})
	c.kubelets = kubelet.Start(kubelet.Options{
		Client: k.Client, Cloud: c.Cloud, Pool: c.Namespace, Namespace: c.Namespace, Every: 200 * time.Millisecond,
		Joins: func(i types.Instance) bool { return *i.LaunchTemplate.Version != "3" },
	})
	t.Cleanup(func() {
		c.kubelets.Stop()
		_ = k.Client.DeleteAllOf(c.Ctx, &corev1.Node{}, client.MatchingLabels{kubelet.PoolLabel: c.Namespace})
	})
	c.Sim.Inject(awssim.Fault{
		Match: func(call awssim.Call) bool { return call.Params.Get("LifecycleHookName") == v1beta1.DrainHook }, Hook: c.watchRelease,
	})

	kubeconfig, err := k.Kubectl(c.Ctx, "config", "view", "--raw")
	c.Expect(err).NotTo(gomega.HaveOccurred())
	c.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: cluster}, stringData: {kubeconfig: %q}}`, kubeconfig))
	c.spec = `initProvider: {desiredCapacity: 3}, forProvider: {scalingMode: External, instanceRefresh: {},
		nodes: {source: Secret, kubeconfigSecretRef: {name: cluster, key: kubeconfig}}}`
	c.SettleGroup(drainedGroup, c.spec)
	c.Eventually(c.Watch(drainedGroup)).Should(harness.HaveCondition(v1beta1.TypeAtCapacity, true))
	for _, i := range c.Live(drainedGroup).Instances {
		for _, app := range []string{"free", "guarded"} {
			c.Expect(k.Client.Create(c.Ctx, &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, GenerateName: app + "-", Labels: map[string]string{"app": app},
					Annotations: map[string]string{"cluster-autoscaler.kubernetes.io/safe-to-evict": "true"}},
				Spec: corev1.PodSpec{
					NodeName: c.kubelets.NodeName(*i.InstanceId), Containers: []corev1.Container{{Name: "app", Image: "app"}},
				},
			})).To(gomega.Succeed())
		}
	}
	c.Expect(k.Client.Create(c.Ctx, c.budget())).To(gomega.Succeed())
	c.Eventually(func() ([]corev1.Pod, error) { return c.pods(client.MatchingFields{"status.phase": "Running"}) }).Should(gomega.HaveLen(6))
	return c
}

// budget refuses every eviction for as long as it exists, because no controller computes it.
func (c *drainCase) budget() *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: "guard"},
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "guarded"}},
		}}
}

func (c *drainCase) pods(selector client.MatchingFields) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := c.Kube.Client.List(c.Ctx, &list, client.InNamespace(c.Namespace), selector)
	return list.Items, err
}

// watchRelease looks at a node just before AWS takes the call that releases it.
func (c *drainCase) watchRelease(call awssim.Call) {
	if call.Operation != "CompleteLifecycleAction" {
		return
	}
	id, result := call.Params.Get("InstanceId"), call.Params.Get("LifecycleActionResult")
	if left, _ := c.pods(client.MatchingFields{"spec.nodeName": c.kubelets.NodeName(id)}); len(left) > 0 || result != "CONTINUE" {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.early = append(c.early, fmt.Sprintf("%s got %s with %d pods", id, result, len(left)))
	}
}

func (c *drainCase) disturb() {
	provider := func(call awssim.Call) bool { return call.AccessKeyID == harness.ProviderKey }
	describes := func(call awssim.Call) bool { return provider(call) && call.Operation == "DescribeAutoScalingGroups" }
	n, size := c.random.IntN(9), c.random.Int32N(4)+1
	c.t.Logf("disturbance %d, with size %d", n, size)
	// AWS refuses some of these at some moments, which is as good a case as any.
	switch n {
	case 0:
		_, _ = c.AWS.SetDesiredCapacity(c.Ctx,
			&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(drainedGroup), DesiredCapacity: &size})
	case 1:
		_, _ = c.AWS.TerminateInstanceInAutoScalingGroup(c.Ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
			InstanceId: c.Live(drainedGroup).Instances[0].InstanceId, ShouldDecrementDesiredCapacity: new(false),
		})
	case 2, 3:
		c.ApplyGroup(drainedGroup, c.spec, fmt.Sprintf(`forProvider: {launchTemplate: {version: "%d"}}`, n))
	case 4:
		c.Annotate(c.Group(drainedGroup), v1beta1.AnnotationAbortInstanceRefresh, fmt.Sprint(c.random.Int()))
	case 5:
		c.Restart()
	case 6:
		c.Sim.Inject(awssim.Fault{Match: provider, Times: int(size), Drop: true, AfterApply: size%2 == 0})
	case 7:
		c.Sim.Inject(awssim.Fault{Match: describes, Times: int(size), Stale: harness.Timing.Lag / 2})
	default:
		c.Sim.Inject(awssim.Fault{Match: describes, Times: 1, Absent: true})
	}
	c.Polls(2)
}

// judge lets everything end, and then looks for what was lost or left behind.
func (c *drainCase) judge() {
	c.Delete(c.budget())
	c.SettleGroup(drainedGroup, c.spec, `forProvider: {instanceRefresh: null, nodes: {joinTimeout: 3s}}`)
	c.Eventually(func(g gomega.Gomega) {
		live, _ := c.Cloud.Group(drainedGroup)
		g.Expect(live.Instances).To(gomega.HaveEach(gomega.HaveField("LifecycleState", types.LifecycleStateInService)))
		g.Expect(live.SuspendedProcesses).To(gomega.BeEmpty())
		var nodes corev1.NodeList
		g.Expect(c.Kube.Client.List(c.Ctx, &nodes, client.MatchingLabels{kubelet.PoolLabel: c.Namespace})).To(gomega.Succeed())
		for _, n := range nodes.Items {
			g.Expect(n.Spec.Unschedulable || len(n.Spec.Taints)+len(n.Annotations) > 0 ||
				len(n.Labels) > 3).To(gomega.BeFalse(), "%s keeps a mark", n.Name)
		}
	}).Should(gomega.Succeed())

	c.mu.Lock()
	defer c.mu.Unlock()
	c.Expect(strings.Join(c.early, "; ")).To(gomega.BeEmpty())
	c.Expect(c.kubelets.Lost()).To(gomega.BeEmpty())
}
