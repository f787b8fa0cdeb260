package compat

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// The release's code made every expected value here and in testdata. They are in
// users' clusters and AWS accounts, so a difference is mended in the code.
const stored = "the release stored or sent this value"

func goldenCases[Case any](t *testing.T, file string) map[string]Case {
	t.Helper()
	var cases map[string]Case
	NewWithT(t).Expect(yaml.UnmarshalStrict(read(t, filepath.Join("testdata", file)), &cases)).To(Succeed())
	NewWithT(t).Expect(cases).NotTo(BeEmpty())
	return cases
}

func TestOwnerTags(t *testing.T) {
	g := NewWithT(t)
	longest := strings.Repeat("n", 249)
	g.Expect(plan.OwnerTag).To(Equal("autoscaling.aws.m.crossplane.io/owner"), stored)
	g.Expect(plan.Owner("team-a", longest)).To(Equal("team-a/"+longest), stored)
	g.Expect(plan.Owner("team-a", longest+"n")).To(Equal("team-a/"+longest[:232]+"#199648a5ede8be94"), stored)
}

func TestGroupDigests(t *testing.T) {
	type digests struct{ Launch, Request string }
	for name, tc := range goldenCases[struct {
		Source v1beta1.GroupSettings
		Want   digests
	}](t, "groups.yaml") {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			in := group.Input{Name: "nodes", Owner: "team-a/nodes", Settled: true}
			in.Spec.ForProvider = v1beta1.AutoScalingGroupParameters{GroupSettings: tc.Source, InstanceRefresh: &v1beta1.InstanceRefresh{}}
			created, err := group.Create(in)
			g.Expect(err).NotTo(HaveOccurred())

			// A group that runs another template needs a refresh, whose step records its request.
			in.Group.LaunchTemplate = &v1beta1.LaunchTemplateSpecification{LaunchTemplateID: new("lt-other"), Version: new("1")}
			in.Have = map[string]bool{rollout.SourceRefreshes: true}
			listVersions(&in)
			updated := group.Update(in)
			for _, s := range updated.Steps {
				if s.Before != nil {
					s.Before(&updated.Record)
				}
			}
			g.Expect(updated.Record.Refresh.Target).To(Equal(created.Record.Launch))
			g.Expect(digests{created.Record.Launch, updated.Record.Refresh.Request}).To(Equal(tc.Want), stored)
		})
	}
}

// templateMarks are what the provider writes into its calls for a template.
type templateMarks struct{ FirstDescription, NextDescription, ClientToken string }

type templateRecorder struct {
	template.Writer // Any other call panics.
	templateMarks
}

func (r *templateRecorder) CreateLaunchTemplate(
	_ context.Context, in *ec2.CreateLaunchTemplateInput, _ ...func(*ec2.Options),
) (*ec2.CreateLaunchTemplateOutput, error) {
	r.FirstDescription = *in.VersionDescription
	return &ec2.CreateLaunchTemplateOutput{}, nil
}

func (r *templateRecorder) CreateLaunchTemplateVersion(
	_ context.Context, in *ec2.CreateLaunchTemplateVersionInput, _ ...func(*ec2.Options),
) (*ec2.CreateLaunchTemplateVersionOutput, error) {
	r.NextDescription, r.ClientToken = *in.VersionDescription, *in.ClientToken
	return &ec2.CreateLaunchTemplateVersionOutput{}, nil
}

func TestTemplateDigests(t *testing.T) {
	for name, tc := range goldenCases[struct {
		Declared v1beta1.LaunchTemplateData
		Carried  ec2types.ResponseLaunchTemplateData
		Want     templateMarks
	}](t, "templates.yaml") {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			in := template.Input{Name: "nodes", Owner: "team-a/nodes", UID: "uid"}
			in.Spec.ForProvider.LaunchTemplateData = &tc.Declared
			created, err := template.Create(in)
			g.Expect(err).NotTo(HaveOccurred())

			in.Template = ec2types.LaunchTemplate{
				LaunchTemplateId: new("lt-1"), Tags: []ec2types.Tag{{Key: new(plan.OwnerTag), Value: &in.Owner}},
			}
			in.Latest = ec2types.LaunchTemplateVersion{VersionNumber: new(int64(6)), LaunchTemplateData: &tc.Carried}
			var sent templateRecorder
			for _, s := range append(created.Steps, template.Update(in).Steps...) {
				g.Expect(s.Call(t.Context(), &sent)).To(Succeed())
			}
			g.Expect(sent.templateMarks).To(Equal(tc.Want), stored)

			// Only its description tells that this version is ours, since its data differs.
			in.Latest.VersionNumber, in.Latest.VersionDescription = new(int64(7)), &tc.Want.NextDescription
			g.Expect(template.Update(in).Steps).To(BeEmpty(), "the release's description must be recognised")
		})
	}
}

// listVersions has AWS list each version that the input's plan asks about.
func listVersions(in *group.Input) {
	in.Have[rollout.SourceVersions], in.Versions = true, rollout.Versions{}
	for _, t := range rollout.TemplatesIn(in.Spec.ForProvider.LaunchTemplate, in.Spec.ForProvider.MixedInstancesPolicy) {
		id := cmp.Or(plan.OrZero(t.LaunchTemplateID), "lt-named")
		v := rollout.Version{TemplateID: id, Digest: id + plan.OrZero(t.Version)}
		in.Versions[rollout.VersionRef{ID: id, Version: plan.OrZero(t.Version)}] = v
		in.Versions[rollout.VersionRef{Name: plan.OrZero(t.LaunchTemplateName), Version: plan.OrZero(t.Version)}] = v
	}
}
