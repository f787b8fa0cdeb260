package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

// hookCalls holds when each instance's termination hook was kept open.
type hookCalls struct {
	mu         sync.Mutex
	heartbeats map[string][]time.Time
}

func (h *hookCalls) add(c awssim.Call) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if id := c.Params.Get("InstanceId"); c.Operation == "RecordLifecycleActionHeartbeat" {
		h.heartbeats[id] = append(h.heartbeats[id], time.Now())
	}
}

// longestSilence is the longest that one of the instances went without a heartbeat since a time.
func (h *hookCalls) longestSilence(ids []string, since time.Time) (longest time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range ids {
		last := since
		for _, at := range append(h.heartbeats[id], time.Now()) {
			longest, last = max(longest, at.Sub(last)), at
		}
	}
	return longest
}

func (b *rig) instancesIn(i int, state types.LifecycleState) (ids []string) {
	g, _ := b.sim.Region(regions[0]).Group(groupName(i))
	for _, instance := range g.Instances {
		if instance.LifecycleState == state {
			ids = append(ids, *instance.InstanceId)
		}
	}
	return ids
}

// timeUntil returns how long a condition takes to hold.
func (b *rig) timeUntil(ctx context.Context, what string, done func() bool) (time.Duration, error) {
	start := time.Now()
	err := b.until(ctx, what, func(context.Context) (bool, error) { return done(), nil })
	return time.Since(start), err
}

func (b *rig) evictedPods(ctx context.Context) (n int) {
	var list corev1.PodList
	if b.cache.List(ctx, &list) != nil {
		return -1
	}
	for i := range list.Items {
		if list.Items[i].DeletionTimestamp != nil {
			n++
		}
	}
	return n
}

// measureDrains empties a large group whose pods are slow to stop, and repairs a small one beside it.
func (b *rig) measureDrains(ctx context.Context) (table, error) {
	const small, large, podsEach = 0, 1, 5
	size := b.scaled(100)
	t := table{title: fmt.Sprintf("%d drains at once, of %d pods each", size, podsEach)}
	calls := &hookCalls{heartbeats: map[string][]time.Time{}}
	b.sim.Inject(awssim.Fault{Hook: calls.add})
	kubelets := b.startKubelets(time.Second)
	defer kubelets.Stop()
	if err := errors.Join(b.applyNodeGroup(ctx, small, 1, onDemand), b.applyNodeGroup(ctx, large, size, onDemand)); err != nil {
		return t, err
	}
	if err := b.awaitReady(ctx, 2); err != nil {
		return t, err
	}
	ids := b.instancesIn(large, types.LifecycleStateInService)
	slowPod := func(id string) *corev1.Pod {
		p := podOn(kubelets.NodeName(id))
		p.Labels, p.Spec.TerminationGracePeriodSeconds = map[string]string{kubelet.SlowLabel: "true"}, new(int64(600))
		return p
	}
	if err := each(ctx, size*podsEach,
		func(ctx context.Context, i int) error { return b.kube.Client.Create(ctx, slowPod(ids[i%size])) }); err != nil {
		return t, err
	}

	log.Print("Scaling in")
	start := time.Now()
	_, err := autoscaling.NewFromConfig(awssim.ClientConfig(b.outsider.URL, regions[0], outsiderKey)).SetDesiredCapacity(ctx,
		&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(groupName(large)), DesiredCapacity: new(int32(0))})
	if err != nil {
		return t, err
	}
	first, err := b.timeUntil(ctx, "a pod is evicted", func() bool { return b.evictedPods(ctx) > 0 })
	rest, restErr := b.timeUntil(ctx, "all pods are evicted", func() bool { return b.evictedPods(ctx) == size*podsEach })
	changed, changeErr := b.changeJustAfterARead(ctx)
	_, repairErr := b.timeUntil(ctx, "the change is repaired", func() bool {
		g, _ := b.sim.Region(regions[0]).Group(groupName(small))
		return *g.MaxSize == maxSize
	})
	if err = errors.Join(err, restErr, changeErr, repairErr); err != nil {
		return t, err
	}
	t.add("Scale-in to the first eviction", "%s", seconds(first, 1))
	t.add("From there to the last", "%s", seconds(rest, 1))
	t.add("Meanwhile, another group's change to its repair, at worst", "%s", seconds(time.Since(changed), 1))

	if err := sleep(ctx, 3*poll); err != nil {
		return t, err
	}
	t.add("Longest time without a heartbeat, of the 600 s allowed", "%s", seconds(calls.longestSilence(ids, start), 0))

	if err := b.kube.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace), client.GracePeriodSeconds(0)); err != nil {
		return t, err
	}
	toEnd, err := b.timeUntil(ctx, "all hooks end",
		func() bool { return len(b.instancesIn(large, types.LifecycleStateTerminatingWait)) == 0 })
	t.add("All pods' end to the last hook's", "%s", seconds(toEnd, 1))
	return t, err
}
