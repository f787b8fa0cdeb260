package integration

import (
	"context"
	"encoding/pem"
	"net/http/httptest"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// holdDeletes installs an admission webhook that holds each DELETE of the subject until
// release is closed. The API server has by then decided to ignore finalizers.
func (s subject) holdDeletes(release <-chan struct{}) (held <-chan struct{}) {
	dryRuns, reached := make(chan struct{}, 100), make(chan struct{}, 100)
	server := httptest.NewTLSServer(
		&admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, r admission.Request) admission.Response {
			if *r.DryRun {
				dryRuns <- struct{}{}
				return admission.Allowed("")
			}
			reached <- struct{}{}
			select {
			case <-release:
			case <-ctx.Done():
			}
			return admission.Allowed("")
		})})
	context.AfterFunc(s.Ctx, server.Close)
	s.Expect(s.Kube.Client.Create(s.Ctx, &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "slow.example.org", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			TimeoutSeconds: new(int32(30)),
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.Namespace}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Delete},
				Rule: admissionv1.Rule{APIGroups: []string{v1beta1.Group}, APIVersions: []string{"*"}, Resources: []string{
					"autoscalinggroups", "launchtemplates",
				}},
			}},
		}},
	})).To(Succeed())
	s.Eventually(func() int {
		s.Expect(s.Kube.Client.Delete(s.Ctx, s.get(), client.DryRunAll)).To(Succeed())
		return len(dryRuns)
	}).Should(BeNumerically(">", 0))
	return reached
}

func TestADeleteThatOutrunsTheFinalizerLeavesNothingInAWS(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.apply()
		mg, release, deleted := s.get(), make(chan struct{}), make(chan error, 1)
		held := s.holdDeletes(release)
		go func() { deleted <- s.Kube.Client.Delete(s.Ctx, mg) }()
		s.Eventually(held).Should(Receive())

		s.Start()
		s.Eventually(s.exists).Should(BeTrue())
		close(release)
		s.Eventually(deleted).Should(Receive(Succeed()))
		s.Eventually(s.exists).Should(BeFalse())
	}, harness.Options{Stopped: true})
}

func TestAFinalizerThatIsRemovedComesBack(t *testing.T) {
	forBothKinds(t, func(s subject) {
		remove := func() {
			s.patch(`{"metadata":{"finalizers":null}}`)
			s.Eventually(func() []string { return s.get().GetFinalizers() }).Should(ConsistOf(managed.FinalizerName))
		}
		s.settle()
		remove()
		s.apply("providerConfigRef: {name: missing}")
		s.refuses("not found")
		remove()
	}, eventsOnly)
}

func TestForcingADeletedResourceAwayLeavesAWSAlone(t *testing.T) {
	s := subject{World: world(t), name: awsName}
	s.settle("forProvider: {deletionProtection: prevent-all-deletion}")
	gone := s.Delete(s.get())
	s.Eventually(s.get).Should(harness.HaveCondition(v1beta1.TypeDeletionBlocked, true))
	s.patch(`{"metadata":{"finalizers":null}}`)
	s.Eventually(gone).Should(BeTrue())
	s.Eventually(func() int {
		s.Sim.ResetCalls()
		s.Consistently(s.exists, 3*harness.Timing.Poll).Should(BeTrue())
		return len(s.Calls())
	}).Should(BeZero(), "the provider lets go of the group")
}

// deleteWithItsSecret deletes in the worst order that the deletion of a namespace can take.
func (s subject) deleteWithItsSecret(between func()) (gone func() bool) {
	s.Delete(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}})
	s.Delete(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "default"}})
	s.Delete(&v1beta1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "default"}})
	s.refuses("Secret")
	between()
	return s.Delete(s.get())
}

func TestANamespaceIsDeletedWithItsSecret(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Eventually(s.deleteWithItsSecret(func() {})).Should(BeTrue())
		s.Expect(s.exists()).To(BeFalse())
	})
}

func TestTheLastCredentialsServeOnlyATeardown(t *testing.T) {
	for name, object := range map[string]func(namespace string) client.Object{
		"namespace": func(namespace string) client.Object {
			return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
		},
		"config": func(namespace string) client.Object {
			return &v1beta1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := subject{World: world(t), name: awsName}
			s.settle()
			s.Delete(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "default"}})
			s.refuses("Secret")
			gone := s.Delete(s.get())
			s.Consistently(s.exists).Should(BeTrue())

			s.Delete(object(s.Namespace))
			s.Eventually(gone).Should(BeTrue())
			s.Expect(s.exists()).To(BeFalse())
		})
	}
}

func TestANamespaceThatLostItsSecretOverARestartIsToldTheRemedy(t *testing.T) {
	s := subject{World: world(t), name: awsName}
	s.settle()
	gone := s.deleteWithItsSecret(s.Restart)
	s.refuses("Secret", "spec.providerConfigRef", "ClusterProviderConfig")

	elsewhere := harness.NewNamespace(s, s.Kube)
	s.Configure(elsewhere, "default", harness.ProviderKey)
	config := &v1beta1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
	config.Spec.Credentials.Source = v1beta1.CredentialsSourceSecret
	config.Spec.Credentials.SecretRef = &v1beta1.CredentialsSecretRef{Namespace: elsewhere, Name: "default", Key: "credentials"}
	s.Expect(s.Kube.Client.Create(s.Ctx, config)).To(Succeed())
	s.patch(`{"spec":{"providerConfigRef":{"kind":"ClusterProviderConfig","name":"` + config.Name + `"}}}`)
	s.Eventually(gone).Should(BeTrue())
	s.Expect(s.exists()).To(BeFalse())
}
