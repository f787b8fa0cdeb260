package base

import (
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// A memory is what is kept of a resource between passes. Losing it costs at most
// a wait or a repeated idempotent call.
type memory struct {
	uid types.UID

	// written is the resource version of our last write, and finalized is true
	// once we have let the resource go.
	written   string
	writtenAt time.Time
	finalized bool

	// inputs tell when a person has acted, which ends any back-off.
	inputs inputs

	// mayAppearUntil is when a create that may have reached AWS must have shown up.
	mayAppearUntil time.Time

	// settledAt is the same for any write, a previous process's included.
	settledAt time.Time

	attempt attempt
}

type inputs struct {
	generation int64
	request    string
	account    *clients.Account
}

// An attempt is the last plan that was run. It paces running the same plan
// again, whether because it failed or because AWS does not show its result.
type attempt struct {
	digest  string
	count   int
	err     error
	retryAt time.Time
}

func newMemory(mg Resource, timing clients.Timing) *memory {
	m := &memory{uid: mg.GetUID(), settledAt: time.Now().Add(timing.Lag)}
	if meta.ExternalCreateIncomplete(mg) {
		m.mayAppearUntil = m.settledAt
	} else if ended := slices.MaxFunc([]time.Time{meta.GetExternalCreateSucceeded(mg), meta.GetExternalCreateFailed(mg)}, time.Time.Compare); !ended.IsZero() {
		m.mayAppearUntil = ended.Add(timing.Lag + time.Second) // The annotations hold whole seconds.
	}
	return m
}
