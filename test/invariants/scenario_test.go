package invariants

import (
	"time"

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
	Delete   bool          `json:",omitempty"`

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
	for n := range rounds {
		var r round
		if d.oneIn(2) {
			r.StaleEvery, r.StaleBy = 1+d.below(2), oneOf(d, timing.Lag/4, timing.Lag*9/10)
		}
		steps := 1 + d.below(6)
		for i := range steps + 1 {
			st := step{Calls: oneOf(d, 0, 1, 2, 3, 5, 8, 13)}
			switch kind := d.below(8); {
			case n == 0 && i == 0:
				applyGroup(&st)
				st.Template = new(template)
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
			default:
				st.Outsider = d.outsider(i == 0)
			}
			if d.oneIn(2) {
				st.Fault = d.fault()
			}
			r.Steps = append(r.Steps, st)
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
	return s
})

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
		d.fillSome(2, slotsOf(&s, "loadBalancerNames", "enabledMetrics", "notificationConfigurations", "lifecycleHooks", "scalingPolicies", "scheduledActions", "trafficSources"))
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

func (d dice) fault() *fault {
	f := &fault{After: d.below(3), Times: 1}
	f.Kind = oneOf(d, throttle, serverError, lostReply, lostReply, conflict, crashBefore, crashAfter, crashAfter)
	switch f.Kind {
	case conflict:
		f.On = kubeWrite
	case throttle:
		f.On = oneOf(d, awsWrite, awsRead)
	default:
		f.On = oneOf(d, awsWrite, awsWrite, kubeWrite, awsRead)
	}
	// The SDK makes three attempts, so it takes three for the provider to see an error.
	if (f.Kind == serverError || f.Kind == lostReply) && d.oneIn(2) {
		f.Times = 3
	}
	return f
}
