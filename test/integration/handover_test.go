package integration

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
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
	for name, policies := range map[string]string{"deleted": "managementPolicies: ['*']", "orphaned": "managementPolicies: [Observe, Create, Update]"} {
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
				old.Expect(old.tags()).To(HaveKeyWithValue(plan.OwnerTag, old.Namespace+"/renamed"))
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

func TestAClusterIDIsAddedToTheTagOfWhatIsOurs(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Sim.ResetCalls()
		s.RestartAs("blue")
		s.Eventually(s.tags).Should(HaveKeyWithValue(plan.OwnerTag, s.Namespace+"/nodes@blue"))
		s.Consistently(s.Writes).Should(Equal([]string{s.tagOperation()}))
	})
}

func TestASecondClusterIsRefused(t *testing.T) {
	t.Parallel()
	for name, ids := range map[string][2]string{"both have an ID": {"blue", "green"}, "only the first": {"blue", ""}, "only the second": {"", "green"}} {
		t.Run(name, func(t *testing.T) {
			forBothKinds(t, func(s subject) {
				// The second cluster has the same manifest, and nothing that the first one stored.
				s.settle()
				s.Stop()
				s.patch(`{"metadata":{"finalizers":null}}`)
				s.Eventually(s.Delete(s.get())).Should(BeTrue())
				s.apply(tagged("second"))
				s.Sim.ResetCalls()
				s.RestartAs(ids[1])
				ours := strings.TrimSuffix(s.Namespace+"/nodes@"+ids[1], "@")
				s.refuses("belongs to "+s.Namespace+"/nodes", "set the AWS tag "+plan.OwnerTag+" to "+ours)
				s.Expect(s.Writes()).To(BeEmpty())

				s.setTag(plan.OwnerTag, ours)
				s.Eventually(s.tags).Should(HaveKey("second"))
			}, harness.Options{ClusterID: ids[0]})
		})
	}
}
