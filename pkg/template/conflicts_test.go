package template

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestInheritedSettingsYield(t *testing.T) {
	disk := func(ebs string) string { return "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {" + ebs + "}}]" }
	spot := func(options string) string {
		return "instanceMarketOptions: {marketType: spot, spotOptions: {" + options + "}}"
	}
	const gp3 = "volumeSize: 20, volumeType: gp3, iops: 3000, throughput: 125"
	cases := map[string]struct{ reason, inherited, declared, want string }{
		"GP2":        {"gp2 has neither IOPS nor throughput.", disk(gp3), disk("volumeType: gp2"), disk("volumeSize: 20, volumeType: gp2")},
		"ST1":        {"Nor has a hard disk.", disk(gp3), disk("volumeType: st1"), disk("volumeSize: 20, volumeType: st1")},
		"IO2":        {"io2 has IOPS only.", disk(gp3), disk("volumeType: io2"), disk("volumeSize: 20, volumeType: io2, iops: 3000")},
		"IOPS":       {"The declared IOPS rule out the type.", disk("volumeType: gp2"), disk("iops: 4000"), disk("iops: 4000")},
		"Throughput": {"Only gp3 has it.", disk("volumeType: io1"), disk("throughput: 200"), disk("throughput: 200")},
		"NoConflict": {"What suits the declared type stays.", disk(gp3), disk("volumeSize: 40"),
			disk("volumeSize: 40, volumeType: gp3, iops: 3000, throughput: 125")},
		"Plain": {
			"A plain volume has no key.", disk("encrypted: true, kmsKeyID: k"), disk("encrypted: false"), disk("encrypted: false"),
		},
		"Key": {"A key needs encryption.", disk("encrypted: false"), disk("kmsKeyID: k"), disk("kmsKeyID: k")},
		"Tenancy": {"A shared host cannot be named.", "placement: {tenancy: host, hostID: h-1, affinity: host}",
			"placement: {tenancy: default}", "placement: {tenancy: default}"},
		"Host": {
			"A named host is a dedicated one.", "placement: {tenancy: default}", "placement: {hostID: h-1}", "placement: {hostID: h-1}",
		},
		"OneTime": {"Only a persistent request can stop.", spot("spotInstanceType: persistent, instanceInterruptionBehavior: stop"),
			spot("spotInstanceType: one-time"), spot("spotInstanceType: one-time")},
		"Terminate": {
			"A persistent request cannot terminate.", spot("spotInstanceType: persistent, instanceInterruptionBehavior: stop"),
			spot("instanceInterruptionBehavior: terminate"), spot("instanceInterruptionBehavior: terminate"),
		},
		"Protection": {"A Spot instance has none.", "{disableAPITermination: true, disableAPIStop: true}", spot("maxPrice: '1'"),
			spot("maxPrice: '1'")},
		"Enclave": {"An instance with enclaves cannot hibernate.", "hibernationOptions: {configured: true}",
			"enclaveOptions: {enabled: true}", "enclaveOptions: {enabled: true}"},
		"ExistingInterface": {
			"An interface that exists has its subnet.", "networkInterfaces: [{deviceIndex: 0, networkInterfaceID: eni-1}]",
			"networkInterfaces: [{deviceIndex: 0, subnetID: s}]", "networkInterfaces: [{deviceIndex: 0, subnetID: s}]",
		},
		"SecondInterface": {
			"AWS gives a public address only to a lone interface.", "networkInterfaces: [{deviceIndex: 0, associatePublicIPAddress: true}]",
			"networkInterfaces: [{deviceIndex: 1}]", "networkInterfaces: [{deviceIndex: 0}, {deviceIndex: 1}]",
		},
	}
	for name, tc := range cases {
		for _, adopted := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				w := newWorld(t)
				if adopted {
					w = settled(t, "keyName: k")
					w.in.Record = plan.Record{}
					w.addVersion(sdk.To[*data](parse(t, tc.inherited)), nil)
					w.declare(tc.declared, "")
				} else {
					w.declare(tc.declared, tc.inherited)
				}
				w.settle()
				NewWithT(t).Expect(toJSON(t, carried(w.in.Latest.LaunchTemplateData))).
					To(MatchJSON(toJSON(t, request(parse(t, tc.want)))), tc.reason)
			})
		}
	}
}

func TestADeclaredCountReplacesInheritedAddresses(t *testing.T) {
	w := settled(t, "imageID: a")
	w.addVersion(&data{ImageId: new("a"), NetworkInterfaces: []types.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest{{
		DeviceIndex:   new(int32(0)),
		Ipv6Addresses: []types.InstanceIpv6AddressRequest{{Ipv6Address: new("2001:db8::1")}},
		Ipv4Prefixes:  []types.Ipv4PrefixSpecificationRequest{{Ipv4Prefix: new("192.0.2.0/28")}},
	}}}, nil)
	const counts = "{imageID: a, networkInterfaces: [{deviceIndex: 0, ipv6AddressCount: 1, ipv4PrefixCount: 1}]}"
	w.declare(counts, "")
	w.settle()
	NewWithT(t).Expect(toJSON(t, carried(w.in.Latest.LaunchTemplateData))).To(MatchJSON(toJSON(t, request(parse(t, counts)))))
}

func TestASightingFromTheFarFutureMakesNoReadStale(t *testing.T) {
	for _, at := range []int64{2e9, 1<<63 - 1, -1 << 63} {
		w := settled(t, "imageID: a")
		w.in.Record.Newest = plan.Sighting{Number: 1<<63 - 1, At: at}
		NewWithT(t).Expect(Stale(w.in)).To(BeFalse(), "at %d", at)
	}
}
