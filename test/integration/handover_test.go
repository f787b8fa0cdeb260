package integration

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// renamed applies a second resource for the subject's AWS name. The provider must be
// stopped, or it would create something under the new name before the annotation is set.
func (s subject) renamed(specs ...string) subject {
	s.name = "renamed"
	s.apply(specs...)
	s.Annotate(s.get(), externalName, awsName)
	return s
}

func TestARenameHandsOver(t *testing.T) {
	t.Parallel()
	for name, policies := range map[string]string{
		"deleted": "managementPolicies: ['*']", "orphaned": "managementPolicies: [Observe, Create, Update]",
	} {
		t.Run(name, func(t *testing.T) {
			forBothKinds(t, func(old subject) {
				specs := []string{policies}
				if !old.template {
					specs = append(specs, rolling(1))
				}
				old.settle(specs...)
				old.Stop()
				old.Sim.ResetCalls()
				successor := old.renamed(specs...)
				old.Start()
				successor.refuses("belongs to " + old.Namespace + "/" + old.name)

				old.Eventually(old.Delete(old.get())).Should(BeTrue())
				successor.settles()
				old.Expect(old.tags()).To(HaveKeyWithValue(plan.OwnerTag, old.Owner("renamed")))
				old.Consistently(old.Writes).Should(Equal([]string{old.tagOperation()}))
			})
		})
	}
}

func TestADeletionWaitsForASuccessorThatCannotTakeOverYet(t *testing.T) {
	forBothKinds(t, func(old subject) {
		old.settle()
		old.Stop()
		old.Sim.ResetCalls()
		successor := old.renamed("providerConfigRef: {name: missing}")
		gone := old.Delete(old.get())
		old.Start()
		old.Eventually(old.get).Should(harness.HaveCondition(v1beta1.TypeDeletionBlocked, true, "renamed"))
		old.Expect(old.Writes()).To(BeEmpty())

		old.Delete(successor.get())
		old.Eventually(gone).Should(BeTrue())
		old.Expect(old.exists()).To(BeFalse())
	})
}

func TestAnObserverIsNoSuccessor(t *testing.T) {
	forBothKinds(t, func(old subject) {
		old.settle()
		old.Stop()
		old.renamed("managementPolicies: [Observe]")
		old.Start()
		old.Eventually(old.Delete(old.get())).Should(BeTrue())
		old.Expect(old.exists()).To(BeFalse())
	})
}

func TestARenameKeepsTheRollout(t *testing.T) {
	const paused = "forProvider: {instanceRefresh: {paused: true}}"
	rename := func(w *harness.World, specs ...string) {
		w.Stop()
		subject{World: w}.renamed(specs...)
		w.Start()
		w.Eventually(w.Delete(w.Group(awsName))).Should(BeTrue())
	}
	t.Run("paused while it runs", func(t *testing.T) {
		w := slowWorld(t)
		w.SettleGroup(awsName, rolling(1))
		w.ApplyGroup(awsName, rolling(2))
		w.Eventually(w.Watch(awsName)).Should(isNotRolledOut("InProgress"))
		w.ApplyGroup(awsName, rolling(2), paused)
		w.Eventually(w.Writes).Should(ContainElement("SuspendProcesses"))
		rename(w, rolling(2), paused)
		w.Eventually(w.Watch("renamed")).Should(isNotRolledOut("Paused"))
		w.ApplyGroup("renamed", rolling(2))
		fastForward(w, "renamed", isRolledOut())
		w.Expect(w.Live(awsName).SuspendedProcesses).To(BeEmpty())
		w.Expect(w.Calls(startRefresh)).To(HaveLen(1))
	})
	t.Run("aborted before it starts", func(t *testing.T) {
		w := slowWorld(t)
		w.SettleGroup(awsName, rolling(1))
		w.ApplyGroup(awsName, rolling(2), paused)
		w.Eventually(w.Watch(awsName)).Should(isNotRolledOut("Paused"))
		w.Annotate(w.Group(awsName), v1beta1.AnnotationAbortInstanceRefresh, "1")
		w.Eventually(w.Watch(awsName)).Should(isNotRolledOut("Aborted"))
		rename(w, rolling(2))
		w.Eventually(w.Watch("renamed")).Should(isNotRolledOut("Aborted"))
		w.Expect(w.Live(awsName).LaunchTemplate.Version).To(HaveValue(Equal("1")))
	})
}

func TestAMistypedExternalNameMakesNothing(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Sim.ResetCalls()
		s.Annotate(s.get(), externalName, "ndoes")
		s.refuses(`"ndoes"`, `"nodes"`)
		s.Annotate(s.get(), plan.RecordAnnotation, "")
		s.Restart()
		s.Consistently(s.Writes).Should(BeEmpty(), "the status tells too")

		gone := s.Delete(s.get())
		s.refuses(`"ndoes"`, `"nodes"`)
		s.Annotate(s.get(), externalName, awsName)
		s.Eventually(gone).Should(BeTrue())
		s.Expect(slices.Concat(s.Cloud.GroupNames(), s.Cloud.TemplateNames())).To(ConsistOf(harness.Template))
	})
}
