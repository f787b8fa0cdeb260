package main

import (
	"context"
	"errors"
	"log"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// creations is how often the provider creates a fleet, unless that takes minutes.
const creations = 3

// extraCreations creates a fleet on rigs that are then thrown away. The last creation is measureFleet's.
func (c *cli) extraCreations(ctx context.Context, f fleet, aws awssim.Options) (out []figures, _ error) {
	for len(out) < creations-1 && !f.takesMinutes() {
		b, run := &rig{cli: c}, figures{fleet: f}
		err := b.open(ctx, aws)
		if err == nil {
			err = b.measureCreation(ctx, &run)
		}
		if err := errors.Join(err, b.close()); err != nil {
			return nil, err
		}
		out = append(out, run)
	}
	return out, nil
}

func (b *rig) measureCreation(ctx context.Context, out *figures) (err error) {
	log.Printf("Creating the fleet of %s", out.title())
	if out.toReady, err = b.launch(ctx, out.fleet); err != nil {
		return err
	}
	if out.creation, err = b.costAtRest(ctx); err != nil {
		return err
	}
	log.Printf("The fleet of %s was Ready after %.1f s, for %.2f s of CPU", out.title(), out.toReady.Seconds(), out.creation.cpu.Seconds())
	out.statusBytes, err = b.largestStatus(ctx)
	return err
}

// withCreations returns f with the median times of its own creation and the others.
func (f figures) withCreations(others []figures) figures {
	times, costs := []time.Duration{f.toReady}, []cost{f.creation}
	for _, other := range others {
		times, costs = append(times, other.toReady), append(costs, other.creation)
	}
	slices.Sort(times)
	f.toReady, f.creation = times[len(times)/2], summarize(costs)
	return f
}
