// Package digest fingerprints SDK structs for values that are stored or sent.
//
// The release hashed a struct's JSON, which changes whenever a field is added or
// moved. So a value is first copied into a layout: a frozen copy of the type that
// the release hashed. That gives the release's digest under any later SDK. Never
// edit a layout, not even to add a field.
package digest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// TemplateData fingerprints a launch template's settings.
func TemplateData(d *types.RequestLaunchTemplateData) string { return ofAllFields[templateData](d) }

// VersionRequest fingerprints a request for its client token. It ignores fields
// that the release lacked: a newer SDK may carry more settings over from the last
// version, and must still repeat the token that was sent before the upgrade. The
// request's description stands for every declared setting, new ones included.
func VersionRequest(in *ec2.CreateLaunchTemplateVersionInput) string {
	return ofReleasedFields[versionRequest](in)
}

// LaunchSource fingerprints an update that sets nothing but a group's launch source.
func LaunchSource(in autoscaling.UpdateAutoScalingGroupInput) string {
	return ofAllFields[launchSource](in)
}

func ofReleasedFields[Layout, Value any](v Value) string { return plan.Digest(sdk.To[Layout](v)) }

// ofAllFields also counts the fields that Layout lacks, but only those that are set.
func ofAllFields[Layout, Value any](v Value) string {
	released := ofReleasedFields[Layout](v)
	added := addedValues("", reflect.ValueOf(v), reflect.TypeFor[Layout]())
	if len(added) == 0 {
		return released
	}
	slices.Sort(added)
	return plan.Digest(append(added, released))
}

// addedValues lists as path=value what v holds and layout has no place for. A nil
// layout has a place for nothing.
func addedValues(path string, v reflect.Value, layout reflect.Type) []string {
	v = reflect.Indirect(v)
	var added []string
	switch {
	case !v.IsValid():
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			added = append(added, addedValues(fmt.Sprintf("%s[%d]", path, i), v.Index(i), layout)...)
		}
	case v.Kind() == reflect.Struct && !v.Type().Implements(reflect.TypeFor[json.Marshaler]()):
		for field, value := range v.Fields() {
			if field.IsExported() && !value.IsZero() {
				added = append(added, addedValues(path+"."+field.Name, value, fieldOf(layout, field.Name))...)
			}
		}
	case layout == nil:
		text, _ := json.Marshal(v.Interface()) // The SDK's values always encode.
		added = append(added, path+"="+string(text))
	}
	return added
}

// fieldOf returns the type of a layout's field, or nil. Like JSON, it ignores case.
func fieldOf(layout reflect.Type, name string) reflect.Type {
	for layout != nil && (layout.Kind() == reflect.Pointer || layout.Kind() == reflect.Slice) {
		layout = layout.Elem()
	}
	if layout == nil {
		return nil
	}
	field, _ := layout.FieldByNameFunc(func(s string) bool { return strings.EqualFold(s, name) })
	return field.Type
}

// TemplateSettings fingerprints each setting that is set, by the SDK's name for it.
func TemplateSettings(d *types.RequestLaunchTemplateData) map[string]string {
	return ofEachField[templateData](d)
}

func ofEachField[Layout, Value any](v Value) map[string]string {
	all, released := map[string]string{}, reflect.ValueOf(sdk.To[Layout](v))
	for field, value := range reflect.Indirect(reflect.ValueOf(v)).Fields() {
		if !field.IsExported() || value.IsZero() {
			continue
		}
		if frozen := released.FieldByName(field.Name); frozen.IsValid() {
			all[field.Name] = plan.Digest(frozen.Interface())
		}
		if added := addedValues("", value, fieldOf(released.Type(), field.Name)); len(added) > 0 {
			slices.Sort(added)
			all[field.Name] = plan.Digest(append(added, all[field.Name]))
		}
	}
	return all
}
