package nodes

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

func TestHookEndsOnceThePodsAreGone(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2)
	p := s.pod("web", ids[0], slow)
	s.pod("elsewhere", ids[1])

	s.terminate(ids[0])
	s.Eventually(s.running).Should(ConsistOf("elsewhere"))
	s.Expect(s.marksOn(ids[0])()).To(ConsistOf(cordon, excluded, recorded))
	s.staysHeld(ids[0])
	s.Eventually(s.status).Should(HaveField("Drains",
		ConsistOf(And(HaveField("Node", s.kubelets.NodeName(ids[0])), HaveField("WaitingFor", ContainSubstring("/web"))))))

	s.finish(p)
	s.isReleased()
	s.Expect(s.marksOn(ids[1])()).To(BeEmpty())
	s.Eventually(s.events).Should(And(hasEvent("DrainStarted", ids[0]), hasEvent("DrainFinished", ids[0])))
	s.Expect(s.door.seen("GET", "/pods")).To(HaveEach(ContainSubstring("spec.nodeName%3D"+s.kubelets.NodeName(ids[0]))),
		"only that node's pods are read")
	s.Expect(slices.DeleteFunc(s.door.seen("GET", "/pods"), func(r string) bool { return strings.Contains(r, "resourceVersion=") })).
		To(HaveLen(1), "only the read that lets the node go bypasses the API server's cache")
	s.Expect(s.door.seen("DELETE", "/pods")).To(BeEmpty())
	s.Eventually(func() []string { return s.door.seen("DELETE", "/nodes/"+s.kubelets.NodeName(ids[0])) }).ShouldNot(BeEmpty())
}

func TestEveryTerminationIsDrained(t *testing.T) {
	t.Parallel()
	for cause, tc := range map[string]struct {
		specs []string
		end   func(s *site, id string)
	}{
		"scale-in":        {end: func(s *site, _ string) { s.Resize(name, 0) }},
		"lowered maxSize": {end: func(s *site, _ string) { s.ApplyGroup(name, withNodes, sized(1), `forProvider: {maxSize: 0}`) }},
		"maximum lifetime": {
			specs: []string{`forProvider: {maxInstanceLifetime: 86400}`},
			end:   func(s *site, _ string) { s.Sim.Advance(24*time.Hour + time.Minute) },
		},
		"failed health check": {end: func(s *site, id string) {
			s.Expect(s.AWS.SetInstanceHealth(s.Ctx, &autoscaling.SetInstanceHealthInput{InstanceId: &id, HealthStatus: new("Unhealthy")})).
				Error().NotTo(HaveOccurred())
		}},
		"forced deletion": {specs: []string{`forProvider: {forceDelete: true}`}, end: func(s *site, _ string) { s.Delete(s.Group(name)) }},
		"a broken reference": {end: func(s *site, _ string) {
			s.ApplyGroup(name, withNodes, sized(1),
				`forProvider: {launchTemplate: {launchTemplateName: null, version: null, launchTemplateIDRef: {name: missing}}}`)
			s.Eventually(s.Watch(name)).Should(harness.HaveCondition(xpv2.TypeSynced, false, "missing"))
			s.Resize(name, 0)
		}},
	} {
		t.Run(cause, func(t *testing.T) {
			s := newSite(t, harness.Options{})
			id := s.grow(1, tc.specs...)[0]
			s.pod("web", id)
			tc.end(s, id)
			s.Eventually(s.running).Should(BeEmpty())
			s.Eventually(s.waiting).Should(BeEmpty())
			s.Expect(s.door.seen("POST", "/pods/web/eviction")).To(HaveLen(1))
			s.Expect(s.kubelets.Lost()).To(BeEmpty())
		})
	}
}

func TestRebalancingIsDrained(t *testing.T) {
	s := newSite(t, harness.Options{})
	for i, id := range s.grow(2, `forProvider: {vpcZoneIdentifier: [subnet-0a]}`) {
		s.pod(fmt.Sprint("web-", i), id)
	}
	s.SettleGroup(name, withNodes, sized(2))
	s.Expect(s.Cloud.RebalanceZones(name)).To(HaveLen(1))
	s.Eventually(s.running).Should(HaveLen(1))
	s.isReleased()
}

func TestBudgetBlocksOnlyItsPod(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	lift := s.guarded(id)
	s.pod("web", id)

	s.terminate(id)
	s.Eventually(s.running).Should(ConsistOf("db"))
	s.Eventually(s.status).Should(HaveField("Drains", ConsistOf(HaveField("BlockedBy", ContainSubstring("db-budget")))))
	d := s.status().Drains[0]
	s.Expect(d.Deadline.Sub(d.StartTime.Time)).To(Equal(15 * time.Minute))
	s.Expect(s.Group(name)).To(harness.HaveCondition(v1beta1.TypeDrainBlocked, true,
		s.kubelets.NodeName(id), "pod "+s.Namespace+"/db", s.Namespace+"/db-budget", d.Deadline.UTC().Format(time.RFC3339)))
	s.Eventually(s.events).Should(hasEvent("DrainBlocked", "db-budget"))
	s.Expect(s.gauge("drain_blocked_groups")).To(BeEquivalentTo(1))
	// Three times this would end the hook, but for the heartbeats.
	for range 3 {
		s.Sim.Advance(6 * time.Minute)
		s.staysHeld(id)
	}

	lift()
	s.isReleased()
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, false))
	s.Expect(s.gauge("drain_blocked_groups")).To(BeZero())
}

func TestDrainResumesWithItsFirstDeadline(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	lift := s.guarded(id)
	s.terminate(id)
	s.Eventually(s.status).Should(HaveField("Drains", ConsistOf(HaveField("BlockedBy", Not(BeEmpty())))))
	first := s.status().Drains[0]

	// The node alone must be enough, so the status is lost too.
	s.Stop()
	g := s.Group(name)
	g.Status.Nodes = nil
	s.Expect(s.Kube.Client.Status().Update(s.Ctx, g)).To(Succeed())
	s.Eventually(time.Now).Should(BeTemporally(">", first.StartTime.Add(time.Second)))
	s.Start()
	s.Eventually(s.status).Should(HaveField("Drains", ConsistOf(first)))

	lift()
	s.isReleased()
}

func TestKindsOfPods(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.pod("daemon", id, func(p *corev1.Pod) {
		p.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: "apps/v1", Kind: "DaemonSet", Name: "agent", UID: "1", Controller: new(true)},
		}
	})
	s.pod("mirror", id, func(p *corev1.Pod) { p.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "1"} })
	done := s.pod("finished", id)
	done.Status.Phase = corev1.PodSucceeded
	s.Expect(s.Kube.Client.Status().Update(s.Ctx, done)).To(Succeed())
	s.pod("dns", id, func(p *corev1.Pod) { p.Spec.PriorityClassName = "system-cluster-critical" })
	s.pod("scratch", id, func(p *corev1.Pod) {
		p.Spec.Volumes = []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	})
	last := s.pod("ownerless", id, slow)

	s.terminate(id)
	s.Eventually(s.running).Should(ConsistOf("daemon", "mirror", "dns"))
	s.staysHeld(id)
	s.Expect(s.running()).To(ContainElement("dns"), "a critical pod serves until the others are gone")

	s.finish(last)
	s.Eventually(s.kubelets.Lost).Should(ConsistOf("daemon", "mirror"))
	s.Expect(s.door.seen("/eviction")).To(HaveLen(3))
}

func TestLateAndReturningPods(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.deploy("sticky", 1, `tolerations: [{operator: Exists}]`)
	holder := s.pod("holder", id, slow)

	s.terminate(id)
	s.Eventually(s.marksOn(id)).Should(ContainElement(cordon))
	s.pod("late", id)
	s.Eventually(func() []string { return s.door.seen("/pods/late/eviction") }).Should(HaveLen(1))
	s.staysHeld(id)

	s.finish(holder)
	s.Eventually(s.waiting).Should(BeEmpty())
	s.Expect(s.door.seen("/pods/sticky", "/eviction")).To(HaveLen(1))
	s.Expect(s.kubelets.Lost()).NotTo(ContainElement("late"))
}

func TestPodThatIsNotSafeToEvictIsAwaited(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	job := s.pod("job", id, annotated(safeToEvict, "false"))

	s.terminate(id)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "/job", "safe-to-evict"))
	s.staysHeld(id)

	job.Status.Phase = corev1.PodSucceeded
	s.Expect(s.Kube.Client.Status().Update(s.Ctx, job)).To(Succeed())
	s.isReleased()
	s.Expect(s.door.seen("/eviction")).To(BeEmpty())
}

func TestVolumesDetachFirst(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	attach := func(claim string) (func(*corev1.Pod), *storagev1.VolumeAttachment) {
		volume := s.Namespace + "-" + claim
		s.Apply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s},
			spec: {volumeName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`, claim, volume))
		a := &storagev1.VolumeAttachment{ObjectMeta: metav1.ObjectMeta{Name: volume}, Spec: storagev1.VolumeAttachmentSpec{
			Attacher: "ebs.csi.aws.com", NodeName: s.kubelets.NodeName(id),
			Source: storagev1.VolumeAttachmentSource{PersistentVolumeName: &volume},
		}}
		s.Expect(s.Kube.Client.Create(s.Ctx, a)).To(Succeed())
		return func(p *corev1.Pod) {
			p.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
				PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim},
			}}}
		}, a
	}
	data, attachment := attach("data")
	logs, _ := attach("logs")
	// The autoscaler has evicted this pod already.
	s.Delete(s.pod("db", id, data))
	s.Eventually(s.running).Should(BeEmpty())
	s.pod("mirror", id, logs, func(p *corev1.Pod) {
		p.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: "apps/v1", Kind: "DaemonSet", Name: "agent", UID: "1", Controller: new(true)},
		}
	})

	s.terminate(id)
	s.Eventually(s.status).Should(HaveField("Drains", ConsistOf(HaveField("WaitingFor", "volumes to detach: "+attachment.Name))))
	s.Restart()
	s.staysHeld(id)

	s.Delete(attachment)
	s.Eventually(s.waiting).Should(BeEmpty(), "the volume of a DaemonSet's pod never detaches")
}

func TestInstanceWithNoNodeIsReleased(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2)

	s.Delete(s.node(ids[0]))
	s.terminate(ids[0])
	s.isReleased()

	s.barred.Store("1")
	s.Resize(name, 2)
	s.Eventually(s.status).Should(HaveField("Joins", HaveLen(1)))
	s.terminate(s.status().Joins[0].InstanceID)
	s.isReleased()
	s.Expect(s.events()).NotTo(hasEvent("DrainTimedOut"))
}

func TestWarmPool(t *testing.T) {
	s := newSite(t, harness.Options{})
	const pool = `forProvider: {maxSize: 2, warmPool: {instanceReusePolicy: {reuseOnScaleIn: true}}}`
	id := s.grow(1, pool)[0]
	s.Eventually(s.in("Warmed:Stopped")).Should(HaveLen(1), "a launch into the pool waits for no node")

	lift := s.guarded(id)
	s.Resize(name, 0)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "db-budget"))
	s.Expect(s.in("Warmed:Pending:Wait")()).To(ConsistOf(id))
	lift()
	s.Eventually(s.in("Warmed:Stopped")).Should(HaveLen(2))
	s.Expect(s.running()).To(BeEmpty())
	s.Expect(s.marksOn(id)()).To(ContainElement(cordon))

	s.Resize(name, 2)
	s.Eventually(s.in("InService")).Should(HaveLen(2))
	s.Eventually(s.marks).Should(BeEmpty(), "a node that returns takes pods again")

	s.ApplyGroup(name, withNodes, sized(1), pool, `forProvider: {maxSize: 3}`)
	s.Eventually(s.in("Warmed:Stopped")).Should(HaveLen(1))
	s.ApplyGroup(name, withNodes, sized(1), `forProvider: {maxSize: 3}`)
	s.Eventually(s.live).Should(HaveField("WarmPoolInstances", BeEmpty()))
}

func TestUnreachableNodeIsNotAwaited(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.pod("web", id, slow)
	s.guarded(id)
	s.Expect(kubelet.SetReady(s.Ctx, s.Kube.Client, s.kubelets.NodeName(id), corev1.ConditionUnknown)).To(Succeed())

	s.terminate(id)
	s.Eventually(s.waiting).Should(BeEmpty())
	s.Expect(s.door.seen("/pods/web/eviction")).To(HaveLen(1))
	s.Eventually(s.events).Should(hasEvent("NodeUnreachable", "db-budget"))
}

func TestNodeThatTheAutoscalerDrained(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2,
		`forProvider: {lifecycleHooks: [{lifecycleHookName: backup, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]}`)
	id := ids[0]
	s.patch(s.node(id), `{"spec": {"unschedulable": true, "taints": [{"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}]}}`)
	// A watch keeps its order, so once the other node's change shows, the provider has seen the cordon.
	s.Delete(s.node(ids[1]))
	s.Eventually(s.status).Should(HaveField("Ready", BeEquivalentTo(1)))

	s.terminate(id)
	s.Eventually(s.live).Should(HaveField("LifecycleActions", ConsistOf(HaveField("LifecycleHookName", "backup"))))
	s.Expect(s.marksOn(id)()).To(ContainElements(cordon, "ToBeDeletedByClusterAutoscaler:NoSchedule"))
}

// AWS does not say whether hooks run side by side, nor when an action can first be completed.
func TestOnlyOurHookIsCompleted(t *testing.T) {
	s := newSite(t, harness.Options{Sim: awssim.Options{SerialHooks: true, LifecycleActionDelay: 500 * time.Millisecond}})
	id := s.grow(1)[0]
	s.Expect(s.AWS.PutLifecycleHook(s.Ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: new(name), LifecycleHookName: new("backup"), LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
	})).Error().NotTo(HaveOccurred())
	s.MakeGroup("others", 1)
	other := *s.Live("others").Instances[0].InstanceId
	s.Eventually(s.marks).Should(BeEmpty())
	s.Sim.ResetCalls()

	s.Resize("others", 0)
	s.terminate(id)
	s.Eventually(func() []awssim.Call { return s.Calls("CompleteLifecycleAction") }).ShouldNot(BeEmpty())
	s.Expect(s.waiting()).To(ConsistOf(id))
	s.Eventually(func() error {
		_, err := s.AWS.CompleteLifecycleAction(s.Ctx, &autoscaling.CompleteLifecycleActionInput{
			AutoScalingGroupName: new(name), LifecycleHookName: new("backup"), InstanceId: &id, LifecycleActionResult: new("CONTINUE"),
		})
		return err
	}).Should(Succeed())

	s.isReleased()
	s.Expect(s.Sent("CompleteLifecycleAction")).To(HaveEach(Equal(map[string]string{
		"InstanceId": id, "LifecycleHookName": v1beta1.DrainHook, "LifecycleActionResult": "CONTINUE",
	})))
	s.Expect(s.door.seen(other)).To(BeEmpty())
	s.Expect(s.hooks()).To(ContainElement("backup"))
}

func TestDeletionCordonsAllBeforeAnyEviction(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(5)
	for i, id := range ids {
		s.pod(fmt.Sprint("web-", i), id)
	}

	s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
	requests := s.door.seen()
	before := strings.Join(requests[:slices.IndexFunc(requests, func(r string) bool { return strings.Contains(r, "/eviction") })], "\n")
	for _, id := range ids {
		s.Expect(before).To(ContainSubstring("PATCH /api/v1/nodes/" + s.kubelets.NodeName(id)))
	}
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
}

func TestDeletionEndsWithoutTheCluster(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.grow(2, timeout("drainTimeout", "1s"))
	s.door.shut()
	s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
	s.Expect(s.Cloud.GroupNames()).To(BeEmpty())
}

func TestDeletionOutlivesItsKubeconfig(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.pod("web", s.grow(1)[0])
	s.Delete(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "cluster"}})
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeClusterReachable, false, "nodes.kubeconfigSecretRef"))

	s.Eventually(s.Delete(s.Group(name))).Should(BeTrue())
	s.Expect(s.door.seen("/pods/web/eviction")).To(HaveLen(1))
}

func TestPausedAndObservedGroupsTouchNoNode(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.pod("web", id)
	s.Annotate(s.Group(name), "crossplane.io/paused", "true")
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(xpv2.TypeSynced, false, "ReconcilePaused"))
	s.terminate(id)
	s.Consistently(s.marks).WithTimeout(5 * harness.Timing.Poll).Should(BeEmpty())

	s.ApplyGroup(name, withNodes, sized(1), `managementPolicies: [Observe]`)
	s.Annotate(s.Group(name), "crossplane.io/paused", "")
	s.Settle(name)
	s.Polls(5)
	s.Expect(s.marks()).To(BeEmpty())
	s.Expect(s.Group(name).Status.Nodes).To(BeNil())

	s.ApplyGroup(name, withNodes, sized(1))
	s.isReleased()
}

func TestThrottledHookCallsAreSentAgain(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	lift := s.guarded(id)
	s.terminate(id)
	s.staysHeld(id)

	// The hook times out after ten minutes, so only a heartbeat between the two halves keeps it open.
	allow := s.Sim.Inject(awssim.Fault{Match: awssim.Operation("RecordLifecycleActionHeartbeat"), Code: "Throttling"})
	s.Eventually(s.throttled("RecordLifecycleActionHeartbeat")).Should(BeNumerically(">", sdkAttempts))
	s.Sim.Advance(6 * time.Minute)
	allow()
	s.staysHeld(id)
	s.Sim.Advance(6 * time.Minute)
	s.staysHeld(id)

	allow = s.Sim.Inject(awssim.Fault{Match: awssim.Operation("CompleteLifecycleAction"), Code: "Throttling"})
	lift()
	s.Eventually(s.throttled("CompleteLifecycleAction")).Should(BeNumerically(">", sdkAttempts))
	s.Expect(s.waiting()).To(ConsistOf(id))
	allow()
	s.isReleased()
}

func TestMissingIAMActionIsNamed(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	allow := s.Sim.Inject(awssim.Fault{
		Match: func(c awssim.Call) bool { return c.Operation == "CompleteLifecycleAction" }, Code: "AccessDenied",
	})
	s.terminate(id)
	s.Eventually(s.Watch(name)).
		Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true, "autoscaling:CompleteLifecycleAction", "AccessDenied"))
	allow()
	s.isReleased()
}

func TestADeadInstancesPodsAreNotAwaitedPastTheirGrace(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.pod("web", id, slow, func(p *corev1.Pod) { p.Spec.TerminationGracePeriodSeconds = new(int64(1)) })
	s.Expect(s.AWS.SetInstanceHealth(s.Ctx, &autoscaling.SetInstanceHealthInput{InstanceId: &id, HealthStatus: new("Unhealthy")})).Error().
		NotTo(HaveOccurred())
	s.Eventually(s.events).Should(hasEvent("DrainFinished", id))
	s.isReleased()
}

func TestADrainGoesOnWhileTheGroupCannotBeRead(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	lift := s.guarded(id)
	s.terminate(id)
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeDrainBlocked, true))

	s.Sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeAutoScalingGroups"), Code: "AccessDenied"})
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(xpv2.TypeSynced, false, "AccessDenied"))
	s.staysHeld(id)
	lift()
	s.Eventually(s.waiting).Should(BeEmpty())
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
}

func TestAnAdoptedGroupIsDrained(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.MakeGroup(name, 2)
	ids := s.in("InService")()
	s.ApplyGroup(name, withNodes, sized(2))
	s.Annotate(s.Group(name), "crossplane.io/external-name", name)
	s.Eventually(s.hooks).Should(ConsistOf(v1beta1.DrainHook))
	s.Eventually(s.status).Should(HaveField("Ready", BeEquivalentTo(2)))

	s.pod("web", ids[0])
	s.terminate(ids[0])
	s.Eventually(s.running).Should(BeEmpty())
	s.isReleased()
}

func TestARefusedPodHoldsBackNoCriticalOne(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.guarded(id)
	s.pod("client", id, func(p *corev1.Pod) { p.Spec.PriorityClassName = "system-cluster-critical" })
	s.terminate(id)
	s.Eventually(s.running).Should(ConsistOf("db"))
}

func TestPodsAreDeletedAtAnotherPartysDeadline(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1, timeout("drainTimeout", "2s"))[0]
	s.guarded(id)
	s.terminate(id)
	s.Eventually(s.events).Should(hasEvent("DrainTimedOut", s.Namespace+"/db"))
	s.isReleased()
}

func TestPodsStayUntilTheirNodesReplacementIsUsable(t *testing.T) {
	s := newSite(t, harness.Options{})
	id := s.grow(1)[0]
	s.deploy("web", 2, "")
	pods := s.running()
	s.barred.Store("1")
	s.Expect(s.AWS.TerminateInstanceInAutoScalingGroup(s.Ctx,
		&autoscaling.TerminateInstanceInAutoScalingGroupInput{InstanceId: &id, ShouldDecrementDesiredCapacity: new(false)})).Error().
		NotTo(HaveOccurred())
	s.Eventually(s.status).Should(HaveField("Drains", ConsistOf(HaveField("WaitingFor", ContainSubstring("usable node")))))
	s.staysHeld(id)
	s.Expect(s.running()).To(ConsistOf(pods))

	s.barred.Store("")
	s.isReleased()
	s.Eventually(s.ready).Should(Equal(2))
}

func TestANodeThatJoinsWhileItsInstanceLeavesIsDrained(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.grow(1, `forProvider: {lifecycleHooks: [{lifecycleHookName: backup, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]}`)
	s.barred.Store("1")
	s.Resize(name, 2)
	s.Eventually(s.status).Should(HaveField("Joins", HaveLen(1)))
	id := s.status().Joins[0].InstanceID
	s.terminate(id)
	s.Eventually(s.live).Should(HaveField("LifecycleActions", ConsistOf(HaveField("LifecycleHookName", "backup"))))

	late := types.Instance{InstanceId: &id, AvailabilityZone: new("eu-west-1a")}
	s.Expect(s.Kube.Client.Create(s.Ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "web"},
		Spec:       corev1.PodSpec{NodeName: s.kubelets.NodeName(id), Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	})).To(Succeed())
	s.Expect(kubelet.Register(s.Ctx, s.Kube.Client, kubelet.Node(s.kubelets.NodeName(id), s.Namespace, late))).To(Succeed())
	s.Eventually(func() []string { return s.door.seen("/pods/web/eviction") }).ShouldNot(BeEmpty())
}

func TestNodeThatDoesNotJoinOutsideARolloutIsReported(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.grow(1, timeout("joinTimeout", "2s"))
	s.barred.Store("1")
	s.Resize(name, 2)
	s.Eventually(s.events).Should(hasEvent("NodeDidNotJoin", "no node for it"))
	s.Expect(s.in("InService")()).To(HaveLen(2))
}
