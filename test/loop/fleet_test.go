package loop

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

// A fleet is the template and the groups of examples/patching. It stands in for Kubernetes between them.
type fleet struct {
	site
	laterWave
	template *enginetest.Driver[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateStatus, template.Writer]
	groups   []*world
}

func (f *fleet) Followers(context.Context) (all []*v1beta1.AutoScalingGroup, _ error) {
	for _, w := range f.groups {
		all = append(all, w.Resource)
	}
	return all, nil
}

func (f *fleet) Users(ctx context.Context, _ []string) ([]*v1beta1.AutoScalingGroup, error) {
	return f.Followers(ctx)
}

func (*fleet) UserDataSecret(context.Context, string) (secrets.Secret, error) {
	return secrets.Secret{}, nil
}

func (f *fleet) LowerWaves(ctx context.Context, g *v1beta1.AutoScalingGroup, _ bool) (rollout.Wave, error) {
	all, err := f.Followers(ctx)
	return rollout.LowerWaves(g, all, rollout.Templates{client.ObjectKeyFromObject(f.template.Resource): f.template.Resource}), err
}

func (f *fleet) Resolve(ctx context.Context, fields []reference.Field, previous []v1beta1.ResolvedReference) ([]v1beta1.ResolvedReference,
	error) {
	snapshot := reference.Snapshot{List: func(_ context.Context, kind schema.GroupKind, _ string) ([]reference.Candidate, error) {
		if kind.Group != v1beta1.Group {
			return nil, nil
		}
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(f.template.Resource)
		return []reference.Candidate{{Unstructured: &unstructured.Unstructured{Object: fields}}}, err
	}}
	return snapshot.Resolve(ctx, f.template.Resource, fields, previous)
}

// imageIn returns the image of a version of the template.
func (f *fleet) imageIn(version string) string {
	out, err := ec2.NewFromConfig(f.config(operatorKey)).DescribeLaunchTemplateVersions(f.ctx,
		&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: &f.template.Resource.Name, Versions: []string{version}})
	f.Expect(err).NotTo(HaveOccurred())
	return *out.LaunchTemplateVersions[0].LaunchTemplateData.ImageId
}

// run lets time pass: by ticks while something is under way, and otherwise from one even hour to the next.
func (f *fleet) run(until time.Time) {
	for idle := 0; f.sim.Now().Before(until); idle++ {
		if now := f.sim.Now(); idle < 3 {
			f.sim.Advance(tick)
		} else {
			f.sim.Advance(now.Truncate(2 * time.Hour).Add(2 * time.Hour).Sub(now))
		}
		if len(f.template.Reconcile().Steps) > 0 {
			idle = 0
		}
		for _, w := range f.groups {
			before := w.standing()
			w.react()
			if c := w.standing(); !c.Equal(before) || w.orders.Run != "" && !w.orders.Resting ||
				w.Resource.GetCondition(v1beta1.TypeAtCapacity).Status != "True" {
				idle = 0
			}
		}
	}
}

func newFleet(t *testing.T) *fleet {
	f := &fleet{site: newSite(t.Context(), NewWithT(t), false)}
	t.Cleanup(f.server.Close)
	text, err := os.ReadFile("../../examples/patching/fleet.yaml")
	f.Expect(err).NotTo(HaveOccurred())
	documents := strings.Split(string(text), "\n---\n")
	mg := &v1beta1.LaunchTemplate{}
	f.Expect(yaml.UnmarshalStrict([]byte(documents[0]), mg)).To(Succeed())
	mg.Namespace, mg.Spec.ManagementPolicies = "ns", xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	mg.Spec.ForProvider.LaunchTemplateData.UserDataSecretRef = nil
	f.template = enginetest.New(f.ctx, template.NewKind(f), mg, f.config(providerKey), f.sim, timing)
	for _, document := range documents[1:] {
		var g v1beta1.AutoScalingGroup
		f.Expect(yaml.UnmarshalStrict([]byte(document), &g)).To(Succeed())
		w := f.addGroup(g.Name, int(*g.Spec.InitProvider.DesiredCapacity), f)
		w.Resolver, w.Resource.Spec.ForProvider, f.groups = f, g.Spec.ForProvider, append(f.groups, w)
	}
	return f
}

func TestSixWeeksOfPatching(t *testing.T) {
	t.Parallel()
	const breaks, recalled, last = "ami-00000002", "ami-00000004", "ami-00000005"
	f := newFleet(t)
	cloud, parameter := f.sim.Region(region), f.template.Resource.Spec.ForProvider.ImageFrom.SSMParameter
	point := func(id string) { cloud.PutParameter(awssim.Parameter{Name: parameter, Value: id}) }
	publish := func(week int) {
		id := fmt.Sprint("ami-0000000", week)
		cloud.PutImage(awssim.Image{ID: id, Name: "week " + id[11:], Created: f.sim.Now()})
		point(id)
	}
	// Day 0 is a Wednesday.
	begun := f.sim.Now()
	day := func(n int) time.Time { return begun.AddDate(0, 0, n) }
	ran := map[string][]string{}
	for _, w := range f.groups {
		w.edit(fmt.Sprintf("instanceRefresh: {freezes: [{from: %q, until: %q}]}", day(17).Format(time.RFC3339),
			day(21).Format(time.RFC3339)))
		w.imageOf = func(version string) image {
			id := f.imageIn(version)
			ran[w.Resource.Name] = slices.Compact(append(ran[w.Resource.Name], id))
			return map[bool]image{true: breaksPods, false: good}[id == breaks]
		}
	}
	publish(0)
	f.run(begun.Add(time.Hour))
	for _, w := range f.groups {
		w.begin()
	}
	berlin := sdk.ParseZone("Europe/Berlin")
	taken := 0
	for _, w := range f.groups {
		w.onDrain = func() {
			local := w.now.In(berlin)
			inWindow := local.Weekday() >= time.Monday && local.Weekday() <= time.Thursday && local.Hour() >= 2 && local.Hour() < 6
			frozen := !w.now.Before(day(17)) && w.now.Before(day(21))
			f.Expect(inWindow && !frozen || w.orders.Undo).To(BeTrue(), "a node was taken at %s:\n%s", local, w.text())
			taken++
		}
	}

	publish(1)
	f.run(day(7))
	publish(2)
	f.run(day(14))
	f.Expect(f.groups[0].standing().Reason).To(Equal(v1beta1.ReasonFailed))
	publish(3)
	f.run(day(16))
	f.template.Restart()
	for _, w := range f.groups {
		w.crash()
		w.recover()
	}
	f.run(day(21))
	publish(4)
	f.run(day(28))
	point("ami-00000003")
	f.run(day(35))
	publish(5)
	f.run(day(42))

	steady := []string{"ami-00000000", "ami-00000001", "ami-00000003", recalled, "ami-00000003", last}
	f.Expect(ran).To(Equal(map[string][]string{
		"canary": slices.Insert(slices.Clone(steady), 2, breaks), "apps": steady, "stateful": steady,
	}))
	f.Expect(taken).To(BeNumerically(">=", 5*(1+3+2)))
	for _, w := range f.groups {
		f.Expect(w.standing().Reason).To(Equal(v1beta1.ReasonUpToDate), w.text())
		for _, i := range w.live().Instances {
			f.Expect(f.imageIn(*i.LaunchTemplate.Version)).To(Equal(last))
		}
		spec := w.Resource.Spec
		w.leftNothing(*spec.ForProvider.MinSize, *spec.InitProvider.DesiredCapacity, *spec.ForProvider.MaxSize)
	}
}
