package plugin

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var (
	fleets = flag.Int("fleets", 4, "how many fleets the property test of disruptions draws")
	edits  = flag.Int("edits", 6, "how many edits it draws for each")
)

// A drawnFleet is two templates and some groups, of which each setting is drawn from a few choices.
type drawnFleet struct {
	*world
	d drawer
	// settings holds each resource's, by the names in choices.
	settings map[string]map[string]string
}

const (
	fleetGroups = 4
	// namesVersion3 may have to wait for a version, so no group starts with it.
	namesVersion3 = `forProvider: {launchTemplate: {launchTemplateName: blue, version: "3"}}`
)

var choices = map[string][]string{
	"image": {image("a"), image("b"), followsImage("minAge: 0s"), followsImage("minAge: 0s, exclude: [ami-0000000c]")},
	"pool":  {"a", "b"},
	"source": {
		follows("blue"), follows("blue"), follows("red"), selectsPool, selectsPool,
		`forProvider: {launchTemplate: {launchTemplateName: blue, version: "2"}}`, namesVersion3,
	},
	"wave":   {"", "sequence: {name: prod, wave: 0}", "sequence: {name: prod, wave: 1}", "sequence: {name: prod, wave: 2}"},
	"paused": {"", "", "", "paused: true"},
	"window": {"", "", frozen},
	"nodes":  {"", "", withNodes},
	"size":   {"1", "2"},
}

func (f *drawnFleet) manifest(name string) string {
	s := f.settings[name]
	if s["image"] != "" {
		return labelled(template(name, s["image"]), "pool", s["pool"])
	}
	size, _ := strconv.Atoi(s["size"])
	return f.group(name, s["source"], s["nodes"], "forProvider: {allowUndrained: true}",
		rolls(size, fields(s["wave"], s["paused"], s["window"], "preferences: {instanceWarmup: 0}")))
}

func (f *drawnFleet) names() []string { return slices.Sorted(maps.Keys(f.settings)) }

func (f *drawnFleet) manifests(names []string) (all string) {
	for _, name := range names {
		all += f.manifest(name)
	}
	return all
}

// rest waits until the provider has stopped writing to AWS, and no rollout is running.
func (f *drawnFleet) rest() {
	writes, since := -1, time.Now()
	f.Eventually(func() time.Duration {
		f.Sim.Advance(time.Minute)
		var list v1beta1.AutoScalingGroupList
		f.Expect(f.Kube.Client.List(f.Ctx, &list, client.InNamespace(f.Namespace))).To(Succeed())
		running := slices.ContainsFunc(list.Items, func(g v1beta1.AutoScalingGroup) bool {
			return g.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonInProgress
		})
		if n := len(f.Writes()); n != writes || running {
			writes, since = n, time.Now()
		}
		return time.Since(since)
	}).WithPolling(100 * time.Millisecond).WithTimeout(3 * harness.Patience).Should(BeNumerically(">", harness.Quiet))
}

// edit draws new values for a few settings, and returns the resources that it changed.
func (f *drawnFleet) edit() (changed []string) {
	for i := range 1 + f.d.IntN(4) {
		name := f.d.of(f.names()...)
		setting := f.d.of(slices.Sorted(maps.Keys(f.settings[name]))...)
		// New images keep rollouts coming, for the other settings to hold back and let go.
		if i == 0 && f.d.IntN(3) > 0 {
			name, setting = f.d.of("blue", "blue", "red"), "image"
		}
		f.settings[name][setting] = f.d.of(slices.DeleteFunc(slices.Clone(choices[setting]),
			func(c string) bool { return c == f.settings[name][setting] })...)
		changed = append(changed, name)
	}
	return slices.Compact(slices.Sorted(slices.Values(changed)))
}

// step plans an edit, applies it, and returns how many instances then ended.
func (f *drawnFleet) step() (ended int) {
	input, args, removed := f.edit(), []string{"plan", "-f", "-", "-o", "json"}, ""
	if whole := f.d.IntN(2) == 0; whole {
		if name := f.d.of(f.names()...); f.d.IntN(3) == 0 && name[0] == 'g' {
			removed = f.manifest(name)
			delete(f.settings, name)
		}
		input, args = f.names(), append(args, "--prune", "--all")
	}
	r := f.run(f.manifests(input), args...)
	var p report.Plan
	f.Expect(json.Unmarshal([]byte(r.Stdout), &p)).To(Succeed(), r.Stderr)

	// A group that is outside the input, and was waiting for its window already, is not the edit's doing.
	var opening []string
	for _, name := range f.names() {
		if f.settings[name]["window"] != "" && (slices.Contains(input, name) || rollout.NextWindow(f.Group(name)) == nil) &&
			f.d.IntN(3) > 0 {
			opening = append(opening, name)
		}
	}
	before := f.instances()
	if f.kubectl(f.manifests(input), "apply"); removed != "" {
		f.kubectl(removed, "delete", "--wait=false")
	}
	f.rest()
	for _, name := range opening {
		f.settings[name]["window"] = ""
	}
	if len(opening) > 0 {
		f.kubectl(f.manifests(opening), "apply")
		f.rest()
	}

	after := f.instances()
	for name, old := range before {
		n := len(slices.DeleteFunc(old, func(id string) bool { return slices.Contains(after[name], id) }))
		if ended += n; len(p.Uncertain) == 0 {
			f.Expect(ends(p)[name]).
				To(BeNumerically(">=", n), "instances of %s, after applying %v to %v\n%s", name, input, f.settings, r.Stdout)
		}
	}
	return ended
}

func TestPlanCountsEveryInstanceThatTheProviderEnds(t *testing.T) {
	t.Parallel()
	stack.Require(t, stack.KubernetesPrograms...)
	var ended atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d instances ended after %d edits", ended.Load(), *fleets**edits); ended.Load() == 0 {
			t.Error("the edits showed nothing")
		}
	})
	for n := range *fleets {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			f := &drawnFleet{world: newWorld(t, harness.Options{}), d: newDrawer(uint64(100 + n))}
			f.runKubelets()
			f.publish("b", 2*time.Hour)
			f.settings = map[string]map[string]string{"blue": {"image": image("c"), "pool": "a"}, "red": {"image": image("b"), "pool": "b"}}
			f.apply(f.manifests(f.names()))
			f.settings["blue"]["image"] = f.d.of(choices["image"]...)
			f.apply(f.manifests(f.names()))
			for i := range fleetGroups {
				s := map[string]string{}
				for _, setting := range []string{"source", "wave", "paused", "window", "nodes", "size"} {
					s[setting] = strings.Replace(f.d.of(choices[setting]...), namesVersion3, selectsPool, 1)
				}
				f.settings[fmt.Sprint("g", i)] = s
			}
			f.apply(f.manifests(f.names()))
			for i := range *edits {
				if i == *edits/2 {
					// The provider reads a parameter only every ten polls.
					f.publish("c", time.Hour)
					f.Polls(12)
					f.rest()
				}
				ended.Add(int64(f.step()))
			}
		})
	}
}
