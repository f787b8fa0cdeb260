package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Memory is what is kept of a resource between reconciles. Losing it costs at most
// a wait or a repeated idempotent call.
type Memory struct {
	inputs inputs

	// mayAppearUntil is when a create that may have reached AWS must have shown up.
	mayAppearUntil time.Time

	// settledAt is when any write must have shown up, a previous process's included.
	settledAt time.Time

	// justReset holds the fields that were reset before settledAt.
	justReset []plan.Reset

	// sentCreate is true once a create may have reached AWS.
	sentCreate bool
	// releasedName is a former external name under which AWS has nothing of ours.
	releasedName string

	presence presence
	attempt  attempt
	repairs  repairs

	// secretDigest stands for the Secret that AWS last matched, and warnings for those last given.
	secretDigest, warnings string
}

// inputs change when a person acts, which ends any back-off.
type inputs struct {
	generation  int64
	annotations string
	account     *clients.Account
	name        string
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
	ended := slices.MaxFunc([]time.Time{meta.GetExternalCreateSucceeded(mg), meta.GetExternalCreateFailed(mg)}, time.Time.Compare)
	switch {
	case meta.ExternalCreateIncomplete(mg) || ended.After(now):
		m.mayAppearUntil = m.settledAt
	case !ended.IsZero():
		m.mayAppearUntil = ended.Add(lag + time.Second) // The annotations hold whole seconds.
	}
	return m
}

// SettledAt returns when every write must have shown up in AWS's reads.
func (m *Memory) SettledAt() time.Time { return m.settledAt }

// SentCreate says whether a create of this process may have reached AWS.
func (m *Memory) SentCreate() bool { return m.sentCreate }

// noticeUserAction ends any back-off and discards what was read, after an edit, a
// request by annotation or a change of credentials.
func (e *Engine[R, S, W]) noticeUserAction() {
	before, now := e.Memory.inputs,
		inputs{generation: e.Resource.GetGeneration(), annotations: requests(e.Resource), account: e.Reader.Account, name: e.Name}
	if now == before {
		return
	}
	e.Memory.inputs, e.Memory.attempt, e.Memory.repairs, e.Memory.releasedName = now, attempt{}, nil, ""
	if now.account != before.account || now.name != before.name {
		e.Memory.presence = presence{}
	}
	if before.account != nil {
		e.Reader.InvalidateAll(e.Name)
	}
}

// requests digests the annotations by which a person asks for something.
func requests(mg Resource) string {
	asked := map[string]string{}
	for key, value := range mg.GetAnnotations() {
		if key == meta.AnnotationKeyReconcileRequestedAt || strings.HasPrefix(key, v1beta1.Group+"/") && key != plan.RecordAnnotation {
			asked[key] = value
		}
	}
	return plan.Digest(asked)
}
