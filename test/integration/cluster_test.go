package integration

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestASecondClusterWritesNothing(t *testing.T) {
	t.Parallel()
	stack.Require(t, stack.KubernetesPrograms...)
	k, err := stack.StartKubernetes(stack.KubernetesOptions{ProviderCRDs: true})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { NewWithT(t).Expect(k.Stop()).To(Succeed()) })

	for name, template := range map[string]bool{"group": false, "template": true} {
		t.Run(name, func(t *testing.T) {
			live := subject{World: world(t), name: awsName, template: template}
			live.settle()
			owner := live.tags()[plan.OwnerTag]
			_, id, _ := strings.Cut(owner, "@")
			live.Restart()
			live.Sim.ResetCalls()

			// A restore brings the record and the external name along, and a manifest from Git neither.
			second := live
			second.World = harness.New(t, k, harness.Options{Beside: live.World})
			for _, annotations := range []map[string]string{nil, live.get().GetAnnotations()} {
				second.apply(tagged("second"))
				for key, value := range annotations {
					second.Annotate(second.get(), key, value)
				}
				second.refuses("belongs to "+owner, "--cluster-id="+id)
				second.Eventually(second.Delete(second.get())).Should(BeTrue())
			}
			live.Consistently(live.Writes).Should(BeEmpty())
			live.settles()

			live.Stop()
			second.apply(tagged("second"))
			second.RestartAs(id)
			second.Eventually(second.tags).Should(HaveKey("second"))
		})
	}
}

// A cluster from an etcd snapshot has the live one's UIDs, records and statuses. Only its flag differs.
func TestAnotherClusterIDTakesNothing(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Sim.ResetCalls()
		s.RestartAs("drill")
		s.refuses("belongs to", "set the AWS tag "+plan.OwnerTag+" to "+s.Owner(awsName))
		s.Expect(s.Writes()).To(BeEmpty())
	})
}

func TestATagWithoutAnIDIsClaimedOnlyOnEvidence(t *testing.T) {
	t.Parallel()
	loseRecord := func(s subject) { s.Annotate(s.get(), plan.RecordAnnotation, "") }
	for name, c := range map[string]struct {
		lose   func(subject)
		claims bool
	}{
		"only the status": {loseRecord, true},
		"only the record": {subject.loseStatus, true},
		"the first release's record": {func(s subject) {
			s.loseStatus()
			s.Annotate(s.get(), plan.RecordAnnotation, `{"v":1,"name":"nodes","named":true,"owned":true}`)
		}, true},
		"only the external name": {func(s subject) { loseRecord(s); s.loseStatus() }, false},
	} {
		t.Run(name, func(t *testing.T) {
			forBothKinds(t, func(s subject) {
				s.settle()
				s.Stop()
				s.setTag(plan.OwnerTag, s.Namespace+"/"+awsName)
				c.lose(s)
				s.Sim.ResetCalls()
				s.Start()
				if !c.claims {
					s.refuses("belongs to " + s.Namespace + "/" + awsName + ";")
					s.Expect(s.Writes()).To(BeEmpty())
					return
				}
				s.Eventually(s.tags).Should(HaveKeyWithValue(plan.OwnerTag, s.Owner(awsName)))
				s.Consistently(s.Writes).Should(Equal([]string{s.tagOperation()}))
			})
		})
	}
}
