package integration

import (
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const (
	createVersion     = "CreateLaunchTemplateVersion"
	describeTemplates = "DescribeLaunchTemplates"
	describeVersions  = "DescribeLaunchTemplateVersions"
)

// eventsOnly neither polls nor retries within a test's patience, so whatever
// happens under it was set off by a watch.
var eventsOnly = harness.Options{Timing: clients.Timing{Poll: time.Hour, FirstRetry: time.Hour, MaxRetry: 10 * time.Hour, Lag: time.Second}}

// A launchTemplate is one LaunchTemplate in a world.
type launchTemplate struct {
	w    *harness.World
	name string
}

// try applies a small valid template with each YAML fragment merged into its spec.
func (l launchTemplate) try(specs ...string) error {
	doc, err := yaml.YAMLToJSON(
		fmt.Appendf(nil, `{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: LaunchTemplate, metadata: {name: %s},
  spec: {providerConfigRef: {kind: ProviderConfig, name: default}, forProvider: {region: %s, launchTemplateData: {imageID: ami-0000000a, `+
			`instanceType: m5.large}}}}`, l.name, harness.Region))
	l.w.Expect(err).NotTo(HaveOccurred())
	for _, spec := range specs {
		patch, err := yaml.YAMLToJSONStrict([]byte("{spec: {" + strings.ReplaceAll(spec, "\t", " ") + "}}"))
		l.w.Expect(err).NotTo(HaveOccurred())
		doc, err = jsonpatch.MergePatch(doc, patch)
		l.w.Expect(err).NotTo(HaveOccurred())
	}
	return l.w.TryApply(string(doc))
}

// templateData is a fragment of forProvider.launchTemplateData.
func templateData(fields string) string {
	return "forProvider: {launchTemplateData: {" + fields + "}}"
}

func (l launchTemplate) apply(specs ...string) { l.w.Expect(l.try(specs...)).To(Succeed()) }

// settle applies the template, and waits until it has no drift at the given version.
func (l launchTemplate) settle(version int64, specs ...string) {
	l.apply(specs...)
	l.reaches(version)
}

func (l launchTemplate) reaches(version int64) {
	l.w.Eventually(l.get).Should(And(
		harness.HaveCondition(xpv2.TypeSynced, true), harness.HaveCondition(xpv2.TypeReady, true),
		HaveField("Status.Drift", BeEmpty()), HaveField("Status.AtProvider.LatestVersion", version)))
}

func (l launchTemplate) get() *v1beta1.LaunchTemplate {
	t := &v1beta1.LaunchTemplate{}
	l.w.Expect(l.w.Kube.Client.Get(l.w.Ctx, l.w.Key(l.name), t)).To(Succeed())
	return t
}

func (l launchTemplate) id() string { return l.get().Status.AtProvider.ID }

// versions returns what the simulator holds, oldest first.
func (l launchTemplate) versions() []ec2types.LaunchTemplateVersion {
	t, _ := l.w.Cloud.Template(l.name)
	return t.Versions
}

func (l launchTemplate) latest() *ec2types.ResponseLaunchTemplateData {
	out, err := l.w.EC2.DescribeLaunchTemplateVersions(l.w.Ctx,
		&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: &l.name, Versions: []string{"$Latest"}})
	l.w.Expect(err).NotTo(HaveOccurred())
	return out.LaunchTemplateVersions[0].LaunchTemplateData
}

// edit makes a version as another party, on top of the latest.
func (l launchTemplate) edit(data ec2types.RequestLaunchTemplateData) {
	l.w.Expect(l.w.EC2.CreateLaunchTemplateVersion(l.w.Ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: &l.name, SourceVersion: new("$Latest"), LaunchTemplateData: &data,
	})).Error().NotTo(HaveOccurred())
}

// polls waits until the provider has described templates n more times.
func (l launchTemplate) polls(n int) {
	count := func() int { return len(l.w.Calls(describeTemplates)) }
	l.w.Eventually(count).Should(BeNumerically(">=", count()+n))
}

// rests asserts that several polls write to neither AWS nor Kubernetes.
func (l launchTemplate) rests() {
	l.w.Sim.ResetCalls()
	before := l.get().ResourceVersion
	l.polls(3)
	l.w.Expect(l.w.Writes()).To(BeEmpty())
	l.w.Expect(l.get().ResourceVersion).To(Equal(before))
}
