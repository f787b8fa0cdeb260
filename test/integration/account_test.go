package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const (
	secondAccount    = "210987654321"
	secondAccountKey = "AKIASECOND0000000000"
	moveToAccount    = "autoscaling.aws.m.crossplane.io/move-to-account"
)

// switchAccount gives the provider config the keys of an account in which the subject could be created.
func switchAccount(w *harness.World) *awssim.Region {
	w.Sim.RegisterKey(secondAccountKey, secondAccount)
	w.Expect(ec2.NewFromConfig(awssim.ClientConfig(w.Endpoint, harness.Region, secondAccountKey)).CreateLaunchTemplate(w.Ctx,
		&ec2.CreateLaunchTemplateInput{
			LaunchTemplateName: new(harness.Template),
			LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-11111111"), InstanceType: "m5.large"},
		})).Error().NotTo(HaveOccurred())
	w.Sim.ResetCalls()
	w.Configure(w.Namespace, "default", secondAccountKey)
	return w.Sim.AccountRegion(secondAccount, harness.Region)
}

func TestAnotherAccountGetsNoWriteUntilAPersonSaysSo(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		second := switchAccount(s.World)
		s.refuses(awssim.DefaultAccount, secondAccount, moveToAccount)
		s.Consistently(s.Writes).Should(BeEmpty())

		s.Annotate(s.get(), moveToAccount, secondAccount)
		s.Eventually(func() bool { return s.existsIn(second) }).Should(BeTrue())
		s.settles()
		s.Expect(s.exists()).To(BeTrue(), "the first account keeps what it has")

		s.Configure(s.Namespace, "default", harness.ProviderKey)
		s.refuses(awssim.DefaultAccount, secondAccount, moveToAccount)
	})
}

func TestTheAccountOutlivesTheRecordOrTheStatus(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(subject){
		"record": func(s subject) { s.Annotate(s.get(), plan.RecordAnnotation, "") },
		"status": subject.loseStatus,
	} {
		t.Run(name, func(t *testing.T) {
			forBothKinds(t, func(s subject) {
				s.settle()
				s.Stop()
				lose(s)
				switchAccount(s.World)
				gone := s.Delete(s.get())
				s.Start()
				s.refuses(awssim.DefaultAccount, secondAccount)
				s.Expect(gone()).To(BeFalse())

				s.Configure(s.Namespace, "default", harness.ProviderKey)
				s.Eventually(gone).Should(BeTrue())
				s.Expect(s.exists()).To(BeFalse())
			})
		})
	}
}

func TestAResourceOfTheReleaseLearnsItsAccountWithNoWrite(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Stop()
		s.Annotate(s.get(), plan.RecordAnnotation, `{"v":1,"name":"nodes","named":true,"owned":true}`)
		s.loseStatus()
		s.Sim.ResetCalls()
		s.Start()
		s.settles()
		s.Expect(s.Writes()).To(BeEmpty())
		switchAccount(s.World)
		s.refuses(awssim.DefaultAccount, secondAccount)
	})
}

func TestARefusedCreateBindsToNoAccount(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.Sim.Inject(awssim.Fault{
			Match: func(c awssim.Call) bool { return c.Write && c.AccessKeyID == harness.ProviderKey }, Code: "AccessDenied",
		})
		s.apply()
		s.refuses("AccessDenied")
		second := switchAccount(s.World)
		s.Eventually(func() bool { return s.existsIn(second) }).Should(BeTrue())
	})
}

func TestACreateThatWasNeverListedBindsToItsAccount(t *testing.T) {
	forBothKinds(t, func(s subject) {
		held, release := s.Sim.HoldReply(func(c awssim.Call) bool { return byProvider(c) && c.Operation == s.createOperation() })
		defer release()
		s.apply()
		s.Eventually(held).Should(BeClosed())
		s.Stop()
		switchAccount(s.World)
		s.Start()
		s.refuses(awssim.DefaultAccount, secondAccount)
	})
}
