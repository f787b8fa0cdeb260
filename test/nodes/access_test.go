package nodes

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// clusterConfig makes a ClusterProviderConfig, and returns the spec that uses it.
func (s *site) clusterConfig(endpoint string) string {
	s.Expect(s.Kube.KubectlWithInput(s.Ctx,
		fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: %s},
  spec: {endpoint: {url: %q}, credentials: {source: Secret, secretRef: {namespace: %[1]s, name: default, key: credentials}}}}`,
			s.Namespace, endpoint),
		"apply", "-f", "-")).Error().NotTo(HaveOccurred())
	return fmt.Sprintf(`providerConfigRef: {kind: ClusterProviderConfig, name: %s}`, s.Namespace)
}

func TestInCluster(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1, s.clusterConfig(s.Endpoint), `forProvider: {nodes: {source: InCluster, kubeconfigSecretRef: null}}`)[0]
	s.pod("web", id)
	s.terminate(id)
	s.isReleased()
	s.Expect(s.KubeWrites()).To(ContainElement(ContainSubstring("/pods/web/eviction")))
}

// signedForProd judges a token as EKS would before it calls STS.
func signedForProd(r *http.Request) bool {
	encoded, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer k8s-aws-v1.")
	text, _ := base64.RawURLEncoding.DecodeString(encoded)
	signed, err := url.Parse(string(text))
	if err != nil {
		return false
	}
	q := signed.Query()
	return signed.Scheme == "https" && signed.Host == "sts."+harness.Region+".amazonaws.com" &&
		q.Get("Action") == "GetCallerIdentity" && q.Get("X-Amz-Expires") == "60" && q.Get("X-Amz-Signature") != "" &&
		strings.Contains(q.Get("X-Amz-SignedHeaders"), "x-k8s-aws-id") && strings.HasPrefix(q.Get("X-Amz-Credential"), harness.ProviderKey)
}

func TestEKS(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.door.guard(func(r *http.Request) int { return map[bool]int{false: http.StatusUnauthorized}[signedForProd(r)] })
	aws := http.NewServeMux()
	aws.Handle("/", s.Sim)
	aws.HandleFunc("GET /clusters/prod", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"cluster": {"endpoint": %q, "certificateAuthority": {"data": %q}}}`, s.door.URL,
			base64.StdEncoding.EncodeToString(s.door.authority()))
	})
	aws.HandleFunc("GET /clusters/denied", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
		http.Error(w, `{"message": "not authorized"}`, http.StatusForbidden)
	})
	server := httptest.NewServer(aws)
	t.Cleanup(server.Close)
	config := s.clusterConfig(server.URL)
	const eks = `forProvider: {nodes: {source: EKS, kubeconfigSecretRef: null, eksClusterName: %s}}`

	s.ApplyGroup(name, withNodes, sized(1), config, fmt.Sprintf(eks, "denied"))
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "Forbidden", "eks:DescribeCluster"))

	id := s.grow(1, config, fmt.Sprintf(eks, "prod"))[0]
	s.Expect(s.countedCalls("DescribeCluster")).To(BeNumerically(">=", 2))
	s.pod("web", id)
	s.terminate(id)
	s.isReleased()
}

func TestKubeconfigIsReadAgain(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.grow(1)
	s.door.guard(func(r *http.Request) int {
		return map[bool]int{false: http.StatusUnauthorized}[r.Header.Get("Authorization") == "Bearer renewed"]
	})
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "Unauthorized"))
	s.setKubeconfig(s.door.kubeconfig("renewed"))
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, true))

	s.SettleGroup("other", withNodes, `forProvider: {nodes: {kubeconfigSecretRef: {name: other}}}`)
	s.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: other}, stringData: {kubeconfig: %q}}`,
		s.door.kubeconfig("guess")))
	s.Eventually(s.Watch("other")).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "Unauthorized"),
		"other credentials share no connection")
}

func TestMissingPermissionIsNamed(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1, rolling)[0]
	s.pod("web", id)
	viewer, err := s.Kube.User(s.Namespace)
	s.Expect(err).NotTo(HaveOccurred())
	text, err := os.ReadFile(viewer.Kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	s.setKubeconfig(text)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "Forbidden", "list nodes"))

	s.Expect(s.Kube.Kubectl(s.Ctx, "create", "clusterrole", s.Namespace, "--verb=get,list,watch,patch", "--resource=nodes,pods")).Error().
		NotTo(HaveOccurred())
	s.Expect(s.Kube.Kubectl(s.Ctx, "create", "clusterrolebinding", s.Namespace, "--clusterrole="+s.Namespace, "--user="+s.Namespace)).
		Error().NotTo(HaveOccurred())
	s.roll(1)
	s.Eventually(s.Watch(name)).Should(And(
		harness.HaveCondition(v1beta1.TypeClusterReachable, false, "Forbidden", "create pods/eviction, delete pods"),
		harness.HaveCondition(v1beta1.TypeRolledOut, false, "WaitingForNodes")))
	s.terminate(id)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "pods/eviction"))
	s.staysHeld(id)
	s.Expect(s.Calls("UpdateAutoScalingGroup")).To(BeEmpty())
}

func TestWrongClusterIsNeverNoNode(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.barred.Store("1")
	s.SettleGroup(name, sized(2), rolling)
	s.ApplyGroup(name, withNodes, sized(2))
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "NoNodes"))
	s.Eventually(s.hooks).Should(HaveLen(1))

	// With none left in service, nothing contradicts the cluster, and nothing speaks for it.
	ids := s.in("InService")()
	s.SettleGroup(name, withNodes, sized(2))
	s.Resize(name, 0)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "wrong one"))
	s.staysHeld(ids...)

	s.ApplyGroup(name, withNodes, sized(2), timeout("drainTimeout", "1s"))
	s.isReleased()
}

func TestSettledGroupsShareOneConnectionAndWriteNothing(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.SettleGroup("plain", sized(1))
	s.Polls(2)
	s.Expect(s.door.seen()).To(BeEmpty())
	s.Expect(s.Calls("DescribeLifecycleHooks")).To(BeEmpty())

	s.grow(1)
	s.SettleGroup("second", withNodes, sized(1))
	s.Eventually(s.Watch("second")).Should(And(HaveField("Status.Nodes", HaveField("Ready", BeEquivalentTo(1))),
		HaveField("Status.AtProvider.Instances.InService", BeEquivalentTo(1))))
	s.Waits()
	s.Requests.Reset()
	posts := s.door.seen("POST")
	s.Rests()
	s.Expect(s.KubeWrites()).NotTo(ContainElement(Not(ContainSubstring("clusterproviderconfigs"))), "those belong to other tests")
	s.Expect(s.door.seen("POST")).To(Equal(posts))
	s.Expect(s.door.seen("/nodes", "watch=true")).To(HaveLen(1))
	s.Expect(s.door.seen("/pods")).To(BeEmpty())
}

func TestBadSettingsAreRefused(t *testing.T) {
	s := newSite(t, harness.Options{Stopped: true})
	for spec, path := range map[string]string{
		`forProvider: {nodes: {source: InCluster, kubeconfigSecretRef: null}}`: "nodes.source",
		`forProvider: {nodes: {source: Elsewhere}}`:                            "nodes.source",
		`forProvider: {nodes: {kubeconfigSecretRef: null}}`:                    "nodes.kubeconfigSecretRef",
		`forProvider: {nodes: {source: EKS, kubeconfigSecretRef: null}}`:       "nodes.eksClusterName",
		`forProvider: {nodes: {eksClusterName: prod}}`:                         "nodes.eksClusterName",
		timeout("drainTimeout", "0s"):                                          "nodes.drainTimeout",
		timeout("drainTimeout", "-5m"):                                         "nodes.drainTimeout",
		timeout("drainTimeout", "999999h"):                                     "nodes.drainTimeout",
		timeout("joinTimeout", "1d"):                                           "nodes.joinTimeout",
		timeout("joinTimeout", "soon"):                                         "nodes.joinTimeout",
		`forProvider: {instanceRefresh: {strategy: ReplaceRootVolume}}`:        "instanceRefresh.strategy",

		`forProvider: {lifecycleHooks: [{lifecycleHookName: crossplane-drain-node, lifecycleTransition: ` +
			`"autoscaling:EC2_INSTANCE_TERMINATING"}]}`: "lifecycleHooks",
	} {
		s.Expect(s.TryGroup(name, withNodes, spec)).To(MatchError(ContainSubstring("spec.forProvider."+path)), spec)
	}
}

func TestASlowCheckKeepsNoNodeWaiting(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2)
	held := make(chan struct{}, 1)
	s.door.guard(func(r *http.Request) int {
		if r.URL.Query().Get("limit") == "1" {
			held <- struct{}{}
			<-r.Context().Done()
		}
		return 0
	})
	s.Eventually(held).Should(Receive())

	s.Delete(s.node(ids[0]))
	s.Eventually(s.status).Should(HaveField("Ready", BeEquivalentTo(1)))
	s.door.guard(nil)
	s.Expect(held).NotTo(Receive(), "the change was seen before the check timed out")
}
