package template

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	dataField     = "launchTemplateData"
	userDataField = dataField + ".userData"
)

// Versions are planned in the SDK's type rather than the API's, so that settings
// for which the API has no field are carried along too.
type data = types.RequestLaunchTemplateData

// request returns what a spec asks for.
func request(spec *v1beta1.LaunchTemplateData) *data {
	d := sdk.To[data](spec)
	if spec != nil && spec.UserData != nil {
		d.UserData = new(base64.StdEncoding.EncodeToString([]byte(*spec.UserData)))
	}
	return normalized(&d)
}

// carried returns the request that would make a copy of a version.
func carried(version *types.ResponseLaunchTemplateData) *data {
	d := sdk.To[data](version)
	d.Operator = nil // Only AWS's own services may send it.
	// Some tools wrap their base64 in lines.
	if plain, err := base64.StdEncoding.DecodeString(plan.OrZero(d.UserData)); err == nil {
		d.UserData = plan.NonZero(base64.StdEncoding.EncodeToString(plain))
	}
	return normalized(&d)
}

func normalized(d *data) *data {
	normalize(reflect.ValueOf(d))
	return d
}

// normalize gives equal settings one form. No list in a template has an order
// that matters.
func normalize(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			normalize(v.Elem())
		}
	case reflect.Struct:
		if tag, ok := reflect.TypeAssert[*types.Tag](v.Addr()); ok {
			tag.Value = cmp.Or(tag.Value, new(""))
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				normalize(value)
			}
		}
	case reflect.Slice:
		entries := make([]reflect.Value, v.Len())
		for i := range entries {
			entries[i] = v.Index(i)
			normalize(entries[i])
		}
		slices.SortStableFunc(entries, func(a, b reflect.Value) int { return cmp.Compare(keyOf(a), keyOf(b)) })
		v.Set(reflect.Append(reflect.Zero(v.Type()), entries...))
	default:
	}
}

// keyFields are the fields that keyOf reads, as the API spells them.
var keyFields = []string{"deviceName", "deviceIndex", "networkCardIndex", "resourceType", "licenseConfigurationARN"}

// keyOf identifies an entry of a list. It is empty in a list that has no key.
func keyOf(entry reflect.Value) string {
	if entry.Kind() == reflect.String {
		return entry.String()
	}
	switch e := entry.Interface().(type) {
	case types.LaunchTemplateBlockDeviceMappingRequest:
		return plan.OrZero(e.DeviceName)
	case types.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest:
		key := fmt.Sprintf("deviceIndex=%d", plan.OrZero(e.DeviceIndex))
		if card := plan.OrZero(e.NetworkCardIndex); card != 0 {
			key += fmt.Sprintf(",networkCardIndex=%d", card)
		}
		return key
	case types.LaunchTemplateTagSpecificationRequest:
		return string(e.ResourceType)
	case types.Tag:
		return plan.OrZero(e.Key)
	case types.LaunchTemplateLicenseConfigurationRequest:
		return plan.OrZero(e.LicenseConfigurationArn)
	default:
		return ""
	}
}

// referenced lists the fields that take their value from another resource. Such a
// field has not been removed merely because it has no value now: initProvider's
// references are not resolved after creation, and an optional one may never be.
func referenced(d *v1beta1.LaunchTemplateData) []string {
	if d == nil {
		return nil
	}
	var fields []string
	note := func(field string, refers bool) {
		if refers {
			fields = append(fields, dataField+"."+field)
		}
	}
	profile, placement := plan.OrZero(d.IAMInstanceProfile), plan.OrZero(d.Placement)
	note("userData", d.UserDataSecretRef != nil)
	note("securityGroupIDs", len(d.SecurityGroupIDRefs) > 0 || d.SecurityGroupIDSelector != nil)
	note("iamInstanceProfile.arn", profile.ARNRef != nil || profile.ARNSelector != nil)
	note("iamInstanceProfile.name", profile.NameRef != nil || profile.NameSelector != nil)
	note("placement.groupName", placement.GroupNameRef != nil || placement.GroupNameSelector != nil)
	for _, device := range d.BlockDeviceMappings {
		ebs := plan.OrZero(device.EBS)
		note("blockDeviceMappings["+device.DeviceName+"].ebs.kmsKeyID", ebs.KMSKeyIDRef != nil || ebs.KMSKeyIDSelector != nil)
	}
	for _, n := range d.NetworkInterfaces {
		key := keyOf(reflect.ValueOf(types.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest{
			DeviceIndex: &n.DeviceIndex, NetworkCardIndex: n.NetworkCardIndex,
		}))
		note("networkInterfaces["+key+"].groups", len(n.GroupRefs) > 0 || n.GroupSelector != nil)
		note("networkInterfaces["+key+"].subnetID", n.SubnetIDRef != nil || n.SubnetIDSelector != nil)
	}
	return fields
}
