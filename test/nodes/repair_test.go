package nodes

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

const repairing = `forProvider: {nodes: {repair: {after: 1s}, joinTimeout: 2s}}`

func (s *site) setReady(status corev1.ConditionStatus, ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		s.Expect(kubelet.SetReady(s.Ctx, s.Kube.Client, s.kubelets.NodeName(id), status)).To(Succeed())
	}
}

func TestNodesReadyNamesWhatIsWrongAndRepairsNothingUnasked(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2, timeout("joinTimeout", "1s"))
	s.has(v1beta1.TypeNodesReady, true)
	s.setReady(corev1.ConditionUnknown, ids[0])
	s.barred.Store("1")
	s.Resize(name, 3)
	s.has(v1beta1.TypeNodesReady, false, s.kubelets.NodeName(ids[0]), s.in("InService")()[2]+" has not joined")
	s.Expect(s.Kube.Kubectl(s.Ctx, "get", "asg", "-n", s.Namespace)).To(ContainSubstring(" 1/3 "))
	s.Expect(s.gauge("nodes_unready")).To(BeEquivalentTo(2))
	s.Rests()
}

func TestRepairEndsADeadNodeWhoseBudgetNeverLifts(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2, repairing)
	s.guarded(ids[0])
	dead := s.node(ids[0])
	s.setReady(corev1.ConditionFalse, ids[0])
	s.Eventually(s.events).Should(hasEvent("NodeReplaced", "repair", "has not been Ready for 1s"))
	s.Eventually(func() error { return s.Kube.Client.Get(s.Ctx, client.ObjectKeyFromObject(dead), dead) }).
		Should(MatchError(kerrors.IsNotFound, "gone"))
	s.has(v1beta1.TypeNodesReady, true)
	s.Expect(s.terminations()).To(Equal([]string{"false"}))
	s.Expect(s.Calls("UpdateAutoScalingGroup")).To(BeEmpty())
}

func TestRepairHasBrakes(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(5)
	s.setReady(corev1.ConditionUnknown, ids[:2]...)
	s.has(v1beta1.TypeNodesReady, false, ids[0], ids[1])
	s.ApplyGroup(name, withNodes, sized(5), repairing)
	s.has(v1beta1.TypeNodesReady, false, "TooManyUnhealthy", "2 of 5")
	s.Rests()

	s.door.shut()
	s.Eventually(func() string { return s.Group(name).GetCondition(v1beta1.TypeNodesReady).Message }).
		Should(ContainSubstring("nothing is repaired"))
	s.has(v1beta1.TypeClusterReachable, false)
	s.setReady(corev1.ConditionTrue, ids[1])
	s.Rests()

	s.door.guard(nil)
	s.has(v1beta1.TypeNodesReady, true)
	s.Expect(s.in("InService")()).To(And(ContainElements(ids[1:]), Not(ContainElement(ids[0]))))
}

func TestRepairStopsWhenItsReplacementsFail(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2, repairing)
	s.barred.Store("1")
	s.setReady(corev1.ConditionUnknown, ids[0])
	s.Eventually(s.Watch(name)).WithTimeout(2 * harness.Patience).
		Should(harness.HaveCondition(v1beta1.TypeNodesReady, false, "RepairStopped"))
	s.Expect(s.terminations()).To(HaveLen(3))
	s.Restart()
	s.Waits()
	s.Rests()

	s.ApplyGroup(name, withNodes, sized(2), repairing, version(2))
	s.has(v1beta1.TypeNodesReady, true)
}
