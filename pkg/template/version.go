package template

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/digest"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const actionVersion = "create a version"

var (
	versionFacet        = facet{(*planner).version, []string{"ec2:DescribeLaunchTemplateVersions", "ec2:CreateLaunchTemplateVersion"}}
	defaultVersionFacet = facet{(*planner).defaultVersion, []string{"ec2:ModifyLaunchTemplate"}}
)

func (p *planner) latest() int64 { return plan.OrZero(p.Latest.VersionNumber) }

// Stale says whether the read predates a version that we know of. Building on it
// would bring back what that version removed. Once AWS has had time to catch up,
// the newer version must have been deleted.
func Stale(in Input) bool {
	latest, newest := plan.OrZero(in.Latest.VersionNumber), in.Record.Newest
	age := in.Now.Sub(time.Unix(newest.At+1, 0)) // At is rounded down.
	// Clocks differ a little, but a sighting from the far future would hold the template for good.
	return latest < plan.OrZero(in.Template.LatestVersionNumber) || latest < newest.Number && age < in.Lag && age > -time.Hour
}

// version makes a new version if the base differs from the spec. It also follows another
// party's version with one of ours, because a group on $Latest launches from the newest.
func (p *planner) version() {
	want, init := p.Spec.ForProvider.LaunchTemplateData, p.Spec.InitProvider.LaunchTemplateData
	declared := request(want)
	base, undeclared := p.findBase(declared)
	if len(undeclared) == 0 {
		p.recordBase(base)
	}
	if p.Outdated = p.DataUnresolved || len(undeclared) > 0; p.Outdated {
		p.keepData()
		if !p.DataUnresolved {
			p.refuseBase(declared, undeclared)
		}
		return
	}
	next := carried(base.LaunchTemplateData)
	wasConflicting := groupsBesideInterfaces(next)

	m := &merger{
		ledger: p.ledger, version: p.BaseVersion,
		spared: append(referenced(want), referenced(init)...),
		// Versions never change. If we made this one from the same settings, whatever
		// differs is AWS's way of writing them, and another version would differ too.
		trusted: plan.OrZero(base.VersionDescription) == description(p.BaseVersion, declared),
	}
	m.merge(declared, request(init), next)
	if p.BaseVersion != p.latest() && !m.Changed() {
		m.Changes = p.outsideChanges(declared)
	}
	if p.Outdated = m.Changed(); !p.Outdated {
		return
	}
	dropConflicts(declared, next)

	var s step
	switch {
	case reflect.ValueOf(*next).IsZero():
		s = plan.Refusal[Writer](actionVersion, plan.Path(dataField)+": AWS needs at least one setting")
	case groupsBesideInterfaces(next) && !wasConflicting:
		// Dropping either would change which traffic reaches the nodes.
		s = plan.Refusal[Writer](actionVersion,
			plan.Path(dataField)+": with the template's other settings it gives both securityGroupIDs and networkInterfaces, "+
				"which AWS cannot launch: declare the one that the template has now, and then replace it with the other")
	default:
		s = p.createVersion(declared, next, m.Delta)
	}
	s.Changes = m.Changes
	p.add(s)
}

func (p *planner) refuseBase(declared *data, undeclared []string) {
	s := plan.Refusal[Writer](actionVersion,
		fmt.Sprintf("%s: every version that the provider made or took over is deleted, and version %d has undeclared values of %s: "+
			"declare them, or make a version in AWS without them", plan.Path(dataField), p.latest(),
			v1beta1.BoundedList(undeclared, ", ", 10)))
	s.Changes = p.outsideChanges(declared)
	p.add(s)
}

// keepData leaves what the record says of the template's data as it is.
func (p *planner) keepData() {
	applied := p.ledger.Applied
	for _, name := range applied.Fields {
		if strings.HasPrefix(name, dataField) {
			p.ledger.Next.Add(plan.Key{Name: name})
		}
	}
	for list, names := range applied.Keys {
		for _, name := range names {
			if strings.HasPrefix(list, dataField) {
				p.ledger.Next.Add(plan.Key{List: list, Name: name})
			}
		}
	}
}

func (p *planner) createVersion(declared, next *data, d plan.Delta) step {
	// Without SourceVersion the data stands alone, which is how fields are dropped.
	newest := p.ledger.Next.Newest.Number
	in := &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateId:   p.Template.LaunchTemplateId,
		LaunchTemplateData: next,
		VersionDescription: new(description(newest+1, declared)),
	}
	// A retry has the same token, even after a crash. The version numbers give a new one
	// to an edit that goes from A to B and back, and to a version that someone deleted.
	in.ClientToken = new(fmt.Sprintf("%s-%d-%d-%s", p.UID, p.latest(), newest, digest.VersionRequest(in)))

	s, out := plan.NewStepWithOutput(actionVersion, Writer.CreateLaunchTemplateVersion, in)
	s.Succeeded = func(r *plan.Record) {
		d.Release(r)
		r.Newest = plan.Sighting{Number: plan.OrZero(plan.OrZero(out.LaunchTemplateVersion).VersionNumber), At: p.Now.Unix()}
		r.Versions.Base = r.Newest.Number
	}
	return s
}

// description marks the version with the given number as made from declared. Someone may
// copy the version with its description and edit it. The number tells that copy apart.
func description(number int64, declared *data) string {
	return fmt.Sprintf("Made by Crossplane (%s)", plan.Digest(strconv.FormatInt(number, 10)+digest.TemplateData(declared)))
}

// defaultVersion is left where it stands when it is removed: AWS has no default for it.
func (p *planner) defaultVersion() {
	want := p.Spec.ForProvider.DefaultVersion
	if plan.OrZero(want) == "$Latest" {
		want = new(strconv.FormatInt(p.latest(), 10))
	}
	have := strconv.FormatInt(plan.OrZero(p.Template.DefaultVersionNumber), 10)
	// The version that is wanted may be the one about to be made.
	if want == nil || *want == have || p.Outdated {
		return
	}
	s := plan.NewStep("set the default version", Writer.ModifyLaunchTemplate,
		&ec2.ModifyLaunchTemplateInput{LaunchTemplateId: p.Template.LaunchTemplateId, DefaultVersion: want})
	s.Changes = []plan.Change{{Path: plan.Path("defaultVersion"), Desired: *want, Observed: have}}
	p.add(s)
}
