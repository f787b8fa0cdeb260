package loop

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// A drawn rollout is disturbed at random, and then left to end.
type drawn struct {
	*world
	t *rapid.T

	// sizes are the group's at the start. cached is what the autoscaler believes the desired one to be.
	least, size, most, cached int32
	// scaled is true once the autoscaler has written.
	scaled bool
	undo   []func()
}

func TestMain(m *testing.M) {
	flag.Parse()
	// Only a soak, which says how many cases it wants, draws other ones each time.
	soaks := false
	flag.Visit(func(f *flag.Flag) { soaks = soaks || strings.HasPrefix(f.Name, "rapid.") })
	if !soaks {
		if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "20"),
			flag.Set("rapid.nofailfile", "true")); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func TestDrawnRollouts(t *testing.T) {
	t.Parallel()
	steps := 0
	rapid.Check(t, func(rt *rapid.T) {
		d, stop := draw(t.Context(), rt)
		defer stop()
		d.newVersion()
		for range rapid.IntRange(1, 12).Draw(rt, "disturbances") {
			d.pass(time.Duration(rapid.IntRange(0, 12).Draw(rt, "ticks")) * tick)
			d.disturb()
		}
		d.judge()
		steps += d.steps
	})
	t.Logf("%d steps were drawn", steps)
}

func draw(ctx context.Context, t *rapid.T) (d *drawn, stop func()) {
	d = &drawn{t: t, size: rapid.Int32Range(1, 5).Draw(t, "size")}
	d.least, d.most, d.cached = d.size-rapid.Int32Range(0, 1).Draw(t, "under"), d.size+rapid.Int32Range(0, 3).Draw(t, "over"), d.size
	spec := fmt.Sprintf("minSize: %d, maxSize: %d, %s, %s", d.least, d.most, threeZones, prefers(rapid.SampledFrom([]string{
		"", "minHealthyPercentage: 100, maxHealthyPercentage: 200", "minHealthyPercentage: 50, maxHealthyPercentage: 100", "bakeTime: 60",
	}).Draw(t, "preferences")))
	if rapid.Bool().Draw(t, "managed") {
		spec += fmt.Sprintf(", scalingMode: Managed, desiredCapacity: %d", d.size)
	}
	d.world, stop = newWorld(ctx, NewGomega(func(message string, _ ...int) { t.Fatal(message) }), int(d.size), spec,
		rapid.Bool().Draw(t, "rebalances"))
	if rapid.Bool().Draw(t, "bounds only at creation") {
		d.Resource.Spec.InitProvider.MinSize, d.Resource.Spec.InitProvider.MaxSize = &d.least, &d.most
		d.edit("minSize: null, maxSize: null")
	}
	return d, stop
}

func (d *drawn) newVersion() {
	d.declare(rapid.SampledFrom([]int{1, 2, 2, 3, 4, 5}).Draw(d.t, "version"))
}

func (d *drawn) inject(f awssim.Fault) { d.undo = append(d.undo, d.sim.Inject(f)) }

func (d *drawn) disturb() {
	writes := func(c awssim.Call) bool { return c.AccessKeyID == providerKey && c.Write }
	applied := rapid.Bool().Draw(d.t, "applied")
	switch what := rapid.SampledFrom([]string{
		"crash", "crash in a call", "recover", "recover", "lost reply", "stale reads", "lost record", "budget", "autoscaler", "edit",
		"abort", "pause", "notice", "retirement", "death", "freeze",
	}).Draw(d.t, "what"); what {
	case "crash":
		d.crash()
	case "crash in a call":
		spared, losesRecord := rapid.IntRange(0, 3).Draw(d.t, "calls before"), rapid.Bool().Draw(d.t, "loses the record")
		d.inject(awssim.Fault{Times: 1, Drop: true, AfterApply: applied, Match: func(c awssim.Call) bool {
			if writes(c) {
				spared--
			}
			return writes(c) && spared < 0
		}, Hook: func(awssim.Call) {
			if d.crash(); losesRecord {
				delete(d.Resource.Annotations, plan.RecordAnnotation)
			}
		}})
	case "recover":
		d.recover()
	case "lost reply":
		d.inject(awssim.Fault{Match: writes, Times: 1, Drop: true, AfterApply: applied})
	case "stale reads":
		d.inject(awssim.Fault{Match: awssim.Operation("DescribeAutoScalingGroups"), Times: 6, Stale: 15 * time.Second})
	case "lost record":
		d.note("lose the record")
		delete(d.Resource.Annotations, plan.RecordAnnotation)
	case "budget":
		d.blockAll(applied)
	case "autoscaler":
		if d.Resource.Spec.ForProvider.ScalingMode == v1beta1.ScalingModeExternal && d.cached < d.most {
			d.scaled = true
			d.resize(d.cached + 1)
			d.cached = *d.live().DesiredCapacity
		}
	case "notice", "retirement", "death":
		if ids := d.ids(); len(ids) > 0 {
			// The IDs come from the simulator's seed, so the same draw picks the same node.
			befall := map[string]func(string){"notice": d.interrupt, "retirement": d.retire, "death": d.kill}[what]
			befall(ids[rapid.IntRange(0, 20).Draw(d.t, "node")%len(ids)])
			// If AWS ends the instance of a call whose reply was lost, that looks as if the call was made and the
			// autoscaler grew the group.
			d.scaled = d.scaled || what == "notice" && d.away
		}
	case "freeze":
		d.edit(fmt.Sprintf("instanceRefresh: {freezes: [{from: %q, until: %q}]}",
			d.now.Format(time.RFC3339), d.now.Add(5*time.Minute).Format(time.RFC3339)))
	case "edit":
		d.newVersion()
	case "abort":
		d.annotate(v1beta1.AnnotationAbortInstanceRefresh, fmt.Sprint(len(d.log)))
	default:
		d.edit(fmt.Sprintf("instanceRefresh: {paused: %t}", applied))
	}
}

// judge takes every obstacle away, and declares a good image.
func (d *drawn) judge() {
	for _, undo := range d.undo {
		undo()
	}
	d.blockAll(false)
	d.edit("instanceRefresh: {paused: false, freezes: []}")
	d.settle()
	d.declare(2)
	d.settle()
	d.annotate(v1beta1.AnnotationRetryInstanceRefresh, "1")
	d.settle()

	d.Expect(d.standing().Reason).To(Equal(v1beta1.ReasonUpToDate), d.text())
	d.Expect(strings.Trim(d.versions(), "2")).To(BeEmpty(), d.text())
	size := d.size
	if d.scaled {
		// An instance that may be the autoscaler's stays for it to remove.
		size = max(*d.live().DesiredCapacity, d.size)
	}
	d.leftNothing(d.least, size, max(d.most, size))
}
