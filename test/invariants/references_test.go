package invariants

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

// referring is how a spec names other resources. The oracle sees only values, so
// a reference must behave as its value would.
type referring string

const (
	byValue     referring = ""
	byReference referring = "reference"
	bySelector  referring = "selector"
)

// referable gives the kind that stands for the values of each field with references.
var referable = map[string]targets.Kind{
	"launchTemplateID": targets.LaunchTemplate, "vpcZoneIdentifier": targets.Subnet, "placementGroup": targets.PlacementGroup,
	"serviceLinkedRoleARN": targets.ServiceLinkedRole, "targetGroupARNs": targets.TargetGroup, "loadBalancerNames": targets.ELB,
	"identifier": targets.TargetGroup, "topicARN": targets.Topic, "notificationTargetARN": targets.Topic, "roleARN": targets.Role,
}

// withIDs returns a spec with the IDs of templates in place of their stand-ins.
func withIDs(spec groupSpec, ids map[string]string) groupSpec {
	s := *spec.DeepCopy()
	each(&s, func(t *v1beta1.LaunchTemplateSpecification) {
		if t.LaunchTemplateID != nil {
			t.LaunchTemplateID = new(ids[*t.LaunchTemplateID])
		}
	})
	return s
}

// refer replaces values with references or selectors where it can, and returns their targets.
func (how referring) refer(s *groupSpec) (needed []targets.Resource) {
	if how == byValue {
		return nil
	}
	walk(reflect.ValueOf(s), func(v reflect.Value) {
		if v.Kind() != reflect.Struct {
			return
		}
		for _, field := range slots(v) {
			if kind, ok := referable[field.name]; ok && !field.IsZero() && sameByReference(v, field) {
				needed = append(needed, how.referTo(v, field, kind)...)
			}
		}
	})
	return needed
}

// sameByReference is false where a reference would mean something else, or has no target.
func sameByReference(parent reflect.Value, field slot) bool {
	switch value := reflect.Indirect(field.Value); field.name {
	case "launchTemplateID":
		return !parent.FieldByName("Version").IsZero() // Otherwise it follows the target's version.
	case "identifier":
		return trafficType(value.String()) == "elbv2"
	default:
		return value.Len() > 0
	}
}

func (how referring) referTo(parent reflect.Value, field slot, kind targets.Kind) (needed []targets.Resource) {
	all, isList := reflect.TypeAssert[[]string](field.Value)
	if !isList {
		all = []string{field.Elem().String()}
	}
	// Each set has targets of its own, so that no later one changes what a selector matches.
	labels := map[string]string{"set": fmt.Sprintf("s%x", crc32.ChecksumIEEE(fmt.Append(nil, all)))}
	if isList && len(all) > 4 {
		return nil // Long lists stay values, to spare the API server.
	}
	var refs []v1beta1.Reference
	for i, value := range all {
		name := fmt.Sprint(labels["set"], "-", i)
		needed, refs = append(needed, targets.Resource{Kind: kind, Name: name, Labels: labels, Value: value}),
			append(refs, v1beta1.Reference{Name: name})
	}

	field.SetZero()
	sibling := func(suffix string) reflect.Value {
		return parent.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, strings.TrimSuffix(field.name, "s")+suffix) })
	}
	switch {
	case how == bySelector:
		sibling("Selector").Set(reflect.ValueOf(&v1beta1.Selector{MatchLabels: labels}))
	case isList:
		sibling("Refs").Set(reflect.ValueOf(refs))
	default:
		sibling("Ref").Set(reflect.ValueOf(&refs[0]))
	}
	return needed
}

// provide makes the targets that do not exist yet.
func provide(ctx context.Context, c client.Client, namespace string, made map[string]bool, needed []targets.Resource) error {
	var errs []error
	for _, r := range needed {
		if key := r.Kind.Kind + "/" + r.Name; !made[key] {
			made[key], r.Namespace = true, namespace
			errs = append(errs, r.Apply(ctx, c))
		}
	}
	return errors.Join(errs...)
}
