package refusals

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

const (
	region = "eu-west-1"
	name   = "g"

	// tick is the time between two reconciles.
	tick = 40 * time.Second
)

// start is a Tuesday.
var start = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// A fixture is one group's engine, on a simulator whose clock moves only when told.
type fixture struct {
	*WithT
	*enginetest.GroupDriver

	ctx context.Context
	sim *awssim.Sim
	asg *autoscaling.Client
	ec2 *ec2.Client
}

func newFixture(t *testing.T, options ...awssim.Options) fixture {
	t.Helper()
	o := append(options, awssim.Options{})[0]
	o.Now = func() time.Time { return start }
	f := fixture{WithT: NewWithT(t), ctx: t.Context(), sim: awssim.New(o)}
	server := httptest.NewServer(f.sim)
	t.Cleanup(server.Close)
	cfg := awssim.ClientConfig(server.URL, region, "AKIAPROVIDER00000000")
	f.asg, f.ec2 = autoscaling.NewFromConfig(cfg), ec2.NewFromConfig(cfg)
	f.Expect(f.ec2.CreateLaunchTemplate(f.ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new("base"),
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-00000001"), InstanceType: "m5.large"},
	})).Error().NotTo(HaveOccurred())

	f.sim.ResetCalls()

	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name, UID: "uid"}}
	g.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	f.GroupDriver = enginetest.New(f.ctx, group.NewKind(nil, nil), g, cfg, f.sim, clients.DefaultTiming(30*time.Second))
	f.edit("region: " + region +
		`, minSize: 0, maxSize: 10, launchTemplate: {launchTemplateName: base, version: "1"}, vpcZoneIdentifier: [subnet-0a, subnet-0b]`)
	f.initially("desiredCapacity: 4")
	return f
}

// edit and initially merge fields into forProvider and initProvider. A null removes one.
func (f fixture) edit(fields string)      { f.patch("forProvider: {" + fields + "}") }
func (f fixture) initially(fields string) { f.patch("initProvider: {" + fields + "}") }

func (f fixture) patch(members string) {
	patch, err := yaml.YAMLToJSONStrict([]byte("{" + members + "}"))
	f.Expect(err).NotTo(HaveOccurred())
	doc, err := json.Marshal(f.Resource.Spec)
	f.Expect(err).NotTo(HaveOccurred())
	doc, err = jsonpatch.MergePatch(doc, patch)
	f.Expect(err).NotTo(HaveOccurred())
	f.Resource.Spec = v1beta1.AutoScalingGroupSpec{}
	f.Expect(json.Unmarshal(doc, &f.Resource.Spec)).To(Succeed())
	f.Resource.Generation++
}

// run reconciles several times, and returns the last outcome.
func (f fixture) run(times int) (out group.Outcome) {
	for range times {
		f.sim.Advance(tick)
		out = f.Reconcile()
	}
	return out
}

// converge reconciles until nothing differs, and checks that nothing is written after that.
func (f fixture) converge() {
	var out group.Outcome
	for range 80 {
		if out = f.run(1); out.Verdict == engine.UpToDate && len(out.Drift) == 0 {
			break
		}
	}
	f.ExpectWithOffset(1, out.Err).NotTo(HaveOccurred())
	f.ExpectWithOffset(1, out.Drift).To(BeEmpty())
	before := f.writes()
	f.ExpectWithOffset(1, f.run(3).Verdict).To(Equal(engine.UpToDate))
	f.ExpectWithOffset(1, f.writes()).To(Equal(before), "a settled group is written to")
}

// settle converges without one refused call, and then forgets the calls.
func (f fixture) settle() {
	f.converge()
	f.ExpectWithOffset(1, f.refused()).To(BeEmpty())
	f.sim.ResetCalls()
}

func (f fixture) writes() (operations []string) {
	for _, c := range f.sim.Calls() {
		if c.Write {
			operations = append(operations, c.Operation)
		}
	}
	return operations
}

func (f fixture) refused() (calls []string) {
	for _, c := range f.sim.Calls() {
		if c.Write && c.ErrorCode != "" {
			calls = append(calls, c.Operation+": "+c.ErrorCode)
		}
	}
	return calls
}

func (f fixture) live() awssim.Group {
	g, exists := f.sim.Region(region).Group(name)
	f.ExpectWithOffset(1, exists).To(BeTrue(), "the group does not exist")
	return g
}

func (f fixture) exists() bool {
	_, exists := f.sim.Region(region).Group(name)
	return exists
}

// change updates the group as another party.
func (f fixture) change(in autoscaling.UpdateAutoScalingGroupInput) {
	in.AutoScalingGroupName = new(name)
	f.ExpectWithOffset(1, errorOf(f.asg.UpdateAutoScalingGroup(f.ctx, &in))).To(Succeed())
}

func (f fixture) addVersion(data ec2types.RequestLaunchTemplateData) {
	f.ExpectWithOffset(1, errorOf(f.ec2.CreateLaunchTemplateVersion(f.ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: new("base"), LaunchTemplateData: &data,
	}))).To(Succeed())
}

func (f fixture) remove() {
	f.Resource.DeletionTimestamp = new(metav1.NewTime(f.sim.Now()))
	f.Resource.Generation++
}

// messages joins what the conditions say.
func (f fixture) messages() string {
	var all []string
	for _, c := range f.Resource.Status.Conditions {
		all = append(all, c.Message)
	}
	return strings.Join(all, "\n")
}

func errorOf[T any](_ T, err error) error { return err }

// list returns a YAML list of the numbers from first up to before end, each put into format.
func list(format string, first, end int) string {
	var all []string
	for n := first; n < end; n++ {
		all = append(all, fmt.Sprintf(format, n))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

// mixed is a launch source with the given overrides and distribution members.
func mixed(overrides, distribution string) string {
	return `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: base, ` +
		`version: "1"}, overrides: [` +
		overrides + "]}, instancesDistribution: {" + distribution + "}}"
}
