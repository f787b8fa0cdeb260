package integration

import (
	"encoding/base64"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func applyLabelledTemplate(w *harness.World, metadata, data string) {
	w.Apply(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: LaunchTemplate, metadata: {labels: {pool: a}, ` + metadata + `},
		spec: {providerConfigRef: {kind: ProviderConfig, name: default}, forProvider: {region: eu-west-1, launchTemplateData: {imageID: ` +
		`ami-11111111, ` + data + `}}}}`)
}

func watchTemplate(w *harness.World, name string) func() (*v1beta1.LaunchTemplate, error) {
	return func() (*v1beta1.LaunchTemplate, error) {
		t := &v1beta1.LaunchTemplate{}
		return t, w.Kube.Client.Get(w.Ctx, w.Key(name), t)
	}
}

// Both are how other providers spell it, and either would launch nodes that never join.
func TestHabitsFromOtherProvidersAreRefused(t *testing.T) {
	w := world(t)
	applyLabelledTemplate(w, "name: by-id, annotations: {crossplane.io/external-name: lt-0123456789abcdef0}", "instanceType: m5.large")
	applyLabelledTemplate(w, "name: encoded", `userData: "`+base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\njoin"))+`"`)
	w.Eventually(watchTemplate(w, "by-id")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "is a launch template's ID"))
	w.Eventually(watchTemplate(w, "encoded")).
		Should(harness.HaveCondition(xpv2.TypeSynced, false, "launchTemplateData.userData: the user data is already in base64"))
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestLostStatusMovesNeitherPinNorChoice(t *testing.T) {
	w := world(t)
	applyLabelledTemplate(w, "name: second", "instanceType: m5.large")
	const template = "forProvider: {launchTemplate: {launchTemplateName: null, version: null, "
	w.SettleGroup("pinned", template+"launchTemplateIDRef: {name: second, policy: {resolve: IfNotPresent}}}}")
	applyLabelledTemplate(w, "name: second", "instanceType: m5.xlarge")
	w.Eventually(watchTemplate(w, "second")).Should(HaveField("Status.AtProvider.LatestVersion", BeEquivalentTo(2)))
	w.SettleGroup("chosen", template+"launchTemplateIDSelector: {matchLabels: {pool: a}}}}")
	applyLabelledTemplate(w, "name: first", "instanceType: t3.nano")
	w.Eventually(watchTemplate(w, "first")).Should(HaveField("Status.AtProvider.LatestVersion", BeEquivalentTo(1)))

	w.Stop()
	for _, name := range []string{"pinned", "chosen"} {
		w.Expect(w.Kube.Client.Status().Patch(w.Ctx, w.Group(name), client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).
			To(Succeed())
	}
	w.Start()
	w.Settle("pinned")
	w.Settle("chosen")
	w.Expect(w.Calls(update)).To(BeEmpty())
}
