package invariants

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// suffer does a mishap in the cluster, to both resources.
func (p *player) suffer(what mishap) {
	if what == rotateKey || what == switchAccount {
		var key string
		p.locked(func() {
			p.newKey(what)
			key = p.accessKey()
		})
		p.world.Configure(p.world.Namespace, "default", key)
		return
	}
	for _, m := range p.resources {
		switch {
		case what == "" || m.generation == 0:
		case what == removeFinalizer:
			m.finalizerRemoved = true
			p.locked(func() { p.note("%s from the %s", what, m.noun) })
			p.world.Expect(p.world.Kube.Client.Patch(p.ctx, m.empty(),
				client.RawPatch(client.Merge.Type(), []byte(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
		default:
			stored, record := p.get(m).GetAnnotations()[plan.RecordAnnotation], ""
			p.locked(func() {
				record = m.tamper(what, stored)
				p.note("%s, for the %s: %.160s", what, m.noun, record)
			})
			if record != stored {
				p.world.Annotate(m.empty(), plan.RecordAnnotation, record)
			}
		}
	}
}

// comeHome ends the use of another account's credentials.
func (p *player) comeHome() {
	if p.abroad {
		p.suffer(rotateKey)
	}
}

// awaitRevert waits until the provider has left a refused edit behind.
func (p *player) awaitRevert() {
	p.await(func() (err error) {
		p.locked(func() {
			if p.group.refuses() || p.template.refuses() {
				err = errors.New("invariant 1: the revert has no status")
			}
		})
		return err
	})
}

// holdDeletes adds a slow admission webhook. The API server decides before it whether a
// resource has finalizers to wait for, so one that is stored meanwhile holds nothing.
func (p *player) holdDeletes(t *testing.T) {
	t.Helper()
	var called atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if called.Store(true); !*review.Request.DryRun {
			time.Sleep(timing.Lag)
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // The API server may have left.
	}))
	t.Cleanup(server.Close)

	kube, namespace := p.world.Kube.Client, p.world.Namespace
	p.world.Expect(kube.Create(p.ctx, &registrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: namespace},
		Webhooks: []registrationv1.ValidatingWebhook{{
			Name: "slow.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(registrationv1.SideEffectClassNone),
			ClientConfig: registrationv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Delete},
				Rule: registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{
					p.resources[0].plural, p.resources[1].plural, "secrets",
				}},
			}},
		}},
	})).To(Succeed())

	// A dry run shows when the API server has loaded the webhook.
	p.world.Eventually(func() bool {
		return kube.Delete(p.ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}},
			client.DryRunAll) == nil && called.Load()
	}).Should(BeTrue())
}

// awaitCleanUp lets the provider delete what it made for resources that the API server
// removed with their finalizer on. Behind a webhook, it first waits out any create that is under way.
func (p *player) awaitCleanUp() {
	quiet := time.Now().Add(silence)
	p.await(func() (err error) {
		p.locked(func() {
			p.tend()
			if err = p.leaks(); err == nil && p.slowDelete && time.Now().Before(quiet) {
				err = errors.New("a create may be under way")
			}
		})
		return err
	})
}
