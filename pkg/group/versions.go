package group

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/versions"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A KnownTemplate is a launch template as its LaunchTemplate resource shows it. It
// tells for free what would otherwise cost a call in every sweep.
type KnownTemplate struct {
	ID, Name        string
	Latest, Default int64
}

// A version is a template version, with as much resolved as is known.
type version struct {
	id, name, number string
}

func (v version) ref() versions.Ref { return versions.Ref{ID: v.id, Version: v.number} }

func (v version) String() string {
	return fmt.Sprintf("version %s of %s", v.number, cmp.Or(v.name, v.id))
}

// is says whether two versions are the same one.
func (v version) is(other version) bool {
	return v.number == other.number && (v.id == other.id && v.id != "" || v.id == "" && v.name == other.name)
}

// readVersions is the read of SourceVersions.
func readVersions(ctx context.Context, r *clients.Reader, sourceName string, in *Input) error {
	p := newPlanner(*in)
	set, err := versions.Read(ctx, r, sourceName, p.versionQuery(p.declaredSource(p.launchSource())))
	in.Versions = set
	if in.Spec.ForProvider.InstanceRefresh == nil && in.Record.Refresh.State != stateStarted && !stopped(in.Record.Refresh.State) {
		return nil // No rollout depends on it, so nothing waits for this read or fails with it.
	}
	return err
}

// versionsRead says whether the data of versions can be planned from, and asks for it if not.
func (p *planner) versionsRead() bool {
	return !p.CompareData || p.read(SourceVersions) && p.Versions != nil
}

// versionData returns what a version of the spec or the group holds, and asks for it if it
// was not read. It is not known until then, nor if AWS does not list the version.
func (p *planner) versionData(t *v1beta1.LaunchTemplateSpecification) (data versions.Version, known bool) {
	if p.versionsRead() {
		data, known = p.Versions[p.version(t).ref()]
	}
	return data, known
}

// versionQuery asks for the versions of the spec, the group, its instances and its last refresh.
func (p *planner) versionQuery(declared source) versions.Query {
	var q versions.Query
	add := func(to *[]versions.Ref, v version) {
		if v.id != "" && !versions.IsAlias(v.number) && !slices.Contains(*to, v.ref()) {
			*to = append(*to, v.ref())
		}
	}
	for _, t := range declared.templates() {
		switch v := p.version(t.spec); {
		case t.spec.LaunchTemplateID == nil && v.name != "":
			if l := p.lookup(t.spec); !slices.Contains(q.Names, l) {
				q.Names = append(q.Names, l)
			}
			if versions.IsAlias(versionOf(t.spec)) {
				add(&q.Others, v)
			}
		case p.want.InstanceRefresh != nil:
			add(&q.Awaited, v)
		default:
			add(&q.Others, v)
		}
	}
	others := p.liveSource().templates()
	if last := lastWithSource(p.Refreshes); last != nil {
		others = append(others, sourceOf(last.DesiredConfiguration).templates()...)
	}
	for _, t := range others {
		add(&q.Others, p.version(t.spec))
	}
	for _, c := range p.cohorts() {
		add(&q.Others, c.version())
	}
	slices.SortFunc(q.Others, func(a, b versions.Ref) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Version, b.Version)) })
	return q
}

func versionOf(t *v1beta1.LaunchTemplateSpecification) string {
	return cmp.Or(plan.OrZero(t.Version), defaultVersion)
}

// version resolves a template's name and an alias, as far as that is known.
func (p *planner) version(t *v1beta1.LaunchTemplateSpecification) version {
	v := version{id: plan.OrZero(t.LaunchTemplateID), name: plan.OrZero(t.LaunchTemplateName), number: versionOf(t)}
	if v.id == "" {
		v.id = cmp.Or(p.Versions[versions.Ref{Name: v.name, Version: v.number}].TemplateID, p.liveID(v.name))
	}
	for _, known := range p.KnownTemplates {
		number := map[string]int64{"$Latest": known.Latest, defaultVersion: known.Default}[v.number]
		if known.ID == v.id && number > 0 {
			v.number = strconv.FormatInt(number, 10)
		}
	}
	v.name = cmp.Or(v.name, p.Versions[v.ref()].TemplateName)
	return v
}

// liveID returns the ID that the group has for a template's name, if it has one.
func (p *planner) liveID(name string) string {
	for _, t := range p.liveSource().templates() {
		if plan.OrZero(t.spec.LaunchTemplateName) == name {
			return plan.OrZero(t.spec.LaunchTemplateID)
		}
	}
	return ""
}

// same says whether two versions launch the same instances.
func (p *planner) same(a, b version) bool {
	digest := p.Versions[a.ref()].Digest
	return a.is(b) || digest != "" && digest == p.Versions[b.ref()].Digest
}

// lookup asks which template has the declared name. A group keeps the ID of a template
// that was deleted and made again. Asking in every sweep would cost a settled fleet
// calls, so the question has an occasion only when something points to that.
func (p *planner) lookup(t *v1beta1.LaunchTemplateSpecification) versions.Lookup {
	name := plan.OrZero(t.LaunchTemplateName)
	l := versions.Lookup{
		Ref: versions.Ref{Name: name, Version: versionOf(t)}, Expected: p.liveID(name), Occasion: p.ReconcileRequest,
		Repeat: strings.Contains(strings.ToLower(p.have.LastLaunchFailure), "launch template"),
	}
	for _, known := range p.KnownTemplates {
		if known.Name == name && known.ID != l.Expected {
			l.Occasion += " " + known.ID
		}
	}
	return l
}

// doubtsNames says whether a declared name may stand for another template than the group's.
func (p *planner) doubtsNames(declared source) bool {
	return slices.ContainsFunc(declared.templates(), func(t slot) bool {
		l := p.lookup(t.spec)
		return t.spec.LaunchTemplateID == nil && l.Expected != "" && (l.Occasion != "" || l.Repeat)
	})
}

// followNames notes each declared name that has passed to another template.
func (p *planner) followNames(l *launch, declared source) {
	for _, t := range declared.templates() {
		v := p.version(t.spec)
		if live := p.liveID(v.name); t.spec.LaunchTemplateID == nil && live != "" && live != v.id {
			l.Note(t.path+".launchTemplateName", v.name+" ("+v.id+")", v.name+" ("+live+")")
		}
	}
}

// MovableTemplates names the templates that the group follows by name or under an alias.
// What those stand for can change while the group does not.
func MovableTemplates(in Input) []string {
	declared := source{in.Spec.ForProvider.LaunchTemplate, in.Spec.ForProvider.MixedInstancesPolicy, nil}
	var names []string
	for _, t := range (source{in.Group.LaunchTemplate, in.Group.MixedInstancesPolicy, nil}).templates() {
		byName := plan.OrZero(declared.at(t.path)).LaunchTemplateName != nil
		if name := plan.OrZero(t.spec.LaunchTemplateName); (byName || versions.IsAlias(versionOf(t.spec))) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
