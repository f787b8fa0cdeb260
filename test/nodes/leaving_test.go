package nodes

import (
	"fmt"
	"path"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const orphan = `managementPolicies: [Observe, Create, Update]`

// marksLeftBehind lists all marks but the cordon of a node whose instance is ending, which keeps pods from moving there.
func (s *site) marksLeftBehind() (all []string) {
	nodes, serving := s.nodes(), s.in("InService")()
	for _, n := range nodes {
		n.Spec.Unschedulable = n.Spec.Unschedulable && slices.Contains(serving, path.Base(n.Spec.ProviderID))
		all = append(all, marksOf(&n)...)
	}
	return all
}

func TestRemovingNodesLeavesNothing(t *testing.T) {
	s := newSite(t, harness.Options{})
	const theirs = `forProvider: {lifecycleHooks: [{lifecycleHookName: backup, lifecycleTransition: ` +
		`"autoscaling:EC2_INSTANCE_TERMINATING"}]}`
	old := s.grow(2, rolling, theirs)
	s.barred.Store("2")
	s.roll(2, theirs)
	s.Eventually(s.marksOn(old[1])).Should(ContainElement(outdated))

	s.Stop()
	s.ApplyGroup(name, sized(2), rolling, version(2), theirs)
	s.Start()
	s.Eventually(func() []string {
		s.Sim.Advance(time.Hour) // Nobody ends the other hook.
		return s.hooks()
	}).Should(ConsistOf("backup"))
	s.Eventually(s.marksLeftBehind).Should(BeEmpty())
	s.Eventually(s.events).Should(hasEvent("RolloutAborted", "spec.forProvider.nodes was removed"))
	s.Eventually(s.Watch(name)).Should(HaveField("Status.Nodes", BeNil()))
	s.Expect(s.Group(name).Status.Conditions).NotTo(ContainElement(HaveField("Type", v1beta1.TypeClusterReachable)))
}

func TestOrphaningStopsTheRolloutAndLeavesNothing(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(1, rolling, orphan)
	s.guarded(old[0])
	s.roll(1, orphan)
	s.Eventually(s.marksOn(old[0])).Should(ContainElement(cordon))

	s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
	s.Expect(s.marks()).To(BeEmpty())
	s.Expect(s.hooks()).To(BeEmpty())
	s.Expect(s.running()).To(ConsistOf("db"))
}

func TestLeavingFinishesARunningDrain(t *testing.T) {
	for how, leave := range map[string]func(*site){
		"nodes is removed": func(s *site) { s.ApplyGroup(name, sized(2), orphan) },
		"the record goes with it": func(s *site) {
			s.Stop()
			s.ApplyGroup(name, sized(2), orphan)
			s.Annotate(s.Group(name), plan.RecordAnnotation, "")
			s.Start()
		},
		"the group is orphaned": func(s *site) { s.Delete(s.Group(name)) },
	} {
		t.Run(how, func(t *testing.T) {
			s := newSite(t, harness.Options{})
			id := s.grow(2, orphan, timeout("drainTimeout", "2h"))[0]
			lift := s.guarded(id)
			s.terminate(id)
			s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true))
			deadline := s.status().Drains[0].Deadline

			leave(s)
			s.Eventually(s.hooks).Should(ConsistOf(v1beta1.DrainHook))
			s.staysHeld(id)
			s.Expect(s.status().Drains[0].Deadline).To(Equal(deadline))

			lift()
			s.Eventually(s.hooks).Should(BeEmpty())
			// The Node is deleted if the provider sees its instance end before it lets go of the group.
			s.Eventually(func(g Gomega) {
				if kerrors.IsNotFound(s.Kube.Client.Get(s.Ctx, client.ObjectKey{Name: s.kubelets.NodeName(id)}, &corev1.Node{})) {
					g.Expect(s.marks()).To(BeEmpty())
				} else {
					g.Expect(s.marks()).To(ConsistOf(cordon), "no pod should move to the node that has ended")
				}
			}).Should(Succeed())
			s.Expect(s.kubelets.Lost()).To(BeEmpty())
		})
	}
}

func TestTheEditThatRemovesNodesStillDrainsItsOwnScaleIn(t *testing.T) {
	s := newSite(t, harness.Options{})
	for i, id := range s.grow(3) {
		s.pod(fmt.Sprint("web-", i), id)
	}
	s.ApplyGroup(name, sized(1), "forProvider: {maxSize: 1}")
	s.Eventually(s.hooks).Should(BeEmpty())
	s.Expect(s.in("InService")()).To(HaveLen(1))
	s.Eventually(s.events).Should(hasEvent("DisruptiveChange", "once their nodes are drained"))
	s.Eventually(s.running).Should(HaveLen(1))
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
}

func TestRemovingNodesHoldsTheRolloutOfATaggedGroup(t *testing.T) {
	s := newSite(t, harness.Options{})
	const tagged = `forProvider: {clusterAutoscaler: {clusterName: prod}}`
	old := s.grow(1, rolling, tagged)
	lift := s.guarded(old[0])
	s.roll(1, tagged)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true))

	s.ApplyGroup(name, sized(1), rolling, version(2), tagged)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeChangesHeld, true, "allowUndrained"))
	lift()
	s.Eventually(s.hooks).Should(BeEmpty())
	s.Waits()
	s.Expect(s.marks()).To(BeEmpty())
	s.Expect(s.running()).To(ConsistOf("db"))
}

func TestHooksGoWithoutRecordOrStatus(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.grow(1)
	s.Stop()
	s.patch(s.Group(name), `{"metadata":{"finalizers":null}}`)
	s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
	s.ApplyGroup(name, sized(1))
	s.Start()
	s.Eventually(s.hooks).Should(BeEmpty())
}
