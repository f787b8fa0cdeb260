package nodes

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// The loop's decisions are tested in test/loop. These tests show it at work on a real cluster.

const terminateInstance = "TerminateInstanceInAutoScalingGroup"

var quickJoin = timeout("joinTimeout", "3s")

// roll declares version 2 for a group of n.
func (s *site) roll(n int, specs ...string) {
	s.t.Helper()
	s.ApplyGroup(name, append([]string{withNodes, sized(n), rolling, version(2)}, specs...)...)
}

func (s *site) stands(reason xpv2.ConditionReason, fragments ...string) {
	s.t.Helper()
	s.Eventually(s.Watch(name)).WithTimeout(2 * harness.Patience).
		Should(harness.HaveCondition(v1beta1.TypeRolledOut, reason == v1beta1.ReasonUpToDate, append(fragments, string(reason))...))
}

// rolledOut asserts that n instances are left, none of them old, with no pod lost and no mark.
func (s *site) rolledOut(n int, old []string) {
	s.t.Helper()
	s.Eventually(s.in("InService")).WithTimeout(2 * harness.Patience).ShouldNot(ContainElement(BeElementOf(old)))
	s.stands(v1beta1.ReasonUpToDate)
	s.Expect(s.live().Instances).To(HaveLen(n))
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
	s.Eventually(s.marks).Should(BeEmpty())
}

// wentBack asserts that the group is as it was.
func (s *site) wentBack(old []string, pods int) {
	s.t.Helper()
	s.Expect(s.in("InService")()).To(ConsistOf(old))
	s.Expect(s.live().LaunchTemplate.Version).To(HaveValue(Equal("1")))
	s.Eventually(s.ready).Should(Equal(pods))
	s.Eventually(s.marks).Should(BeEmpty())
}

// webOn returns a group of n nodes with two pods for each.
func (s *site) webOn(n int, specs ...string) (old []string) {
	s.t.Helper()
	old = s.grow(n, append(specs, rolling)...)
	s.deploy("web", 2*n, "")
	return old
}

func TestRolloutLosesNoPodAndMovesEachOnce(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.webOn(3)
	s.budget("web", 5)
	// The disruption controller can be slow to start.
	s.Eventually(func() (string, error) {
		return s.Kube.Kubectl(s.Ctx, "get", "pdb", "web-budget", "-n", s.Namespace, "-o", "jsonpath={.status.disruptionsAllowed}")
	}).WithTimeout(3 * harness.Patience).WithPolling(harness.Timing.Lag).Should(Equal("1"))
	var early atomic.Int32
	s.Sim.Inject(awssim.Fault{Match: awssim.Operation(terminateInstance), Hook: func(c awssim.Call) {
		if s.ready() < 6 || !slices.Contains(s.marksOn(c.Params.Get("InstanceId"))(), excluded) {
			early.Add(1)
		}
	}})

	s.roll(3)
	s.rolledOut(3, old)
	s.Expect(early.Load()).To(BeZero(), "an instance ends only once it is out of the load balancers, and its pods' successors are Ready")
	// A refused eviction is sent again, so each pod is counted once.
	s.Expect(slices.Compact(slices.Sorted(slices.Values(s.door.seen("POST", "/eviction"))))).To(HaveLen(6))
	s.Expect(s.Calls("StartInstanceRefresh")).To(BeEmpty())
	s.Expect(s.Sent("UpdateAutoScalingGroup")).NotTo(ContainElement(HaveKey("DesiredCapacity")))
	s.Eventually(s.events).Should(And(hasEvent("RolloutStarted"), hasEvent("RolloutSucceeded")))
}

func TestAnAbsentProviderHarmsNothing(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.webOn(3)
	pods := s.running()
	s.barred.Store("2")
	s.roll(3)
	s.Eventually(s.status).Should(HaveField("Joins", ConsistOf(HaveField("LaunchedBy", v1beta1.LaunchedByRollout))))
	s.Eventually(s.marksOn(old[0])).Should(ContainElement(outdated))

	s.Stop()
	s.Sim.Advance(24 * time.Hour)
	s.Expect(s.in("InService")()).To(ContainElements(old))
	s.roll(3, quickJoin)
	s.Annotate(s.Group(name), plan.RecordAnnotation, "")
	s.Start()
	s.stands(v1beta1.ReasonFailed, "RollbackSuccessful", "did not join")
	s.wentBack(old, 6)
	s.Expect(s.running()).To(ConsistOf(pods))
	s.Eventually(s.events).Should(And(hasEvent("NodeDidNotJoin"), hasEvent("RolloutFailed", "did not join")))
}

func TestANodeWithAStartUpTaintTakesNoPod(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.webOn(2)
	s.tainted.Store("2")
	s.roll(2, quickJoin)
	s.stands(v1beta1.ReasonFailed, "agent-not-ready")
	s.wentBack(old, 4)
	s.Expect(s.door.seen("/eviction")).To(BeEmpty())
}

func TestAnImageThatBreaksPodsGoesBack(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.webOn(3)
	s.broken.Store("2")
	s.roll(3)
	s.stands(v1beta1.ReasonInProgress, "successors", "not Ready")
	s.budget("web", 6)
	s.Restart() // Only the status now knows that those pods were Ready.
	s.Waits()
	s.Expect(s.Calls(terminateInstance)).To(BeEmpty())

	s.roll(3, quickJoin)
	s.stands(v1beta1.ReasonFailed, "RollbackSuccessful", s.Namespace+"/web-")
	s.wentBack(old, 6)
	s.Expect(s.door.seen("/eviction")).To(HaveLen(2), "only one node's pods were moved")
}

func TestPuttingTheGoodImageBackWaitsForNoBudget(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.webOn(2)
	s.broken.Store("2")
	s.roll(2)
	s.stands(v1beta1.ReasonInProgress, "successors", "not Ready")
	s.budget("web", 4)
	s.ApplyGroup(name, withNodes, sized(2), rolling)
	s.Eventually(s.live).Should(HaveField("Instances", HaveLen(2)))
	s.stands(v1beta1.ReasonUpToDate)
	s.wentBack(old, 4)
}

func TestAFailureThatIsNotTheImagesOnlyHolds(t *testing.T) {
	t.Parallel()
	setImage := func(s *site, image string) {
		s.Expect(s.Kube.Kubectl(s.Ctx, "set", "image", "deployment/web", "-n", s.Namespace, "app="+image)).Error().NotTo(HaveOccurred())
	}
	for cause, tc := range map[string]struct {
		fail, mend func(*site)
		said       string
	}{
		"the database": {func(s *site) { s.failing.Store("web") }, func(s *site) { s.failing.Store("") }, "old nodes too"},
		"a release":    {func(s *site) { setImage(s, "broken") }, func(s *site) { setImage(s, "mended") }, "new revision"},
	} {
		t.Run(cause, func(t *testing.T) {
			s := newSite(t, harness.Options{})
			old := s.webOn(2)
			const checkpoint = `forProvider: {instanceRefresh: {preferences: {checkpointPercentages: [50, 100], checkpointDelay: %d}}}`
			s.roll(2, fmt.Sprintf(checkpoint, 3600))
			s.stands(v1beta1.ReasonInProgress, "checkpoint")
			tc.fail(s)
			s.stands(v1beta1.ReasonWaitingForNodes, tc.said)
			s.roll(2, fmt.Sprintf(checkpoint, 0), timeout("joinTimeout", "2s"))
			s.Waits()
			s.stands(v1beta1.ReasonWaitingForNodes, tc.said)
			s.Expect(s.Calls(terminateInstance)).To(HaveLen(1))

			s.roll(2)
			tc.mend(s)
			s.rolledOut(2, old)
		})
	}
}

func TestARolloutNeverForces(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(1, rolling)
	lift := s.guarded(old[0])
	pods := []*corev1.Pod{
		s.pod("unsafe", old[0], annotated(safeToEvict, "false")), s.pod("batch", old[0], annotated("karpenter.sh/do-not-disrupt", "true")),
		s.pod("ownerless", old[0]),
	}
	s.roll(1, timeout("drainTimeout", "1s"))
	s.Eventually(s.Watch(name)).Should(And(
		harness.HaveCondition(v1beta1.TypeStalled, true, "drainTimeout"),
		harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "db-budget", "/unsafe", "do-not-disrupt", "/ownerless has no owner")))
	s.Waits()
	s.Expect(s.running()).To(HaveLen(4))

	s.roll(1, `forProvider: {instanceRefresh: {paused: true}}`)
	s.stands(v1beta1.ReasonPaused)
	lift()
	s.Waits()
	s.Expect(s.running()).To(HaveLen(4), "a pause evicts nothing more")

	for _, p := range pods {
		s.Delete(p)
	}
	s.roll(1)
	s.rolledOut(1, old)
	s.Expect(s.door.seen("DELETE", "/pods")).To(BeEmpty())
}

func TestAnAbortGivesTheNodeBack(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(1, rolling)
	s.patch(s.node(old[0]), `{"metadata": {"annotations": {"`+kept+`": "true"}}}`)
	s.guarded(old[0])
	s.roll(1)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true))

	s.Stop()
	s.Annotate(s.Group(name), v1beta1.AnnotationAbortInstanceRefresh, "1")
	s.Start()
	s.stands(v1beta1.ReasonAborted)
	s.Eventually(s.marks).Should(ConsistOf(kept), "the annotation that was there before stays")
	s.Expect(s.in("InService")()).To(ConsistOf(old))
	s.Expect(s.running()).To(ConsistOf("db"))
}

func TestAnOldNodeWaitsForAHealthyTarget(t *testing.T) {
	s := newSite(t, harness.Options{Sim: awssim.Options{HealthCheckDelay: time.Hour}})
	const balanced = `forProvider: {targetGroupARNs: ["arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/web/1"]}`
	old := s.webOn(1, balanced)
	s.roll(1, balanced)
	s.stands(v1beta1.ReasonInProgress, "initial in the target group")
	s.Waits()
	s.Expect(s.door.seen("/eviction")).To(BeEmpty())
	s.Sim.Advance(time.Hour)
	s.rolledOut(1, old)
}

func TestAZoneBoundPodIsLeftAndNamed(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2, rolling)
	zone := s.node(ids[0]).Labels[corev1.LabelTopologyZone]
	s.pod("db", ids[0], annotated(safeToEvict, "true"),
		func(p *corev1.Pod) { p.Spec.NodeSelector = map[string]string{corev1.LabelTopologyZone: zone} })
	s.Cloud.SetSubnetZone("subnet-0d", s.node(ids[1]).Labels[corev1.LabelTopologyZone])

	s.roll(2, `forProvider: {vpcZoneIdentifier: [subnet-0d]}`)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeStalled, true, "/db is bound to zone "+zone))
	s.Expect(s.in("InService")()).To(And(HaveLen(2), ContainElement(ids[0]), Not(ContainElement(ids[1]))))
	s.Expect(s.running()).To(ConsistOf("db"))
	s.Eventually(s.marks).Should(BeEmpty())
}

func TestAGroupThatNeverJoinedRollsToAMendedImage(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.barred.Store("1")
	s.ApplyGroup(name, withNodes, sized(2), rolling)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "NoNodes"))
	old := s.in("InService")()
	s.roll(2)
	s.rolledOut(2, old)
}

func TestAnUnreachableClusterHoldsTheRollout(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(1, rolling)
	lift := s.guarded(old[0])

	s.door.shut()
	s.roll(1)
	s.stands(v1beta1.ReasonWaitingForNodes, "HTTP 502")
	s.Expect(s.Group(name).GetCondition(v1beta1.TypeClusterReachable).Message).NotTo(ContainSubstring("private"))
	s.Polls(3)
	s.Expect(s.Calls("UpdateAutoScalingGroup")).To(BeEmpty())

	s.door.guard(nil)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "db-budget"))
	s.door.shut()
	s.Restart()
	lift()
	s.Waits()
	s.Expect(s.in("InService")()).To(ContainElement(old[0]))

	s.door.guard(nil)
	s.rolledOut(1, old)
}

func TestWithTheOldRightsARolloutStopsAndNamesWhatItLacks(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.webOn(1)
	s.Sim.Inject(awssim.Fault{Match: awssim.Operation(terminateInstance), Code: "AccessDenied"})
	s.roll(1)
	s.stands(v1beta1.ReasonFailed, "autoscaling:"+terminateInstance)
	s.Eventually(s.marks).Should(BeEmpty())
	s.Expect(s.in("InService")()).To(ContainElements(old))
	s.Expect(s.ready()).To(Equal(2))
}

func TestOneNodeIsReplacedOnRequest(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(2)
	s.deploy("web", 4, "")
	s.Annotate(s.Group(name), v1beta1.AnnotationReplaceInstances, old[0])
	s.Eventually(s.live).
		Should(HaveField("Instances", And(HaveLen(2), Not(ContainElement(HaveField("InstanceId", HaveValue(Equal(old[0]))))))))
	s.Expect(s.in("InService")()).To(ContainElement(old[1]))
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
	s.Eventually(s.marks).Should(BeEmpty())
	s.Eventually(s.Watch(name)).Should(HaveField("Status.AtProvider.Rollout", BeNil()))
}

func TestABlockedDeletionGivesTheNodeBack(t *testing.T) {
	s := newSite(t, harness.Options{})
	const protected = `forProvider: {deletionProtection: prevent-all-deletion}`
	old := s.grow(1, rolling, protected)
	s.guarded(old[0])
	s.roll(1, protected)
	s.Eventually(s.marksOn(old[0])).Should(ContainElement(cordon))

	s.Delete(s.Group(name))
	s.Eventually(s.marks).Should(BeEmpty())
	s.Expect(s.live().Instances).To(HaveEach(HaveField("LifecycleState", types.LifecycleStateInService)))
}

func TestPodsThatComeBackInSpiteOfTheCordonBlockTheirDrain(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(1, rolling)
	s.deploy("sticky", 2, "nodeName: "+s.kubelets.NodeName(old[0])+", tolerations: [{operator: Exists}]")
	s.roll(1)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "narrow its tolerations"))
	s.Waits()
	s.Expect(s.in("InService")()).To(ContainElements(old))
}

func TestADrainThatHasEvictedOutlastsTheWindowAndARestart(t *testing.T) {
	s := newSite(t, harness.Options{})
	old := s.grow(1)
	stopping := s.pod("web", old[0], slow, annotated(safeToEvict, "true"))
	s.roll(1)
	s.Eventually(s.status).Should(HaveField("Drains", ContainElement(HaveField("WaitingFor", ContainSubstring("pods to shut down")))))
	s.Waits()
	s.Stop()
	s.roll(1, `forProvider: {instanceRefresh: {freezes: [{from: "2020-01-01T00:00:00Z", until: "2200-01-01T00:00:00Z"}]}}`)
	s.Start()
	s.Waits()
	s.finish(stopping)
	s.Eventually(s.in("InService")).WithTimeout(20 * time.Second).Should(And(HaveLen(1), Not(ContainElement(old[0]))))
}
