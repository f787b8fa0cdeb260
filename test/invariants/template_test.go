package invariants

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// templateFields are edited most often, so that edits meet on the same fields. See widen for the rest.
var templateFields = []string{"imageID", "instanceType", "keyName", "ebsOptimized", "monitoring", "metadataOptions", "securityGroupIDs"}

func (d dice) template() templateSpec {
	var s templateSpec
	s.ManagementPolicies, s.ForProvider.Region = d.policies(), values["region"]
	s.ForProvider.LaunchTemplateData, s.InitProvider.LaunchTemplateData = &v1beta1.LaunchTemplateData{}, &v1beta1.LaunchTemplateData{}
	if d.oneIn(2) {
		s.ForProvider.DefaultVersion = new("$Latest")
	}
	d.fillSome(2, templateSlots(&s.ForProvider.TemplateSettings))
	d.fillSome(4, templateSlots(&s.InitProvider))
	return d.editTemplate(s)
}

func (d dice) editTemplate(old templateSpec) templateSpec {
	s := *old.DeepCopy()
	declared, initial := templateSlots(&s.ForProvider.TemplateSettings), templateSlots(&s.InitProvider)
	for range 1 + d.below(3) {
		if d.oneIn(6) {
			d.move(declared, initial)
		} else {
			d.mutate(declared)
		}
	}
	if d.oneIn(6) {
		s.ManagementPolicies = d.policies()
	}
	need(d, s.ForProvider.LaunchTemplateData, "imageID")
	dropTwins(&s)
	return s
}

func templateSlots(s *v1beta1.TemplateSettings) []slot {
	return append(slotsOf(s.LaunchTemplateData, templateFields...), slotsOf(s, "tags")...)
}

func otherSlots(d *v1beta1.LaunchTemplateData) []slot {
	return slices.DeleteFunc(slotsOf(d), func(s slot) bool { return slices.Contains(templateFields, s.name) })
}

// widen gives successive specs of one template all their other fields, and edits those too.
func (d dice) widen(specs []*templateSpec) {
	declared, initial := &v1beta1.LaunchTemplateData{}, &v1beta1.LaunchTemplateData{}
	d.fillSome(3, otherSlots(declared))
	d.fillSome(6, otherSlots(initial))

	// The provider stops at security groups beside network interfaces, so a template has one or the other.
	unused := oneOf(d, "securityGroupIDs", "networkInterfaces")
	for _, s := range specs {
		if d.oneIn(6) {
			d.move(otherSlots(declared), otherSlots(initial))
		} else {
			d.mutate(otherSlots(declared))
		}
		*s = *s.DeepCopy()
		for _, pair := range [][2]*v1beta1.LaunchTemplateData{
			{declared, s.ForProvider.LaunchTemplateData}, {initial, s.InitProvider.LaunchTemplateData},
		} {
			from, to := pair[0], pair[1]
			d.mendTemplate(from)
			for i, field := range otherSlots(from.DeepCopy()) {
				otherSlots(to)[i].Set(field.Value)
			}
			if drop(to, unused); to.InstanceRequirements != nil {
				to.InstanceType = ""
			}
		}
	}
}

func (d dice) mendTemplate(t *v1beta1.LaunchTemplateData) {
	each(t, d.mendRequirements)
	each(t, func(p *v1beta1.IAMInstanceProfile) { exactlyOne(d, p, "arn", "name") })
	each(t, func(m *v1beta1.BlockDeviceMapping) { atMostOne(d, m, "ebs", "virtualName", "noDevice") })
	each(t, func(e *v1beta1.EBSBlockDevice) { replace(e.KMSKeyID != nil, e.Encrypted, true) })
	each(t, func(p *v1beta1.Placement) {
		atMostOne(d, p, "groupName", "groupID")
		atMostOne(d, p, "availabilityZone", "availabilityZoneID")
		atMostOne(d, p, "hostID", "hostResourceGroupARN")
	})
	each(t, func(r *v1beta1.TemplateCapacityReservation) {
		if r.CapacityReservationTarget != nil {
			exactlyOne(d, r.CapacityReservationTarget, "capacityReservationID", "capacityReservationResourceGroupARN")
			replace(r.CapacityReservationPreference != "", &r.CapacityReservationPreference, "capacity-reservations-only")
		}
	})
	for i := range t.NetworkInterfaces {
		t.NetworkInterfaces[i].DeviceIndex = int32(i)
	}
	dropTwins(t)
}

// hasConflicts says whether a template's field can go because of a change to
// another: one that AWS refuses beside it, or the entry that it is part of.
func hasConflicts(path string) bool {
	return slices.ContainsFunc([]string{
		"instanceType", "instanceRequirements", "iamInstanceProfile", "placement", "instanceMarketOptions",
		"capacityReservationSpecification", "devices", "interfaces",
		"disableAPITermination", "disableAPIStop", "enclaveOptions", "hibernationOptions",
	}, func(field string) bool { return strings.HasPrefix(path, "data."+field) })
}

func templateFacts(s v1beta1.TemplateSettings) facts {
	f := facts{}
	data := *cmp.Or(s.LaunchTemplateData, &v1beta1.LaunchTemplateData{})
	add := func(path string, value any) {
		f[path] = present
		f.flatten(path, recast[any](value))
	}
	for _, d := range data.BlockDeviceMappings {
		add(entry("data.devices", d.DeviceName), d)
	}
	for _, n := range data.NetworkInterfaces {
		add(entry("data.interfaces", fmt.Sprint(n.DeviceIndex)), n)
	}
	for _, l := range data.LicenseSpecifications {
		f[entry("data.licences", l.LicenseConfigurationARN)] = present
	}
	for _, spec := range data.TagSpecifications {
		for _, t := range spec.Tags {
			f[entry(entry("data.tags", spec.ResourceType), t.Key)] = strconv.Quote(t.Value)
		}
	}
	drop(&data, "blockDeviceMappings", "networkInterfaces", "licenseSpecifications", "tagSpecifications")
	f.flatten("data", recast[any](data))
	for _, t := range s.Tags {
		f.tag(t.Key, t.Value, nil)
	}
	return f
}

func liveTemplateFacts(t awssim.Template) facts {
	f := templateFacts(v1beta1.TemplateSettings{
		LaunchTemplateData: recast[*v1beta1.LaunchTemplateData](t.Versions[len(t.Versions)-1].LaunchTemplateData),
		Tags:               recast[[]v1beta1.TemplateTag](t.Tags),
	})
	if plain, err := base64.StdEncoding.DecodeString(f["data.userData"]); err == nil && len(plain) > 0 {
		f["data.userData"] = string(plain)
	}
	if *t.DefaultVersionNumber == *t.LatestVersionNumber {
		f["defaultVersion"] = "$Latest"
	}
	return f
}
