package invariants

import (
	"cmp"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// An origin says what AWS has under a resource's name before the resource is applied.
type origin string

const (
	absent    origin = "absent"
	adopted   origin = "untagged, and named by the user"
	untagged  origin = "untagged"
	contested origin = "another's, and named by the user"
)

func (o origin) foreign() bool { return o == untagged || o == contested }
func (o origin) named() bool   { return o == adopted || o == contested }

// A scenario is the life of one group and one template. Faults stop after each
// round, and AWS is judged. The last round ends with deletion instead.
type scenario struct {
	Shape           shape
	Group, Template origin
	Rounds          []round

	// SlowDelete has the API server hold each DELETE, so that the finalizer can be stored meanwhile.
	SlowDelete bool `json:",omitempty"`
}

type round struct {
	// StaleEvery makes every nth read show AWS as it was StaleBy ago.
	StaleEvery int           `json:",omitempty"`
	StaleBy    time.Duration `json:",omitempty"`

	Steps []step
}

// A step arms its fault, does its deeds, and lets the provider make some calls.
type step struct {
	Fault *fault `json:",omitempty"`

	Group    *groupSpec    `json:",omitempty"`
	Template *templateSpec `json:",omitempty"`
	Outsider *outsider     `json:",omitempty"`
	Mishap   mishap        `json:",omitempty"`
	Delete   bool          `json:",omitempty"`

	// AWS refuses every write for a Refused edit. The next step Reverts it.
	Refused, Reverts bool `json:",omitempty"`

	// Referring says how Group names other resources.
	Referring referring `json:",omitempty"`

	Calls int
}

func (s scenario) String() string {
	text, _ := yaml.Marshal(s) // API types always encode.
	return string(text)
}

// GoString keeps rapid from printing pointers.
func (s scenario) GoString() string { return s.String() }

var scenarios = rapid.Custom(func(t *rapid.T) scenario {
	d := dice{t}
	origins := []origin{absent, absent, absent, absent, absent, absent, absent, adopted, adopted, adopted, untagged, contested}
	s := scenario{Shape: d.shape(), Group: oneOf(d, origins...), Template: oneOf(d, origins...)}
	group, template := d.group(s.Shape), d.template()
	refers := d.oneIn(3)
	applyGroup := func(st *step) {
		if st.Group = new(group); refers {
			st.Referring = oneOf(d, byValue, byReference, bySelector)
		}
	}

	rounds := oneOf(d, 1, 2, 2, 3, 3, 3, 4, 4)
	races := rounds == 1 && !d.oneIn(3)
	s.SlowDelete = races && d.oneIn(2)
	for n := range rounds {
		var r round
		if d.oneIn(2) {
			r.StaleEvery, r.StaleBy = 1+d.below(2), oneOf(d, timing.Lag/4, timing.Lag*9/10)
		}
		steps := 1 + d.below(6)
		replace(races, &steps, 1)
		for i := range steps + 1 {
			st := step{Calls: oneOf(d, 0, 1, 2, 3, 5, 8, 13)}
			switch kind := d.below(10); {
			case n == 0 && i == 0:
				applyGroup(&st)
				st.Template = new(template)
				replace(s.SlowDelete, &st.Calls, 0)
			case n == rounds-1 && i == steps:
				if st.Delete = true; group.ForProvider.DeletionProtection != nil {
					group = *group.DeepCopy()
					group.ForProvider.DeletionProtection = nil // It would rightly block the deletion.
					st.Group = new(group)
				}
			case kind < 4:
				group = d.editGroup(group, s.Shape)
				applyGroup(&st)
				if kind < 2 {
					template = d.editTemplate(template)
					st.Template = new(template)
				}
			case kind < 8:
				st.Outsider = d.outsider(i == 0)
			default:
				st.Mishap = oneOf(d, stripRecord, restoreRecord, restoreRecord, removeFinalizer, rotateKey, switchAccount, switchAccount)
				// A forgotten unit of vCPUs rightly keeps a group on attributes, because dropping it would resize the group.
				replace(s.Shape.Attributes && (st.Mishap == stripRecord || st.Mishap == restoreRecord), &st.Mishap, removeFinalizer)
			}
			if st.Mishap == "" && !st.Delete && d.oneIn(5) {
				st.Mishap = backUpRecord
			}
			// Once the API server has let a resource go, only the provider's memory can find what it made.
			if d.oneIn(2) && !s.SlowDelete {
				st.Fault = d.fault()
			}
			r.Steps = append(r.Steps, st)
		}
		// A round is judged once rollouts have ended, so a pause ends with it.
		if refresh := group.ForProvider.InstanceRefresh; refresh != nil && refresh.Paused && n < rounds-1 {
			group = *group.DeepCopy()
			group.ForProvider.InstanceRefresh.Paused, group.ManagementPolicies = false, xpv2.ManagementPolicies{xpv2.ManagementActionAll}
			r.Steps = append(r.Steps, step{})
			applyGroup(&r.Steps[len(r.Steps)-1])
		}
		if d.oneIn(2) {
			r.Steps[d.below(len(r.Steps))].Fault = d.lie(n == rounds-1)
		}
		s.Rounds = append(s.Rounds, r)
	}

	var templates []*templateSpec
	for _, r := range s.Rounds {
		for _, st := range r.Steps {
			if st.Template != nil {
				templates = append(templates, st.Template)
			}
		}
	}
	d.widen(templates)
	d.addRefusals(&s)
	return s
})

// addRefusals starts some rounds with an edit that AWS refuses, and its revert. The round
// before ends with another party's entries, for the refused edit to meet.
func (d dice) addRefusals(s *scenario) {
	var last step
	for n := range s.Rounds {
		r := &s.Rounds[n]
		if n > 0 && d.oneIn(3) {
			theirs := d.outsider(false)
			s.Rounds[n-1].Steps = append(s.Rounds[n-1].Steps, step{Outsider: theirs})

			group, template := d.editGroup(*last.Group, s.Shape), last.Template.DeepCopy()
			for i, field := range slotsOf(&theirs.Settings) {
				if !field.IsZero() {
					d.fill(slotsOf(&group.ForProvider.GroupSettings)[i])
				}
			}
			d.mendGroup(&group, s.Shape)
			group.ManagementPolicies = last.Group.ManagementPolicies
			d.fillSome(2, append(slotsOf(template.ForProvider.LaunchTemplateData, "keyName", "monitoring"),
				slotsOf(&template.ForProvider.TemplateSettings, "tags")...))
			dropTwins(template)

			// These come first, because the oracle needs the provider to be at rest.
			r.Steps = append([]step{
				{Group: &group, Template: template, Referring: last.Referring, Refused: true, Calls: oneOf(d, 5, 13)},
				{Group: last.Group, Template: last.Template, Referring: last.Referring, Reverts: true},
			}, r.Steps...)
			if o := r.Steps[2].Outsider; o != nil && (o.Deed == untag || o.Deed == refresh) {
				r.Steps[2].Outsider = nil
			}
		}
		for _, st := range r.Steps {
			if st.Group != nil {
				last.Group, last.Referring = st.Group, st.Referring
			}
			last.Template = cmp.Or(st.Template, last.Template)
		}
	}
}

// outsider draws another party's deed. Some are fair only while the provider is
// at rest: AWS offers no way to tell them from the provider's own lost calls.
func (d dice) outsider(atRest bool) *outsider {
	o := &outsider{Deed: oneOf(d, resize, resize, configure, configure, add, add, add, remove, remove, addVersion)}
	if atRest && d.oneIn(3) {
		o.Deed = oneOf(d, untag, refresh)
	}
	var s v1beta1.GroupSettings
	switch o.Deed {
	case resize:
		s.DesiredCapacity = new(int32(d.below(9)))
	case configure:
		d.fillSome(3, slotsOf(&s, "minSize", "maxSize", "capacityRebalance", "context", "defaultCooldown", "defaultInstanceWarmup",
			"healthCheckGracePeriod", "maxInstanceLifetime", "placementGroup", "terminationPolicies", "instanceMaintenancePolicy"))
	case add, remove:
		need(d, &s, "tags")
		d.fillSome(2, slotsOf(&s, "loadBalancerNames", "enabledMetrics", "notificationConfigurations", "lifecycleHooks", "scalingPolicies",
			"scheduledActions", "trafficSources"))
		if d.oneIn(3) {
			s.SuspendedProcesses = []string{oneOf(d, "AZRebalance", "AlarmNotification", "AddToLoadBalancer")}
		}
		spec := groupSpec{InitProvider: s}
		d.mendChildren(&spec)
		d.mendScaling(&spec)
		dropTwins(&spec)
		each(&spec, func(p *v1beta1.ScalingPolicy) { mendSteps(p.StepAdjustments) })
		s = spec.InitProvider
	}
	o.Settings = s
	return o
}
