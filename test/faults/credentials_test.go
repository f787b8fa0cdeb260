package faults

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const (
	secondKey = "AKIASECOND0000000000"
	thirdKey  = "AKIATHIRD00000000000"
)

// rotate puts a new key in the Secret, and waits until the provider signs with it.
func (s site) rotate(key string) {
	s.t.Helper()
	s.Configure(s.Namespace, "default", key)
	s.Eventually(s.Calls).Should(ContainElement(HaveField("AccessKeyID", key)))
}

func TestCredentialsChange(t *testing.T) {
	s := newSite(t)
	provider := s.start()
	s.settleGroup("kept")
	s.settleGroup("doomed")
	drift := func() { s.Change("kept", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))}) }
	repaired := func() {
		s.Eventually(s.Sizes("kept")).Should(Equal([3]int32{0, 0, 10}))
		s.Settle("kept")
	}

	t.Log("A key is replaced and then revoked, which nobody should notice.")
	s.rotate(secondKey)
	s.Sim.RevokeKey(harness.ProviderKey)
	drift()
	repaired()
	s.Rests()
	s.Expect(s.Calls()).To(HaveEach(HaveField("AccessKeyID", secondKey)))

	t.Log("A key is revoked before it is replaced.")
	s.Sim.RevokeKey(secondKey)
	s.Eventually(s.Watch("kept")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "InvalidClientTokenId"))
	drift()
	s.rotate(thirdKey)
	repaired()

	t.Log("The Secret is deleted: nothing is written to AWS, and no group is let go.")
	s.Eventually(s.Delete(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "default"}})).Should(BeTrue())
	missing := harness.HaveCondition(xpv2.TypeSynced, false, "spec.credentials.secretRef", s.Namespace+"/default")
	s.Eventually(s.Watch("kept")).Should(missing)
	s.Eventually(s.Watch("doomed")).Should(missing)
	s.Sim.ResetCalls()
	drift()
	gone := s.Delete(s.Group("doomed"))
	s.Eventually(s.Watch("doomed")).Should(missing)
	s.Consistently(s.Writes).Should(BeEmpty())
	s.Expect(gone()).To(BeFalse())

	t.Log("The Secret comes back.")
	s.rotate(thirdKey)
	repaired()
	s.Eventually(gone).Should(BeTrue())
	s.Expect(s.Cloud.GroupNames()).To(ConsistOf("kept"))

	// "simulated" is the secret access key.
	s.Expect(append(s.Events("kept"), provider.Output())).NotTo(ContainElement(ContainSubstring("simulated")))
}
