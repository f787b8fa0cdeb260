package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// A loaded machine makes polls later and fewer, never more. So these tests bound
// the calls by the ticks that the time they took can hold.
func ticksSince(start time.Time, every time.Duration) int { return int(time.Since(start)/every) + 2 }

// One fleet serves all of this, because making it is what takes the time.
func TestLoadOfTwoHundredGroupsOnOneRole(t *testing.T) {
	const (
		role       = "arn:aws:iam::123456789012:role/nodes"
		rotatedKey = "AKIAROTATED000000000"
	)
	timing := clients.DefaultTiming(2 * time.Second)
	w := world(t, harness.Options{Timing: timing, Workers: 100, Stopped: true})
	w.Apply(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: ProviderConfig, metadata: {name: default},
  spec: {credentials: {source: Secret, secretRef: {name: default, key: credentials}}, assumeRoleChain: [{roleARN: "` + role + `"}]}}`)
	f := applyFleet(w, 200)
	w.Start()
	f.settles()
	w.Expect(w.Writes()).To(And(HaveLen(200), HaveEach("CreateAutoScalingGroup")))
	w.Expect(w.Calls("AssumeRole")).To(HaveLen(1))
	f.quietens(200)

	t.Log("A poll costs a call for each hundred groups, and no write.")
	start := time.Now()
	w.Sim.ResetCalls()
	awaitReads(w, f.names[0], 3)
	w.Expect(w.Calls()).To(HaveEach(And(HaveField("Operation", sweepOperation), HaveField("RoleARN", role))))
	w.Expect(len(w.Calls())).To(BeNumerically("<=", 2*ticksSince(start, timing.Poll)))
	w.Expect(w.KubeWrites()).To(BeEmpty())

	t.Log("A session that ends is renewed once for all.")
	w.Sim.ExpireSessions()
	w.Eventually(w.Calls).WithArguments("AssumeRole").ShouldNot(BeEmpty())
	w.Polls(4)
	w.Expect(w.Calls("AssumeRole")).To(HaveLen(1))
	f.settles()

	t.Log("A rotated Secret takes effect, for one more call to STS.")
	w.Sim.ResetCalls()
	w.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: default},
  stringData: {credentials: "[default]\naws_access_key_id = ` + rotatedKey + `\naws_secret_access_key = simulated\n"}}`)
	w.Eventually(w.Calls).WithArguments("AssumeRole").ShouldNot(BeEmpty())
	w.Polls(4)
	w.Expect(w.Calls("AssumeRole")).To(ConsistOf(HaveField("AccessKeyID", rotatedKey)))
	w.Expect(w.Writes()).To(BeEmpty())
	f.settles()
	f.quietens(200)

	t.Log("A restart reads in batches, and writes nothing.")
	w.Stop()
	w.Sim.ResetCalls()
	w.Requests.Reset()
	w.Start()
	var first []awssim.Call
	for _, name := range f.names {
		awaitReads(w, name, 1)
		if c := callsNaming(w, sweepOperation, name)[0]; !slices.ContainsFunc(first,
			func(o awssim.Call) bool { return o.Time.Equal(c.Time) }) {
			first = append(first, c)
		}
	}
	// If the machine stalls the reconciles, what has gathered is sent, up to four times a second.
	slices.SortFunc(first, func(a, b awssim.Call) int { return a.Time.Compare(b.Time) })
	w.Expect(len(first)).To(BeNumerically("<=", max(15, 2+int(4*first[len(first)-1].Time.Sub(first[0].Time).Seconds()))))
	w.Waits()
	w.Expect(w.Writes()).To(BeEmpty())
	w.Expect(w.KubeWrites()).To(BeEmpty())
}

func TestLoadOfSettledChildrenAndTemplates(t *testing.T) {
	const size = 12
	w := world(t)
	f := applyFleet(w, size, `forProvider: {
		scalingPolicies: [{policyName: out, adjustmentType: ChangeInCapacity, scalingAdjustment: 1}],
		scheduledActions: [{scheduledActionName: yearly, recurrence: "0 0 29 2 *", minSize: 0}],
		notificationConfigurations: [{topicARN: "arn:aws:sns:eu-west-1:123456789012:t", notificationTypes: `+
		`["autoscaling:EC2_INSTANCE_LAUNCH"]}],
		lifecycleHooks: [{lifecycleHookName: drain, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}],
		instanceRefresh: {}}`)
	for i := range size {
		launchTemplate{w, fmt.Sprintf("t-%03d", i)}.apply()
	}
	f.settles()
	for i := range size {
		launchTemplate{w, fmt.Sprintf("t-%03d", i)}.reaches(1)
	}
	f.quietens(2 * size)

	start := time.Now()
	w.Sim.ResetCalls()
	w.Polls(12)
	counts := map[string]int{}
	for _, c := range w.Calls() {
		counts[c.Operation]++
	}
	once := BeNumerically("<=", ticksSince(start, harness.Timing.Poll))
	w.Expect(counts).To(And(HaveLen(6),
		HaveKeyWithValue(sweepOperation, once),
		HaveKeyWithValue("DescribePolicies", once),
		HaveKeyWithValue("DescribeScheduledActions", once),
		HaveKeyWithValue("DescribeNotificationConfigurations", once),
		HaveKeyWithValue(describeTemplates, once),
		HaveKeyWithValue("DescribeLifecycleHooks", BeNumerically("<=", size*ticksSince(start, 10*harness.Timing.Poll))),
	))
	w.Expect(w.KubeWrites()).To(BeEmpty())

	w.Stop()
	w.Sim.ResetCalls()
	w.Start()
	w.Eventually(func() int { return len(w.Calls("DescribeLifecycleHooks")) }).Should(BeNumerically(">=", 2*size))
	w.Expect(w.Writes()).To(BeEmpty())
	w.Expect(w.KubeWrites()).To(BeEmpty())
}

func TestLoadWhileLaunchingAndDeleting(t *testing.T) {
	const size, fast = 20, 5 * time.Second
	w := world(t, harness.Options{Timing: unpolled, Sim: awssim.Options{LaunchDelay: time.Hour, DeleteDelay: time.Hour}})
	f := applyFleet(w, size, "forProvider: {desiredCapacity: 2, forceDelete: true}")
	finishesAfterBatchedReads := func() {
		start := time.Now()
		w.Sim.ResetCalls()
		awaitReads(w, f.names[0], 2)
		w.Expect(len(w.Calls())).To(BeNumerically("<=", ticksSince(start, fast)))
		w.Sim.Advance(2 * time.Hour)
	}
	f.reaches(harness.HaveCondition(v1beta1.TypeAtCapacity, false, "0 of 2 healthy"))
	finishesAfterBatchedReads()
	f.settles()

	w.Expect(w.Kube.Client.DeleteAllOf(w.Ctx, &v1beta1.AutoScalingGroup{}, client.InNamespace(w.Namespace))).To(Succeed())
	f.reaches(HaveField("Status.AtProvider.Status", Not(BeEmpty())))
	finishesAfterBatchedReads()
	w.Eventually(f.list).Should(BeEmpty())
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestAWriteRestsOnAFreshRead(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")

	// The sweep sees drift that is gone by the time its reply arrives.
	sawDrift := func(c awssim.Call) bool {
		g, _ := w.Cloud.Group("g")
		return c.AccessKeyID == harness.ProviderKey && *g.MaxSize == 20
	}
	held, release := w.Sim.HoldReply(sawDrift)
	defer release()
	pause, resume := w.Sim.HoldReply(func(c awssim.Call) bool { return c.AccessKeyID == harness.ProviderKey && !sawDrift(c) })
	defer resume()
	w.Eventually(pause).Should(BeClosed()) // So that no read straddles the change.
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	resume()
	w.Eventually(held).Should(BeClosed())
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(10))})

	w.Sim.ResetCalls()
	release()
	w.Waits()
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestAFailedReadIsNeverTakenForAMissingGroup(t *testing.T) {
	w := world(t)
	w.SettleGroup("kept")
	w.SettleGroup("deleted")
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation(sweepOperation), Code: "ValidationError", Message: "AutoScalingGroup name not found"})
	w.Sim.ResetCalls()
	gone := w.Delete(w.Group("deleted"))
	for _, name := range []string{"kept", "deleted"} {
		w.Eventually(w.Watch(name)).Should(harness.HaveCondition(xpv2.TypeSynced, false, "ValidationError"))
	}
	w.Waits()
	w.Expect(w.Writes()).To(BeEmpty())
	w.Expect(gone()).To(BeFalse())
}

func TestThePollIntervalAnnotationSetsOneGroupsPace(t *testing.T) {
	w := world(t, harness.Options{Timing: unpolled})
	w.SettleGroup("usual")
	w.SettleGroup("eager")
	w.Annotate(w.Group("eager"), meta.AnnotationKeyPollInterval, "1s")
	w.Sim.ResetCalls()
	for _, name := range []string{"usual", "eager"} {
		w.Change(name, autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	}
	w.Eventually(w.Sizes("eager")).Should(Equal([3]int32{0, 0, 10}))
	awaitReads(w, "eager", 5)
	w.Expect(callsNaming(w, sweepOperation, "usual")).To(BeEmpty())
}

func TestAReconcileRequestReadsEveryFacetAtOnce(t *testing.T) {
	w := world(t, harness.Options{Timing: unpolled})
	w.SettleGroup("g",
		`forProvider: {lifecycleHooks: [{lifecycleHookName: drain, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]}`)
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	w.Expect(w.AWS.DeleteLifecycleHook(w.Ctx, &autoscaling.DeleteLifecycleHookInput{
		AutoScalingGroupName: new("g"), LifecycleHookName: new("drain"),
	})).Error().NotTo(HaveOccurred())
	w.Sim.ResetCalls()

	w.Annotate(w.Group("g"), meta.AnnotationKeyReconcileRequestedAt, "now")
	w.Eventually(w.Writes).Should(ConsistOf(update, "PutLifecycleHook"))
	w.Eventually(w.Watch("g")).Should(HaveField("Status.LastHandledReconcileAt", "now"))
}

// Memory in a crowded cluster is the benchmark's to measure. This is its cause.
func TestNoOtherSecretAndNoCRDIsEverRead(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "writeConnectionSecretToRef: {name: details}")
	launchTemplate{w, "nodes"}.settle(1)
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())

	requests := w.Requests.All()
	w.Expect(requests).NotTo(ContainElement(ContainSubstring("customresourcedefinitions")))
	secrets := slices.DeleteFunc(requests, func(r string) bool { return !strings.Contains(r, "/secrets") })
	w.Expect(secrets).To(HaveEach(And(
		ContainSubstring(" /api/v1/namespaces/"+w.Namespace+"/secrets"),
		Or(HavePrefix("POST "), MatchRegexp(`(fieldSelector=metadata.name%3D|/secrets/)(default|details)\b`)),
	)))
}
