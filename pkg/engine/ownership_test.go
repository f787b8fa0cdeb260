package engine_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestADeletionFinishesWithNeitherRecordNorOwnerTag(t *testing.T) {
	f := newFixture(t)
	f.settle()
	meta.RemoveAnnotations(f.Resource, plan.RecordAnnotation)
	f.Expect(f.aws.DeleteTags(t.Context(), &autoscaling.DeleteTagsInput{
		Tags: []types.Tag{{ResourceId: new("g"), ResourceType: new("auto-scaling-group"), Key: new(plan.OwnerTag)}},
	})).Error().NotTo(HaveOccurred())
	f.Resource.DeletionTimestamp = new(metav1.NewTime(f.sim.Now()))

	for i := 0; f.Reconcile().Verdict != engine.Gone; i++ {
		f.Expect(i).To(BeNumerically("<", 10), "the deletion must end")
		f.sim.Advance(timing.Lag)
	}
	_, exists := f.sim.Region(region).Group("g")
	f.Expect(exists).To(BeFalse())
}
