// Package wire is the server's side of AWS's two query protocols. It decodes
// form parameters into the SDK's input types and encodes its output types as
// XML, by reflection, so that a member that the SDK gains seldom needs new code.
// Maps are not supported: the simulator neither takes nor sends one.
package wire

import (
	"reflect"
	"strings"
	"sync"
	"time"
)

// A Protocol is a dialect of form requests and XML replies.
type Protocol int

const (
	// AWSQuery is spoken by Auto Scaling and STS.
	AWSQuery Protocol = iota
	// EC2Query is spoken by EC2.
	EC2Query
)

// A member is a struct field with its names on the wire.
type member struct {
	index   int
	request string
	reply   string
	item    string // The element that wraps each entry of a list.
}

type shape struct {
	protocol Protocol
	typ      reflect.Type
}

var (
	shapes   sync.Map // shape to []member
	timeType = reflect.TypeFor[time.Time]()
)

// ec2Lists holds the lists that EC2 does not name as Go does. Keys are a field
// name, or Type.Field where that alone is ambiguous.
var ec2Lists = map[string]struct{ request, reply string }{
	"AcceleratorManufacturers":     {"AcceleratorManufacturer", "acceleratorManufacturerSet"},
	"AcceleratorNames":             {"AcceleratorName", "acceleratorNameSet"},
	"AcceleratorTypes":             {"AcceleratorType", "acceleratorTypeSet"},
	"AllowedInstanceTypes":         {"AllowedInstanceType", "allowedInstanceTypeSet"},
	"BlockDeviceMappings":          {"BlockDeviceMapping", "blockDeviceMappingSet"},
	"CpuManufacturers":             {"CpuManufacturer", "cpuManufacturerSet"},
	"ElasticGpuSpecifications":     {"ElasticGpuSpecification", "elasticGpuSpecificationSet"},
	"ElasticInferenceAccelerators": {"ElasticInferenceAccelerator", "elasticInferenceAcceleratorSet"},
	"Errors":                       {reply: "errorSet"},
	"ExcludedInstanceTypes":        {"ExcludedInstanceType", "excludedInstanceTypeSet"},
	"Events":                       {reply: "eventsSet"},
	"Filters":                      {request: "Filter"},
	"ImageIds":                     {request: "ImageId"},
	"Images":                       {reply: "imagesSet"},
	"InstanceIds":                  {request: "InstanceId"},
	"InstanceStatuses":             {reply: "instanceStatusSet"},
	"SpotInstanceRequests":         {reply: "spotInstanceRequestSet"},
	"Groups":                       {"SecurityGroupId", "groupSet"},
	"InstanceGenerations":          {"InstanceGeneration", "instanceGenerationSet"},
	"Ipv4Prefixes":                 {"Ipv4Prefix", "ipv4PrefixSet"},
	"Ipv6Addresses":                {"Ipv6Addresses", "ipv6AddressesSet"},
	"Ipv6Prefixes":                 {"Ipv6Prefix", "ipv6PrefixSet"},
	"LaunchTemplateIds":            {request: "LaunchTemplateId"},
	"LaunchTemplateNames":          {request: "LaunchTemplateName"},
	"LaunchTemplateVersions":       {reply: "launchTemplateVersionSet"},
	"LicenseSpecifications":        {"LicenseSpecification", "licenseSet"},
	"LocalStorageTypes":            {"LocalStorageType", "localStorageTypeSet"},
	"MetricCategoryIds":            {"MetricCategoryId", "metricCategoryIdSet"},
	"NetworkInterfaces":            {"NetworkInterface", "networkInterfaceSet"},
	"PrivateIpAddresses":           {"PrivateIpAddresses", "privateIpAddressesSet"},
	"References":                   {"Reference", "referenceSet"},
	"Resources":                    {request: "ResourceId"},
	"SecondaryInterfaces":          {"SecondaryInterface", "secondaryInterfaceSet"},
	"SecurityGroupIds":             {"SecurityGroupId", "securityGroupIdSet"},
	"SecurityGroups":               {"SecurityGroup", "securityGroupSet"},
	"TagSpecifications":            {"TagSpecification", "tagSpecificationSet"},
	"Tags":                         {"Tag", "tagSet"},
	"Values":                       {request: "Value"},
	"Versions":                     {request: "LaunchTemplateVersion"},

	"SuccessfullyDeletedLaunchTemplateVersions":   {reply: "successfullyDeletedLaunchTemplateVersionSet"},
	"UnsuccessfullyDeletedLaunchTemplateVersions": {reply: "unsuccessfullyDeletedLaunchTemplateVersionSet"},

	"LaunchTemplateInstanceSecondaryInterfaceSpecificationRequest.PrivateIpAddresses": {request: "PrivateIpAddress"},
}

func (p Protocol) members(t reflect.Type) []member {
	cached, _ := shapes.Load(shape{p, t})
	if ms, ok := cached.([]member); ok {
		return ms
	}
	var ms []member
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() && f.Name != "ResultMetadata" {
			m := p.name(t.Name(), f.Name)
			m.index = i
			ms = append(ms, m)
		}
	}
	shapes.Store(shape{p, t}, ms)
	return ms
}

func (p Protocol) name(owner, field string) member {
	qualified := owner + "." + field
	if p == AWSQuery {
		switch qualified {
		case "CpuPerformanceFactorRequest.References":
			return member{request: "Reference", reply: "Reference", item: "item"}
		case "PolicyDescriptorType.Arn":
			return member{request: "arn"}
		}
		return member{request: field, reply: field, item: "member"}
	}

	m := member{request: field, reply: strings.ToLower(field[:1]) + field[1:], item: "item"}
	for _, key := range []string{field, qualified} {
		if names, ok := ec2Lists[key]; ok {
			m.request, m.reply = names.request, names.reply
		}
	}
	switch qualified {
	case "ModifyLaunchTemplateInput.DefaultVersion":
		m.request = "SetDefaultVersion"
	case "Image.State":
		m.reply = "imageState"
	case "LaunchTemplateInstanceNetworkInterfaceSpecification.Groups":
		m.item = "groupId"
	}
	return m
}
