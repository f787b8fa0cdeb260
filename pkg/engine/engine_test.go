package engine_test

import (
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

const region = "eu-west-1"

var timing = clients.DefaultTiming(30 * time.Second)

// A fixture is one group's engine, on a simulator whose clock moves only when told.
type fixture struct {
	*WithT
	*enginetest.GroupDriver

	sim *awssim.Sim
	aws *autoscaling.Client
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	f := fixture{WithT: NewWithT(t), sim: awssim.New(awssim.Options{Now: func() time.Time { return time.Unix(2e9, 0) }})}
	server := httptest.NewServer(f.sim)
	t.Cleanup(server.Close)
	cfg := awssim.ClientConfig(server.URL, region, "AKIAPROVIDER00000000")
	f.aws = autoscaling.NewFromConfig(cfg)
	f.Expect(ec2.NewFromConfig(cfg).CreateLaunchTemplate(t.Context(), &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new("base"),
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-00000001"), InstanceType: "m5.large"},
	})).Error().NotTo(HaveOccurred())

	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "g"}}
	g.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	f.GroupDriver = enginetest.New(t.Context(), group.NewKind(nil, nil), g, cfg, f.sim, timing)
	f.edit("region: " + region +
		", minSize: 0, maxSize: 10, desiredCapacity: 3, launchTemplate: {launchTemplateName: base}, vpcZoneIdentifier: [subnet-0a]")
	return f
}

// edit lays fields over forProvider.
func (f fixture) edit(fields string) {
	f.Expect(yaml.UnmarshalStrict([]byte("{"+fields+"}"), &f.Resource.Spec.ForProvider)).To(Succeed())
	f.Resource.Generation++
}

func (f fixture) settle() {
	f.Expect(f.Reconcile().Err).NotTo(HaveOccurred())
	f.Expect(f.Reconcile().Verdict).To(Equal(engine.UpToDate))
	f.sim.ResetCalls()
}

func TestPlanChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.settle()
	f.edit("desiredCapacity: 1")
	before := f.Resource.DeepCopy()

	out := f.Plan()
	change := plan.Change{Path: "spec.forProvider.desiredCapacity", Desired: "1", Observed: "3"}
	f.Expect(out.Verdict).To(Equal(engine.Update))
	f.Expect(out.Drift).To(ConsistOf(change))
	f.Expect(out.Steps).To(ConsistOf(And(
		HaveField("Operation", "UpdateAutoScalingGroup"), HaveField("Changes", ConsistOf(change)),
		HaveField("Harm", plan.TerminatesInstances))))
	f.Expect(out.Conditions).To(ContainElement(And(HaveField("Type", xpv2.TypeReady), HaveField("ObservedGeneration", before.Generation))))

	f.Expect(f.Resource).To(Equal(before))
	f.Expect(f.sim.Calls()).To(HaveEach(HaveField("Write", false)))
}

func TestTheStatusCountsInstances(t *testing.T) {
	f := newFixture(t)
	f.settle()
	f.Expect(f.Resource.Status.AtProvider).To(HaveField("Instances.InService", BeEquivalentTo(3)))
}

func TestARefusedStepWaitsByTheInjectedClock(t *testing.T) {
	f := newFixture(t)
	f.settle()
	f.edit("maxSize: 20")
	f.sim.Inject(awssim.Fault{Match: awssim.Operation("UpdateAutoScalingGroup"), Code: "AccessDenied"})
	for _, wait := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
		out := f.Reconcile()
		f.Expect(out.Err).To(MatchError(ContainSubstring("cannot update the group (spec.forProvider.maxSize): AccessDenied")))
		f.Expect(out.RequeueAt).To(Equal(f.sim.Now().Add(wait)))
		f.sim.Advance(wait - time.Millisecond)
		f.Expect(f.Reconcile().Verdict).To(Equal(engine.Waiting))
		f.sim.Advance(time.Millisecond)
	}
}
