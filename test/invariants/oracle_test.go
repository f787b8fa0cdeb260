package invariants

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A wish is one version of a spec.
type wish struct {
	generation        int64
	policies          xpv2.ManagementPolicies
	declared, initial facts

	external, gradual, refreshes bool

	// rolled is what takes a new refresh or template version to change.
	rolled string

	// refused is true if AWS refused every write for this version. void then has what it declared in vain.
	refused bool
	void    map[string]bool
}

func groupWish(s groupSpec) wish {
	f := s.ForProvider
	w := wish{
		generation: math.MaxInt64, policies: s.ManagementPolicies, declared: groupFacts(f.GroupSettings),
		initial:  groupFacts(s.InitProvider),
		external: f.ScalingMode == v1beta1.ScalingModeExternal, gradual: f.MaxSizeReduction == v1beta1.MaxSizeReductionGradual,
		refreshes: f.InstanceRefresh != nil,
	}
	w.rolled = fmt.Sprint(w.declared.under("launch"))
	if w.external && w.declared.has("desiredCapacity") {
		w.initial["desiredCapacity"] = w.declared["desiredCapacity"]
		delete(w.declared, "desiredCapacity")
	}
	return w
}

func templateWish(s templateSpec) wish {
	w := wish{generation: math.MaxInt64, policies: s.ManagementPolicies, declared: templateFacts(s.ForProvider.TemplateSettings),
		initial: templateFacts(s.InitProvider)}
	w.rolled = fmt.Sprint(w.declared.under("data"))
	if v := s.ForProvider.DefaultVersion; v != nil {
		w.declared["defaultVersion"] = *v
	}
	return w
}

// releases says whether a field is left to initProvider. A template's device is left there whole.
func (w wish) releases(path string) bool {
	only := func(path string) bool { return w.initial.has(path) && !w.declared.has(path) }
	entry, _, nested := strings.Cut(path, "].")
	return only(path) || nested && strings.HasPrefix(path, "data.devices[") && only(entry+"]")
}

func (w wish) may(a xpv2.ManagementAction) bool {
	return slices.Contains(w.policies, a) || slices.Contains(w.policies, xpv2.ManagementActionAll)
}

// A subject is the history of one resource, from which the oracle works out what AWS may hold.
type subject struct {
	noun   string
	origin origin

	// wishes are all the versions so far. The provider is known to have left behind those before seen.
	wishes []wish
	seen   int

	// AWS was last judged when it held before (nil if it lacked the resource) and
	// wishes[since] was the spec. Others have written outside since.
	since   int
	judged  bool
	before  facts
	outside map[string][]string

	// These follow the provider's writes.
	creates             int
	unfinished, stamped bool
	deleting            bool

	// unguarded is true if the resource was deleted with no finalizer: it had been removed, or an adoption had not begun.
	unguarded bool

	// stays is true if the resource's deletion rightly waits for a person.
	stays bool

	// rolledAt is seen as it was at the last refresh or version, and spare counts
	// those that are due for other reasons than an edit.
	rolledAt, spare int

	// homed is true once the provider has been at rest with the resource in its account.
	homed bool

	// forgot is true if the record was stripped or restored since AWS was last judged. A
	// restored one may list what the wishes before recalled declared.
	forgot   bool
	recalled int
	backup   backup
}

func (s *subject) latest() wish { return s.wishes[len(s.wishes)-1] }

// inForce says whether the provider could be acting on a version that passes a test.
func (s *subject) inForce(test func(wish) bool) bool {
	return slices.ContainsFunc(s.wishes[s.seen:], test)
}

func (s *subject) saw(generation int64) {
	for s.seen+1 < len(s.wishes) && s.wishes[s.seen+1].generation <= generation {
		s.seen++
	}
}

func (s *subject) wrote(f facts) {
	for path, value := range f {
		s.outside[path] = append(s.outside[path], value)
	}
}

// enforced says whether the latest spec must be in AWS by the end of the round.
func (s *subject) enforced(exists bool) bool {
	w := s.latest()
	untouched := len(s.wishes) == 1 && len(s.outside) == 0 && s.origin == absent
	return !s.origin.foreign() &&
		(exists && w.may(xpv2.ManagementActionUpdate) || w.may(xpv2.ManagementActionCreate) && (!exists || untouched))
}

// judge says how AWS differs from what it should hold. live is nil if it lacks the resource.
func (s *subject) judge(live facts) error {
	if !s.enforced(live != nil) {
		return nil
	}
	if live == nil {
		return fmt.Errorf("invariant 1: the %s was not created", s.noun)
	}
	paths := maps.Clone(live)
	maps.Copy(paths, s.before)
	for _, w := range s.wishes[s.since:] {
		maps.Copy(paths, w.declared)
		maps.Copy(paths, w.initial)
	}
	for path := range s.outside {
		paths[path] = ""
	}
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		rule, allowed := s.allowed(path, live)
		for i, value := range allowed {
			allowed[i] = facts{path: value}.get(path)
		}
		if allowed != nil && !slices.Contains(allowed, live.get(path)) {
			errs = append(errs, fmt.Errorf("%s: the %s has %s = %q, want one of %q", rule, s.noun, path, live.get(path),
				slices.Compact(slices.Sorted(slices.Values(allowed)))))
		}
	}
	return errors.Join(errs...)
}

// settle starts a new history from what AWS holds, if that was judged.
func (s *subject) settle(live facts) {
	w := s.latest()
	if w.may(xpv2.ManagementActionCreate) || w.may(xpv2.ManagementActionUpdate) {
		s.unfinished = false
	}
	if s.enforced(live != nil) {
		s.since, s.judged, s.before, s.outside = len(s.wishes)-1, true, live, map[string][]string{}
		if s.homed = true; w.may(xpv2.ManagementActionUpdate) {
			s.forgot, s.recalled = false, 0
		}
	}
}

// allowed applies the rules for who owns a field. Where the outcome depends on
// which versions the provider saw, it returns each. Nil allows anything.
func (s *subject) allowed(path string, live facts) (rule string, allowed []string) {
	wishes, last := s.wishes[s.since:], s.latest()
	if value, ok := last.declared[path]; ok {
		if path == "maxSize" && last.gradual && !last.declared.has("desiredCapacity") {
			value = max(value, live["desiredCapacity"]) // Sizes have one digit.
		}
		return "invariant 1, declared", []string{value}
	}
	if leaf(path) == "onDemandAllocationStrategy" || path == "defaultVersion" {
		return "", nil // AWS's default follows the overrides, or there is none.
	}

	var declared, initial []string
	released := false
	for _, w := range wishes {
		if w.declared.has(path) && !w.void[unitOf(path)] {
			declared = append(declared, w.declared[path])
			if path == "maxSize" && w.gradual { // The maximum may have stopped at a live size.
				declared = append(declared, s.outside["desiredCapacity"]...)
			}
		}
		if s.before == nil {
			initial = append(initial, w.initial[path])
		}
		released = released || w.releases(path)
	}
	outside, was := s.outside[path], []string{s.before[path]}
	if s.before == nil {
		was = initial
	}
	switch {
	case path == "desiredCapacity":
		return "invariant 3, size", slices.Concat(was, declared, outside, s.bounds())
	case s.forgot && (declared != nil || s.before == nil ||
		slices.ContainsFunc(s.wishes[:s.recalled], func(w wish) bool { return w.declared.has(path) })):
		if path == "warmPool.minSize" || path == "warmPool.maxGroupPreparedCapacity" {
			declared = append(declared, "0") // A pool is emptied before it is deleted, and the record can be lost in between.
		}
		return "invariant 3, perhaps forgotten or wrongly recalled", slices.Concat([]string{""}, was, declared, outside, s.initials(path))
	case hasConflicts(path) && (declared == nil || released), !strings.HasPrefix(path, "data.") && s.shaken(path):
		return "invariant 3, part of something that changed", slices.Concat([]string{""}, was, declared, outside, s.initials(path))
	case declared == nil && outside != nil && s.before != nil:
		return "invariant 3, another party's", slices.Clone(outside[len(outside)-1:])
	case declared == nil:
		return "invariant 3, never declared", slices.Concat(was, outside)
	case kept(path):
		return "invariant 3, kept", slices.Concat(was, declared, outside)
	case released:
		return "invariant 3, moved to initProvider", slices.Concat([]string{""}, was, declared, outside)
	case s.judged && wishes[0].declared.has(path):
		return "invariant 1, removed", slices.Concat([]string{""}, outside)
	}
	return "invariant 1, added and removed", slices.Concat([]string{""}, was, outside)
}

func (s *subject) initials(path string) (all []string) {
	for _, w := range s.wishes[s.since:] {
		if s.before == nil {
			all = append(all, w.initial[path])
		}
	}
	return all
}

// bounds are the sizes that AWS may have moved the group to by itself.
func (s *subject) bounds() []string {
	all := slices.Concat(s.outside["minSize"], s.outside["maxSize"], s.initials("minSize"))
	for _, w := range s.wishes[s.since:] {
		all = append(all, w.declared["minSize"], w.declared["maxSize"])
	}
	return all
}

// kept says whether AWS cannot clear a field.
func kept(path string) bool {
	return slices.Contains(placements, path) ||
		slices.Contains([]string{"minSize", "maxSize", "launch"}, path) ||
		slices.Contains([]string{"impairedZoneHealthCheckBehavior", "roleARN", "notificationMetadata"}, leaf(path))
}

// shaken says whether something that a field is part of may have been replaced, taking the field with it.
func (s *subject) shaken(path string) bool {
	var wholes []string
	switch first, _, nested := strings.Cut(path, "."); {
	case strings.Contains(path, "]."):
		wholes = []string{path[:strings.LastIndex(path, ".")]}
	case leaf(path) == "spotInstancePools":
		wholes = []string{"launch", "launch.spotAllocationStrategy"}
	case leaf(path) == "onDemandBaseCapacity", leaf(path) == "onDemandPercentageAboveBaseCapacity":
		wholes = []string{"launch", "launch.distributionSegments"}
	case leaf(path) == "distributionSegments":
		wholes = []string{"launch", "launch.onDemandBaseCapacity", "launch.onDemandPercentageAboveBaseCapacity"}
	case leaf(path) == "capacityReservationTarget":
		wholes = []string{first + ".capacityReservationPreference"}
	case nested && (first == "launch" || first == "warmPool"):
		wholes = []string{first}
	}
	wishes := s.wishes[s.since:]
	return slices.ContainsFunc(wholes, func(whole string) bool {
		return s.outside[whole] != nil || slices.ContainsFunc(wishes, func(w wish) bool {
			return w.declared[whole] != wishes[0].declared[whole] ||
				w.declared.has(whole) && w.declared[whole] != s.before[whole] ||
				s.before == nil && w.initial[whole] != wishes[0].initial[whole]
		})
	})
}
