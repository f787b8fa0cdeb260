package importer

import (
	"cmp"
	"encoding/base64"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// suggestsSecret matches keys, passwords in URLs, and values that are given to names such as password.
var suggestsSecret = regexp.MustCompile(
	`PRIVATE KEY-----|\b(AKIA|ASIA)[A-Z0-9]{16}\b|://[^/\s:@]+:[^/\s@$]+@|\b[a-z0-9]{6}\.[a-z0-9]{16}\b|` +
		`(?i:(passw(or)?d|secret|token|credentials?|(api|access|auth|license|secret|private)[-_]?key)["']?[ \t]*[=:][ ` +
		`\t]*["']?[^\s$"'\x60]{4,}|--(password|token)[ \t]+["']?[^\s$"'\x60]{4,}|Bearer [\w.-]{8,})`)

func templatesOf(s *v1beta1.GroupSettings) []*v1beta1.LaunchTemplateSpecification {
	return rollout.TemplatesIn(s.LaunchTemplate, s.MixedInstancesPolicy)
}

// referTo rewrites a group's use of a template as a reference to the template's manifest, if it gets one.
func (m *importer) referTo(s *v1beta1.LaunchTemplateSpecification, g *liveGroup, note noter) {
	id, name, version := plan.OrZero(s.LaunchTemplateID), plan.OrZero(s.LaunchTemplateName), cmp.Or(plan.OrZero(s.Version), "$Default")
	if s.Version = &version; id != "" {
		s.LaunchTemplateName = nil // AWS echoes both, and takes only one.
	}
	t := m.live[name]
	if t == nil || t.Latest == nil || id != "" && id != plan.OrZero(t.LaunchTemplateId) {
		note("its launch template %s (%s) is gone, so it cannot launch instances; the manifest names the template as AWS does", name, id)
		return
	}
	resource := m.addTemplate(t, g)
	if resource == "" {
		return
	}
	*s = v1beta1.LaunchTemplateSpecification{LaunchTemplateIDRef: &v1beta1.Reference{Name: resource}, Version: &version}
	switch latest := strconv.FormatInt(plan.OrZero(t.Latest.VersionNumber), 10); {
	case version == latest:
		s.Version = nil // A reference with no version follows the latest.
	case version == "$Latest":
	case version != "$Default" || plan.OrZero(t.DefaultVersionNumber) != plan.OrZero(t.Latest.VersionNumber):
		note("it stays on version %s of %s, while the template's manifest shows the latest, %s; remove its version to follow that", version,
			name, latest)
	}
}

// addTemplate returns the name of a template's resource, or "" if it gets no manifest.
func (m *importer) addTemplate(live *template.Described, g *liveGroup) string {
	id, name := plan.OrZero(live.LaunchTemplateId), plan.OrZero(live.LaunchTemplateName)
	if resource, done := m.printed[id]; done {
		return resource
	}
	note, tags := m.noter("launch template", name), map[string]string{}
	for _, t := range live.Tags {
		tags[plan.OrZero(t.Key)] = plan.OrZero(t.Value)
	}
	// A second manifest would conflict with the template's owner, or overwrite it.
	owner, _ := ownerOf(tags)
	if groupOwner, _ := ownerOf(g.tags()); owner != "" && owner != groupOwner && !m.Observe {
		note("left out, because the resource %s manages it; groups name it by its ID", tags[plan.OwnerTag])
		return ""
	}
	if err := template.CheckName(name); err != nil {
		note("left out, because its name cannot be an external name; groups name it by its ID")
		return ""
	}
	noteOwners(note, tags, plan.OrZero(plan.OrZero(live.Operator).Principal))

	t := &v1beta1.LaunchTemplate{TypeMeta: typeMeta(v1beta1.LaunchTemplateKind), ObjectMeta: m.metadata(m.templateNames, name, tags)}
	t.Spec.ManagedResourceSpec = m.managedSpec()
	s := &t.Spec.ForProvider
	s.Region, s.LaunchTemplateData = m.Region, templateData(live, note)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if declarable(key) {
			s.Tags = append(s.Tags, v1beta1.TemplateTag{Key: key, Value: tags[key]})
		}
	}
	if len(s.Tags) > maxTags {
		note("it has AWS's limit of tags, so there is no room for the owner tag: delete one in AWS first; %s is left out",
			s.Tags[maxTags].Key)
		s.Tags = s.Tags[:maxTags]
	}
	m.Templates, m.printed[id] = append(m.Templates, t), t.Name
	return t.Name
}

// templateData returns the latest version, which is the one that the provider compares with the spec.
func templateData(live *template.Described, note noter) *v1beta1.LaunchTemplateData {
	described := plan.OrZero(live.Latest.LaunchTemplateData)
	noteLacking(note, lacking[v1beta1.LaunchTemplateData](described, "State", "Operator"))
	d := template.Observation(template.Input{Template: live.LaunchTemplate, Latest: *live.Latest}).LaunchTemplateData
	if name, resolved := strings.CutPrefix(plan.OrZero(d.ImageID), "resolve:ssm:"); resolved {
		note("AWS resolves its image at each launch, so a new one reaches nodes untried and replaces none; to follow it in waves, "+
			"put spec.forProvider.imageFrom: {ssmParameter: %s} in place of imageID", name)
	}
	d.UserData = userData(plan.OrZero(described.UserData), note)
	prune(reflect.ValueOf(d))

	for i := range d.TagSpecifications {
		s := &d.TagSpecifications[i]
		s.Tags = slices.DeleteFunc(s.Tags, func(t v1beta1.TemplateTag) bool { return strings.HasPrefix(strings.ToLower(t.Key), "aws:") })
	}
	d.TagSpecifications = slices.DeleteFunc(d.TagSpecifications, func(s v1beta1.TagSpecification) bool {
		return len(s.Tags) == 0 || s.ResourceType == "launch-template"
	})
	dropConflicts(d, func(field, kept string) {
		note("%s is left out: the API refuses it beside %s; AWS keeps it as it is", field, kept)
	})
	return d
}

// dropConflicts leaves out one of each pair of settings that AWS stores together and the API refuses.
func dropConflicts(d *v1beta1.LaunchTemplateData, dropped func(field, kept string)) {
	if len(d.NetworkInterfaces) > 0 && len(d.SecurityGroupIDs) > 0 {
		d.SecurityGroupIDs = nil
		dropped("securityGroupIDs", "networkInterfaces")
	}
	dropIf(d.InstanceType != "", &d.InstanceRequirements, dropped, "instanceRequirements", "instanceType")
	if p := d.IAMInstanceProfile; p != nil {
		dropIf(p.ARN != nil, &p.Name, dropped, "iamInstanceProfile.name", "its arn")
	}
	if p := d.Placement; p != nil {
		dropIf(p.GroupName != nil, &p.GroupID, dropped, "placement.groupID", "groupName")
		dropIf(p.AvailabilityZone != nil, &p.AvailabilityZoneID, dropped, "placement.availabilityZoneID", "availabilityZone")
		dropIf(p.HostID != nil, &p.HostResourceGroupARN, dropped, "placement.hostResourceGroupARN", "hostID")
	}
	if r := d.CapacityReservationSpecification; r != nil {
		dropIf(r.CapacityReservationPreference == "open" || r.CapacityReservationPreference == "none", &r.CapacityReservationTarget,
			dropped, "capacityReservationTarget", "the preference "+r.CapacityReservationPreference)
	}
	dropIf(plan.OrZero(d.InstanceMarketOptions).MarketType == "", &d.InstanceMarketOptions, dropped, "instanceMarketOptions",
		"an empty marketType")
	for i := range d.BlockDeviceMappings {
		device := &d.BlockDeviceMappings[i]
		at := "blockDeviceMappings[" + device.DeviceName + "]."
		dropIf(device.EBS != nil || device.VirtualName != nil, &device.NoDevice, dropped, at+"noDevice", "a volume")
		dropIf(device.EBS != nil, &device.VirtualName, dropped, at+"virtualName", "ebs")
		if ebs := device.EBS; ebs != nil {
			dropIf(ebs.Encrypted != nil && !*ebs.Encrypted, &ebs.KMSKeyID, dropped, at+"ebs.kmsKeyID", "encrypted: false")
			omit(&ebs.IOPS, 0)
			omit(&ebs.Throughput, 0)
			omit(&ebs.VolumeSize, 0)
		}
	}
}

func dropIf[T any](conflict bool, value **T, dropped func(field, kept string), field, kept string) {
	if conflict && *value != nil {
		*value = nil
		dropped(field, kept)
	}
}

// userData returns a version's user data as text, unless it is unfit for a manifest.
func userData(encoded string, note noter) *string {
	if encoded == "" {
		return nil
	}
	const kept = "new versions keep it; to manage it, put it in a Secret and set userDataSecretRef"
	plain, err := base64.StdEncoding.DecodeString(encoded)
	_, notTwice := base64.StdEncoding.DecodeString(string(plain))
	switch {
	case err != nil || !utf8.Valid(plain) || slices.Contains(plain, 0):
		note("its user data is left out, because it is not text; " + kept)
	case notTwice == nil:
		note("its user data is left out, because it seems to be encoded twice and may hold a secret; " + kept)
	case suggestsSecret.Match(plain):
		note("its user data is left out, because it may hold a secret; " + kept)
	default:
		note("its user data is in the manifest, and may hold a secret: read it before you commit, " +
			"or move it to a Secret with userDataSecretRef")
		return new(string(plain))
	}
	return nil
}
