package integration

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func inWave(n int) string {
	return fmt.Sprintf("forProvider: {instanceRefresh: {sequence: {name: prod, wave: %d}}}", n)
}

// threeWaves makes a canary, two groups in wave 1 and one in wave 2, which all follow one template.
func threeWaves(w *harness.World) launchTemplate {
	l := followedTemplate(w)
	waves := map[string]int{"canary": 0, "a": 1, "b": 1, "last": 2}
	for name, wave := range waves {
		w.ApplyGroup(name, followsTemplate("nodes"), rollsOut, inWave(wave))
	}
	for name := range waves {
		w.Eventually(w.Watch(name)).Should(isRolledOut())
	}
	w.Sim.ResetCalls()
	return l
}

func refreshedGroups(w *harness.World) (names []string) {
	for _, c := range w.Calls(startRefresh) {
		names = append(names, c.Resource)
	}
	return names
}

func TestWavesRollInOrder(t *testing.T) {
	w := slowWorld(t)
	l := threeWaves(w)
	l.apply(templateData(secondImage))
	w.Eventually(w.Watch("canary")).Should(isNotRolledOut("InProgress"))
	w.Restart()
	w.Eventually(w.Watch("last")).Should(isNotRolledOut("WaitingForWave", "group canary (InProgress) in wave 0 of sequence prod"))

	finishRefresh(w)
	for _, name := range []string{"a", "b"} {
		w.Eventually(w.Watch(name)).Should(isNotRolledOut("InProgress"))
	}
	w.Eventually(w.Watch("last")).Should(isNotRolledOut("WaitingForWave", "group a (InProgress) in wave 1"))
	w.Expect(refreshedGroups(w)).To(ConsistOf("canary", "a", "b"))
	w.Expect(followedVersion(w, "last")()).To(Equal("1"))

	fastForward(w, "last", isRolledOut())
	w.Eventually(l.get).Should(isRolledOut())
	w.Expect(refreshedGroups(w)).To(HaveLen(4))
}

func TestAStoppedWaveHoldsTheLaterOnesForFree(t *testing.T) {
	for reason, stop := range map[string]func(*harness.World){
		"Failed": func(w *harness.World) { w.Cloud.FailLaunchesOfVersion("nodes", 2, "The image does not boot.") },
		"Paused": func(w *harness.World) {
			w.ApplyGroup("canary", followsTemplate("nodes"), rollsOut, inWave(0), "forProvider: {instanceRefresh: {paused: true}}")
			w.Eventually(w.Writes).Should(ContainElement("SuspendProcesses"))
		},
		"Aborted": func(w *harness.World) {
			w.Annotate(w.Group("canary"), v1beta1.AnnotationAbortInstanceRefresh, "1")
			w.Eventually(w.Writes).Should(ContainElement("CancelInstanceRefresh"))
		},
	} {
		t.Run(reason, func(t *testing.T) {
			w := slowWorld(t)
			l := threeWaves(w)
			l.apply(templateData(secondImage))
			w.Eventually(w.Watch("canary")).Should(isNotRolledOut("InProgress"))
			stop(w)
			fastForward(w, "canary", isNotRolledOut(reason))
			for _, name := range []string{"a", "b", "last"} {
				w.Eventually(w.Watch(name)).Should(isNotRolledOut("WaitingForWave", "canary ("+reason+")"))
			}
			w.Eventually(l.get).Should(isNotRolledOut(reason + ": version 2 is not rolled out to canary"))
			w.Waits()
			w.Expect(w.Calls()).NotTo(ContainElement(HaveField("Resource", BeElementOf("a", "b", "last"))))
			w.Expect(len(w.Calls(describeVersions))).To(BeNumerically("<=", 3), "the template's own reads, and one for all groups")

			// Going back frees the later waves, which have nothing to replace.
			l.settle(3)
			for _, name := range []string{"a", "b", "last"} {
				w.Eventually(followedVersion(w, name)).Should(Equal("3"))
			}
			w.Expect(refreshedGroups(w)).To(HaveEach("canary"))
		})
	}
}

// A heldWatch delivers nothing while its lock is held.
type heldWatch struct {
	io.ReadCloser

	lock *sync.RWMutex
}

func (h heldWatch) Read(p []byte) (int, error) {
	n, err := h.ReadCloser.Read(p)
	h.lock.RLock()
	defer h.lock.RUnlock()
	return n, err
}

type watchHolder struct {
	http.RoundTripper

	lock *sync.RWMutex
}

func (h watchHolder) RoundTrip(r *http.Request) (*http.Response, error) {
	reply, err := h.RoundTripper.RoundTrip(r)
	if err == nil && r.URL.Query().Get("watch") == "true" && strings.HasSuffix(r.URL.Path, "/autoscalinggroups") {
		reply.Body = heldWatch{reply.Body, h.lock}
	}
	return reply, err
}

func TestAStaleCacheStartsNoWaveEarly(t *testing.T) {
	var lock sync.RWMutex
	w := world(t, harness.Options{Sim: awssim.Options{RefreshDuration: time.Hour}, Wrap: func(cfg *rest.Config) *rest.Config {
		cfg = rest.CopyConfig(cfg)
		cfg.Wrap(func(rt http.RoundTripper) http.RoundTripper { return watchHolder{rt, &lock} })
		return cfg
	}})
	l := followedTemplate(w)
	w.SettleGroup("canary", rolling(1), inWave(0))
	w.SettleGroup("rest", followsTemplate("nodes"), rollsOut, inWave(1))

	lock.Lock()
	catchUp := sync.OnceFunc(lock.Unlock)
	defer catchUp()
	w.ApplyGroup("canary", rolling(2), inWave(0))
	l.apply(templateData(secondImage))
	w.Eventually(w.Watch("rest")).Should(isNotRolledOut("WaitingForWave", "group canary"))
	w.Expect(refreshedGroups(w)).To(BeEmpty())

	catchUp()
	fastForward(w, "rest", isRolledOut())
	w.Expect(refreshedGroups(w)).To(Equal([]string{"canary", "rest"}))
}

func TestAWaveThatIsEditedFirstStillGoesSecond(t *testing.T) {
	timing := harness.Timing
	timing.Poll = 3 * time.Second // It is also the time that the lower wave's edit may take to arrive.
	w := world(t, harness.Options{Timing: timing})
	w.SettleGroup("canary", rolling(1), inWave(0))
	w.SettleGroup("rest", rolling(1), inWave(1))
	w.ApplyGroup("rest", rolling(2), inWave(1))
	w.Eventually(w.Watch("rest")).Should(isNotRolledOut("WaitingForWave"))
	w.ApplyGroup("canary", rolling(2), inWave(0))
	w.Eventually(w.Watch("rest")).Should(isRolledOut())
	w.Expect(refreshedGroups(w)).To(Equal([]string{"canary", "rest"}))
}

func TestAnAdoptedGroupWaitsForItsWaveToTakeTheSource(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("canary", rolling(1), inWave(0))
	w.ApplyGroup("canary", rolling(2), inWave(0))
	w.MakeGroup("g", 2)
	w.ApplyGroup("g", rolling(2), inWave(1))
	w.Annotate(w.Group("g"), externalName, "g")
	w.Eventually(w.Watch("g")).Should(isNotRolledOut("WaitingForWave", "group canary"))
	w.Waits()
	w.Expect(groupVersion(w)).To(Equal("1"))

	fastForward(w, "g", isNotRolledOut("OutdatedInstances"))
	w.Eventually(func() string { return groupVersion(w) }).Should(Equal("2"))
	w.Expect(refreshedGroups(w)).To(Equal([]string{"canary"}))
}

// abortedCanary edits two waves, and aborts the first. The second wave's new version is given.
func abortedCanary(t *testing.T, version int) *harness.World {
	w := slowWorld(t)
	w.SettleGroup("canary", rolling(1), inWave(0))
	w.SettleGroup("rest", rolling(1), inWave(1))
	w.ApplyGroup("canary", rolling(2), inWave(0))
	w.ApplyGroup("rest", rolling(version), inWave(1))
	w.Eventually(w.Watch("canary")).Should(isNotRolledOut("InProgress"))
	w.Annotate(w.Group("canary"), v1beta1.AnnotationAbortInstanceRefresh, "1")
	w.Eventually(w.Writes).Should(ContainElement(Or(Equal("CancelInstanceRefresh"), Equal("RollbackInstanceRefresh"))))
	fastForward(w, "canary", isNotRolledOut("Aborted"))
	if version > 1 {
		w.Eventually(w.Watch("rest")).Should(isNotRolledOut("canary (Aborted)"))
	}
	return w
}

func staysBehindTheCanary(w *harness.World) {
	fastForward(w, "rest", isNotRolledOut("WaitingForWave", "group canary in a lower wave stopped"))
	w.Restart()
	w.Waits()
	w.Expect(refreshedGroups(w)).To(HaveEach("canary"))
}

func TestAWaveDoesNotGoWhereTheCanaryStopped(t *testing.T) {
	putBack := func(w *harness.World) {
		w.ApplyGroup("canary", rolling(1), inWave(0))
		fastForward(w, "canary", isRolledOut())
	}
	t.Run("until the canary gets there", func(t *testing.T) {
		w := abortedCanary(t, 2)
		putBack(w)
		staysBehindTheCanary(w)
		w.ApplyGroup("canary", rolling(2), inWave(0))
		fastForward(w, "rest", isRolledOut())
	})
	t.Run("if it is edited only afterwards", func(t *testing.T) {
		w := abortedCanary(t, 1)
		putBack(w)
		w.ApplyGroup("rest", rolling(2), inWave(1))
		staysBehindTheCanary(w)
		w.ApplyGroup("rest", rolling(3), inWave(1))
		fastForward(w, "rest", isRolledOut())
	})
	t.Run("with a source of its own, until it is retried", func(t *testing.T) {
		w := abortedCanary(t, 3)
		putBack(w)
		staysBehindTheCanary(w)
		w.Annotate(w.Group("rest"), v1beta1.AnnotationRetryInstanceRefresh, "1")
		fastForward(w, "rest", isRolledOut())
	})
	t.Run("if the canary is deleted", func(t *testing.T) {
		w := abortedCanary(t, 2)
		w.Delete(w.Group("canary"))
		staysBehindTheCanary(w)
	})
	t.Run("if the canary is put back without an abort", func(t *testing.T) {
		w := slowWorld(t)
		w.SettleGroup("canary", rolling(1), inWave(0))
		w.SettleGroup("rest", rolling(1), inWave(1))
		w.ApplyGroup("canary", rolling(2), inWave(0))
		w.ApplyGroup("rest", rolling(2), inWave(1))
		w.Eventually(w.Watch("canary")).Should(isNotRolledOut("InProgress"))
		w.ApplyGroup("canary", rolling(1), inWave(0))
		w.Eventually(w.Writes).Should(ContainElement("CancelInstanceRefresh"))
		staysBehindTheCanary(w)
	})
}

func TestAWaveSaysThatALowerGroupIsBeingDeleted(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("canary", rolling(1), inWave(0), "forProvider: {deletionProtection: prevent-all-deletion}")
	w.SettleGroup("rest", rolling(1), inWave(1))
	w.Delete(w.Group("canary"))
	w.ApplyGroup("rest", rolling(2), inWave(1))
	w.Eventually(w.Watch("rest")).Should(isNotRolledOut("WaitingForWave", "canary (being deleted)"))
}
