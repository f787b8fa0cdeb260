package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// restarts is how often the provider is restarted.
const restarts = 5

// A cost is what the provider has spent.
type cost struct {
	usage

	awsCalls, awsWrites, kubeWrites int
}

// figures are one fleet's.
type figures struct {
	fleet

	toReady, toRepair time.Duration
	statusBytes       int

	// settled is the cost of so many polls, and has the memory at their end.
	creation, settled, restart cost
	polls                      int
}

func (b *rig) measureFleet(ctx context.Context, f fleet) (out figures, err error) {
	out = figures{fleet: f, polls: f.polls(b.Polls)}
	if err := b.measureCreation(ctx, &out); err != nil {
		return out, err
	}
	if err := b.measurePolls(ctx, &out); err != nil {
		return out, err
	}
	runs := make([]cost, restarts)
	for i := range runs {
		if runs[i], err = b.measureRestart(ctx, f); err != nil {
			return out, err
		}
	}
	out.restart = summarize(runs)
	return out, nil
}

// measurePolls watches a settled fleet, and then waits for one repair.
func (b *rig) measurePolls(ctx context.Context, out *figures) error {
	// The window begins between two sweeps, so it ends between two. The change
	// follows its last sweep, and is found by the first one after it.
	before, err := b.costAtRest(ctx)
	if err != nil {
		return err
	}
	log.Printf("Watching %d polls of %s", out.polls, out.title())
	end := time.Now().Add(time.Duration(out.polls) * poll)
	if err := sleep(ctx, time.Until(end)-poll); err != nil {
		return err
	}
	changed, err := b.changeJustAfterARead(ctx)
	if err = errors.Join(err, sleep(ctx, time.Until(end))); err != nil {
		return err
	}
	// Reading the metrics costs the provider CPU, which is no part of a poll.
	atEnd, usageErr := b.provider.usage()
	out.settled, err = b.cost(ctx)
	if err = errors.Join(usageErr, err); err != nil {
		return err
	}
	out.settled.cpu = atEnd.cpu - before.cpu
	out.settled.awsCalls -= before.awsCalls
	out.settled.kubeWrites -= before.kubeWrites

	err = b.until(ctx, "the change is repaired", func(context.Context) (bool, error) {
		g, ok := b.sim.Region(regions[0]).Group(groupName(0))
		return ok && *g.MaxSize == maxSize, nil
	})
	if out.toRepair = time.Since(changed); err != nil {
		return err
	}
	return b.lull(ctx)
}

// summarize returns the median CPU time of several runs, because one run's varies
// by a quarter, and the worst of their peaks and counts.
func summarize(runs []cost) cost {
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	out := runs[len(runs)/2]
	for _, run := range runs {
		out.peak = max(out.peak, run.peak)
		out.awsCalls = max(out.awsCalls, run.awsCalls)
		out.awsWrites = max(out.awsWrites, run.awsWrites)
		out.kubeWrites = max(out.kubeWrites, run.kubeWrites)
	}
	return out
}

// changeJustAfterARead changes a group at the worst moment, and returns that moment.
func (b *rig) changeJustAfterARead(ctx context.Context) (time.Time, error) {
	read := make(chan struct{})
	b.sim.Inject(awssim.Fault{
		Match: func(c awssim.Call) bool { return !c.Write && c.Names(groupName(0)) },
		Times: 1, AfterApply: true, Hook: func(awssim.Call) { close(read) },
	})
	select {
	case <-ctx.Done():
		return time.Time{}, fmt.Errorf("cannot wait for a sweep: %w", ctx.Err())
	case <-read:
	}
	now := time.Now()
	_, err := autoscaling.NewFromConfig(awssim.ClientConfig(b.outsider.URL, regions[0], outsiderKey)).UpdateAutoScalingGroup(ctx,
		&autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: new(groupName(0)), MaxSize: new(int32(maxSize + 1))})
	if err != nil {
		return now, fmt.Errorf("cannot change a group: %w", err)
	}
	return now, nil
}

// measureRestart returns what a new process spends until it has read every group and rests.
func (b *rig) measureRestart(ctx context.Context, f fleet) (cost, error) {
	log.Print("Restarting")
	seen := &nameSet{names: map[string]bool{}}
	defer b.sim.Inject(awssim.Fault{Hook: seen.add})()
	if err := b.restart(ctx); err != nil {
		return cost{}, err
	}
	if err := b.until(ctx, "every group is read", func(context.Context) (bool, error) { return seen.len() == f.groups, nil }); err != nil {
		return cost{}, err
	}
	return b.costAtRest(ctx)
}

// costAtRest also waits for events, which are sent one by one long after they happen.
func (b *rig) costAtRest(ctx context.Context) (cost, error) {
	for {
		before, err := b.provider.kubeWrites(ctx)
		if err = errors.Join(err, b.lull(ctx)); err != nil {
			return cost{}, err
		}
		if c, err := b.cost(ctx); err != nil || c.kubeWrites == before {
			return c, err
		}
	}
}

func (b *rig) cost(ctx context.Context) (cost, error) {
	writes, writesErr := b.provider.kubeWrites(ctx)
	u, usageErr := b.provider.usage()
	return cost{usage: u, awsCalls: int(b.calls.Load()), awsWrites: b.awsWrites(), kubeWrites: writes}, errors.Join(writesErr, usageErr)
}

// A nameSet holds the groups that have been described.
type nameSet struct {
	mu    sync.Mutex
	names map[string]bool
}

func (s *nameSet) add(c awssim.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range c.Params {
		if strings.HasPrefix(key, "AutoScalingGroupNames.") {
			s.names[c.Params.Get(key)] = true
		}
	}
}

func (s *nameSet) len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.names)
}
