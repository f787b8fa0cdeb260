package nodes

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

// roll declares version 2 for a group of n.
func (s *site) roll(n int, specs ...string) {
	s.t.Helper()
	s.ApplyGroup(name, append([]string{withNodes, sized(n), rolling, version(2)}, specs...)...)
}

func (s *site) refresh() string {
	if all := s.live().Refreshes; len(all) > 0 {
		return string(all[0].Status)
	}
	return ""
}

func (s *site) suspended() []types.SuspendedProcess { return s.live().SuspendedProcesses }

func TestRolloutLosesNoPod(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(3, rolling)
	s.deploy("web", 6, "")
	s.budget("web", 5)
	// The disruption controller can be slow to start.
	s.Eventually(func() (string, error) {
		return s.Kube.Kubectl(s.Ctx, "get", "pdb", "web-budget", "-n", s.Namespace, "-o", "jsonpath={.status.disruptionsAllowed}")
	}).WithTimeout(3 * harness.Patience).WithPolling(harness.Timing.Lag).Should(Equal("1"))
	s.patch(s.node(old[2]),
		`{"metadata": {"labels": {"theirs": "1"}}, "spec": {"taints": [{"key": "theirs", "effect": "PreferNoSchedule"}]}}`)
	lift := s.guarded(old[0])

	s.roll(3)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "db-budget"))
	for _, id := range s.in("InService")() {
		if slices.Contains(old, id) {
			s.Eventually(s.marksOn(id)).Should(And(ContainElement(outdated), Not(ContainElement(kept))))
		} else {
			s.Eventually(s.marksOn(id)).Should(ConsistOf(kept, recorded))
		}
	}
	s.Expect(s.marksOn(old[2])()).To(ContainElements("theirs", "theirs:PreferNoSchedule"))
	s.Resize(name, 4) // The autoscaler scales up meanwhile.
	lift()

	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, true))
	s.Expect(s.in("InService")()).To(And(HaveLen(4), Not(ContainElement(BeElementOf(old)))))
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
	s.Eventually(s.running).Should(HaveLen(6))
	s.Eventually(s.marks).Should(BeEmpty())
	s.Expect(s.Sent("StartInstanceRefresh")).To(ConsistOf(HaveKeyWithValue("Preferences.MinHealthyPercentage", "100")))
	s.Expect(s.Sent("UpdateAutoScalingGroup")).NotTo(ContainElement(HaveKey("DesiredCapacity")))
}

func TestEachPodMovesOnceInARollout(t *testing.T) {
	const pods = 8
	s := newSite(t, harness.Options{})
	s.grow(1, rolling)
	s.deploy("web", pods, "")
	// These old nodes are empty, so the scheduler would spread the evicted pods over them.
	s.Resize(name, 4)
	s.Eventually(s.status).Should(HaveField("Ready", BeEquivalentTo(4)))

	// The simulator's instances boot at once. A real one joins long after the provider has seen its rollout start.
	s.barred.Store("2")
	s.roll(1)
	s.Eventually(s.status).Should(HaveField("Joins", ContainElement(HaveField("LaunchedBy", v1beta1.LaunchedByRollout))))
	s.barred.Store("")

	s.Eventually(s.refresh).Should(Equal("Successful"))
	s.Eventually(s.running).Should(HaveLen(pods))
	// A refused eviction is sent again, so each pod is counted once.
	evicted := slices.Compact(slices.Sorted(slices.Values(s.door.seen("POST", "/eviction"))))
	s.Expect(evicted).To(HaveLen(pods), "a pod that went to another old node would be evicted again")
}

func TestImageThatNeverJoinsIsRolledBack(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(3, rolling)
	s.deploy("web", 3, "")
	pods := s.running()
	s.barred.Store("2")

	s.roll(3)
	s.Eventually(s.status).Should(HaveField("Joins", ConsistOf(HaveField("LaunchedBy", v1beta1.LaunchedByRollout))))
	s.Eventually(s.marksOn(old[0])).Should(ContainElement(outdated))
	s.Restart()
	s.roll(3, timeout("joinTimeout", "2s"))

	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "Failed", "RollbackSuccessful", "did not join"))
	s.Expect(s.Group(name)).To(harness.HaveCondition(xpv2.TypeSynced, false, "nodes.joinTimeout"))
	s.Expect(s.in("InService")()).To(ConsistOf(old))
	s.Expect(s.live().Instances).To(HaveLen(3))
	s.Expect(s.running()).To(ConsistOf(pods))
	s.Eventually(s.marks).Should(BeEmpty())
	s.Eventually(s.events).Should(And(hasEvent("NodeDidNotJoin"), hasEvent("RolloutFailed", "did not join")))
	s.Expect(s.Calls("StartInstanceRefresh")).To(HaveLen(1))
}

func TestRolloutThatCannotGoBackIsCancelled(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2, rolling)
	s.Sim.Inject(awssim.Fault{
		Match: func(c awssim.Call) bool { return c.Operation == "RollbackInstanceRefresh" }, Code: "IrreversibleInstanceRefresh",
	})
	s.barred.Store("2")

	s.roll(2, timeout("joinTimeout", "1s"))
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "Failed", "Cancelled", "did not join"))
	s.Eventually(s.live).Should(HaveField("Instances", HaveLen(2)))
	s.Expect(s.in("InService")()).To(ConsistOf(old))
}

func TestNodeThatDoesNotJoinOutsideARolloutIsLetThrough(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.grow(1)
	s.barred.Store("1")
	s.Resize(name, 2)
	s.Eventually(s.status).Should(HaveField("Joining", BeEquivalentTo(1)))
	s.Expect(s.in("Pending:Wait")()).To(HaveLen(1))

	s.ApplyGroup(name, withNodes, sized(1), timeout("joinTimeout", "1s"))
	s.Eventually(s.in("InService")).Should(HaveLen(2))
	s.Eventually(s.events).Should(hasEvent("NodeDidNotJoin", "let into service"))
}

func TestNewNodeThatFailsHoldsTheRollout(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2, rolling)
	lift := s.guarded(old[0])
	s.roll(2)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true))
	fresh := slices.DeleteFunc(s.in("InService")(), func(id string) bool { return slices.Contains(old, id) })[0]

	s.Expect(kubelet.SetReady(s.Ctx, s.Kube.Client, s.kubelets.NodeName(fresh), corev1.ConditionFalse)).To(Succeed())
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "WaitingForNodes", fresh))
	s.Eventually(s.suspended).Should(HaveLen(1))
	lift()
	s.staysHeld(old[0])

	// After a restart the cluster can answer before AWS has said where the rollout stands.
	joins := s.status().Joins
	s.Stop()
	answer := s.Sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeInstanceRefreshes"), Delay: 3 * time.Second})
	s.Start()
	s.staysHeld(old[0])
	answer()
	s.Expect(s.running()).To(ConsistOf("db"))
	s.Expect(s.status().Joins).To(Equal(joins))

	s.Expect(kubelet.SetReady(s.Ctx, s.Kube.Client, s.kubelets.NodeName(fresh), corev1.ConditionTrue)).To(Succeed())
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, true))
	s.Expect(s.suspended()).To(BeEmpty())
}

func TestOverdueDrainStopsTheRollout(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(3, rolling)
	p := s.pod("db", old[0], slow)
	s.budget("db", 1)
	s.roll(3)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "db-budget"))
	allow := s.Sim.Inject(awssim.Fault{
		Match: func(c awssim.Call) bool { return c.Operation == "CancelInstanceRefresh" }, Code: "InternalFailure",
	})

	s.roll(3, timeout("drainTimeout", "1s"))
	s.Eventually(s.running).Should(BeEmpty())
	s.Expect(s.Kube.Client.Get(s.Ctx, s.Key("db"), p)).To(Succeed())
	s.Expect(p.DeletionGracePeriodSeconds).To(HaveValue(BeEquivalentTo(30)))
	s.Eventually(s.events).Should(hasEvent("DrainTimedOut", s.Namespace+"/db"))
	s.Stop()
	s.finish(p)
	s.Start()
	s.Eventually(s.status).Should(HaveField("Drains", ConsistOf(HaveField("WaitingFor", "the rollout to stop"))))
	s.staysHeld(old[0])

	allow()
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "Failed", "Cancelled", "nodes.drainTimeout"))
	s.Expect(s.in("InService")()).To(And(HaveLen(3), ContainElements(old[1:])))
	s.Eventually(s.marks).Should(BeEmpty())
}

func TestUnreachableClusterHoldsDrainsAndRollouts(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2, rolling)
	lift := s.guarded(old[0])

	s.door.shut()
	s.roll(2)
	s.Eventually(s.Watch(name)).Should(And(
		harness.HaveCondition(v1beta1.TypeClusterReachable, false, "Unreachable", "HTTP 502"),
		harness.HaveCondition(v1beta1.TypeRolledOut, false, "WaitingForNodes", "HTTP 502")))
	s.Expect(s.Group(name).GetCondition(v1beta1.TypeClusterReachable).Message).NotTo(ContainSubstring("private"))
	s.Polls(3)
	s.Expect(s.refresh()).To(BeEmpty())

	s.door.guard(nil)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "db-budget"))
	s.door.shut()
	s.Eventually(s.suspended).Should(HaveLen(1))
	s.Restart()
	lift()
	s.staysHeld(old[0])
	s.Expect(s.Calls("ResumeProcesses")).To(BeEmpty())

	s.door.guard(nil)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, true))
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
}

func TestAbortedRolloutLeavesNoMark(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2, rolling)
	s.patch(s.node(old[1]), `{"metadata": {"annotations": {"`+kept+`": "true"}}}`)
	s.barred.Store("2")
	s.roll(2)
	s.Eventually(s.marksOn(old[1])).Should(ContainElement(outdated))

	s.Stop()
	s.Annotate(s.Group(name), v1beta1.AnnotationAbortInstanceRefresh, "1")
	s.Start()
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "Aborted"))
	s.Eventually(s.marks).Should(ConsistOf(kept), "the annotation that was there before stays")
	s.Expect(s.in("InService")()).To(ConsistOf(old))
}

// halfway returns once a rollout of two has replaced one instance, and waits to drain the other.
func (s *site) halfway() (lift func()) {
	s.t.Helper()
	old := s.grow(2, rolling)
	lift = s.guarded(old[1])
	s.roll(2)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true))
	return lift
}

func TestARollbackLaunchesItsNodesAfterTheSpecIsReverted(t *testing.T) {
	s := newSite(t, harness.Options{})
	lift := s.halfway()
	s.barred.Store("1")
	s.Annotate(s.Group(name), v1beta1.AnnotationAbortInstanceRefresh, "1")
	s.Eventually(s.refresh).Should(Equal("RollbackInProgress"))
	s.ApplyGroup(name, withNodes, sized(2), rolling)
	s.Polls(3)
	lift()

	s.Eventually(s.status).Should(HaveField("Joins", ContainElement(HaveField("LaunchedBy", v1beta1.LaunchedByRollback))))
	s.Expect(s.Sent("CompleteLifecycleAction")).NotTo(ContainElement(HaveKeyWithValue("LifecycleActionResult", "ABANDON")))
	s.barred.Store("")
	s.Eventually(s.refresh).Should(Equal("RollbackSuccessful"))
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, true))
	s.Eventually(s.marks).Should(BeEmpty())
}

func TestABlockedDeletionCancelsTheRollout(t *testing.T) {
	s := newSite(t, harness.Options{})
	const protected = `forProvider: {deletionProtection: prevent-all-deletion}`
	old := s.grow(2, rolling, protected)
	s.barred.Store("2")
	s.roll(2, protected)
	s.Eventually(s.status).Should(HaveField("Joins", HaveLen(1)))

	s.Delete(s.Group(name))
	s.Eventually(s.refresh).Should(HavePrefix("Cancel"))
	s.roll(2, protected, timeout("joinTimeout", "1s"))
	s.Eventually(s.refresh).Should(Equal("Cancelled"))
	s.Eventually(s.live).Should(HaveField("Instances", HaveLen(2)))
	s.Expect(s.in("InService")()).To(ConsistOf(old))
}

func TestTheJoinGateStaysShutWithoutTheUpdatePolicy(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2, rolling)
	s.barred.Store("2")
	s.roll(2)
	s.Eventually(s.status).Should(HaveField("Joins", HaveLen(1)))

	s.roll(2, `managementPolicies: [Observe, Create, Delete]`, timeout("joinTimeout", "1s"))
	s.Eventually(s.events).Should(hasEvent("NodeDidNotJoin"))
	s.Consistently(s.in("InService")).Should(ConsistOf(old))
	s.Expect(s.Calls("CancelInstanceRefresh", "RollbackInstanceRefresh")).To(BeEmpty())
}

func TestAPodThatIsStillShuttingDownAtTheDeadlineStopsTheRollout(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2, rolling)
	p := s.pod("batch", old[0], slow, func(p *corev1.Pod) { p.Spec.TerminationGracePeriodSeconds = new(int64(3600)) })
	s.roll(2)
	s.Eventually(s.running).Should(BeEmpty())

	s.roll(2, timeout("drainTimeout", "1s"))
	s.Eventually(s.events).Should(hasEvent("DrainTimedOut", s.Namespace+"/batch"))
	s.finish(p)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "Failed", "nodes.drainTimeout"))
	s.Expect(s.in("InService")()).To(ContainElement(old[1]))
}
