package awssim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

type poolInput = autoscaling.PutWarmPoolInput

var reusing = poolInput{InstanceReusePolicy: &types.InstanceReusePolicy{ReuseOnScaleIn: new(true)}}

func (w *world) putPool(in poolInput) {
	w.t.Helper()
	in.AutoScalingGroupName = new(name)
	w.must(awserr.Of(w.asg.PutWarmPool(w.ctx, &in)))
}

func (w *world) deletePool(force bool) error {
	return awserr.Of(w.asg.DeleteWarmPool(w.ctx, &autoscaling.DeleteWarmPoolInput{AutoScalingGroupName: new(name), ForceDelete: &force}))
}

// pool lists the states of the warm pool's instances, oldest first.
func (w *world) pool() string {
	var states []string
	for _, i := range w.group().WarmPoolInstances {
		states = append(states, string(i.LifecycleState))
	}
	return strings.Join(states, " ")
}

func TestLifeOfAWarmInstance(t *testing.T) {
	w := gated(t, slow, 0)
	w.must(w.update(updateInput{MaxSize: aws.Int32(1)}))
	w.putPool(reusing)
	w.Expect(w.pool()).To(Equal("Warmed:Pending"))
	id := w.group().WarmPoolInstances[0].InstanceId
	w.sim.Advance(time.Minute)
	w.Expect(w.pool()).To(Equal("Warmed:Pending:Wait"))
	w.must(w.complete(onLaunch, "CONTINUE", id))
	w.Expect(w.pool()).To(Equal("Warmed:Stopped"))
	w.Expect(w.group()).To(And(field("WarmPoolSize", 1), HaveField("Instances", BeEmpty())))
	w.Expect(w.terminate(id, false)).To(awserr.BeInvalid("warm pool"))
	w.Expect(w.delete(false)).To(awserr.HaveCode("ResourceInUse", ""))

	resume := w.suspend("Launch")
	w.must(w.resize(1))
	w.Expect(w.pool()).To(Equal("Warmed:Stopped"), "it is kept for the capacity that is missing")
	resume()
	w.sim.Advance(time.Minute)
	w.must(w.complete(onLaunch, "CONTINUE", id))
	w.Expect([]string{w.states(), w.pool()}).To(Equal([]string{"InService", ""}))

	w.must(w.resize(0))
	w.Expect([]string{w.states(), w.pool()}).To(Equal([]string{"", "Warmed:Pending:Wait"}))
	w.Expect(w.complete(onLaunch, "CONTINUE", id)).To(beWithoutAction(), "on the way back it is the termination hook that waits")
	w.must(w.complete(onTerminate, "ABANDON", id))
	w.sim.Advance(time.Minute)
	w.Expect(w.pool()).To(Equal("Warmed:Stopped"), "it returns even so")

	w.putPool(poolInput{MaxGroupPreparedCapacity: aws.Int32(0)})
	w.Expect(w.pool()).To(Equal("Warmed:Terminating:Wait"))
	w.must(w.complete(onTerminate, "CONTINUE", id))
	w.Expect(w.pool()).To(Equal("Warmed:Terminating:Proceed"))
	w.sim.Advance(time.Minute)
	w.Expect(w.pool()).To(BeEmpty())
}

func TestScaleInTerminatesUnlessThePoolReusesAndHasRoom(t *testing.T) {
	full := reusing
	full.MaxGroupPreparedCapacity = aws.Int32(0)
	for _, pool := range []poolInput{{}, full} {
		w := gated(t, awssim.Options{}, 1)
		w.putPool(pool)
		w.must(w.resize(0))
		w.Expect(w.states()).To(Equal("Terminating:Wait"))
	}
}

func TestDeletingAWarmPoolRunsItsHooks(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, hooked(onTerminate), retaining, func(in *createInput) { in.MaxSize = aws.Int32(1) }))
	w.putPool(reusing)
	w.suspend("Launch")
	w.must(w.resize(0))
	w.completeAll(onTerminate, "ABANDON")
	w.Expect(w.pool()).To(Equal("Warmed:Pending:Retained"))
	w.Expect(w.deletePool(false)).To(awserr.HaveCode("ResourceInUse", ""))

	w.must(w.deletePool(true))
	w.completeAll(onTerminate, "ABANDON")
	w.Expect(w.pool()).To(Equal("Warmed:Terminating:Wait"), "an instance that is retained meets the hook again")
	w.Expect(w.group().WarmPoolConfiguration).To(And(field("Status", "PendingDelete"), field("MaxGroupPreparedCapacity", 0)))

	spot := withImage("ami-1", "m5.large")
	spot.InstancesDistribution = &types.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: aws.Int32(0)}
	weighted := withImage("ami-1", "m5.large")
	weighted.LaunchTemplate.Overrides[0].WeightedCapacity = new("2")
	w.Expect(w.update(updateInput{MixedInstancesPolicy: spot})).To(awserr.BeInvalid("Spot"))
	w.Expect(w.update(updateInput{MixedInstancesPolicy: weighted})).To(awserr.BeInvalid("weights"))

	w.completeAll(onTerminate, "CONTINUE")
	w.Expect(w.group().WarmPoolConfiguration).To(BeNil())
	w.Expect(w.update(updateInput{MixedInstancesPolicy: spot})).To(Succeed())
}

func TestAForcedDeleteWaitsForTheWarmPool(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0, hooked(onTerminate)))
	w.putPool(poolInput{MaxGroupPreparedCapacity: aws.Int32(1), PoolState: types.WarmPoolStateRunning})
	w.Expect(w.pool()).To(Equal("Warmed:Running"))
	w.must(w.delete(true))
	w.Expect(w.pool()).To(Equal("Warmed:Terminating:Wait"))
	w.completeAll(onTerminate, "CONTINUE")
	w.Expect(w.GroupNames()).To(BeEmpty())
}

func TestARefreshReplacesTheWarmPoolLast(t *testing.T) {
	w := gated(t, awssim.Options{}, 1)
	w.putPool(poolInput{MinSize: aws.Int32(1)})
	w.completeAll(onLaunch, "CONTINUE")
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.Expect([]string{w.rollout(), w.pool()}).To(Equal([]string{"InProgress: 1 2=Pending:Wait", "Warmed:Stopped"}))
	w.replaceOne()
	w.Expect([]string{w.rollout(), w.pool()}).To(Equal([]string{"InProgress: 2", "Warmed:Terminating:Wait Warmed:Pending:Wait"}))
	w.replaceOne()
	w.Expect(w.rollout()).To(Equal("Successful: 2"))
	w.Expect(w.group().WarmPoolInstances).To(ConsistOf(field("LaunchTemplate.Version", "2")))
}

func TestInstancesComeInPagesOfFifty(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(30))
	w.putPool(poolInput{})

	var sizes []int
	for pages := autoscaling.NewDescribeWarmPoolPaginator(w.asg,
		&autoscaling.DescribeWarmPoolInput{AutoScalingGroupName: new(name)}); pages.HasMorePages(); {
		page, err := pages.NextPage(w.ctx)
		w.must(err)
		w.Expect(page.Instances).To(HaveEach(And(field("LifecycleState", "Warmed:Stopped"), HaveField("ProtectedFromScaleIn", BeNil()))))
		sizes = append(sizes, len(page.Instances))
	}
	w.Expect(sizes).To(Equal([]int{50, 20}))

	seen := map[string]bool{}
	for pages := autoscaling.NewDescribeAutoScalingInstancesPaginator(w.asg, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(w.ctx)
		w.must(err)
		w.Expect(page.AutoScalingInstances).To(HaveLen(50))
		for _, i := range page.AutoScalingInstances {
			seen[*i.InstanceId] = true
		}
	}
	w.Expect(seen).To(HaveLen(100), "the warm pool is listed too")
}
