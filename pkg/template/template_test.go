package template

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A world is one template in AWS, and the record of the resource that manages it.
type world struct {
	Writer // Calls that a test does not expect panic.

	t        *testing.T
	in       Input
	versions []types.LaunchTemplateVersion
	tokens   []string
}

func newWorld(t *testing.T) *world {
	return &world{t: t, in: Input{Name: "nodes", Owner: "a/nodes", UID: "uid", Now: time.Unix(1000, 0), Lag: time.Minute}}
}

func parse(t *testing.T, text string) *v1beta1.LaunchTemplateData {
	t.Helper()
	var d *v1beta1.LaunchTemplateData
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), &d)).To(Succeed())
	return d
}

func (w *world) CreateLaunchTemplate(
	_ context.Context, in *ec2.CreateLaunchTemplateInput, _ ...option,
) (*ec2.CreateLaunchTemplateOutput, error) {
	w.in.Template = types.LaunchTemplate{
		LaunchTemplateId: new("lt-1"), DefaultVersionNumber: new(int64(1)), Tags: in.TagSpecifications[0].Tags,
	}
	w.addVersion(in.LaunchTemplateData, in.VersionDescription)
	return &ec2.CreateLaunchTemplateOutput{}, nil
}

func (w *world) CreateLaunchTemplateVersion(
	_ context.Context, in *ec2.CreateLaunchTemplateVersionInput, _ ...option,
) (*ec2.CreateLaunchTemplateVersionOutput, error) {
	w.tokens = append(w.tokens, *in.ClientToken)
	w.addVersion(in.LaunchTemplateData, in.VersionDescription)
	return &ec2.CreateLaunchTemplateVersionOutput{LaunchTemplateVersion: &w.in.Latest}, nil
}

func (w *world) addVersion(d *data, description *string) {
	w.versions = append(w.versions, types.LaunchTemplateVersion{
		VersionNumber: new(int64(len(w.versions) + 1)), VersionDescription: description,
		LaunchTemplateData: sdk.To[*types.ResponseLaunchTemplateData](d),
	})
	w.show(len(w.versions))
}

// show makes a version the latest that reads return, and the base of the next.
func (w *world) show(number int) {
	w.in.Latest = w.versions[number-1]
	w.in.Template.LatestVersionNumber, w.in.Base = w.in.Latest.VersionNumber, &w.in.Latest
}

func (w *world) declare(forProvider, initProvider string) {
	w.in.Spec.ForProvider.LaunchTemplateData, w.in.Spec.InitProvider.LaunchTemplateData = parse(w.t, forProvider), parse(w.t, initProvider)
}

// reconcile plans and runs the plan.
func (w *world) reconcile() (Result, error) {
	var r Result
	var err error
	if len(w.versions) == 0 {
		if r, err = Create(w.in); err != nil {
			return r, err
		}
	} else {
		r = Update(w.in)
	}
	w.in.Record = r.Record
	for _, s := range r.Steps {
		if err := s.Call(w.t.Context(), w); err != nil {
			return Result{}, err
		}
		if s.Succeeded != nil {
			s.Succeeded(&w.in.Record)
		}
	}
	return r, nil
}

func (w *world) settle() {
	w.t.Helper()
	g := NewWithT(w.t)
	g.Expect(w.reconcile()).Error().NotTo(HaveOccurred())
	g.Expect(w.reconcile()).To(HaveField("Plan.Steps", BeEmpty()), "one plan must be enough")
}

func toJSON[T any](t *testing.T, v T) []byte {
	t.Helper()
	b, err := json.Marshal(v)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return b
}

func TestVersions(t *testing.T) {
	// A move edits the spec or, with outside, takes over a version that another party made.
	type move struct{ spec, init, outside string }
	const root = "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20}}]"
	cases := map[string]struct {
		reason   string
		moves    []move
		want     string
		versions int
	}{
		"ThereAndBack": {
			"Each edit is one version, also when it undoes another.",
			[]move{{spec: "imageID: a"}, {spec: "imageID: b"}, {spec: "imageID: a"}}, "imageID: a", 3,
		},
		"FalseAndZero": {
			"Zero and false are values.",
			[]move{{spec: "imageID: a"}, {
				spec: "{imageID: a, ebsOptimized: false, networkInterfaces: [{deviceIndex: 0, ipv6AddressCount: 0}]}",
			}},
			"{imageID: a, ebsOptimized: false, networkInterfaces: [{deviceIndex: 0, ipv6AddressCount: 0}]}", 2,
		},
		"Reordered": {
			"No list of a template has an order.",
			[]move{
				{spec: "{securityGroupIDs: [a, b], tagSpecifications: [{resourceType: volume, tags: [{key: p}, {key: q}]}]}"},
				{outside: "{securityGroupIDs: [b, a], tagSpecifications: [{resourceType: volume, tags: [{key: q}, {key: p}]}]}"},
			},
			"{securityGroupIDs: [a, b], tagSpecifications: [{resourceType: volume, tags: [{key: p}, {key: q}]}]}", 2,
		},
		"Repaired": {
			"What we declared is put back, and what we did not is carried, at any depth.",
			[]move{
				{spec: "{imageID: a, " + root + "}"},
				{outside: "{imageID: b, keyName: k, blockDeviceMappings: [{deviceName: /dev/xvdb, virtualName: e0}, {deviceName: " +
					"/dev/xvda, ebs: {volumeSize: 8, iops: 9}}]}"},
			},
			"{imageID: a, keyName: k, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20, iops: 9}}, {deviceName: " +
				"/dev/xvdb, virtualName: e0}]}", 3,
		},
		"RemovedOnce": {
			"A removed field is dropped once, and after that it is anyone's.",
			[]move{{spec: "{imageID: a, keyName: k, monitoring: {enabled: true}}"}, {spec: "imageID: a"}, {
				outside: "{imageID: a, keyName: z}",
			}},
			"{imageID: a, keyName: z}", 3,
		},
		"RemovedBlock": {
			"Another party's field outlasts ours in the same block.",
			[]move{
				{spec: "{imageID: a, metadataOptions: {httpTokens: required}}"},
				{outside: "{imageID: a, metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 2}}"},
				{spec: "imageID: a"},
			},
			"{imageID: a, metadataOptions: {httpPutResponseHopLimit: 2}}", 3,
		},
		"RemovedEntry": {
			"Half a disk cannot be launched, so an entry goes whole.",
			[]move{{spec: "{imageID: a, " + root + "}"}, {
				outside: "{imageID: a, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20, iops: 9}}]}",
			}, {spec: "imageID: a"}},
			"imageID: a", 3,
		},
		"RemovedTags": {
			"A tagging robot's tags outlast ours, and an emptied list goes.",
			[]move{
				{spec: "{imageID: a, tagSpecifications: [{resourceType: instance, tags: [{key: ours}]}, {resourceType: volume, tags: " +
					"[{key: ours}]}]}"},
				{outside: "{imageID: a, tagSpecifications: [{resourceType: instance, tags: [{key: ours}, {key: cost}]}, {resourceType: " +
					"volume, tags: [{key: ours}]}]}"},
				{spec: "imageID: a"},
			},
			"{imageID: a, tagSpecifications: [{resourceType: instance, tags: [{key: cost}]}]}", 3,
		},
		"InitProvider": {
			"It is sent once, under forProvider, and its edits make no version.",
			[]move{
				{spec: "{imageID: a, " + root + "}",
					init: "{imageID: z, keyName: k, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {iops: 9}}]}"},
				{spec: "{imageID: a, " + root + "}", init: "keyName: other"},
			},
			"{imageID: a, keyName: k, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20, iops: 9}}]}", 1,
		},
		"MovedToInitProvider": {
			"It is released as it stands, also as a reference that is no longer resolved.",
			[]move{
				{spec: "{imageID: a, keyName: k, userData: u, networkInterfaces: [{deviceIndex: 0, groups: [sg]}], " + root + "}"},
				{spec: "{imageID: a, networkInterfaces: [{deviceIndex: 0}]}", init: "{keyName: k, userDataSecretRef: {name: s, key: k}, " +
					"networkInterfaces: [{deviceIndex: 0, groupRefs: [{name: g}]}], " + root + "}"},
				{spec: "{imageID: a, networkInterfaces: [{deviceIndex: 0}]}"},
			},
			"{imageID: a, keyName: k, userData: u, networkInterfaces: [{deviceIndex: 0, groups: [sg]}], " + root + "}", 1,
		},
		"UnresolvedOptional": {
			"A reference with no value is not a removal.",
			[]move{{spec: "securityGroupIDs: [sg]"}, {spec: "securityGroupIDSelector: {policy: {resolution: Optional}}"}},
			"securityGroupIDs: [sg]", 1,
		},
		"SameInterface": {
			"Card 0 is the default card, and another card is another interface.",
			[]move{{spec: "networkInterfaces: [{deviceIndex: 0}]"}, {spec: "networkInterfaces: [{deviceIndex: 0, networkCardIndex: 0}]"}, {
				spec: "networkInterfaces: [{deviceIndex: 0}, {deviceIndex: 0, networkCardIndex: 1}]",
			}},
			"networkInterfaces: [{deviceIndex: 0}, {deviceIndex: 0, networkCardIndex: 1}]", 2,
		},
		"Conflicts": {
			"What AWS refuses beside a declared field is not carried.",
			[]move{
				{spec: "imageID: a"},
				{outside: `{imageID: a, instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}}, iamInstanceProfile: {arn: p}, ` +
					`placement: {groupID: g, tenancy: host},
					capacityReservationSpecification: {capacityReservationTarget: {capacityReservationID: cr}}, instanceMarketOptions: ` +
					`{marketType: spot, spotOptions: {maxPrice: "1"}},
					blockDeviceMappings: [{deviceName: /dev/xvda, noDevice: ""}]}`},
				{spec: "{imageID: a, instanceType: t, iamInstanceProfile: {name: q}, placement: {groupName: h}, " +
					"capacityReservationSpecification: {capacityReservationPreference: none}, instanceMarketOptions: {marketType: " +
					"capacity-block}, " + root + "}"},
			},
			"{imageID: a, instanceType: t, iamInstanceProfile: {name: q}, placement: {groupName: h, tenancy: host}, " +
				"capacityReservationSpecification: {capacityReservationPreference: none}, instanceMarketOptions: {marketType: " +
				"capacity-block}, " + root + "}", 3,
		},
		"Orphans": {
			"What is meaningless without a removed field goes with it.",
			[]move{
				{spec: "{imageID: a, instanceMarketOptions: {marketType: spot}}"},
				{outside: `{imageID: a, instanceMarketOptions: {marketType: spot, spotOptions: {maxPrice: "1"}}}`},
				{spec: "imageID: a"},
			},
			"imageID: a", 3,
		},
		"GroupsMoveToInterface": {
			"Both halves of the move are one version.",
			[]move{{spec: "securityGroupIDs: [sg]"}, {spec: "networkInterfaces: [{deviceIndex: 0, groups: [sg]}]"}},
			"networkInterfaces: [{deviceIndex: 0, groups: [sg]}]", 2,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			g, w := NewWithT(t), newWorld(t)
			for _, m := range tc.moves {
				if m.outside == "" {
					w.declare(m.spec, m.init)
				} else {
					// The console copies the description along with the rest.
					w.addVersion(sdk.To[*data](parse(t, m.outside)), w.in.Latest.VersionDescription)
				}
				w.settle()
			}
			g.Expect(toJSON(t, carried(w.in.Latest.LaunchTemplateData))).To(MatchJSON(toJSON(t, request(parse(t, tc.want)))), tc.reason)
			g.Expect(w.versions).To(HaveLen(tc.versions), tc.reason)
		})
	}
}

func settled(t *testing.T, spec string) *world {
	t.Helper()
	w := newWorld(t)
	w.declare(spec, "")
	w.settle()
	return w
}

func TestSettingsWithNoFieldAreCarried(t *testing.T) {
	w := settled(t, "imageID: a")
	w.addVersion(&data{ImageId: new("b"), KernelId: new("aki-1"), Operator: &types.OperatorRequest{}}, nil)
	w.settle()
	NewWithT(t).Expect(w.in.Latest.LaunchTemplateData).
		To(Equal(&types.ResponseLaunchTemplateData{ImageId: new("a"), KernelId: new("aki-1")}))
}

// Otherwise every poll would make a version, and every version would roll the nodes.
func TestRewordedValueIsNotDrift(t *testing.T) {
	w := settled(t, `instanceMarketOptions: {marketType: spot, spotOptions: {maxPrice: "0.05"}}`)
	w.in.Latest.LaunchTemplateData.InstanceMarketOptions.SpotOptions.MaxPrice = new("0.050000")
	NewWithT(t).Expect(Update(w.in).Drift()).To(BeEmpty())
}

func TestLostRecordRemovesNothing(t *testing.T) {
	w := settled(t, "{imageID: a, keyName: k}")
	w.in.Record = plan.Record{}
	w.declare("imageID: a", "")
	NewWithT(t).Expect(Update(w.in).Steps).To(BeEmpty())
}

func TestClientTokens(t *testing.T) {
	g, w := NewWithT(t), settled(t, "{imageID: a, keyName: k}")
	w.declare("imageID: b", "")

	// The provider crashes after the call, and then reads what it read before.
	stored := Update(w.in).Record
	w.settle()
	w.in.Record, w.versions = stored, w.versions[:1]
	w.show(1)
	w.settle()
	g.Expect(w.tokens).To(HaveExactElements(w.tokens[0], w.tokens[0]))

	w.show(1)
	g.Expect(Stale(w.in)).To(BeTrue(), "building on version 1 would bring the key back")

	w.in.Now = w.in.Now.Add(2 * w.in.Lag)
	g.Expect(Stale(w.in)).To(BeFalse())
	w.settle()
	g.Expect(w.tokens[2]).NotTo(Equal(w.tokens[0]), "version 2 was deleted, and its token would only replay it")
}

func TestDrift(t *testing.T) {
	g := NewWithT(t)
	w := settled(t, "{userData: old-secret, keyName: k, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20}}, "+
		"{deviceName: /dev/xvdb, ebs: {kmsKeyID: k}}]}")
	g.Expect(*w.in.Latest.LaunchTemplateData.UserData).To(Equal(base64.StdEncoding.EncodeToString([]byte("old-secret"))))

	w.declare("{userData: new-secret, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 40}}]}", "")
	const at = "spec.forProvider.launchTemplateData."
	g.Expect(Update(w.in).Drift()).To(Equal([]plan.Change{
		{Path: at + "blockDeviceMappings[/dev/xvda].ebs.volumeSize", Desired: "40", Observed: "20"},
		{Path: at + "blockDeviceMappings[/dev/xvdb]", Desired: "<unset>", Observed: `{"deviceName":"/dev/xvdb","ebs":{"kmsKeyID":"k"}}`},
		{Path: at + "keyName", Desired: "<unset>", Observed: "k"},
		{Path: at + "userData", Desired: "<hidden>", Observed: "<hidden, and different>"},
	}))
	g.Expect(Observation(w.in).LaunchTemplateData).To(And(HaveField("UserData", BeNil()), HaveField("KeyName", new("k"))))
}

func TestAdoptionStampsFirst(t *testing.T) {
	g, w := NewWithT(t), settled(t, "imageID: a")
	w.in.Template.Tags, w.in.Record, w.in.Adopting = nil, plan.Record{}, true
	w.declare("imageID: b", "")
	r := Update(w.in)
	g.Expect(r.Steps).To(ConsistOf(HaveField("Action", "set the owner tag")))
	g.Expect(r.Held).To(ConsistOf(HaveField("Path", "spec.forProvider.launchTemplateData.imageID")))
}

func TestRefusals(t *testing.T) {
	g := NewWithT(t)

	w := newWorld(t)
	w.declare("monitoring: {}", "")
	g.Expect(w.reconcile()).Error().To(MatchError("spec.forProvider.launchTemplateData: AWS needs at least one setting"))

	w.declare("securityGroupIDs: [sg]", "networkInterfaces: [{deviceIndex: 0}]")
	g.Expect(w.reconcile()).Error().To(MatchError(HavePrefix("spec.initProvider.launchTemplateData: with forProvider it gives both")))

	w.declare("imageID: a", "securityGroupIDs: [sg]")
	for i := range maxTags {
		w.in.Spec.InitProvider.Tags = append(w.in.Spec.InitProvider.Tags, v1beta1.TemplateTag{Key: fmt.Sprint(i)})
	}
	g.Expect(w.reconcile()).Error().To(MatchError(ContainSubstring("there are 51 tags")))

	w.in.Spec.InitProvider.Tags = nil
	w.settle()
	w.declare("{imageID: a, networkInterfaces: [{deviceIndex: 0}]}", "")
	g.Expect(w.reconcile()).Error().To(MatchError(ContainSubstring("both securityGroupIDs and networkInterfaces")))
	g.Expect(w.versions).To(HaveLen(1), "neither the carried groups nor the launch may be lost")

	g.Expect(CheckName("team/nodes_(1).a-b")).To(Succeed())
	for _, name := range []string{"ab", "nodes*", strings.Repeat("a", 129)} {
		g.Expect(CheckName(name)).NotTo(Succeed())
	}
}
