package plugin

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestPlanPredictsTheProvidersWrites(t *testing.T) {
	w, d := newWorld(t, harness.Options{}), newDrawer(1)

	// Templates and groups are edited apart. Edited together, a group may be updated once
	// for its own edit and again for the version, depending on which the provider sees first.
	templates, groups := w.drawTemplates(d), w.drawGroups(d)
	w.predicts("creation", templates+groups, "apply")
	d.editing = true
	w.predicts("an edit of the groups", w.drawGroups(d), "apply")
	w.predicts("an edit of the templates", w.drawTemplates(d), "apply")
	w.predicts("another edit of the groups", w.drawGroups(d), "apply")
	w.predicts("deletion", templates+groups, "delete", "--wait=false")
}

// predicts plans, runs kubectl, and compares the plan with what then happens in AWS.
func (w *world) predicts(stage, manifests string, kubectl ...string) {
	w.t.Helper()
	deleting := kubectl[0] == "delete"
	p := w.plan(1, manifests, fmt.Sprint("--delete=", deleting))
	var predicted []string
	for _, r := range p.Resources {
		for _, operation := range operations(r) {
			predicted = append(predicted, r.ExternalName+" "+operation)
		}
	}
	slices.Sort(predicted)
	sent := func() (all []string) {
		w.Sim.Advance(2 * time.Minute)
		for _, c := range w.Calls() {
			if c.Write && c.ErrorCode == "" {
				all = append(all, c.Resource+" "+c.Operation)
			}
		}
		slices.Sort(all)
		return all
	}

	before := w.instances()
	w.Sim.ResetCalls()
	w.kubectl(manifests, kubectl...)
	w.Eventually(sent).WithPolling(100*time.Millisecond).Should(ConsistOf(predicted), stage)
	if w.settle(); !deleting {
		w.Polls(3)
	}
	w.Expect(sent()).To(Equal(predicted), stage)

	// Instances wait in their hooks for a while after the last write.
	w.Sim.Advance(time.Hour)
	after := w.instances()
	for name, old := range before {
		ended := len(slices.DeleteFunc(old, func(id string) bool { return slices.Contains(after[name], id) }))
		least, most := 0, 0
		for _, d := range p.Disruptions {
			if d.Name == name {
				if most += d.Instances; !d.UpTo {
					least += d.Instances
				}
			}
		}
		w.Expect(ended).To(And(BeNumerically(">=", least), BeNumerically("<=", most)), "%s: instances of %s, with %+v", stage, name,
			p.Disruptions)
	}
	if !deleting {
		w.plan(0, manifests)
	}
}

// instances returns the IDs in each group that has no warm pool, whose instances AWS moves as it likes.
func (w *world) instances() map[string][]string {
	all := map[string][]string{}
	for _, name := range w.Cloud.GroupNames() {
		if g, _ := w.Cloud.Group(name); g.WarmPoolConfiguration == nil {
			for _, i := range g.Instances {
				all[name] = append(all[name], *i.InstanceId)
			}
		}
	}
	return all
}

func TestAnImportIsAdoptedWithTheOwnerTagsAlone(t *testing.T) {
	w, d := newWorld(t, harness.Options{}), newDrawer(2)

	// The provider makes the groups. Then they lose every trace of it, and some templates move on.
	w.apply(w.drawTemplates(d) + w.drawGroups(d))
	w.Stop()
	w.Namespace = harness.NewNamespace(w, w.Kube)
	w.Configure(w.Namespace, "default", harness.ProviderKey)
	names := w.Cloud.GroupNames()
	for _, name := range names {
		template, _ := w.Cloud.Template(name)
		w.Expect(w.AWS.DeleteTags(w.Ctx, &autoscaling.DeleteTagsInput{
			Tags: []types.Tag{{ResourceId: &name, ResourceType: new("auto-scaling-group"), Key: new(plan.OwnerTag)}},
		})).Error().NotTo(HaveOccurred())
		w.Expect(w.EC2.DeleteTags(w.Ctx, &ec2.DeleteTagsInput{
			Resources: []string{*template.LaunchTemplateId}, Tags: []ec2types.Tag{{Key: new(plan.OwnerTag)}},
		})).Error().NotTo(HaveOccurred())
		if d.IntN(2) == 0 {
			w.Expect(w.EC2.CreateLaunchTemplateVersion(w.Ctx, &ec2.CreateLaunchTemplateVersionInput{
				LaunchTemplateName: &name, SourceVersion: new("1"),
				LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000c")},
			})).Error().NotTo(HaveOccurred())
		}
		if w.Live(name).LaunchTemplate != nil {
			w.Change(name, autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: &types.LaunchTemplateSpecification{
				LaunchTemplateName: &name, Version: new(d.of("1", "$Latest", "$Default")),
			}})
		}
	}
	w.Start()

	manifests := w.importGroups(names...).Stdout
	w.Expect(manifests).To(containAll("lifecycleHooks:", "notificationConfigurations:", "targetGroupARNs:", "trafficSources:", "userData"))
	w.Expect(manifests).
		NotTo(Or(ContainSubstring("# JSON"), ContainSubstring("status"), ContainSubstring("defaultCooldown: 300"),
			ContainSubstring("serviceLinkedRoleARN")))
	w.adopt(manifests, 2*len(names))
}
