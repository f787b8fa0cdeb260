package group

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/smithy-go/middleware"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// unmapped lists the SDK fields that no spec can set, and why.
var unmapped = map[string]string{
	"CreateAutoScalingGroupInput.InstanceId":         "makes a launch configuration that nothing would own, and is not echoed",
	"CreateAutoScalingGroupInput.Operator.Principal": "is for AWS's own services, and would lock the provider out of the group",
	"PutScalingPolicyInput.MinAdjustmentStep":        "is the deprecated name of MinAdjustmentMagnitude",
	"PutScheduledUpdateGroupActionInput.Time":        "is no longer used by AWS",
}

// An SDK upgrade that adds a field fails here until the field is mapped or listed.
func TestEverySDKFieldIsMapped(t *testing.T) {
	g := NewWithT(t)
	sent := map[string]bool{}
	for _, spec := range fullSpecs() {
		in := Input{Name: "g", Owner: "ns/g", Spec: spec, Now: time.Unix(0, 0)}
		in.Spec.ForProvider.Nodes = nil // It has no field in the SDK, and would hold the refresh back.
		created, err := Create(in)
		g.Expect(err).NotTo(HaveOccurred())

		in.Have = map[string]bool{
			SourceHooks: true, SourcePolicies: true, SourceSchedules: true, SourceNotifications: true, rollout.SourceRefreshes: true,
		}
		// Weights are already in place, so that a refresh can carry the policy.
		in.Group.DesiredCapacityType = spec.ForProvider.DesiredCapacityType
		if spec.ForProvider.MixedInstancesPolicy != nil {
			in.Group.MixedInstancesPolicy = &v1beta1.MixedInstancesPolicy{
				LaunchTemplate: &v1beta1.MixedLaunchTemplate{Overrides: []override{{WeightedCapacity: new("1")}}},
			}
		}
		listVersions(&in)
		refreshed := Update(in)
		in.Group, in.Spec.ForProvider.InstanceRefresh = sdk.Group{}, nil

		for _, request := range requests(g, slices.Concat(created.Steps, refreshed.Steps, Update(in).Steps)) {
			leaves(request.Elem().Type().Name(), request, func(path string, set bool) { sent[path] = sent[path] || set })
		}
	}

	for _, name := range []string{
		"CreateAutoScalingGroup", "UpdateAutoScalingGroup", "PutLifecycleHook", "PutWarmPool", "PutScalingPolicy",
		"PutScheduledUpdateGroupAction", "PutNotificationConfiguration", "StartInstanceRefresh",
	} {
		g.Expect(sent).To(HaveKey(name + "Input.AutoScalingGroupName"))
	}
	for _, path := range slices.Sorted(maps.Keys(sent)) {
		_, listed := unmapped[path]
		// AWS refuses a desired configuration that has instance requirements.
		listed = listed ||
			strings.Contains(path, "DesiredConfiguration.MixedInstancesPolicy.LaunchTemplate.Overrides.InstanceRequirements.")
		if sent[path] == listed {
			t.Errorf("%s: mapped is %t and listed with a reason is %t; exactly one must hold", path, sent[path], listed)
		}
	}
	for path := range unmapped {
		g.Expect(sent).To(HaveKey(path), "listed, but not in the SDK")
	}
}

// fullSpecs between them set every field of the API. Each has one of the fields that exclude each other.
func fullSpecs() []v1beta1.AutoScalingGroupSpec {
	var specs []v1beta1.AutoScalingGroupSpec
	for variant := range 7 {
		var p v1beta1.AutoScalingGroupParameters
		fill(reflect.ValueOf(&p).Elem())
		p.ScalingMode, p.ClusterAutoscaler = v1beta1.ScalingModeManaged, nil
		p.InstanceRefresh.Paused, p.InstanceRefresh.Sequence = false, nil
		p.InstanceRefresh.Windows, p.InstanceRefresh.Freezes = nil, nil
		p.InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon = retain
		p.TrafficSources[0].Identifier = new("source")
		mixed := p.MixedInstancesPolicy
		mixed.InstancesDistribution.SpotAllocationStrategy = new(lowestPrice)
		for _, t := range []*v1beta1.LaunchTemplateSpecification{p.LaunchTemplate, mixed.LaunchTemplate.LaunchTemplateSpecification,
			mixed.LaunchTemplate.Overrides[0].LaunchTemplateSpecification} {
			if variant%2 == 0 {
				t.LaunchTemplateID = nil
			} else {
				t.LaunchTemplateName = nil
			}
		}
		if d := mixed.InstancesDistribution; variant%2 == 0 {
			d.DistributionSegments = nil
		} else {
			d.OnDemandBaseCapacity, d.OnDemandPercentageAboveBaseCapacity = nil, nil
		}
		switch variant / 2 {
		case 0:
			p.MixedInstancesPolicy, p.LaunchConfigurationName = nil, nil
		case 1:
			mixed.LaunchTemplate.Overrides[0].InstanceRequirements = nil
			fallthrough
		case 2:
			p.LaunchTemplate, p.LaunchConfigurationName = nil, nil
		default:
			p.LaunchTemplate, p.MixedInstancesPolicy = nil, nil
		}
		specs = append(specs, v1beta1.AutoScalingGroupSpec{ForProvider: p})
	}
	return specs
}

// fill gives everything below v a value that is not zero.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[metav1.Time]() {
			v.Set(reflect.ValueOf(metav1.Unix(1e9, 0)))
			return
		}
		for i := range v.NumField() {
			fill(v.Field(i))
		}
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32:
		v.SetInt(7)
	case reflect.Float64:
		v.SetFloat(7)
	}
}

// leaves visits each field of an SDK input, also below pointers that are nil.
func leaves(path string, v reflect.Value, visit func(path string, set bool)) {
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil(), v.Kind() == reflect.Slice && v.Len() == 0:
		leaves(path, reflect.Zero(v.Type().Elem()), visit)
	case v.Kind() == reflect.Pointer:
		leaves(path, v.Elem(), visit)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			leaves(path, v.Index(i), visit)
		}
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for field, value := range v.Fields() {
			if field.IsExported() {
				leaves(fmt.Sprintf("%s.%s", path, field.Name), value, visit)
			}
		}
	default:
		visit(path, !v.IsZero())
	}
}

// requests returns the inputs that steps give to the SDK. Nothing is sent.
func requests(g *WithT, steps []plan.Step[Writer]) []reflect.Value {
	var inputs []reflect.Value
	capture := middleware.InitializeMiddlewareFunc("Capture",
		func(
			_ context.Context, in middleware.InitializeInput, _ middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			inputs = append(inputs, reflect.ValueOf(in.Parameters))
			return middleware.InitializeOutput{}, middleware.Metadata{}, context.Canceled
		})
	client := autoscaling.New(autoscaling.Options{BaseEndpoint: new("http://127.0.0.1:1")},
		autoscaling.WithAPIOptions(func(s *middleware.Stack) error { return s.Initialize.Add(capture, middleware.Before) }))
	for _, s := range steps {
		g.Expect(s.Call(context.Background(), client)).To(MatchError(context.Canceled))
	}
	return inputs
}

// listVersions has AWS list each version that the input's plan asks about.
func listVersions(in *Input) {
	in.Have[rollout.SourceVersions], in.Versions = true, rollout.Versions{}
	for _, t := range rollout.TemplatesIn(in.Spec.ForProvider.LaunchTemplate, in.Spec.ForProvider.MixedInstancesPolicy) {
		id := cmp.Or(plan.OrZero(t.LaunchTemplateID), "lt-named")
		v := rollout.Version{TemplateID: id, Digest: id + plan.OrZero(t.Version)}
		in.Versions[rollout.VersionRef{ID: id, Version: plan.OrZero(t.Version)}] = v
		in.Versions[rollout.VersionRef{Name: plan.OrZero(t.LaunchTemplateName), Version: plan.OrZero(t.Version)}] = v
	}
}
