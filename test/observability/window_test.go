package observability

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// frozen returns the fields of a freeze that begins at once.
func frozen(until time.Time) string {
	return fmt.Sprintf(`freezes: [{from: "2020-01-01T00:00:00Z", until: %q}]`, until.UTC().Format(time.RFC3339))
}

func (w world) follow(name string, wave int, refresh string) {
	w.ApplyGroup(name, fmt.Sprintf(`forProvider: {desiredCapacity: 2, launchTemplate: {launchTemplateName: null, version: null,
launchTemplateIDRef: {name: nodes}}, instanceRefresh: {sequence: {name: prod, wave: %d}, %s}}`, wave, refresh))
}

func TestWhatWaitsOnlyForAWindowIsHealthy(t *testing.T) {
	w, tomorrow := newWorld(t), time.Now().Add(24*time.Hour)
	opening := tomorrow.UTC().Format(time.RFC3339)
	w.settleFollowers("canary", "main")
	w.follow("canary", 0, frozen(tomorrow))
	w.follow("main", 1, "")
	w.Settle("canary")
	w.Sim.ResetCalls()
	w.applyTemplate(2)
	w.Eventually(w.Watch("canary")).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "WaitingForWindow"))
	for _, s := range []subject{w.group("canary"), w.group("main"), w.template()} {
		s.becomes(settled, opening)
	}
	w.Expect(w.Writes()).To(Equal([]string{"CreateLaunchTemplateVersion"}))

	w.follow("canary", 0, `windows: [{schedule: "0 2 31 4 *", duration: 1h}]`)
	w.group("canary").becomes(stalled, "windows[0].schedule", "never opens")
	w.template().becomes(followerFailed, "canary (InvalidWindow)")

	// The freeze ends by itself, and the next one suspends the refresh.
	w.follow("canary", 0, frozen(time.Now().Add(4*time.Second)))
	w.awaitRollout("canary")
	w.follow("canary", 0, frozen(tomorrow))
	w.group("canary").becomes(settled, "suspended", opening)
	w.Sim.Advance(3 * time.Hour)
	w.Expect(w.versionsOf("canary")).To(ContainElement("1"))
	w.follow("canary", 0, "")
	w.Eventually(w.Writes).Should(ContainElement("ResumeProcesses"))

	// Going back from an unfinished rollout waits for no window.
	w.Sim.Advance(25 * time.Minute)
	w.Expect(w.versionsOf("canary")).To(ContainElement("2"))
	w.follow("canary", 0, frozen(tomorrow))
	w.group("canary").becomes(settled, "suspended")
	w.applyTemplate(1)
	w.Eventually(func() []string {
		w.Sim.Advance(time.Minute)
		return w.versionsOf("canary")
	}).ShouldNot(ContainElement("2"))
}
