package observability

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// These are the rows of the table in docs/gitops.md, with what Argo CD's built-in check says last.
var (
	justApplied    = health{"", status.InProgressStatus, "Progressing", "Progressing"}
	editUnread     = health{"", status.InProgressStatus, "Progressing", "Healthy"}
	creating       = health{"Reconciling", status.InProgressStatus, "Progressing", "Progressing"}
	rollingOut     = health{"Reconciling", status.InProgressStatus, "Progressing", "Healthy"}
	retrying       = health{"Reconciling", status.InProgressStatus, "Progressing", "Degraded"}
	stalled        = health{"Stalled", status.FailedStatus, "Degraded", "Degraded"}
	followerFailed = health{"Stalled", status.FailedStatus, "Degraded", "Healthy"}
	rolloutPaused  = health{"", status.CurrentStatus, "Suspended", "Healthy"}
	paused         = health{"", status.CurrentStatus, "Suspended", "Degraded"}
	pausedEdit     = health{"", status.InProgressStatus, "Suspended", "Degraded"}
	settled        = health{"", status.CurrentStatus, "Healthy", "Healthy"}
	deleting       = health{"Reconciling", status.TerminatingStatus, "Progressing", "Progressing"}

	deletionBlocked = health{"Stalled", status.TerminatingStatus, "Progressing", "Progressing"}
)

// A subject is one resource whose health a test follows.
type subject struct {
	world

	kind, name string
}

func (w world) group(name string) subject { return subject{w, v1beta1.AutoScalingGroupKind, name} }
func (w world) template() subject         { return subject{w, v1beta1.LaunchTemplateKind, "nodes"} }

func (s subject) object() *unstructured.Unstructured { return s.get(s.kind, s.name) }

// becomes waits for a health, with each fragment in the message that Argo CD shows.
func (s subject) becomes(want health, fragments ...string) {
	s.EventuallyWithOffset(1, func(g Gomega) {
		u := s.object()
		g.Expect(s.judge(u)).To(Equal(want), "%v", u.Object["status"])
		_, message := s.argoHealth(u)
		for _, fragment := range fragments {
			g.Expect(message).To(ContainSubstring(fragment))
		}
	}).Should(Succeed())
}

// neverHealthyDuring judges every version that the API server stores of the
// resource after an edit, until the wait ends.
func (s subject) neverHealthyDuring(edit, wait func()) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind(s.kind + "List"))
	// Asking for the newest version times out while no resource of the kind changes.
	fromCache := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	versions, err := s.Kube.Client.Watch(s.Ctx, list, fromCache, client.InNamespace(s.Namespace),
		client.MatchingFields{"metadata.name": s.name})
	s.Expect(err).NotTo(HaveOccurred())
	defer versions.Stop()

	edit()
	generation := s.object().GetGeneration()
	wait()
	last := s.object().GetResourceVersion()
	for e := range versions.ResultChan() {
		u, ok := e.Object.(*unstructured.Unstructured)
		s.Expect(ok).To(BeTrue(), "%v", e.Object)
		if u.GetGeneration() >= generation {
			s.ExpectWithOffset(1, s.judge(u)).To(And(HaveField("Flux", Not(Equal(status.CurrentStatus))),
				HaveField("Argo", Not(Equal("Healthy")))), "%v", u.Object["status"])
		}
		if u.GetResourceVersion() == last {
			return
		}
	}
	s.Expect(last).To(BeEmpty(), "the watch ended early")
}

func TestHealthThroughAGroupsLife(t *testing.T) {
	w := newWorld(t, harness.Options{Stopped: true, Sim: awssim.Options{LaunchDelay: time.Hour, DeleteDelay: time.Hour}})
	g, two := w.group("g"), "forProvider: {desiredCapacity: 2}"

	g.neverHealthyDuring(func() { w.ApplyGroup("g", two, "providerConfigRef: {name: missing}") }, func() {
		g.becomes(justApplied)
		w.Start()
		g.becomes(stalled, "missing")
		w.ApplyGroup("g", follows)
		g.becomes(stalled, "launchTemplateID", "not found")
		w.ApplyGroup("g", two)
		g.becomes(creating, "0 of 2 healthy")
	})
	w.Sim.Advance(2 * time.Hour)
	g.becomes(settled)

	accept := w.refuse(update, "ValidationError")
	g.neverHealthyDuring(func() {
		w.Stop()
		w.ApplyGroup("g", two, "forProvider: {maxSize: 20}")
	}, func() {
		g.becomes(editUnread)
		w.Start()
		g.becomes(stalled, "spec.forProvider.maxSize", "Not today")
		accept()
		accept = w.refuse(update, "ScalingActivityInProgress")
		g.becomes(retrying, "ScalingActivityInProgress")
	})
	accept()
	g.becomes(settled)

	w.Annotate(g.object(), meta.AnnotationKeyReconciliationPaused, "true")
	g.becomes(paused)
	g.neverHealthyDuring(func() { w.ApplyGroup("g", two, "forProvider: {deletionProtection: prevent-all-deletion}") }, func() {
		w.Consistently(func() health { return w.judge(g.object()) }, time.Second).Should(Equal(pausedEdit))
	})
	w.Annotate(g.object(), meta.AnnotationKeyReconciliationPaused, "")
	g.becomes(settled)

	w.Delete(g.object())
	g.becomes(deletionBlocked)
	w.Expect(w.Group("g")).To(harness.HaveCondition("Stalled", true, "deletionProtection"))
	w.ApplyGroup("g", two, "forProvider: {deletionProtection: none}")
	g.becomes(deleting)
}

func TestHealthThroughATemplatesLife(t *testing.T) {
	w := newWorld(t, harness.Options{Stopped: true})
	l := w.template()

	accept := w.refuse("CreateLaunchTemplate", "UnauthorizedOperation")
	l.neverHealthyDuring(func() { w.applyTemplateWith("missing", "imageID: ami-00000001") }, func() {
		l.becomes(justApplied)
		w.Start()
		l.becomes(stalled, "missing")
		w.applyTemplateWith("default", "imageID: ami-00000001, securityGroupIDRefs: [{name: gone}]")
		l.becomes(stalled, "securityGroupIDs")
		w.applyTemplate(1)
		l.becomes(stalled, "UnauthorizedOperation")
	})

	// A group that is applied with its template waits for it, which must not make Flux give up.
	w.ApplyGroup("g", follows)
	w.group("g").becomes(retrying, "not yet be ready")
	accept()
	l.becomes(settled)
	w.group("g").becomes(settled)
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())

	accept = w.refuse("CreateLaunchTemplateVersion", "InvalidParameterValue")
	l.neverHealthyDuring(func() { w.applyTemplate(2) }, func() { l.becomes(stalled, "imageID", "Not today") })
	accept()
	l.becomes(settled)

	w.Annotate(l.object(), meta.AnnotationKeyReconciliationPaused, "true")
	l.becomes(paused)
	w.Annotate(l.object(), meta.AnnotationKeyReconciliationPaused, "")
	l.becomes(settled)

	w.refuse("DeleteLaunchTemplate", "UnauthorizedOperation")
	w.Delete(l.object())
	l.becomes(deletionBlocked)
}

func TestASummedUpStatusIsWrittenOnce(t *testing.T) {
	w := newWorld(t)
	w.SettleGroup("g")
	w.ApplyGroup("stalled", follows)
	w.group("g").becomes(settled)
	w.group("stalled").becomes(stalled)
	versions := func() [2]string { return [2]string{w.Group("g").ResourceVersion, w.Group("stalled").ResourceVersion} }
	w.Waits()
	before := versions()
	w.Restart()
	w.Waits()
	w.Expect(versions()).To(Equal(before))
}
