package upgrade

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestARolloutOfNodesIsTakenOver(t *testing.T) {
	const name = "workers"
	s := newSite(t)
	releaseBinary, todaysBinary := binaries(t, "./cmd/provider")
	var newOnesJoin atomic.Bool
	kubelets := kubelet.Start(kubelet.Options{
		Client: s.Kube.Client, Cloud: s.Cloud, Pool: s.Namespace, Namespace: s.Namespace,
		Joins: func(i types.Instance) bool { return *i.LaunchTemplate.Version == "1" || newOnesJoin.Load() },
	})
	defer kubelets.Stop()
	kubeconfig, err := s.Kube.Kubectl(s.Ctx, "config", "view", "--raw")
	s.Expect(err).NotTo(HaveOccurred())
	s.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: cluster}, stringData: {kubeconfig: %q}}`, kubeconfig))
	const withNodes = `initProvider: {desiredCapacity: 1}, forProvider: {scalingMode: External, instanceRefresh: {},
		nodes: {source: Secret, kubeconfigSecretRef: {name: cluster, key: kubeconfig}}}`

	release := s.startProvider(releaseBinary)
	s.SettleGroup(name, withNodes)
	s.Eventually(s.Watch(name)).Should(HaveField("Status.Nodes.Ready", BeEquivalentTo(1)))
	s.Apply(fmt.Sprintf(
		`{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "true"}},
		spec: {nodeName: %s, containers: [{name: app, image: app}]}}`, kubelets.NodeName(*s.inAWS(name).Instances[0].InstanceId)))
	s.ApplyGroup(name, withNodes, atVersion(2))
	s.awaitRefresh(name)
	s.Sim.Advance(31 * time.Minute)
	s.Eventually(s.inAWS).WithArguments(name).
		Should(HaveField("Instances", ContainElement(HaveField("LifecycleState", types.LifecycleStatePendingWait))))
	release.Kill()

	installCRDs(t, s.Kube, stack.Root())
	s.startProvider(todaysBinary)
	s.Eventually(s.inAWS).WithArguments(name).
		Should(HaveField("Refreshes", HaveEach(HaveField("Status", types.InstanceRefreshStatusCancelled))))
	newOnesJoin.Store(true)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, true))
	s.Eventually(s.inAWS).WithArguments(name).Should(And(
		HaveField("Instances", ConsistOf(HaveField("LaunchTemplate.Version", HaveValue(Equal("2"))))),
		HaveField("LifecycleHooks", ConsistOf(HaveField("LifecycleHookName", HaveValue(Equal(v1beta1.DrainHook)))))))
	s.Expect(kubelets.Lost()).To(BeEmpty())
	s.Eventually(s.Kube.Kubectl).WithArguments(s.Ctx, "get", "nodes", "-o", "yaml").ShouldNot(ContainSubstring(v1beta1.Group))
	// The other test's providers must find no group here.
	s.ApplyGroup(name, withNodes, atVersion(2), "managementPolicies: [Observe]")
	s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
}
