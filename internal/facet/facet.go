// Package facet says what the engine must know about a facet: one feature of an
// AWS resource, such as a group's lifecycle hooks. Each planner lists its facets
// in its facets.go.
package facet

import (
	"context"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// A Facet belongs to a planner whose input is an Input, and whose references lie in a Block.
type Facet[Input, Block any] struct {
	// Name is the facet's field under forProvider. It also names the facet's read.
	Name string

	// Read is nil if the resource's own describe shows the facet. Otherwise it is
	// called only when a plan asks for it.
	Read Read[Input]

	// References lists the facet's references in forProvider or initProvider. They
	// write into the block when they are resolved.
	References func(Block) []reference.Field

	// Keys is true if the references give the entries of a list their keys.
	Keys bool

	// Actions are the IAM actions that the facet's read and steps need.
	Actions []string
}

// A Read puts what AWS holds of a facet into a planner's input.
type Read[Input any] func(ctx context.Context, r *clients.Reader, sourceName string, in *Input) error

// ReadList reads a list from one of an account's caches. locate returns the
// name to read, and where in the input the list belongs.
func ReadList[Input, T any](cache func(*clients.Account) *clients.Cache[[]T], locate func(*Input) (name string, into *[]T)) Read[Input] {
	return func(ctx context.Context, r *clients.Reader, sourceName string, in *Input) error {
		name, into := locate(in)
		list, err := clients.Read(ctx, r, sourceName, cache(r.Account), name)
		*into = plan.OrZero(list)
		return err
	}
}

// A GroupBlock is a group's forProvider or initProvider.
type GroupBlock struct {
	*v1beta1.GroupSettings

	// Path is the block's YAML path, with a trailing dot.
	Path string

	// Live is the group in AWS. It lets a reference keep its choice when the status is lost.
	Live *v1beta1.AutoScalingGroupObservation

	// FollowVersion has a reference to the main template also give its latest version.
	FollowVersion bool
}

// A TemplateBlock is the launchTemplateData of a template's forProvider or initProvider.
type TemplateBlock struct {
	*v1beta1.LaunchTemplateData

	// Path is the block's YAML path, with a trailing dot.
	Path string
}
