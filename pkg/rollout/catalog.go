package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Catalog says what the templates of a group and its instances stand for.
type Catalog struct {
	Group *sdk.Group

	// Declared is the launch source that the spec asks for, and Previous the one that a rollout would go back to.
	Declared, Previous Source

	// Versions is nil until it is read. Known has the LaunchTemplates with the names of the group's templates.
	Versions Versions
	Known    []KnownTemplate

	// ReconcileRequest is the value of that annotation.
	ReconcileRequest string
}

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

func (v version) ref() VersionRef { return VersionRef{ID: v.id, Version: v.number} }

func (v version) String() string {
	return fmt.Sprintf("version %s of %s", v.number, cmp.Or(v.name, v.id))
}

// is says whether two versions are the same one.
func (v version) is(other version) bool {
	return v.number == other.number && (v.id == other.id && v.id != "" || v.id == "" && v.name == other.name)
}

func versionOf(t *v1beta1.LaunchTemplateSpecification) string {
	return cmp.Or(plan.OrZero(t.Version), "$Default")
}

// version resolves a template's name and an alias, as far as that is known.
func (c Catalog) version(t *v1beta1.LaunchTemplateSpecification) version {
	v := version{id: plan.OrZero(t.LaunchTemplateID), name: plan.OrZero(t.LaunchTemplateName), number: versionOf(t)}
	if v.id == "" {
		v.id = cmp.Or(c.Versions[VersionRef{Name: v.name, Version: v.number}].TemplateID, c.liveID(v.name))
	}
	for _, known := range c.Known {
		number := map[string]int64{"$Latest": known.Latest, "$Default": known.Default}[v.number]
		if known.ID == v.id && number > 0 {
			v.number = strconv.FormatInt(number, 10)
		}
	}
	v.name = cmp.Or(v.name, c.Versions[v.ref()].TemplateName)
	return v
}

// liveID returns the ID that the group has for a template's name, if it has one.
func (c Catalog) liveID(name string) string {
	for _, t := range LiveSource(c.Group).templates() {
		if plan.OrZero(t.spec.LaunchTemplateName) == name {
			return plan.OrZero(t.spec.LaunchTemplateID)
		}
	}
	return ""
}

// same says whether two versions launch the same instances.
func (c Catalog) same(a, b version) bool {
	digest := c.Versions[a.ref()].Digest
	return a.is(b) || digest != "" && digest == c.Versions[b.ref()].Digest
}

// Query asks for the versions of the spec, the group, its instances and its last refresh.
func (c Catalog) Query(rollsOut bool, history []types.InstanceRefresh) VersionQuery {
	var q VersionQuery
	add := func(to *[]VersionRef, v version) {
		if v.id != "" && !IsAlias(v.number) && !slices.Contains(*to, v.ref()) {
			*to = append(*to, v.ref())
		}
	}
	for _, t := range c.Declared.templates() {
		switch v := c.version(t.spec); {
		case t.spec.LaunchTemplateID == nil && v.name != "":
			if l := c.lookup(t.spec); !slices.Contains(q.Names, l) {
				q.Names = append(q.Names, l)
			}
			if IsAlias(versionOf(t.spec)) {
				add(&q.Others, v)
			}
		case rollsOut:
			add(&q.Awaited, v)
		default:
			add(&q.Others, v)
		}
	}
	others := slices.Concat(LiveSource(c.Group).templates(), c.Previous.templates())
	if last := lastWithSource(history); last != nil {
		others = append(others, sourceOf(last.DesiredConfiguration).templates()...)
	}
	for _, t := range others {
		add(&q.Others, c.version(t.spec))
	}
	for _, n := range c.countBySource() {
		add(&q.Others, n.version())
	}
	slices.SortFunc(q.Others, func(a, b VersionRef) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Version, b.Version)) })
	return q
}

// lookup asks which template has the declared name. A group keeps the ID of a template
// that was deleted and made again. Asking in every sweep would cost a settled fleet
// calls, so the question is asked again only when something points to that.
func (c Catalog) lookup(t *v1beta1.LaunchTemplateSpecification) Lookup {
	name := plan.OrZero(t.LaunchTemplateName)
	l := Lookup{
		VersionRef: VersionRef{Name: name, Version: versionOf(t)}, Expected: c.liveID(name), Trigger: c.ReconcileRequest,
		Repeat: strings.Contains(strings.ToLower(c.Group.LastLaunchFailure), "launch template"),
	}
	for _, known := range c.Known {
		if known.Name == name && known.ID != l.Expected {
			l.Trigger += " " + known.ID
		}
	}
	return l
}

// DoubtsNames says whether a declared name may stand for another template than the group's.
func (c Catalog) DoubtsNames() bool {
	return slices.ContainsFunc(c.Declared.templates(), func(t slot) bool {
		l := c.lookup(t.spec)
		return t.spec.LaunchTemplateID == nil && l.Expected != "" && (l.Trigger != "" || l.Repeat)
	})
}

// Renamed returns a change for each declared name that has passed to another template.
func (c Catalog) Renamed() []plan.Change {
	var d plan.Delta
	for _, t := range c.Declared.templates() {
		v := c.version(t.spec)
		if live := c.liveID(v.name); t.spec.LaunchTemplateID == nil && live != "" && live != v.id {
			d.Note(t.path+".launchTemplateName", v.name+" ("+v.id+")", v.name+" ("+live+")")
		}
	}
	return d.Changes
}

// Data returns what a version holds, if it was read and AWS lists it.
func (c Catalog) Data(t *v1beta1.LaunchTemplateSpecification) (data Version, known bool) {
	data, known = c.Versions[c.version(t).ref()]
	return data, known
}

// MovableTemplates names the templates that a group follows by name or under an alias.
// What those stand for can change while the group does not.
func MovableTemplates(spec *v1beta1.GroupSettings, g *sdk.Group) []string {
	declared := Source{spec.LaunchTemplate, spec.MixedInstancesPolicy, nil}
	var names []string
	for _, t := range LiveSource(g).templates() {
		byName := plan.OrZero(declared.at(t.path)).LaunchTemplateName != nil
		if name := plan.OrZero(t.spec.LaunchTemplateName); (byName || IsAlias(versionOf(t.spec))) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
