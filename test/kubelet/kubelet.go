// Package kubelet stands in for the kubelets of a simulated AWS's instances, and for the
// cloud controller. It registers a Node for each instance, runs the pods that are bound to
// it, and removes both when the instance ends. It runs no container.
package kubelet

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apitypes "k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	// PoolLabel is on each Node, with Options.Pool as its value.
	PoolLabel = "test.example.org/pool"
	// SlowLabel on a pod makes it shut down for as long as it has the label.
	SlowLabel = "test.example.org/slow"
)

// Options say which instances get a kubelet.
type Options struct {
	Client client.Client
	Cloud  *awssim.Region
	// Groups defaults to all.
	Groups []string
	// Pool starts the name of each Node, so that several clouds can share a cluster.
	Pool string
	// Namespace is where pods are run. It defaults to all.
	Namespace string
	// Joins says whether an instance registers. By default each does. It is asked until it says so.
	Joins func(types.Instance) bool
	// Prepare edits an instance's Node before it registers.
	Prepare func(group string, i types.Instance, n *corev1.Node)
	// Works says whether a pod is Ready on an instance. By default each is. It is asked again and again.
	Works func(types.Instance, *corev1.Pod) bool
	// KeepsNodes leaves the Node of an instance that has ended, as a slow cloud controller does.
	KeepsNodes bool
	// Pods lists them, in place of Client. A large cluster needs a cache here.
	Pods client.Reader
	// Every defaults to 100 ms.
	Every time.Duration
}

// Kubelets are those of all of a cloud's instances.
type Kubelets struct {
	Options
	stop func()

	mu sync.Mutex
	// nodes holds the instance of each Node that was registered.
	nodes map[string]types.Instance
	lost  []string
}

// Start runs the kubelets until Stop.
func Start(o Options) *Kubelets {
	if o.Every == 0 {
		o.Every = 100 * time.Millisecond
	}
	if o.Pods == nil {
		o.Pods = o.Client
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	k := &Kubelets{Options: o, nodes: map[string]types.Instance{}, stop: func() { cancel(); <-done }}
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			k.sync(ctx) // Whatever fails is tried again.
			time.Sleep(o.Every)
		}
	}()
	return k
}

// Stop leaves the Nodes and pods as they are.
func (k *Kubelets) Stop() { k.stop() }

// NodeName returns the name of an instance's Node.
func (k *Kubelets) NodeName(instanceID string) string { return k.Pool + "-" + instanceID }

// Lost names the pods that were running, and had not been told to stop, when their instance ended.
func (k *Kubelets) Lost() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.lost)
}

func (k *Kubelets) sync(ctx context.Context) {
	alive, groups := map[string]bool{}, k.Groups
	if groups == nil {
		groups = k.Cloud.GroupNames()
	}
	for _, name := range groups {
		g, _ := k.Cloud.Group(name)
		for _, i := range slices.Concat(g.Instances, g.WarmPoolInstances) {
			state, node := string(i.LifecycleState), k.NodeName(*i.InstanceId)
			alive[node] = !strings.HasSuffix(state, "Terminating:Proceed")
			boots := state == "Pending:Wait" || state == "InService"
			if _, registered := k.nodes[node]; !registered && boots && (k.Joins == nil || k.Joins(i)) {
				k.register(ctx, name, node, i)
			}
		}
	}
	var pods corev1.PodList
	if k.Pods.List(ctx, &pods, client.InNamespace(k.Namespace), client.UnsafeDisableDeepCopy) != nil {
		return
	}
	occupied := map[string]bool{}
	for n := range pods.Items {
		p := &pods.Items[n]
		if i, ours := k.nodes[p.Spec.NodeName]; ours {
			occupied[p.Spec.NodeName] = true
			k.run(ctx, p, i, alive[p.Spec.NodeName])
		}
	}
	for _, name := range slices.Collect(maps.Keys(k.nodes)) {
		if !alive[name] && (k.KeepsNodes ||
			client.IgnoreNotFound(k.Client.Delete(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})) == nil) &&
			!occupied[name] {
			delete(k.nodes, name)
		}
	}
}

func (k *Kubelets) register(ctx context.Context, group, name string, i types.Instance) {
	n := Node(name, k.Pool, i)
	if k.Prepare != nil {
		k.Prepare(group, i, n)
	}
	if Register(ctx, k.Client, n) == nil {
		k.nodes[name] = i
	}
}

func (k *Kubelets) run(ctx context.Context, p *corev1.Pod, i types.Instance, alive bool) {
	_, slow := p.Labels[SlowLabel]
	ready := corev1.ConditionTrue
	if k.Works != nil && !k.Works(i, p) {
		ready = corev1.ConditionFalse
	}
	switch {
	case !alive || p.DeletionTimestamp != nil && !slow:
		err := k.Client.Delete(ctx, p.DeepCopy(), client.GracePeriodSeconds(0), client.Preconditions{UID: &p.UID})
		if err == nil && p.DeletionTimestamp == nil && p.Status.Phase == corev1.PodRunning {
			k.mu.Lock()
			defer k.mu.Unlock()
			k.lost = append(k.lost, p.Name)
		}
	case p.Status.Phase == corev1.PodPending || p.Status.Phase == corev1.PodRunning && Ready(p) != (ready == corev1.ConditionTrue):
		p = p.DeepCopy()
		p.Status.Phase, p.Status.Conditions = corev1.PodRunning,
			[]corev1.PodCondition{{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()}}
		_ = k.Client.Status().Update(ctx, p)
	}
}

// Ready says whether a pod is.
func Ready(p *corev1.Pod) bool {
	return slices.ContainsFunc(p.Status.Conditions,
		func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
}

// Node returns the Node of an instance, for Register.
func Node(name, pool string, i types.Instance) *corev1.Node {
	room := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("110"), corev1.ResourceCPU: resource.MustParse("4"),
		corev1.ResourceMemory: resource.MustParse("16Gi")}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{PoolLabel: pool, corev1.LabelHostname: name,
			corev1.LabelTopologyZone: *i.AvailabilityZone}},
		Spec:   corev1.NodeSpec{ProviderID: fmt.Sprintf("aws:///%s/%s", *i.AvailabilityZone, *i.InstanceId)},
		Status: corev1.NodeStatus{Capacity: room, Allocatable: room},
	}
}

// Register creates a Node, takes off the taint that admission gives it, and makes it Ready.
func Register(ctx context.Context, c client.Client, n *corev1.Node) error {
	own, _ := json.Marshal(n.Spec.Taints) // API types always encode.
	if err := c.Create(ctx, n); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("cannot create a Node: %w", err)
	}
	if err := c.Patch(ctx, n,
		client.RawPatch(apitypes.StrategicMergePatchType, fmt.Appendf(nil, `{"spec": {"taints": %s}}`, own))); err != nil {
		return fmt.Errorf("cannot untaint a Node: %w", err)
	}
	return SetReady(ctx, c, n.Name, corev1.ConditionTrue)
}

// SetReady sets a Node's Ready condition.
func SetReady(ctx context.Context, c client.Client, name string, status corev1.ConditionStatus) error {
	patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": "Ready", "status": %q}]}}`, status)
	if err := c.Status().Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}},
		client.RawPatch(apitypes.MergePatchType, patch)); err != nil {
		return fmt.Errorf("cannot set a Node's readiness: %w", err)
	}
	return nil
}
