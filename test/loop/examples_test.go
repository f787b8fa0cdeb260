package loop

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

var rewrite = flag.Bool("update", false, "rewrite the logs in testdata")

const threeZones = `vpcZoneIdentifier: [subnet-0a, subnet-0b, subnet-0c]`

func prefers(fields string) string { return "instanceRefresh: {preferences: {" + fields + "}}" }

// window opens each day, at a minute and an hour.
func window(at, duration string) string {
	return fmt.Sprintf(`instanceRefresh: {windows: [{schedule: "%s * * *", duration: %s}]}`, at, duration)
}

func (w *world) sleepUntilTheWindow() {
	calendar, err := rollout.NewCalendar(w.Resource.Spec.ForProvider.InstanceRefresh, w.now)
	w.Expect(err).NotTo(HaveOccurred())
	w.sim.Advance(calendar.Opening(w.now).Sub(w.now))
}

func retireTheSpare(w *world, version int) {
	old := w.ids()
	w.declare(version)
	w.untilSaid("it has not joined")
	w.retire(slices.DeleteFunc(w.ids(), func(id string) bool { return slices.Contains(old, id) })[0])
	w.settle()
}

// roll declares a version, and lets the rollout end.
func roll(version int) func(*world) {
	return func(w *world) {
		w.declare(version)
		w.settle()
	}
}

func (w *world) blockAll(blocked bool) {
	for _, n := range w.nodes {
		n.blocked = blocked
	}
	w.note("budgets  blocking=%t", blocked)
}

func (w *world) bindToZone(id string) { w.podsOn(id)[0].zone = *w.nodes[id].AvailabilityZone }

// endNewInstances acts as an autoscaler that takes each new instance for one too many.
func (w *world) endNewInstances() {
	for _, id := range w.ids() {
		if *w.nodes[id].LaunchTemplate.Version != "1" {
			w.scaleIn(id)
		}
	}
}

func (w *world) scaleIn(id string) {
	w.note("others   end %s", id)
	w.Expect(w.aws.TerminateInstanceInAutoScalingGroup(w.ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
		InstanceId: &id, ShouldDecrementDesiredCapacity: new(true),
	})).Error().NotTo(HaveOccurred())
}

func (w *world) resize(size int32) {
	w.note("others   set the size to %d", size)
	_, _ = w.aws.SetDesiredCapacity(w.ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(name), DesiredCapacity: &size})
}

var examples = map[string]struct {
	size int
	spec string
	run  func(*world)

	// versions, reason and sizes are those at the end. The sizes default to those at the start.
	versions string
	reason   xpv2.ConditionReason
	sizes    []int32
}{
	"good-image":     {size: 3, run: roll(2), versions: "222"},
	"at-both-bounds": {size: 2, spec: `minSize: 2, maxSize: 2, scalingMode: Managed, desiredCapacity: 2`, run: roll(2), versions: "22"},
	"batches":        {size: 7, spec: prefers(`minHealthyPercentage: 100, maxHealthyPercentage: 150`), run: roll(2), versions: "2222222"},
	"cannot-grow":    {size: 3, spec: prefers(`minHealthyPercentage: 50, maxHealthyPercentage: 100`), run: roll(2), versions: "222"},
	"never-joins":    {size: 3, run: roll(3), versions: "111", reason: v1beta1.ReasonFailed},
	"breaks-pods":    {size: 3, run: roll(5), versions: "111", reason: v1beta1.ReasonFailed},
	"cannot-grow-back": {size: 3, spec: prefers(`minHealthyPercentage: 50, maxHealthyPercentage: 100`), run: roll(3), versions: "111",
		reason: v1beta1.ReasonFailed},
	"checkpoints-and-baking": {
		size: 4, spec: prefers(`checkpointPercentages: [25, 100], checkpointDelay: 300, bakeTime: 600, instanceWarmup: 120`), run: roll(2),
		versions: "2222",
	},
	"last-checkpoint": {
		size: 4, spec: prefers(`checkpointPercentages: [50]`), run: roll(2), versions: "1122", reason: v1beta1.ReasonOutdatedInstances,
	},
	"empty-canary":       {spec: `maxSize: 0, instanceRefresh: {sequence: {name: prod, wave: 0}}`, run: roll(2)},
	"empty-canary-fails": {spec: `instanceRefresh: {sequence: {name: prod, wave: 0}}`, run: roll(3), reason: v1beta1.ReasonFailed},
	"warm-pool": {size: 2, spec: `maxSize: 4, warmPool: {minSize: 1}`, versions: "22", run: func(w *world) {
		roll(2)(w)
		w.Expect(w.live().WarmPoolInstances).To(And(HaveLen(2), HaveEach(HaveField("LaunchTemplate.Version", HaveValue(Equal("2"))))))
	}},
	"weights": {
		size: 4, versions: "22", run: func(w *world) {
			w.edit(`mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {version: "2"}}}`)
			w.settle()
		},
		spec: `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: nodes, ` +
			`version: "1"},
			overrides: [{instanceType: m5.large, weightedCapacity: "2"}]}}`,
	},
	"undone-by-an-edit": {size: 3, spec: prefers(`autoRollback: false`), versions: "111", run: func(w *world) {
		roll(5)(w)
		w.Expect(w.versions()).To(Equal("1115"))
		w.blockAll(true)
		roll(1)(w)
	}},
	"blocked-and-paused": {size: 2, versions: "22", run: func(w *world) {
		w.blockAll(true)
		w.declare(2)
		w.untilSaid("(stalled)")
		w.edit(`instanceRefresh: {paused: true}`)
		w.pass(tick)
		w.blockAll(false)
		w.pass(time.Hour)
		w.Expect(w.mostDown).To(BeZero())
		w.edit(`instanceRefresh: {paused: false}`)
		w.settle()
	}},
	"aborted": {size: 3, versions: "111", reason: v1beta1.ReasonAborted, run: func(w *world) {
		w.declare(2)
		w.untilSaid("33%")
		w.blockAll(true)
		w.untilSaid("a budget refuses")
		w.edit(`instanceRefresh: {paused: true}`)
		w.annotate(v1beta1.AnnotationAbortInstanceRefresh, "1")
		w.pass(tick)
		w.blockAll(false)
		w.settle()
	}},
	"superseded": {size: 2, versions: "22", run: func(w *world) {
		w.declare(3)
		w.untilSaid("usable")
		roll(2)(w)
	}},
	"autoscaler-grows-into-the-room": {size: 2, spec: `maxSize: 2`, versions: "222", sizes: []int32{0, 3, 3}, run: func(w *world) {
		w.declare(2)
		w.untilSaid("50%")
		w.sim.Inject(awssim.Fault{
			Match: awssim.Operation(terminate), Times: 1, Drop: true, AfterApply: true, Hook: func(awssim.Call) { w.crash() },
		})
		w.until("no crash", func() bool { return w.away })
		w.resize(3)
		w.settle()
	}},
	"autoscaler-removes-each-spare": {size: 2, versions: "11", reason: v1beta1.ReasonFailed, run: func(w *world) {
		w.declare(2)
		w.until("it never gave up", func() bool {
			w.endNewInstances()
			return w.standing().Reason == v1beta1.ReasonFailed
		})
		w.settle()
	}},
	"no-capacity": {size: 2, versions: "11", reason: v1beta1.ReasonAborted, run: func(w *world) {
		w.cloud.FailLaunches(name, "We currently do not have sufficient capacity")
		w.declare(2)
		w.untilSaid("sufficient capacity")
		w.pass(time.Hour)
		w.annotate(v1beta1.AnnotationAbortInstanceRefresh, "1")
		w.settle()
	}},
	"zone-bound-pods": {size: 3, spec: threeZones, versions: "222", run: func(w *world) {
		for _, id := range w.ids() {
			w.bindToZone(id)
		}
		roll(2)(w)
		w.Expect(w.mostDown).To(Equal(2))
	}},
	"zone-without-a-subnet": {size: 3, spec: threeZones, versions: "122", reason: v1beta1.ReasonWaitingForNodes, run: func(w *world) {
		for _, id := range w.ids() {
			w.bindToZone(id)
		}
		w.edit(`vpcZoneIdentifier: [subnet-0a, subnet-0b]`)
		w.declare(2)
		w.untilSaid("is bound to zone eu-west-1c")
		w.pass(time.Minute)
	}},
	"uneven-zones": {size: 7, spec: `maxSize: 12`, versions: "22222222222", sizes: []int32{0, 11, 12}, run: func(w *world) {
		w.edit(threeZones)
		w.pass(tick)
		w.resize(11)
		w.pass(2 * bootTime)
		w.bindToZone(w.pods[0].node)
		roll(2)(w)
	}},
	"alarm": {size: 3, spec: prefers(`alarmSpecification: {alarms: [errors]}`), versions: "111", reason: v1beta1.ReasonFailed,
		run: func(w *world) {
			w.cloud.SetAlarm("errors", "INSUFFICIENT_DATA")
			w.declare(2)
			w.untilSaid("INSUFFICIENT_DATA")
			w.cloud.SetAlarm("errors", "OK")
			w.untilSaid("33%")
			w.cloud.SetAlarm("errors", "ALARM")
			w.settle()
		}},
	"protected": {size: 2, spec: `newInstancesProtectedFromScaleIn: true`, versions: "22", run: func(w *world) {
		w.declare(2)
		w.untilSaid("(stalled)")
		w.edit(prefers(`scaleInProtectedInstances: Refresh`))
		w.settle()
	}},
	"standby": {size: 3, spec: prefers(`standbyInstances: Terminate`), versions: "22", sizes: []int32{0, 2, 40}, run: func(w *world) {
		w.Expect(w.aws.EnterStandby(w.ctx, &autoscaling.EnterStandbyInput{
			AutoScalingGroupName: new(name), InstanceIds: w.ids()[:1], ShouldDecrementDesiredCapacity: new(true),
		})).Error().NotTo(HaveOccurred())
		roll(2)(w)
	}},
	"may-not-terminate": {size: 2, versions: "22", run: func(w *world) {
		allow := w.sim.Inject(awssim.Fault{Match: awssim.Operation(terminate), Code: "AccessDenied"})
		roll(2)(w)
		w.Expect(w.orders.Drains).To(BeEmpty())
		allow()
		w.annotate(v1beta1.AnnotationRetryInstanceRefresh, "1")
		w.settle()
	}},
	"restart": {size: 2, versions: "11", run: func(w *world) {
		before := w.ids()
		w.annotate(v1beta1.AnnotationRetryInstanceRefresh, "1")
		w.settle()
		w.annotate(v1beta1.AnnotationRestart, "1")
		w.settle()
		w.Expect(w.ids()).NotTo(ContainElement(BeElementOf(before)))
	}},
	"replace-one": {size: 3, spec: `instanceRefresh: null`, versions: "111", reason: "none", run: func(w *world) {
		before := w.ids()
		w.annotate(v1beta1.AnnotationReplaceInstances, before[0]+", i-0stranger")
		w.settle()
		w.Expect(w.ids()).To(And(ContainElements(before[1:]), Not(ContainElement(before[0]))))
	}},
	"replace-withdrawn": {size: 2, spec: `instanceRefresh: null`, versions: "11", reason: "none", run: func(w *world) {
		before := w.ids()
		w.blockAll(true)
		w.annotate(v1beta1.AnnotationReplaceInstances, before[0])
		w.untilSaid("a budget refuses")
		w.annotate(v1beta1.AnnotationReplaceInstances, "")
		w.settle()
		w.Expect(w.ids()).To(Equal(before))
	}},
	"retirement": {size: 2, spec: `instanceRefresh: null`, versions: "11", reason: "none", run: func(w *world) {
		id := w.ids()[0]
		w.retire(id)
		w.settle()
		w.Expect(w.nodes).NotTo(HaveKey(id))
	}},
	"retirement-fails": {size: 2, spec: `instanceRefresh: null`, versions: "12", reason: "none", run: func(w *world) {
		w.declare(3)
		w.retire(w.ids()[0])
		w.pass(time.Hour)
		w.Expect(w.names).To(HaveLen(4), "it is tried twice in the first hour")
		w.declare(2)
		w.pass(time.Hour)
	}},
	"repairs": {size: 3, spec: `instanceRefresh: {paused: true}`, versions: "111", run: func(w *world) {
		w.kill(w.ids()[0])
		w.kill(w.ids()[1])
		w.settle()
		w.pass(bootTime)
	}},
	"blocked-drain-makes-way": {size: 3, versions: "222", run: func(w *world) {
		w.blockAll(true)
		w.declare(2)
		w.untilSaid("a budget refuses")
		others := slices.DeleteFunc(slices.Clone(w.orders.Old), func(id string) bool { return id == w.orders.Drains[0].InstanceID })
		w.nodes[others[1]].blocked = false
		w.kill(others[0])
		w.retire(others[1])
		w.until("they still run", func() bool { return w.nodes[others[0]] == nil && w.nodes[others[1]] == nil })
		w.blockAll(false)
		w.settle()
	}},
	"retirement-in-a-pause": {size: 3, versions: "222", run: func(w *world) {
		w.declare(2)
		w.untilSaid("33%")
		w.edit(`instanceRefresh: {paused: true}`)
		w.retire(w.orders.Old[1])
		w.pass(time.Hour)
		w.Expect(w.versions()).To(Equal("122"))
		w.edit(`instanceRefresh: {paused: false}`)
		w.settle()
	}},
	"window-closes-in-a-drain": {size: 2, spec: window(`36 3`, `100s`), versions: "22", run: func(w *world) {
		w.declare(2)
		w.pass(time.Hour)
		w.Expect(w.versions()).To(Equal("12"), "the drain that had begun is finished")
		w.sleepUntilTheWindow()
		w.settle()
	}},
	"window-closes-on-a-spare": {size: 2, spec: window(`36 3`, `30s`), versions: "11", reason: v1beta1.ReasonWaitingForWindow,
		run: func(w *world) {
			w.declare(2)
			w.pass(time.Hour)
		}},
	"window-closes-on-a-blocked-drain": {size: 1, spec: window(`36 3`, `10m`), versions: "2", run: func(w *world) {
		w.blockAll(true)
		w.declare(2)
		w.untilSaid("a budget refuses")
		w.pods = append(w.pods, &pod{})
		w.pass(time.Hour)
		w.Expect(w.orders.Drains).To(BeEmpty())
		w.Expect(w.versions()).To(Equal("12"), "the spare holds a pod")
		w.blockAll(false)
		w.sleepUntilTheWindow()
		w.settle()
	}},
	"edit-between-windows": {size: 1, spec: window(`36 3`, `10m`), versions: "2", run: func(w *world) {
		w.blockAll(true)
		w.declare(2)
		w.untilSaid("a budget refuses")
		w.pods = append(w.pods, &pod{})
		w.pass(time.Hour)
		w.blockAll(false)
		before := w.ids()
		w.declare(5)
		w.pass(time.Hour)
		w.Expect(w.ids()).To(Equal(before), "the spare holds a pod:\n%s", w.text())
		w.declare(2)
		w.sleepUntilTheWindow()
		w.settle()
	}},
	"scaling-between-windows": {size: 2, spec: window(`36 3`, `100s`), versions: "22", run: func(w *world) {
		w.declare(2)
		w.pass(time.Hour)
		for range 5 {
			before := w.ids()
			w.resize(3)
			w.pass(5 * time.Minute)
			added := slices.DeleteFunc(w.ids(), func(id string) bool { return slices.Contains(before, id) })
			w.scaleIn(added[0])
			w.Reconcile() // It sees the instance in our hook.
			w.pass(5 * time.Minute)
		}
		w.Expect(w.standing().Reason).To(Equal(v1beta1.ReasonWaitingForWindow), w.text())
		w.sleepUntilTheWindow()
		w.settle()
	}},
	"request-for-a-node-that-retires": {size: 2, spec: window(`0 2`, `4m`), versions: "11", run: func(w *world) {
		id := w.ids()[0]
		w.blockAll(true)
		w.retire(id)
		w.annotate(v1beta1.AnnotationReplaceInstances, id)
		cordons := 0
		w.onDrain = func() { cordons++ }
		w.pass(5 * time.Minute)
		w.blockAll(false)
		w.pass(10 * time.Minute)
		w.Expect(w.ids()).NotTo(ContainElement(id), w.text())
		w.Expect(cordons).To(Equal(1), w.text())
	}},
	"goes-back-outside-the-window": {size: 2, spec: window(`36 3`, `3m`), versions: "11", reason: v1beta1.ReasonFailed,
		run: func(w *world) {
			w.declare(5)
			w.pass(time.Hour)
		}},
	"what-ignores-the-window": {size: 4, spec: window(`0 2`, `4m`), versions: "1111", run: func(w *world) {
		ids := w.ids()
		w.retire(ids[0])
		w.retire(ids[1])
		w.nodes[ids[1]].need.Deadline = w.now.Add(5 * time.Hour)
		w.kill(ids[2])
		w.annotate(v1beta1.AnnotationReplaceInstances, ids[3])
		w.pass(time.Hour)
		w.Expect(w.ids()).To(And(ContainElement(ids[0]), Not(ContainElement(BeElementOf(ids[1:])))))
		w.sleepUntilTheWindow()
		w.settle()
		w.Expect(w.ids()).NotTo(ContainElement(ids[0]))
	}},
	"the-first-spare-retires": {size: 2, versions: "22", run: func(w *world) { retireTheSpare(w, 2) }},
	"a-spare-that-never-joins-retires": {size: 2, versions: "11", reason: v1beta1.ReasonFailed,
		run: func(w *world) { retireTheSpare(w, 3) }},
	"spot-takes-each-spare": {size: 2, versions: "22", run: func(w *world) {
		w.declare(2)
		for range 5 {
			w.until("no spare", func() bool { return len(w.orders.New) > 0 })
			w.interrupt(w.orders.New[0])
			w.pass(2 * tick)
		}
		w.settle()
	}},
	"replace-fails": {size: 2, spec: `instanceRefresh: null`, versions: "11", reason: "none", run: func(w *world) {
		w.declare(3)
		w.annotate(v1beta1.AnnotationReplaceInstances, w.ids()[0])
		w.settle()
		w.Expect(w.said).To(And(HavePrefix("(stalled)"), ContainSubstring("did not join")))
	}},
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for title, tc := range examples {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			w, stop := newWorld(t.Context(), NewWithT(t), tc.size, tc.spec, false)
			defer stop()
			sizes := []int32{*w.live().MinSize, int32(tc.size), *w.live().MaxSize}
			copy(sizes, tc.sizes)

			tc.run(w)
			file := filepath.Join("testdata", title+".log")
			if *rewrite {
				w.Expect(os.WriteFile(file, []byte(w.text()), 0o644)).To(Succeed())
			}
			w.Expect(w.versions()).To(Equal(tc.versions), w.text())
			w.Expect(cmp.Or(w.standing().Reason, "none")).To(Equal(cmp.Or(tc.reason, v1beta1.ReasonUpToDate)), w.text())
			w.leftNothing(sizes[0], sizes[1], sizes[2])
			w.Expect(os.ReadFile(file)).To(WithTransform(func(b []byte) string { return string(b) }, Equal(w.text())),
				"the steps have changed; if that is meant, run this test with -update")
		})
	}
}

func TestAKillAfterAnyCallLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"scalingMode: External", "scalingMode: Managed, desiredCapacity: 1"} {
		// A rollout of one node at both bounds takes five calls.
		for calls := range 5 {
			w, stop := newWorld(t.Context(), NewWithT(t), 1, "minSize: 1, maxSize: 1, "+mode, false)
			w.sim.Inject(awssim.Fault{Times: 1, Drop: true, AfterApply: true, Hook: func(awssim.Call) {
				w.crash()
			}, Match: func(c awssim.Call) bool {
				if c.Write && c.AccessKeyID == providerKey {
					calls--
				}
				return calls < 0
			}})
			w.declare(2)
			w.until("no crash", func() bool { return w.away })
			delete(w.Resource.Annotations, plan.RecordAnnotation)
			w.pass(time.Hour)
			w.settle()
			w.Expect(w.versions()).To(Equal("2"), w.text())
			w.Expect(w.names).To(HaveLen(2), w.text())
			w.leftNothing(1, 1, 1)
			stop()
		}
	}
}
