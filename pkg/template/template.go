// Package template holds all that is particular to a LaunchTemplate. Create, Update and Delete
// plan its calls, and do no I/O. Kind feeds them for the engine.
package template

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

type option = func(*ec2.Options)

// Writer lists every EC2 call that a plan can make.
type Writer interface {
	CreateLaunchTemplate(context.Context, *ec2.CreateLaunchTemplateInput, ...option) (*ec2.CreateLaunchTemplateOutput, error)
	CreateLaunchTemplateVersion(context.Context, *ec2.CreateLaunchTemplateVersionInput,
		...option) (*ec2.CreateLaunchTemplateVersionOutput, error)
	ModifyLaunchTemplate(context.Context, *ec2.ModifyLaunchTemplateInput, ...option) (*ec2.ModifyLaunchTemplateOutput, error)
	DeleteLaunchTemplate(context.Context, *ec2.DeleteLaunchTemplateInput, ...option) (*ec2.DeleteLaunchTemplateOutput, error)
	CreateTags(context.Context, *ec2.CreateTagsInput, ...option) (*ec2.CreateTagsOutput, error)
	DeleteTags(context.Context, *ec2.DeleteTagsInput, ...option) (*ec2.DeleteTagsOutput, error)
}

// Input is everything that a plan depends on.
type Input struct {
	// Name is the template's name in AWS, Owner our value of the owner tag, and
	// UID the Kubernetes resource's.
	Name, Owner, UID string

	// Spec has its references resolved, and what a Secret holds as its userData.
	Spec v1beta1.LaunchTemplateSpec

	// Record is what was applied.
	Record plan.Record

	// Adopting is true until a template that we did not create has our tag.
	Adopting bool

	// ReadOnly is true if the template may not be updated, so that a missing owner
	// tag is no difference.
	ReadOnly bool

	// DataUnresolved is true if a broken reference or Secret leaves a gap in the
	// spec's launchTemplateData. No version can then be planned.
	DataUnresolved bool

	// Now is the time, and Lag how long AWS may take to list what it accepted.
	Now time.Time
	Lag time.Duration

	// Template is the observed template, and Latest its latest version.
	Template types.LaunchTemplate
	Latest   types.LaunchTemplateVersion
	// Base is the last version that the provider made or took over, or nil if AWS has none.
	Base *types.LaunchTemplateVersion
}

// A Result is a plan, and what the status should say beside it.
type Result struct {
	plan.Plan[Writer]

	// Outdated is true if the latest version differs from the spec, or another party made it.
	Outdated bool
	// BaseVersion is the number of the last version that the provider made or took over, if it is known.
	BaseVersion int64
}

type step = plan.Step[Writer]

type planner struct {
	Input
	Result

	ledger *plan.Ledger
}

func newPlanner(in Input) *planner {
	return &planner{Input: in, ledger: plan.NewLedger(in.Record)}
}

// A facet is one feature of a template: its planner, and the IAM actions that it needs.
type facet struct {
	plan    func(*planner)
	actions []string
}

// Steps run in this order.
var facets = []facet{ownerFacet, tagsFacet, versionFacet, defaultVersionFacet}

// Actions lists the IAM actions that templates need.
func Actions() (all []string) {
	for _, f := range facets {
		all = append(all, f.actions...)
	}
	return append(all, imageActions...)
}

// Update plans for a template that exists and is not Stale.
func Update(in Input) Result {
	p := newPlanner(in)
	if p.latest() > in.Record.Newest.Number {
		p.ledger.Next.Newest = plan.Sighting{Number: p.latest(), At: p.Now.Unix()}
	}
	for _, f := range facets {
		f.plan(p)
	}
	if p.Adopting && !p.ReadOnly {
		p.StampOnly()
	}
	p.Result.Record = p.ledger.Next
	return p.Result
}

func (p *planner) add(steps ...step) { p.Steps = append(p.Steps, steps...) }
