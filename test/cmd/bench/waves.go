package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// waveSizes are a canary, a quarter of the fleet, and the rest.
var waveSizes = []int{1, 9, 30}

const (
	waveInstances = 3

	// refreshDuration outlasts a poll, and is no multiple of one, so that no refresh ends just as it is read.
	refreshDuration = 40 * time.Second
)

// waveFigures are the cost of one new image, from the template's edit until its RolledOut condition.
type waveFigures struct {
	cost

	groups int
	total  time.Duration

	// gaps run from the end of a wave's last refresh to the call that starts the next wave's first.
	gaps []time.Duration

	// waitingCalls are the calls about a single group of the last wave while the first wave rolled.
	waitingCalls int
}

func (b *rig) measureWaves(ctx context.Context) (*waveFigures, error) {
	template, waves, err := b.launchWaves(ctx)
	if err != nil {
		return nil, err
	}
	before, err := b.costAtRest(ctx)
	if err != nil {
		return nil, err
	}

	log.Print("Rolling out a new image")
	f, start := &waveFigures{groups: len(slices.Concat(waves...))}, time.Now()
	calls := &startLog{starts: map[string]time.Time{}}
	defer b.sim.Inject(awssim.Fault{Hook: func(c awssim.Call) { calls.add(c, waves) }})()
	patch := client.RawPatch(client.Merge.Type(), []byte(`{"spec":{"forProvider":{"launchTemplateData":{"imageID":"ami-0000000b"}}}}`))
	if err := b.kube.Client.Patch(ctx, template, patch); err != nil {
		return nil, fmt.Errorf("cannot edit the template: %w", err)
	}
	if err := b.awaitRolledOut(ctx, template); err != nil {
		return nil, err
	}
	f.total = time.Since(start)
	if f.cost, err = b.costAtRest(ctx); err != nil {
		return nil, err
	}
	f.cpu -= before.cpu
	f.awsCalls -= before.awsCalls
	f.awsWrites -= before.awsWrites
	f.kubeWrites -= before.kubeWrites
	calls.mu.Lock()
	defer calls.mu.Unlock()
	f.waitingCalls = calls.waitingCalls
	f.gaps, err = b.gapsBetween(waves, calls.starts)
	return f, err
}

// launchWaves makes a template and the groups that follow it, and returns their names by wave.
func (b *rig) launchWaves(ctx context.Context) (*v1beta1.LaunchTemplate, [][]string, error) {
	template := &v1beta1.LaunchTemplate{}
	err := b.create(ctx, template, fmt.Sprintf(`
metadata: {namespace: %s, name: image}
spec:
  forProvider:
    region: %s
    launchTemplateData: {imageID: ami-0000000a, instanceType: m5.large}`, namespace, regions[0]))
	if err != nil {
		return nil, nil, err
	}
	waves, n := make([][]string, len(waveSizes)), 0
	for wave, size := range waveSizes {
		for range size {
			waves[wave] = append(waves[wave], groupName(n))
			err := b.create(ctx, &v1beta1.AutoScalingGroup{}, fmt.Sprintf(`
metadata: {namespace: %s, name: %s}
spec:
  forProvider:
    region: %s
    minSize: 0
    maxSize: %d
    desiredCapacity: %d
    launchTemplate: {launchTemplateIDRef: {name: image}}
    vpcZoneIdentifier: [subnet-0a, subnet-0b]
    instanceRefresh:
      sequence: {name: fleet, wave: %d}
      preferences: {instanceWarmup: 0}`, namespace, groupName(n), regions[0], maxSize, waveInstances, wave+1))
			if n++; err != nil {
				return nil, nil, err
			}
		}
	}
	if err := b.awaitReady(ctx, n); err != nil {
		return nil, nil, err
	}
	return template, waves, b.awaitRolledOut(ctx, template)
}

func (b *rig) awaitRolledOut(ctx context.Context, t *v1beta1.LaunchTemplate) error {
	return b.until(ctx, "the template is rolled out", func(ctx context.Context) (bool, error) {
		var now v1beta1.LaunchTemplate
		err := b.cache.Get(ctx, client.ObjectKeyFromObject(t), &now)
		c := now.GetCondition(v1beta1.TypeRolledOut)
		return c.Status == corev1.ConditionTrue && c.ObservedGeneration == t.Generation, err
	})
}

// A startLog has when each group's refresh was asked for. AWS's own start time is later, when it leaves Pending.
type startLog struct {
	mu     sync.Mutex
	starts map[string]time.Time

	waitingCalls int
}

// add also counts the calls about a single group of the last wave, until the second wave starts.
func (l *startLog) add(c awssim.Call, waves [][]string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.Operation == "StartInstanceRefresh" {
		l.starts[c.Resource] = time.Now()
	}
	if len(l.starts) <= len(waves[0]) && slices.Contains(waves[len(waves)-1], c.Resource) {
		l.waitingCalls++
	}
}

// gapsBetween fails unless each group had exactly one refresh, after those of the wave before.
func (b *rig) gapsBetween(waves [][]string, started map[string]time.Time) ([]time.Duration, error) {
	var gaps []time.Duration
	var previousEnd time.Time
	for wave, names := range waves {
		var starts, ends []time.Time
		for _, name := range names {
			g, _ := b.sim.Region(regions[0]).Group(name)
			if len(g.Refreshes) != 1 || g.Refreshes[0].EndTime == nil {
				return nil, fmt.Errorf("%s has %d refreshes, want one that has ended", name, len(g.Refreshes))
			}
			starts, ends = append(starts, started[name]), append(ends, *g.Refreshes[0].EndTime)
		}
		if gap := slices.MinFunc(starts, time.Time.Compare).Sub(previousEnd); gap < 0 {
			return nil, fmt.Errorf("wave %d started %s before the previous one ended", wave+1, -gap)
		} else if wave > 0 {
			gaps = append(gaps, gap)
		}
		previousEnd = slices.MaxFunc(ends, time.Time.Compare)
	}
	return gaps, nil
}
