package integration

import (
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const published = "writeConnectionSecretToRef: {name: details}"

// connectionSecret is empty if the Secret does not exist.
func (s subject) connectionSecret() *corev1.Secret {
	secret := &corev1.Secret{}
	s.Expect(client.IgnoreNotFound(s.Kube.Client.Get(s.Ctx, s.Key("details"), secret))).To(Succeed())
	return secret
}

func (s subject) connectionDetails() params {
	details := params{}
	for key, value := range s.connectionSecret().Data {
		details[key] = string(value)
	}
	return details
}

func (s subject) secretWrites() []string {
	return slices.DeleteFunc(s.KubeWrites(), func(r string) bool { return !strings.Contains(r, "/secrets") })
}

func TestConnectionDetailsAreWrittenOnlyOnAChange(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle(published)
		want := params{"name": s.name, "region": harness.Region}
		version, edit := "launchTemplateVersion", `forProvider: {launchTemplate: {version: "2"}}`
		if s.template {
			version, edit = "version", templateData("instanceType: c5.xlarge")
			want["id"] = launchTemplate{s.World, s.name}.id()
		} else {
			want["arn"] = s.Group(s.name).Status.AtProvider.ARN
		}
		want[version] = "1"
		s.Eventually(s.connectionDetails).Should(Equal(want))
		s.Expect(metav1.IsControlledBy(s.connectionSecret(), s.get())).To(BeTrue())

		s.Restart()
		s.settle(published, tagged("team"))
		s.Expect(s.secretWrites()).To(HaveLen(1), "neither a restart nor another field changes the details")

		s.settle(published, edit)
		want[version] = "2"
		s.Eventually(s.connectionDetails).Should(Equal(want))
		s.Consistently(s.secretWrites).Should(HaveLen(2))
		s.Requests.Reset()
		s.Consistently(s.Requests.All).Should(BeEmpty())

		s.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: details}, stringData: {region: wrong, note: theirs}}`)
		want["note"] = "theirs"
		s.Eventually(s.connectionDetails).Should(Equal(want))
		s.Delete(s.connectionSecret())
		delete(want, "note")
		s.Eventually(s.connectionDetails).Should(Equal(want))
	})
}

func TestConnectionDetailsNeverOverwriteAnothersSecret(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.Apply(`{apiVersion: v1, kind: Secret, type: connection.crossplane.io/v1alpha1, metadata: {name: details}, stringData: ` +
			`{name: theirs}}`)
		s.apply(published)
		s.refuses("spec.writeConnectionSecretToRef", "does not control")

		s.apply(published, tagged("team"))
		s.Eventually(s.tags).Should(HaveKey("team"), "AWS does not wait for the Secret")
		s.Eventually(s.get).Should(And(HaveField("Status.Drift", BeEmpty()), HaveField("Status.AtProvider.Tags", HaveLen(len(s.tags())))))
		s.refuses("does not control")
		s.Requests.Reset()
		s.Annotate(s.get(), meta.AnnotationKeyPollInterval, "1s")
		s.Consistently(s.KubeWrites).ShouldNot(ContainElement(MatchRegexp("/secrets|/events|/"+s.name)),
			"the same failure is not written again")
		s.refuses("does not control")
		s.Expect(s.connectionDetails()).To(Equal(params{"name": "theirs"}))

		s.Delete(s.connectionSecret())
		s.settles()
		s.Expect(s.connectionDetails()).To(HaveKeyWithValue("name", s.name))

		s.apply("writeConnectionSecretToRef: {name: Not/Valid}")
		s.refuses("spec.writeConnectionSecretToRef", "not a valid name")
		s.settle()
	})
}
