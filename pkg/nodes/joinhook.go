package nodes

import (
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Release 5844098 put a launch hook on each group. Until that is deleted, instances wait in it.

// A JoinHookState says what is to become of the instances in that hook.
type JoinHookState int

// The states.
const (
	JoinHookGone JoinHookState = iota
	// JoinHookOpen lets every instance through.
	JoinHookOpen
	// JoinHookShut lets only Ready nodes through, because an instance refresh ends an old node for each.
	JoinHookShut
	// JoinHookClosing also abandons the others, because a refresh that is cancelled waits for them.
	JoinHookClosing
)

func (r *reconciliation) launchResult(id string) string {
	switch state, late := r.orders.JoinHook, plan.OrZero(r.joins[id]).failure != ""; {
	case state == JoinHookOpen || r.view.nodes[id].isReady():
		return resultContinue
	case late || state == JoinHookClosing && r.view.answers():
		return resultAbandon
	}
	return ""
}

func (r *reconciliation) mayBeLaunch(h *hold) bool {
	return h.eitherHook() && r.orders.JoinHook != JoinHookGone
}
