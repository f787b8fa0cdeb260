package observability

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// runWhileAWSWorks is run for a block that waits for a refresh to end.
func (p *page) runWhileAWSWorks(fragment string) string {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(100 * time.Millisecond):
				p.Sim.Advance(10 * time.Minute)
			}
		}
	}()
	return p.run(fragment)
}

func (w world) versionsOf(name string) (all []string) {
	for _, i := range w.Live(name).Instances {
		all = append(all, *i.LaunchTemplate.Version)
	}
	return all
}

func TestTheRolloutsPage(t *testing.T) {
	w := newWorld(t)
	p := w.open(t, "docs/rollouts.md")
	w.settleFollowers("canary", "workers")

	w.Expect(p.runWhileAWSWorks("ami-0aaaa")).To(MatchRegexp(`workers .* 2 +0 +UpToDate`))
	w.Expect(append(w.versionsOf("canary"), w.versionsOf("workers")...)).To(HaveEach("2"), "the wait returned before the rollout had ended")
	untouched := w.Live("workers").Instances

	p.run(`"wave":1`)
	w.awaitRollout("canary")
	w.Sim.Advance(25 * time.Minute)
	w.Expect(w.versionsOf("canary")).To(ContainElement("3"))
	p.run(`"paused":true`)
	w.Eventually(w.Watch("workers")).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "WaitingForWave", "canary (Paused)"))
	p.run(`"paused":false`)
	w.Eventually(w.Writes).Should(ContainElement("ResumeProcesses"))

	// The clock stands still until the abort has reached AWS, or the refresh would end first.
	w.Sim.Inject(awssim.Fault{
		Match: awssim.Operation("RollbackInstanceRefresh"), AfterApply: true, Hook: func(awssim.Call) { w.Sim.Advance(3 * time.Hour) },
	})
	p.run("abort-instance-refresh")
	w.Expect(w.versionsOf("canary")).To(HaveEach("2"))

	p.run("ami-0aaaa")
	w.Expect(w.Live("workers").Instances).To(ConsistOf(untouched))

	p.run("retry-instance-refresh")
	w.Waits()
	w.Expect(w.Calls("StartInstanceRefresh")).To(HaveLen(3), "two for the first image, and the canary's for the second")
	w.Expect(w.read("docs/rollouts.md")).To(ContainSubstring("`crossplane.io/paused` does not stop a refresh"))
}

func TestCrossplanesPauseDoesNotStopARefresh(t *testing.T) {
	w := newWorld(t)
	w.settleFollowers("g")
	w.applyTemplate(2)
	w.awaitRollout("g")
	w.Annotate(w.Group("g"), meta.AnnotationKeyReconciliationPaused, "true")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "ReconcilePaused"))
	w.Sim.Advance(3 * time.Hour)
	w.Expect(w.versionsOf("g")).To(HaveEach("2"))
	w.Consistently(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "InProgress"))

	w.Annotate(w.Group("g"), meta.AnnotationKeyReconciliationPaused, "")
	w.endRollout("g", true)
}
