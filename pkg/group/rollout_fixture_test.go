package group_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

var timing = clients.DefaultTiming(30 * time.Second)

const (
	region = "eu-west-1"

	startRefresh    = "StartInstanceRefresh"
	cancelRefresh   = "CancelInstanceRefresh"
	rollBackRefresh = "RollbackInstanceRefresh"
	updateGroup     = "UpdateAutoScalingGroup"

	goodImage, badImage, ssmImage = "ami-00000001", "ami-00000bad", "resolve:ssm:/images/nodes"

	operatorKey = "AKIAOPERATOR00000000"

	// perInstance is how long a refresh of six instances is Pending, and then takes for each.
	perInstance = 10 * time.Minute
)

// A rolloutRig is a group of six instances with instanceRefresh, on version 1 of the template nodes.
type rolloutRig struct {
	*WithT
	*enginetest.GroupDriver

	t     *testing.T
	sim   *awssim.Sim
	cloud *awssim.Region

	// aws and ec2 call as another party.
	aws *autoscaling.Client
	ec2 *ec2.Client

	// events has "Reason: message" for each event so far.
	events []string
}

// newRolloutRig makes a version of the template for each image. The group is not created yet.
func newRolloutRig(t *testing.T, images ...string) *rolloutRig {
	t.Helper()
	t.Parallel()
	sim := awssim.New(awssim.Options{
		RefreshDuration: 7 * perInstance, CancelDelay: time.Minute, Now: func() time.Time { return time.Unix(2e9, 0) },
	})
	server := httptest.NewServer(sim)
	t.Cleanup(server.Close)
	operator := awssim.ClientConfig(server.URL, region, operatorKey)
	r := &rolloutRig{WithT: NewWithT(t), t: t, sim: sim, cloud: sim.Region(region), aws: autoscaling.NewFromConfig(operator),
		ec2: ec2.NewFromConfig(operator)}
	r.makeTemplate(images...)

	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "g"}}
	g.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	r.GroupDriver = enginetest.New(t.Context(), group.NewKind(nil, nil), g, awssim.ClientConfig(server.URL, region, "AKIAPROVIDER00000000"),
		sim, timing)
	r.set(`region: ` + region + `, minSize: 0, maxSize: 10, desiredCapacity: 6, vpcZoneIdentifier: [subnet-0a],
		launchTemplate: {launchTemplateName: nodes, version: "1"}, instanceRefresh: {preferences: {minHealthyPercentage: 90}}`)
	return r
}

// settledRig is newRolloutRig with the group created.
func settledRig(t *testing.T, images ...string) *rolloutRig {
	t.Helper()
	r := newRolloutRig(t, images...)
	r.create()
	return r
}

// halfwayRig is settledRig with a refresh to version 2 that has replaced one instance.
func halfwayRig(t *testing.T, images ...string) *rolloutRig {
	t.Helper()
	r := settledRig(t, images...)
	r.rollOneInstance()
	return r
}

func (r *rolloutRig) create() {
	r.pass(time.Minute)
	r.pass(time.Minute)
	r.is(v1beta1.ReasonUpToDate)
	r.sim.ResetCalls()
}

func (r *rolloutRig) rollOneInstance() {
	r.declare(2)
	r.pass(perInstance + time.Minute)
	r.Expect(r.versions()).To(Equal("111112"))
	r.sim.ResetCalls()
}

func imageData(image string) *ec2types.RequestLaunchTemplateData {
	return &ec2types.RequestLaunchTemplateData{ImageId: &image, InstanceType: "m5.large"}
}

func (r *rolloutRig) makeTemplate(images ...string) {
	r.Expect(r.ec2.CreateLaunchTemplate(r.t.Context(), &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new("nodes"), LaunchTemplateData: imageData(images[0]),
	})).Error().NotTo(HaveOccurred())
	for _, image := range images[1:] {
		r.addVersion(imageData(image))
	}
}

func (r *rolloutRig) addVersion(data *ec2types.RequestLaunchTemplateData) {
	r.Expect(r.ec2.CreateLaunchTemplateVersion(r.t.Context(), &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: new("nodes"), LaunchTemplateData: data,
	})).Error().NotTo(HaveOccurred())
}

// set lays fields over forProvider, and does not reconcile.
func (r *rolloutRig) set(fields string) {
	data, err := yaml.YAMLToJSON([]byte("{" + strings.ReplaceAll(fields, "\t", " ") + "}"))
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(json.Unmarshal(data, &r.Resource.Spec.ForProvider)).To(Succeed())
	r.Resource.Generation++
}

func (r *rolloutRig) edit(fields string) {
	r.set(fields)
	r.run()
}

func (r *rolloutRig) declare(version int) {
	r.edit(fmt.Sprintf(`launchTemplate: {version: "%d"}`, version))
}

func (r *rolloutRig) pause(on bool) { r.edit(fmt.Sprintf("instanceRefresh: {paused: %t}", on)) }

func (r *rolloutRig) annotate(key, value string) {
	meta.AddAnnotations(r.Resource, map[string]string{key: value})
	r.run()
}

func (r *rolloutRig) abort(value string) { r.annotate(v1beta1.AnnotationAbortInstanceRefresh, value) }
func (r *rolloutRig) retry(value string) { r.annotate(v1beta1.AnnotationRetryInstanceRefresh, value) }

// run reconciles as often as the provider's own writes would set off.
func (r *rolloutRig) run() (out group.Outcome) {
	for range 6 {
		before := r.Resource.DeepCopy()
		out = r.Reconcile()
		for _, e := range append(out.Events, rollout.Events(before, r.Resource)...) {
			r.events = append(r.events, string(e.Reason)+": "+e.Message)
		}
		if len(out.Steps) == 0 && out.Verdict != engine.Pending && reflect.DeepEqual(before, r.Resource) {
			break
		}
	}
	return out
}

func (r *rolloutRig) pass(d time.Duration) {
	r.sim.Advance(d)
	r.run()
}

// finish gives two refreshes in a row the time to end.
func (r *rolloutRig) finish() {
	for range 3 {
		r.pass(2 * time.Hour)
	}
}

// is asserts the reason of RolledOut, and fragments of its message.
func (r *rolloutRig) is(reason xpv2.ConditionReason, fragments ...string) {
	r.t.Helper()
	c := r.Resource.GetCondition(v1beta1.TypeRolledOut)
	r.Expect(c.Reason).To(Equal(reason), c.Message)
	r.Expect(c.Status == "True").To(Equal(reason == v1beta1.ReasonUpToDate))
	for _, fragment := range fragments {
		r.Expect(c.Message).To(ContainSubstring(fragment))
	}
}

func (r *rolloutRig) live() awssim.Group {
	g, _ := r.cloud.Group("g")
	return g
}

// versions has the version of each instance in service, sorted.
func (r *rolloutRig) versions() string {
	var all []string
	for _, i := range r.live().Instances {
		if i.LifecycleState == types.LifecycleStateInService {
			all = append(all, *i.LaunchTemplate.Version)
		}
	}
	slices.Sort(all)
	return strings.Join(all, "")
}

// launches counts the instances that the group has ever launched.
func (r *rolloutRig) launches() (n int) {
	for _, a := range r.live().Activities {
		if strings.HasPrefix(*a.Description, "Launching") {
			n++
		}
	}
	return n
}

func (r *rolloutRig) outdated() *int32 { return r.Resource.Status.AtProvider.Instances.Outdated }

func (r *rolloutRig) suspended() bool {
	return slices.ContainsFunc(r.live().SuspendedProcesses,
		func(p types.SuspendedProcess) bool { return *p.ProcessName == "InstanceRefresh" })
}

// calls lists the provider's operations since the last reset.
func (r *rolloutRig) calls(writesOnly bool) []string {
	var all []string
	for _, c := range r.sim.Calls() {
		if c.AccessKeyID != operatorKey && (c.Write || !writesOnly) {
			all = append(all, c.Operation)
		}
	}
	return all
}

func (r *rolloutRig) writes() []string { return r.calls(true) }

// restsForFree asserts that the group costs only its share of the sweep, and no write to Kubernetes.
func (r *rolloutRig) restsForFree() {
	r.t.Helper()
	r.pass(time.Hour)
	before := r.Resource.DeepCopy()
	r.sim.ResetCalls()
	r.pass(time.Hour)
	r.Expect(r.calls(false)).To(HaveEach("DescribeAutoScalingGroups"))
	r.Expect(r.Resource).To(Equal(before))
}

func (r *rolloutRig) rolloutEvents() []string {
	return slices.DeleteFunc(slices.Clone(r.events), func(e string) bool { return !strings.HasPrefix(e, "Rollout") })
}

func (r *rolloutRig) cancelByHand() {
	r.Expect(r.aws.CancelInstanceRefresh(r.t.Context(), &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
}

// losses are the ways in which a group loses what the provider stored. backup is the group before the rollout.
var losses = map[string]func(g, backup *v1beta1.AutoScalingGroup){
	"nothing":         func(_, _ *v1beta1.AutoScalingGroup) {},
	"kubectl replace": func(g, _ *v1beta1.AutoScalingGroup) { delete(g.Annotations, plan.RecordAnnotation) },
	"status":          func(g, _ *v1beta1.AutoScalingGroup) { g.Status = v1beta1.AutoScalingGroupStatus{} },
	"record and status": func(g, _ *v1beta1.AutoScalingGroup) {
		delete(g.Annotations, plan.RecordAnnotation)
		g.Status = v1beta1.AutoScalingGroupStatus{}
	},
	"old record": func(g, backup *v1beta1.AutoScalingGroup) {
		g.Annotations[plan.RecordAnnotation] = backup.Annotations[plan.RecordAnnotation]
	},
	"old record and no status": func(g, backup *v1beta1.AutoScalingGroup) {
		g.Annotations[plan.RecordAnnotation], g.Status = backup.Annotations[plan.RecordAnnotation], v1beta1.AutoScalingGroupStatus{}
	},
	"old record and old status": func(g, backup *v1beta1.AutoScalingGroup) {
		g.Annotations[plan.RecordAnnotation], g.Status = backup.Annotations[plan.RecordAnnotation], backup.Status
	},
}

// afterEachLoss runs a test once for each loss, which happens when the test calls lose.
func afterEachLoss(t *testing.T, images []string, test func(r *rolloutRig, lose func())) {
	t.Helper()
	for name, loss := range losses {
		t.Run(name, func(t *testing.T) {
			r := settledRig(t, images...)
			backup := r.Resource.DeepCopy()
			test(r, func() {
				loss(r.Resource, backup)
				r.Restart()
				r.sim.ResetCalls()
			})
		})
	}
}
