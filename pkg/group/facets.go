package group

import (
	"context"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// A facet is one feature of a group. All that it needs stands in its own file.
type facet struct {
	// name is the facet's field under forProvider. It also names the facet's read.
	name string

	// read is nil if the group's own describe shows the facet. Otherwise it is called only when a plan asks for it.
	read func(ctx context.Context, r *clients.Reader, in *Input) error

	// references lists the facet's references. keys is true if they give the entries of a list their keys.
	references func(block) []reference.Field
	keys       bool

	// The planner has up to three stages: steps before the one UpdateAutoScalingGroup call, parts of that call, and steps after it.
	before, after func(*planner)
	update        func(*planner) []part

	// status shows what the plan found.
	status func(*planning, Input, Result)

	// actions are the IAM actions that the read and the steps need.
	actions []string
}

// Within each stage, steps run in this order. Suspensions, hooks and attachments come before
// anything that launches or terminates, and a warm pool must be gone before weights arrive. A
// refresh comes last, because AWS refuses attachments and warm pools while one runs.
var facets = []facet{
	ownerFacet, processesFacet, hooksFacet, retentionFacet, tagsFacet, attachmentsFacet, metricsFacet, notificationsFacet,
	warmPoolFacet, placementFacet, settingsFacet, capacityFacet, launchFacet, policiesFacet, schedulesFacet, alarmsFacet, rolloutFacet,
}

// Actions lists the IAM actions that groups need.
func Actions() (all []string) {
	for _, f := range facets {
		all = append(all, f.actions...)
	}
	return all
}

// actions returns the IAM actions of Auto Scaling operations.
func actions(operations ...string) []string {
	return mapped(operations, func(operation string) string { return "autoscaling:" + operation })
}

// readList returns the read of a list that a sweep holds under the group's name.
func readList[T any](name string, sweep clients.Sweep[[]T], into func(*Input) *[]T) func(context.Context, *clients.Reader, *Input) error {
	return func(ctx context.Context, r *clients.Reader, in *Input) error {
		list, err := clients.Read(ctx, r, name, sweep, in.Name)
		*into(in) = plan.OrZero(list)
		return err
	}
}
