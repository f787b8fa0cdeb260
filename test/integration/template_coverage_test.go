package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// Between them, these set every field. No one spec can, because some exclude others.
var fullTemplates = []string{`{
  imageID: "resolve:ssm:/nodes/ami", instanceType: m7i.large, keyName: ssh, userData: "#!/bin/sh",
  iamInstanceProfile: {arn: "arn:aws:iam::123456789012:instance-profile/nodes"}, securityGroupIDs: [sg-1, sg-2],
  blockDeviceMappings: [
    {deviceName: /dev/xvda, ebs: {volumeSize: 80, volumeType: gp3, iops: 4000, throughput: 200, encrypted: true, kmsKeyID: alias/k,
      snapshotID: snap-1, volumeInitializationRate: 100, deleteOnTermination: false}},
    {deviceName: /dev/xvdb, virtualName: ephemeral0}, {deviceName: /dev/xvdc, noDevice: ""}],
  tagSpecifications: [{resourceType: instance, tags: [{key: a, value: b}, {key: c, value: d}]}, {resourceType: volume, tags: [{key: e, ` +
	`value: f}]}],
  metadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 2, httpProtocolIPv6: enabled, ` +
	`instanceMetadataTags: disabled},
  monitoring: {enabled: false},
  placement: {groupName: spread, partitionNumber: 1, availabilityZone: eu-west-1a, tenancy: host, hostID: h-1, affinity: host},
  cpuOptions: {coreCount: 2, threadsPerCore: 1, amdSEVSNP: disabled, nestedVirtualization: enabled}, creditSpecification: ` +
	`{cpuCredits: standard},
  instanceMarketOptions: {marketType: spot, spotOptions: {maxPrice: "0.5", spotInstanceType: one-time, instanceInterruptionBehavior: ` +
	`terminate}},
  capacityReservationSpecification: {capacityReservationPreference: capacity-reservations-only, capacityReservationTarget: ` +
	`{capacityReservationID: cr-1}},
  privateDNSNameOptions: {hostnameType: resource-name, enableResourceNameDNSARecord: true, enableResourceNameDNSAAAARecord: false},
  networkPerformanceOptions: {bandwidthWeighting: ebs-1}, enclaveOptions: {enabled: false}, hibernationOptions: {configured: true}, ` +
	`maintenanceOptions: {autoRecovery: disabled},
  licenseSpecifications: [{licenseConfigurationARN: "arn:licence"}],
  ebsOptimized: true, disableAPIStop: false, disableAPITermination: false, instanceInitiatedShutdownBehavior: terminate
}`, `{
  iamInstanceProfile: {name: nodes}, placement: {groupID: pg-1, availabilityZoneID: euw1-az1, hostResourceGroupARN: "arn:hosts"},
  capacityReservationSpecification: {capacityReservationTarget: {capacityReservationResourceGroupARN: "arn:reservations"}},
  networkInterfaces: [{deviceIndex: 0, networkCardIndex: 0, interfaceType: efa, description: primary, groups: [sg-1, sg-2], ` +
	`subnetID: subnet-1,
    associatePublicIPAddress: false, associateCarrierIPAddress: false, deleteOnTermination: true, secondaryPrivateIPAddressCount: 0,
    ipv4PrefixCount: 1, ipv6AddressCount: 1, ipv6PrefixCount: 1, primaryIPv6: true, enaQueueCount: 4,
    enaSRDSpecification: {enaSRDEnabled: true, enaSRDUDPSpecification: {enaSRDUDPEnabled: true}},
    connectionTrackingSpecification: {tcpEstablishedTimeout: 60, udpStreamTimeout: 60, udpTimeout: 30}},
    {deviceIndex: 1, networkCardIndex: 1, networkInterfaceID: eni-1}],
  instanceRequirements: {vcpuCount: {min: 0, max: 8}, memoryMiB: {min: 1, max: 2}, memoryGiBPerVCPU: {min: 0.5, max: 4}, ` +
	`cpuManufacturers: [amd, intel],
    instanceGenerations: [current], allowedInstanceTypes: ["m7*"], bareMetal: excluded, burstablePerformance: included, ` +
	`requireHibernateSupport: false,
    localStorage: required, localStorageTypes: [ssd], totalLocalStorageGB: {min: 1, max: 2}, baselineEBSBandwidthMbps: {min: 1, max: 2},
    baselinePerformanceFactors: {cpu: {references: [{instanceFamily: c6i}]}}, networkBandwidthGbps: {min: 1, max: 2}, ` +
	`networkInterfaceCount: {min: 1, max: 2},
    acceleratorCount: {min: 0, max: 0}, acceleratorManufacturers: [nvidia], acceleratorNames: [a100], acceleratorTypes: [gpu],
    acceleratorTotalMemoryMiB: {min: 1, max: 2}, onDemandMaxPricePercentageOverLowestPrice: 20, spotMaxPricePercentageOverLowestPrice: 50}
}`, `{
  instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}, excludedInstanceTypes: ["t*"], ` +
	`maxSpotPriceAsPercentageOfOptimalOnDemandPrice: 90}
}`}

// Each spec replaces the one before, so every field is also seen to be removed.
func TestEveryTemplateFieldReachesAWS(t *testing.T) {
	w := world(t)
	l := launchTemplate{w, "nodes"}
	set := map[string]bool{}
	for i, spec := range slices.Concat(fullTemplates, fullTemplates[:1]) {
		l.settle(int64(i+1), "forProvider: {launchTemplateData: null}", "forProvider: {launchTemplateData: "+spec+"}")

		want := templateLeaves(w.WithT, []byte(spec))
		for path := range want {
			set[regexp.MustCompile(`\[\d+\]`).ReplaceAllString(path, "")] = true
		}
		if _, ok := want[".userdata"]; ok {
			want[".userdata"] = "IyEvYmluL3No"
		}
		held, err := json.Marshal(l.latest())
		w.Expect(err).NotTo(HaveOccurred())
		got := templateLeaves(w.WithT, held)
		// The SDK's unset enumerations are empty strings.
		maps.DeleteFunc(got, func(path, value string) bool { return value == "" && !strings.HasSuffix(path, ".nodevice") })
		w.Expect(got).To(Equal(want))
		l.rests()
	}
	for _, path := range templateFields("", reflect.TypeFor[v1beta1.LaunchTemplateData]()) {
		w.Expect(set).To(HaveKey(path), "add the field to fullTemplates")
	}
}

// Another party's version lacks our description, so it is compared field by field.
func TestAFullTemplateIsPutBackWhole(t *testing.T) {
	w := world(t)
	for i, spec := range fullTemplates {
		l := launchTemplate{w, fmt.Sprint("nodes-", i)}
		l.settle(1, "forProvider: {launchTemplateData: null}", "forProvider: {launchTemplateData: "+spec+"}")
		l.edit(ec2types.RequestLaunchTemplateData{KernelId: new("aki-1")})
		l.reaches(3)
		w.Expect(l.latest()).To(Equal(l.versions()[0].LaunchTemplateData))
		l.rests()
	}
}

// templateLeaves flattens a document to its values, by lower-case path.
func templateLeaves(g *WithT, doc []byte) map[string]string {
	var tree any
	g.Expect(yaml.Unmarshal(doc, &tree)).To(Succeed())
	leaves := map[string]string{}
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case nil:
		case map[string]any:
			for name, child := range v {
				walk(path+"."+strings.ToLower(name), child)
			}
		case []any:
			for i, child := range v {
				walk(fmt.Sprintf("%s[%d]", path, i), child)
			}
		default:
			leaves[path] = fmt.Sprint(v)
		}
	}
	walk("", tree)
	return leaves
}

// templateFields lists the lower-case paths of a type's values, other than references.
func templateFields(path string, t reflect.Type) []string {
	switch {
	case t == reflect.TypeFor[v1beta1.Reference](), t == reflect.TypeFor[v1beta1.Selector](),
		t == reflect.TypeFor[v1beta1.UserDataSecretRef]():
		return nil
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice:
		return templateFields(path, t.Elem())
	case t.Kind() != reflect.Struct:
		return []string{path}
	}
	var paths []string
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		paths = append(paths, templateFields(path+"."+strings.ToLower(name), f.Type)...)
	}
	return paths
}
