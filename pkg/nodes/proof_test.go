package nodes

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWhatThePodsShow(t *testing.T) {
	const both = "web@old1 web@old2"
	for reason, tc := range map[string]struct {
		// before is how the pods stand when old1 is cordoned. Each of later then lasts for joinTimeout.
		before string
		later  []string
		want   string
	}{
		"the successor is Ready":                {both, []string{"web@new web@old2"}, ""},
		"it fails only on the new node":         {both, []string{"!web@new web@old2"}, "unproven blame"},
		"so does the only replica":              {"db@old1", []string{"!db@new"}, "unproven blame"},
		"it breaks after its old node has gone": {both, []string{"web@new web@old2", "!web@new web@old2"}, "doubt blame"},
		"it has no node":                        {both, []string{"!web@ web@old2"}, "unproven homeless"},
		"it fails on old nodes too":             {both, []string{"!web@new !web@old2"}, "unproven doubt"},
		"it fails in another group too":         {both + " web@theirs", []string{"!web@new web@old2 !web@theirs"}, "unproven"},
		"it was failing before":                 {"!web@old1 web@old2", []string{"!web@new web@old2"}, ""},
		"another has no node beside it":         {"!web@old1 web@old1", []string{"!web@new !web@"}, "unproven homeless"},
		"all of them were":                      {"!web@old1", []string{"!web@new"}, ""},
		"a Job's pod has no successor":          {"job@old1", []string{"!job@new"}, ""},
		"the owner has shrunk":                  {both, []string{"web@old2"}, ""},
		"the owner has a new revision":          {both, []string{"web:2@new web:2@new"}, ""},
		"that revision fails":                   {both, []string{"web@new web@old2 !web:2@new"}, "doubt"},
		"it fails after it was Ready there":     {both, []string{"web:2@new", "!web:2@new"}, "doubt"},
		"a stranger's pod has never worked":     {both, []string{"web@new web@old2 !other@new"}, ""},
		"a stranger's pod works elsewhere":      {both, []string{"web@new web@old2 !other@new other@theirs"}, "doubt blame"},
	} {
		t.Run(reason, func(t *testing.T) {
			r := bench()
			r.setPods(tc.before)
			r.drains["old1"] = &drain{active: true}
			v := r.judgePods(t.Context())
			for _, pods := range tc.later {
				r.setPods(pods)
				r.judgePods(t.Context())
				r.now = r.now.Add(defaultJoinTimeout)
				v = r.judgePods(t.Context())
			}
			shows := map[string]bool{"unproven": v.Unproven != "", "homeless": v.Homeless, "doubt": v.Doubt != "", "blame": v.Blame != ""}
			maps.DeleteFunc(shows, func(_ string, is bool) bool { return !is })
			NewWithT(t).Expect(slices.Collect(maps.Keys(shows))).To(ConsistOf(strings.Fields(tc.want)))
		})
	}
}

func TestTheLastPodToRecoverFromASharedFailureIsNotBlamed(t *testing.T) {
	g, r := NewWithT(t), bench()
	for _, pods := range []string{"web@old1 web@new", "!web@old1 !web@new", "!web@old1 !web@new"} {
		r.now = r.now.Add(time.Hour)
		r.setPods(pods)
		r.judgePods(t.Context())
	}
	r.now = r.now.Add(time.Second)
	r.setPods("web@old1 !web@new")
	g.Expect(r.judgePods(t.Context()).Blame).To(BeEmpty())
}

func TestAPodThatIsReadyBetweenTwoCrashesProvesNothing(t *testing.T) {
	r := bench()
	r.setPods("web@old1")
	r.drains["old1"] = &drain{active: true}
	r.judgePods(t.Context())
	r.setPods("web@new", func(p *corev1.Pod) {
		p.Status.ContainerStatuses = []corev1.ContainerStatus{
			{RestartCount: 3, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(r.now)}}},
		}
	})
	NewWithT(t).Expect(r.judgePods(t.Context()).Unproven).NotTo(BeEmpty())
}

func TestARollbackDoesNotAwaitAPodOnAnotherBadNode(t *testing.T) {
	r := bench()
	r.orders.Undo, r.drains["old1"] = true, &drain{active: true}
	r.setPods("web@old1")
	r.judgePods(t.Context())
	r.setPods("!web@old2")
	NewWithT(t).Expect(r.judgePods(t.Context()).Unproven).To(BeEmpty())
}
