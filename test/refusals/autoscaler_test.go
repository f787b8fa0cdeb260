package refusals

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	autoscaled = "scalingMode: External, clusterAutoscaler: {clusterName: c}, "
	memoryTag  = "k8s.io/cluster-autoscaler/node-template/resources/memory"
)

func needing(mib string) string {
	return "{instanceRequirements: {vcpuCount: {min: 2}, memoryMiB: {min: " + mib + "}}}"
}

func (f fixture) memory() string {
	for _, t := range f.live().Tags {
		if *t.Key == memoryTag {
			return *t.Value
		}
	}
	return ""
}

func TestTheMemoryTagFollowsTheRequirements(t *testing.T) {
	f := newFixture(t)
	f.addVersion(byAttributes)
	for _, step := range []struct{ reason, edit, want string }{
		{"The autoscaler's own sum overflows.", autoscaled + mixed(needing("16384"), ""), "16384Mi"},
		{"A node has at least the least.", mixed(needing("16384")+", "+needing("4096"), ""), "4096Mi"},
		{"A declared value wins.", "clusterAutoscaler: {resources: {memory: 15Gi}}", "15Gi"},
		{"It is derived again.", "clusterAutoscaler: {resources: null}", "4096Mi"},
		{"Its own sum is right under 2 GiB.", mixed(needing("1024"), ""), ""},
		{"With no overrides it goes by the template.",
			`mixedInstancesPolicy: {launchTemplate: {overrides: null, launchTemplateSpecification: {version: "2"}}}`, "16384Mi"},
		{"It knows the size of a named type.", mixed(oneType, ""), ""},
	} {
		f.edit(step.edit)
		f.settle()
		f.Expect(f.memory()).To(Equal(step.want), step.reason)
	}
}

func TestTheMemoryTagOutlastsAFailedRead(t *testing.T) {
	f := newFixture(t)
	f.addVersion(byAttributes)
	f.edit(autoscaled + `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: ` +
		`base, version: "2"}}}`)
	f.settle()
	f.addVersion(byAttributes)
	f.sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeLaunchTemplateVersions"), Code: "UnauthorizedOperation"})
	f.edit(`mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {version: "3"}}}`)
	f.settle()
	f.Expect(f.memory()).To(Equal("16384Mi"))
}

func TestAnothersMemoryTagIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.edit(autoscaled + mixed(oneType, ""))
	f.settle()
	f.Expect(f.asg.CreateOrUpdateTags(f.ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: []types.Tag{
		{ResourceId: new(name), ResourceType: new("auto-scaling-group"), Key: new(memoryTag), Value: new("15Gi")},
	}})).Error().NotTo(HaveOccurred())
	f.edit(mixed(needing("16384"), ""))
	f.settle()
	f.Expect(f.memory()).To(Equal("15Gi"))
}

func TestAGroupWithNoRoomForTheMemoryTagIsCreated(t *testing.T) {
	f := newFixture(t)
	f.edit(autoscaled + mixed(needing("16384"), "") + ", tags: " + list("{key: k%d}", 0, 47))
	f.settle()
	f.Expect(f.live().Tags).To(HaveLen(50))
}
