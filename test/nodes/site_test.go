package nodes

import (
	"encoding/pem"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	dto "github.com/prometheus/client_model/go"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apitypes "k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	name = "workers"
	// drainers is bound to the shipped ClusterRole.
	drainers = "drainers"

	withNodes = `forProvider: {nodes: {source: Secret, kubeconfigSecretRef: {name: cluster, key: kubeconfig}}}`
	rolling   = `forProvider: {instanceRefresh: {}}`
)

var (
	shared = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}
	// seeds keep the instances of worlds apart, because all register in one cluster.
	seeds   atomic.Int64
	prepare sync.Once
	drainer stack.Access
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run than there are cores.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	klog.SetLogger(logr.Discard())
	os.Exit(shared.Run(m))
}

// A site is a world whose instances are nodes.
type site struct {
	*harness.World
	t        *testing.T
	kubelets *kubelet.Kubelets
	door     *door
	// These hold the template version whose instances never join, keep a start-up taint, or run no pod.
	barred, tainted, broken atomic.Value
	// failing holds the app whose pods are Ready nowhere.
	failing atomic.Value
}

func newSite(t *testing.T, o harness.Options) *site {
	t.Parallel()
	stack.Require(t, stack.SchedulingPrograms...)
	k, g := shared.Get(t), NewWithT(t)
	prepare.Do(func() {
		g.Expect(k.StartScheduling()).To(Succeed())
		g.Expect(k.Kubectl(t.Context(), "apply", "-f", filepath.Join(stack.Root(), "cluster", "rbac", "nodes.yaml"))).Error().
			NotTo(HaveOccurred())
		g.Expect(k.Kubectl(t.Context(), "create", "clusterrolebinding", drainers, "--clusterrole=provider-aws-autoscaling-nodes",
			"--group="+drainers)).Error().NotTo(HaveOccurred())
		var err error
		drainer, err = k.User("drainer", drainers)
		g.Expect(err).NotTo(HaveOccurred())
	})
	o.Sim.Seed = seeds.Add(1)
	s := &site{World: harness.New(t, k, o), t: t, door: openDoor(t, drainer.Config)}
	runs := func(i types.Instance, version *atomic.Value) bool { return *i.LaunchTemplate.Version == version.Load() }
	s.kubelets = kubelet.Start(kubelet.Options{
		Client: k.Client, Cloud: s.Cloud, Pool: s.Namespace, Namespace: s.Namespace,
		Joins: func(i types.Instance) bool { return !runs(i, &s.barred) },
		Prepare: func(_ string, i types.Instance, n *corev1.Node) {
			if runs(i, &s.tainted) {
				n.Spec.Taints = []corev1.Taint{{Key: "node.cilium.io/agent-not-ready", Effect: corev1.TaintEffectNoSchedule}}
			}
		},
		Works: func(i types.Instance, p *corev1.Pod) bool {
			return !runs(i, &s.broken) && p.Labels["app"] != s.failing.Load() && p.Spec.Containers[0].Image != "broken"
		},
		// The provider deletes the Nodes that it has drained.
		KeepsNodes: true,
	})
	t.Cleanup(func() {
		s.kubelets.Stop()
		if s.Stop(); t.Failed() {
			out, _ := k.Kubectl(s.Ctx, "describe", "asg", "-n", s.Namespace)
			t.Log(out)
		}
		_ = k.Client.DeleteAllOf(s.Ctx, &corev1.Node{}, client.MatchingLabels{kubelet.PoolLabel: s.Namespace})
	})
	s.setKubeconfig(s.door.kubeconfig("token"))
	return s
}

// A door is an HTTPS server in front of the API server, at which a test watches and fails requests.
type door struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
	refuse   func(*http.Request) int
}

func openDoor(t *testing.T, as *rest.Config) *door {
	g := NewWithT(t)
	target, err := url.Parse(as.Host)
	g.Expect(err).NotTo(HaveOccurred())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.FlushInterval, proxy.ErrorLog = -1, log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(as)
	g.Expect(err).NotTo(HaveOccurred())

	d := &door{}
	d.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		d.requests = append(d.requests, r.Method+" "+r.URL.RequestURI())
		refuse := d.refuse
		d.mu.Unlock()
		if refuse != nil {
			if status := refuse(r); status != 0 {
				http.Error(w, "a private page", status)
				return
			}
		}
		r.Header.Del("Authorization")
		proxy.ServeHTTP(w, r)
	}))
	d.EnableHTTP2, d.Config.ErrorLog = true, proxy.ErrorLog
	d.StartTLS()
	t.Cleanup(func() {
		d.CloseClientConnections()
		d.Close()
	})
	return d
}

// guard has each request answered with the status that refuse returns, unless that is zero.
func (d *door) guard(refuse func(*http.Request) int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refuse = refuse
}

func (d *door) shut() { d.guard(func(*http.Request) int { return http.StatusBadGateway }) }

// seen returns the requests that have each fragment.
func (d *door) seen(fragments ...string) []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.requests), func(r string) bool {
		return slices.ContainsFunc(fragments, func(f string) bool { return !strings.Contains(r, f) })
	})
}

func (d *door) authority() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: d.Certificate().Raw})
}

func (d *door) kubeconfig(token string) []byte {
	data, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:  map[string]*clientcmdapi.Cluster{"c": {Server: d.URL, CertificateAuthorityData: d.authority()}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"u": {Token: token}},
		Contexts:  map[string]*clientcmdapi.Context{"c": {Cluster: "c", AuthInfo: "u"}}, CurrentContext: "c",
	})
	if err != nil {
		panic(err)
	}
	return data
}

func (s *site) setKubeconfig(text []byte) {
	s.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: cluster}, stringData: {kubeconfig: %q}}`, text))
}

func sized(n int) string {
	return fmt.Sprintf(`forProvider: {scalingMode: External}, initProvider: {desiredCapacity: %d}`, n)
}

func version(n int) string { return fmt.Sprintf(`forProvider: {launchTemplate: {version: "%d"}}`, n) }

func timeout(field, value string) string {
	return fmt.Sprintf(`forProvider: {nodes: {%s: %s}}`, field, value)
}

// grow makes the group, waits until its instances serve as Ready nodes, and returns them.
func (s *site) grow(n int, specs ...string) []string {
	s.t.Helper()
	s.SettleGroup(name, append([]string{withNodes, sized(n)}, specs...)...)
	s.Eventually(s.in("InService")).Should(HaveLen(n))
	s.Eventually(s.status).Should(HaveField("Ready", BeEquivalentTo(n)))
	return s.in("InService")()
}

func (s *site) live() awssim.Group {
	g, _ := s.Cloud.Group(name)
	return g
}

// in returns a function that lists the instances in a state.
func (s *site) in(state string) func() []string {
	return func() (ids []string) {
		g := s.live()
		for _, i := range slices.Concat(g.Instances, g.WarmPoolInstances) {
			if string(i.LifecycleState) == state {
				ids = append(ids, *i.InstanceId)
			}
		}
		return ids
	}
}

func (s *site) waiting() []string { return s.in("Terminating:Wait")() }

func (s *site) hooks() (names []string) {
	for _, h := range s.live().LifecycleHooks {
		names = append(names, *h.LifecycleHookName)
	}
	return names
}

func (s *site) status() v1beta1.NodesStatus {
	if n := s.Group(name).Status.Nodes; n != nil {
		return *n
	}
	return v1beta1.NodesStatus{}
}

func (s *site) gauge(metric string) float64 { return s.series(metric)[0].GetGauge().GetValue() }

// countedCalls returns how many calls of an operation the provider's metrics show.
func (s *site) countedCalls(operation string) (n float64) {
	for _, m := range s.series("aws_calls_total") {
		if slices.ContainsFunc(m.GetLabel(), func(l *dto.LabelPair) bool { return l.GetValue() == operation }) {
			n += m.GetCounter().GetValue()
		}
	}
	return n
}

func (s *site) series(metric string) []*dto.Metric {
	families, err := s.Metrics.Gather()
	s.Expect(err).NotTo(HaveOccurred())
	for _, f := range families {
		if f.GetName() == "provider_aws_autoscaling_"+metric {
			return f.GetMetric()
		}
	}
	s.t.Fatalf("there is no metric %s", metric)
	return nil
}

func (s *site) events() []string { return s.Events(name) }

// terminate ends an instance as cluster-autoscaler does.
func (s *site) terminate(id string) {
	s.t.Helper()
	s.Expect(s.AWS.TerminateInstanceInAutoScalingGroup(s.Ctx,
		&autoscaling.TerminateInstanceInAutoScalingGroupInput{InstanceId: &id, ShouldDecrementDesiredCapacity: new(true)})).Error().
		NotTo(HaveOccurred())
}

func (s *site) node(id string) *corev1.Node {
	s.t.Helper()
	n := &corev1.Node{}
	s.Expect(s.Kube.Client.Get(s.Ctx, client.ObjectKey{Name: s.kubelets.NodeName(id)}, n)).To(Succeed())
	return n
}

func (s *site) patch(o client.Object, patch string) {
	s.t.Helper()
	s.Expect(s.Kube.Client.Patch(s.Ctx, o, client.RawPatch(apitypes.MergePatchType, []byte(patch)))).To(Succeed())
}

// marksOn returns a function that lists what an instance's node has beyond what it registered with.
func (s *site) marksOn(id string) func() []string {
	return func() []string { return marksOf(s.node(id)) }
}

// marks lists the same for all of the site's nodes.
func (s *site) marks() (all []string) {
	for _, n := range s.nodes() {
		all = append(all, marksOf(&n)...)
	}
	return all
}

func (s *site) nodes() []corev1.Node {
	var list corev1.NodeList
	s.Expect(s.Kube.Client.List(s.Ctx, &list, client.MatchingLabels{kubelet.PoolLabel: s.Namespace})).To(Succeed())
	return list.Items
}

const (
	cordon   = "cordon"
	excluded = corev1.LabelNodeExcludeBalancers
	recorded = "autoscaling.aws.m.crossplane.io/node"
	kept     = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	outdated = "status-taint.cluster-autoscaler.kubernetes.io/outdated-instance:PreferNoSchedule"
)

func marksOf(n *corev1.Node) (marks []string) {
	if n.Spec.Unschedulable {
		marks = append(marks, cordon)
	}
	for _, t := range n.Spec.Taints {
		marks = append(marks, t.Key+":"+string(t.Effect))
	}
	for key := range n.Annotations {
		marks = append(marks, key)
	}
	for key := range n.Labels {
		if key != kubelet.PoolLabel && key != corev1.LabelHostname && key != corev1.LabelTopologyZone {
			marks = append(marks, key)
		}
	}
	return marks
}

// pod runs a pod with no owner on an instance's node.
func (s *site) pod(podName, id string, edits ...func(*corev1.Pod)) *corev1.Pod {
	s.t.Helper()
	p := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: podName, Labels: map[string]string{"app": podName}},
		Spec:       corev1.PodSpec{NodeName: s.kubelets.NodeName(id), Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
	for _, edit := range edits {
		edit(p)
	}
	s.Expect(s.Kube.Client.Create(s.Ctx, p)).To(Succeed())
	s.Eventually(func() bool {
		err := s.Kube.Client.Get(s.Ctx, client.ObjectKeyFromObject(p), p)
		return err != nil || p.Status.Phase == corev1.PodRunning || p.DeletionTimestamp != nil
	}).Should(BeTrue())
	return p
}

const safeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"

func annotated(key, value string) func(*corev1.Pod) {
	return func(p *corev1.Pod) { p.Annotations = map[string]string{key: value} }
}

func slow(p *corev1.Pod) { p.Labels[kubelet.SlowLabel] = "true" }

// finish lets a slow pod end.
func (s *site) finish(p *corev1.Pod) {
	s.patch(p, fmt.Sprintf(`{"metadata": {"labels": {%q: null}}}`, kubelet.SlowLabel))
}

// running lists the pods that have not been told to stop.
func (s *site) running() (names []string) {
	var list corev1.PodList
	s.Expect(s.Kube.Client.List(s.Ctx, &list, client.InNamespace(s.Namespace))).To(Succeed())
	for _, p := range list.Items {
		if p.DeletionTimestamp == nil && p.Status.Phase == corev1.PodRunning {
			names = append(names, p.Name)
		}
	}
	return names
}

// ready counts the pods that are Ready, and have not been told to stop.
func (s *site) ready() (n int) {
	var list corev1.PodList
	s.Expect(s.Kube.Client.List(s.Ctx, &list, client.InNamespace(s.Namespace))).To(Succeed())
	for i := range list.Items {
		if p := &list.Items[i]; p.DeletionTimestamp == nil && kubelet.Ready(p) {
			n++
		}
	}
	return n
}

// budget keeps so many of an app's pods available. It returns a function that lifts it.
func (s *site) budget(app string, available int) (lift func()) {
	const manifest = `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s-budget}, spec: {minAvailable: %d, selector: ` +
		`{matchLabels: {app: %[1]s}}}}`
	s.Apply(fmt.Sprintf(manifest, app, available))
	return func() {
		s.Delete(&policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: app + "-budget"}})
	}
}

// guarded runs the pod db, which its budget does not let go.
func (s *site) guarded(id string) (lift func()) {
	s.pod("db", id, annotated(safeToEvict, "true"))
	return s.budget("db", 1)
}

// deploy runs a Deployment on the site's nodes. podSpec adds to its pods' spec.
func (s *site) deploy(app string, replicas int, podSpec string) {
	s.t.Helper()
	s.Apply(fmt.Sprintf(
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: %d, selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: app}], nodeSelector: {%[3]s: %[4]s}, %[5]s}}}}`,
		app, replicas, kubelet.PoolLabel, s.Namespace, podSpec))
	s.Eventually(func() []string {
		return slices.DeleteFunc(s.running(), func(p string) bool { return !strings.HasPrefix(p, app+"-") })
	}).Should(HaveLen(replicas))
}

func (s *site) heartbeats() int { return len(s.Calls("RecordLifecycleActionHeartbeat")) }

// sdkAttempts is how often the SDK tries a call. Any more attempts are the provider's own.
const sdkAttempts = 3

// throttled returns a function that counts an operation's throttled attempts.
func (s *site) throttled(operation string) func() int {
	return func() int {
		return len(slices.DeleteFunc(s.Calls(operation), func(c awssim.Call) bool { return c.ErrorCode != "Throttling" }))
	}
}

// staysHeld asserts that the instances wait for as long as two more heartbeats each take.
func (s *site) staysHeld(ids ...string) {
	s.t.Helper()
	s.Eventually(s.heartbeats).Should(BeNumerically(">=", s.heartbeats()+2*len(ids)+1))
	s.Expect(s.waiting()).To(ConsistOf(ids))
}

// isReleased asserts that the instances go, and that no pod goes with them.
func (s *site) isReleased() {
	s.t.Helper()
	s.Eventually(s.waiting).Should(BeEmpty())
	s.Eventually(s.status).Should(HaveField("Draining", BeZero()))
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
}

func hasEvent(fragments ...string) OmegaMatcher {
	var all []OmegaMatcher
	for _, f := range fragments {
		all = append(all, ContainSubstring(f))
	}
	return ContainElement(And(all...))
}
