package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	dto "github.com/prometheus/client_model/go"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const imageParameter = "/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id"

// publish has the parameter name an image of the given age.
func publish(w *harness.World, id string, age time.Duration) {
	w.Cloud.PutImage(awssim.Image{ID: id, Name: "node-" + id, Created: time.Now().Add(-age)})
	w.Cloud.PutParameter(awssim.Parameter{Name: imageParameter, Value: id})
}

func followerManifest(name, forProvider string) string {
	return fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: LaunchTemplate, metadata: {name: %s}, spec: {
providerConfigRef: {kind: ProviderConfig, name: default}, forProvider: {region: %s, %s}}}`, name, harness.Region, forProvider)
}

func imageFrom(more string) string {
	return fmt.Sprintf(`launchTemplateData: {instanceType: m5.large}, imageFrom: {ssmParameter: %s, %s}`, imageParameter, more)
}

func readTemplate(w *harness.World, name string) func() *v1beta1.LaunchTemplate {
	return func() *v1beta1.LaunchTemplate {
		t := &v1beta1.LaunchTemplate{}
		w.Expect(w.Kube.Client.Get(w.Ctx, w.Key(name), t)).To(Succeed())
		return t
	}
}

func hasImage(id string, version int64) OmegaMatcher {
	return WithTransform(func(t *v1beta1.LaunchTemplate) string {
		return fmt.Sprint(plan.OrZero(plan.OrZero(t.Status.AtProvider.LaunchTemplateData).ImageID), t.Status.AtProvider.LatestVersion)
	}, Equal(fmt.Sprint(id, version)))
}

func TestATemplateFollowsAnImage(t *testing.T) {
	w := world(t)
	nodes := readTemplate(w, "nodes")
	publish(w, "ami-0000000a", 2*time.Hour)
	w.Apply(followerManifest("nodes", imageFrom("minAge: 1h")))
	w.Eventually(nodes).Should(hasImage("ami-0000000a", 1))

	publish(w, "ami-0000000b", time.Hour-12*time.Second)
	w.Eventually(func() []string { return w.Events("nodes") }).Should(ContainElement(HavePrefix("ImageWaiting: The image ami-0000000b")))
	w.Stop()
	publish(w, "ami-0000000c", 0)
	w.Start()
	w.Eventually(nodes).Should(hasImage("ami-0000000b", 2))
	w.Expect(nodes().Status.Image).To(And(HaveField("Current.Name", "node-ami-0000000b"), HaveField("Waiting.ID", "ami-0000000c")))
	w.Eventually(func() []string { return w.Events("nodes") }).Should(ContainElement(ContainSubstring("in place of ami-0000000a")))
	w.Expect(w.Metrics.Gather()).To(ContainElement(WithTransform((*dto.MetricFamily).
		String, And(ContainSubstring("oldest_image_age"), MatchRegexp(`value: ?36\d\d`)))))

	w.Apply(followerManifest("nodes", imageFrom("minAge: 1h, exclude: [ami-0000000b]")))
	w.Eventually(nodes).Should(hasImage("ami-0000000a", 3))
	w.Apply(followerManifest("nodes", "launchTemplateData: {instanceType: m6i.large}"))
	w.Eventually(nodes).Should(And(hasImage("ami-0000000a", 4), HaveField("Status.Image", BeNil())))
}

func TestALaterWavesOwnTemplateLeavesAnImageThatFailedBelow(t *testing.T) {
	w := slowWorld(t)
	publish(w, "ami-0000000a", 3*time.Hour)
	for wave, name := range []string{"canary", "main"} {
		w.Apply(followerManifest(name, imageFrom("minAge: 1h")))
		w.ApplyGroup(name, followsTemplate(name), rollsOut, inWave(wave))
		w.Eventually(w.Watch(name)).Should(isRolledOut())
	}
	w.Cloud.FailLaunchesOfVersion("canary", 2, "The image does not boot.")
	publish(w, "ami-0000000b", 2*time.Hour)
	fastForward(w, "canary", isNotRolledOut("Failed"))
	w.Eventually(readTemplate(w, "main")).Should(hasImage("ami-0000000b", 2))

	publish(w, "ami-0000000c", time.Hour)
	fastForward(w, "main", isRolledOut())
	w.Expect(followedVersion(w, "main")()).To(Equal("3"))
	w.Expect(refreshedGroups(w)).To(Equal([]string{"canary", "canary", "main"}))
}

func TestAnImageThatCannotBeFollowedIsKept(t *testing.T) {
	w := world(t,
		harness.Options{Timing: clients.Timing{Poll: time.Minute, FirstRetry: time.Second, MaxRetry: time.Minute, Lag: time.Second}})
	nodes, requests := readTemplate(w, "nodes"), 0
	says := func(fragments ...string) {
		requests++
		w.Annotate(nodes(), meta.AnnotationKeyReconcileRequestedAt, fmt.Sprint(requests))
		w.EventuallyWithOffset(1, nodes).Should(harness.HaveCondition(xpv2.TypeSynced, len(fragments) == 0, fragments...))
	}
	w.Apply(followerManifest("nodes", imageFrom("")))
	says("spec.forProvider.imageFrom.ssmParameter", "no such parameter")
	publish(w, "ami-0000000a", 1000*time.Hour)
	says()
	w.Eventually(nodes).Should(hasImage("ami-0000000a", 1))

	w.Cloud.PutParameter(awssim.Parameter{Name: imageParameter, Value: "hunter2"})
	says("no image ID", "keeps its image")
	w.Cloud.PutParameter(awssim.Parameter{Name: imageParameter, Value: "hunter2", Type: "SecureString"})
	says("decrypts nothing")
	w.Cloud.PutParameter(awssim.Parameter{Name: imageParameter, Value: "ami-0000000b"})
	says("does not show the image ami-0000000b")
	w.Cloud.PutImage(awssim.Image{ID: "ami-0000000b", Architecture: "arm64", Created: time.Now().Add(-100 * time.Hour)})
	says("arm64")
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation("GetParameters"), Code: "AccessDeniedException"})
	says("ssm:GetParameters")
	w.Expect(w.Writes()).To(Equal([]string{"CreateLaunchTemplate"}))
	w.Expect(fmt.Sprint(nodes(), w.Events("nodes"), w.Calls())).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring("Decrypt")))

	w.Apply(followerManifest("nodes", strings.Replace(imageFrom(""), "m5.large", "m6i.large", 1)))
	w.Eventually(nodes).Should(hasImage("ami-0000000a", 2))
}

func TestImagesAndWindowsAreCheckedAtApply(t *testing.T) {
	w := world(t, harness.Options{Stopped: true})
	for fields, path := range map[string]string{
		`imageFrom: {ssmParameter: /a}, launchTemplateData: {imageID: ami-0000000a}`: "spec.forProvider.imageFrom",
		`imageFrom: {ssmParameter: "resolve:ssm:/a"}`:                                "imageFrom.ssmParameter",
		`imageFrom: {ssmParameter: /a, minAge: 3d}`:                                  "imageFrom.minAge",
		`imageFrom: {ssmParameter: /a, exclude: [latest]}`:                           "imageFrom.exclude[0]",
	} {
		w.Expect(w.TryApply(followerManifest("nodes", fields))).To(MatchError(ContainSubstring(path)))
	}
	for fields, path := range map[string]string{
		`windows: [{schedule: nightly, duration: 4h}]`:                             "windows[0].schedule",
		`windows: [{schedule: "0 2 * * *", duration: 0s}]`:                         "windows[0].duration",
		`freezes: [{from: "2027-11-25T00:00:00Z", until: "2027-11-24T00:00:00Z"}]`: "freezes[0].until",
		`freezes: [{from: tomorrow, until: "2027-11-24T00:00:00Z"}]`:               "freezes[0].from",
	} {
		w.Expect(w.TryGroup("g", "forProvider: {instanceRefresh: {"+fields+"}}")).To(MatchError(ContainSubstring(path)))
	}
	w.ApplyGroup("g", `forProvider: {instanceRefresh: {freezes: [{from: "2027-11-25T00:00:00Z", until: "2027-11-25T02:00:00+01:00"}]}}`)
}
