package faults

import (
	"slices"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

type group = v1beta1.AutoScalingGroup

func TestRestoreFromABackup(t *testing.T) {
	const (
		follows = `forProvider: {scalingMode: External, instanceRefresh: {}, launchTemplate: {launchTemplateName: null, version: null, ` +
			`launchTemplateIDRef: {name: nodes}}},
			initProvider: {desiredCapacity: 1}`
		tagged = "forProvider: {tags: [{key: ours, value: a}]}"
	)
	s := newSite(t)
	provider := s.start()
	s.applyTemplate("nodes", "ami-00000001")
	s.settleTemplate("nodes", 1)
	s.applyTemplate("nodes", "ami-00000002")
	s.settleTemplate("nodes", 2)
	s.settleGroup("whole", follows, tagged)
	s.settleGroup("bare", tagged)
	s.Resize("whole", 5)
	s.Tag("whole", "theirs", "b")
	s.Expect(provider.Stop()).To(Succeed())

	whole, bare, template := s.Group("whole"), s.Group("bare"), &v1beta1.LaunchTemplate{}
	s.Expect(s.Kube.Client.Get(s.Ctx, s.Key("nodes"), template)).To(Succeed())
	// This one comes back from Git, without what the provider wrote on it.
	bare.Annotations, bare.Finalizers = nil, nil
	for _, o := range []client.Object{whole, bare, template} {
		s.restore(o)
	}
	s.Expect(s.Group("whole").Status).To(And(HaveField("Conditions", BeEmpty()), HaveField("AtProvider", BeZero())))

	s.Sim.ResetCalls()
	s.start()
	s.settleTemplate("nodes", 2)
	for _, name := range []string{"whole", "bare"} {
		s.Settle(name)
		s.Eventually(s.Watch(name)).Should(harness.HaveCondition(xpv2.TypeReady, true))
		s.Expect(meta.GetExternalName(s.Group(name))).To(Equal(name))
	}
	s.Waits()
	s.Expect(s.Writes()).To(BeEmpty())
	s.Expect(s.Sizes("whole")()).To(Equal([3]int32{0, 5, 10}))

	// It still knows which entries are its own, and that the groups are.
	s.Expect(s.Kube.Client.Patch(s.Ctx, whole, client.RawPatch(client.Merge.Type(), []byte(`{"spec":{"forProvider":{"tags":null}}}`)))).
		To(Succeed())
	s.Settle("whole")
	s.Expect(s.Tags("whole")).To(And(HaveKey("theirs"), Not(HaveKey("ours"))))
	for _, o := range []client.Object{whole, bare, template} {
		s.Eventually(s.Delete(o)).Should(BeTrue())
	}
	s.Expect(slices.Concat(s.Cloud.GroupNames(), s.Cloud.TemplateNames())).To(ConsistOf(harness.Template))
}

// restore loses an object and makes it again, as a backup tool does. The API server drops the status.
func (s site) restore(o client.Object) {
	s.t.Helper()
	uid := o.GetUID()
	lost, _ := o.DeepCopyObject().(client.Object)
	s.Expect(s.Kube.Client.Patch(s.Ctx, lost, client.RawPatch(client.Merge.Type(), []byte(`{"metadata":{"finalizers":null}}`)))).
		To(Succeed())
	s.Eventually(s.Delete(lost)).Should(BeTrue())

	o.SetUID("")
	o.SetResourceVersion("")
	o.SetManagedFields(nil)
	s.Expect(s.Kube.Client.Create(s.Ctx, o)).To(Succeed())
	s.Expect(o.GetUID()).NotTo(Equal(uid))
}
