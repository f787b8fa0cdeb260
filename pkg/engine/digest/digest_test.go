package digest

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// additions has one of each kind of field that an SDK upgrade can bring.
type additions struct {
	NewText    *string
	NewEnum    string
	NewSwitch  *bool
	NewPlain   int32
	NewTime    *time.Time
	NewList    []string
	NewBlock   *struct{ A, B *int32 }
	NewEntries []struct{ A, B *int32 }
}

// upgraded returns t as a later SDK might have it: each struct, at any depth,
// has gained the additions, and its fields are reversed if asked.
func upgraded(t reflect.Type, reversed bool) reflect.Type {
	switch {
	case t.Kind() == reflect.Pointer:
		return reflect.PointerTo(upgraded(t.Elem(), reversed))
	case t.Kind() == reflect.Slice:
		return reflect.SliceOf(upgraded(t.Elem(), reversed))
	case t.Kind() != reflect.Struct, t == reflect.TypeFor[time.Time]():
		return t
	}
	fields := slices.Collect(reflect.TypeFor[additions]().Fields())
	for f := range t.Fields() {
		if f.IsExported() {
			fields = append(fields, reflect.StructField{Name: f.Name, Type: upgraded(f.Type, reversed)})
		}
	}
	if reversed {
		slices.Reverse(fields)
	}
	return reflect.StructOf(fields)
}

// afterUpgrade decodes a document into T's upgraded type, which exists only at run time.
func afterUpgrade[T any](t *testing.T, reversed bool, document []byte) any {
	t.Helper()
	v := reflect.New(upgraded(reflect.TypeFor[T](), reversed)).Interface()
	NewWithT(t).Expect(json.Unmarshal(document, v)).To(Succeed())
	return v
}

// full returns a T with every field set, at any depth.
func full[T any]() *T {
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() {
					fill(value)
				}
			}
		case reflect.String:
			v.SetString("text")
		default:
		}
	}
	var v *T
	fill(reflect.ValueOf(&v).Elem())
	return v
}

func survivesAnUpgrade[T any](t *testing.T, v *T, want string, digest func(any) string) {
	t.Helper()
	g := NewWithT(t)
	document, err := json.Marshal(v)
	g.Expect(err).NotTo(HaveOccurred())
	for _, reversed := range []bool{false, true} {
		later := afterUpgrade[T](t, reversed, document)
		g.Expect(plan.Digest(later)).NotTo(Equal(plan.Digest(v)), "the upgrade must be one that changes the JSON")
		g.Expect(digest(later)).To(Equal(want))
	}
}

func TestAnSDKUpgradeChangesNoDigest(t *testing.T) {
	for _, d := range []*types.RequestLaunchTemplateData{{ImageId: new("ami-1")}, full[types.RequestLaunchTemplateData]()} {
		survivesAnUpgrade(t, d, TemplateData(d), ofAllFields[templateData])
		survivesAnUpgrade(t, d, plan.Digest(TemplateSettings(d)), func(v any) string { return plan.Digest(ofEachField[templateData](v)) })
		in := &ec2.CreateLaunchTemplateVersionInput{LaunchTemplateId: new("lt-1"), LaunchTemplateData: d}
		survivesAnUpgrade(t, in, VersionRequest(in), ofReleasedFields[versionRequest])
	}
	for _, in := range []autoscaling.UpdateAutoScalingGroupInput{
		{LaunchTemplate: full[astypes.LaunchTemplateSpecification]()},
		{MixedInstancesPolicy: full[astypes.MixedInstancesPolicy]()},
		{LaunchConfigurationName: new("old")},
	} {
		survivesAnUpgrade(t, &in, LaunchSource(in), ofAllFields[launchSource])
	}
}

// Otherwise an edit to a field that the release lacked would make no new version.
func TestANewFieldCountsOnceItIsSet(t *testing.T) {
	g := NewWithT(t)
	seen := map[string]string{}
	for _, document := range []string{
		`{}`,
		`{"NewText": ""}`,
		`{"NewText": "a"}`,
		`{"NewEnum": "a"}`,
		`{"NewText": "a", "NewEnum": "a"}`,
		`{"NewText": "a", "ImageId": "ami-1"}`,
		`{"NewSwitch": false}`,
		`{"NewPlain": 1}`,
		`{"NewTime": "2030-01-01T00:00:00Z"}`,
		`{"NewTime": "2031-01-01T00:00:00Z"}`,
		`{"NewList": ["a", "b"]}`,
		`{"NewList": ["b", "a"]}`,
		`{"NewBlock": {"A": 0}}`,
		`{"NewBlock": {"B": 0}}`,
		`{"NewEntries": [{"A": 1, "B": 1}]}`,
		`{"NewEntries": [{"A": 1}, {"B": 1}]}`,
		`{"BlockDeviceMappings": [{"Ebs": {}}]}`,
		`{"BlockDeviceMappings": [{"Ebs": {"NewSwitch": false}}]}`,
	} {
		digest := func(reversed bool) string {
			return ofAllFields[templateData](afterUpgrade[types.RequestLaunchTemplateData](t, reversed, []byte(document)))
		}
		g.Expect(digest(true)).To(Equal(digest(false)), document)
		g.Expect(seen).NotTo(HaveKey(digest(false)), document)
		seen[digest(false)] = document
	}
}

// Rollouts store these digests. The value is the one that 5844098 computes.
func TestTheDigestsOfSettingsAreTheReleases(t *testing.T) {
	NewWithT(t).Expect(plan.Digest(TemplateSettings(full[types.RequestLaunchTemplateData]()))).To(Equal("c424e13e20a029e5"))
}
