package engine

import (
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// A Memory is what is kept of a resource between reconciles. Losing it costs at most
// a wait or a repeated idempotent call.
type Memory struct {
	inputs inputs

	// mayAppearUntil is when a create that may have reached AWS must have shown up.
	mayAppearUntil time.Time

	// settledAt is when any write must have shown up, a previous process's included.
	settledAt time.Time

	attempt attempt
}

// inputs change when a person acts, which ends any back-off.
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

// NewMemory returns the memory of a resource that this process has not seen before.
// lag is how long AWS may take to list what it has accepted.
func NewMemory(mg Resource, now time.Time, lag time.Duration) *Memory {
	m := &Memory{settledAt: now.Add(lag)}
	if meta.ExternalCreateIncomplete(mg) {
		m.mayAppearUntil = m.settledAt
	} else if ended := slices.MaxFunc([]time.Time{meta.GetExternalCreateSucceeded(mg), meta.GetExternalCreateFailed(mg)}, time.Time.Compare); !ended.IsZero() {
		m.mayAppearUntil = ended.Add(lag + time.Second) // The annotations hold whole seconds.
	}
	return m
}
