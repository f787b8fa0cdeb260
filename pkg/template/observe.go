package template

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Observation returns the observed template as its status shows it, without the version that groups follow.
func Observation(in Input) v1beta1.LaunchTemplateObservation {
	latest := carried(in.Latest.LaunchTemplateData)
	latest.UserData = nil
	o := v1beta1.LaunchTemplateObservation{
		ID:                 plan.OrZero(in.Template.LaunchTemplateId),
		LaunchTemplateName: in.Name,
		DefaultVersion:     plan.OrZero(in.Template.DefaultVersionNumber),
		LaunchTemplateData: sdk.To[*v1beta1.LaunchTemplateData](latest),
	}
	if t := in.Template.CreateTime; t != nil {
		// Kubernetes keeps whole seconds, and anything finer would look like a change.
		o.CreateTime = new(metav1.NewTime(t.Truncate(time.Second)))
	}
	if len(in.Template.Tags) > 0 {
		o.Tags = make(map[string]string, len(in.Template.Tags))
	}
	for _, t := range in.Template.Tags {
		o.Tags[plan.OrZero(t.Key)] = plan.OrZero(t.Value)
	}
	return o
}
