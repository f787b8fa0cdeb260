package awssim_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

const (
	region = "eu-west-1"
	name   = "workers" // Of both the group and its template.
)

var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// A world is a simulator whose clock moves only by Advance, with one template.
type world struct {
	*WithT
	*awssim.Region
	t   testing.TB
	ctx context.Context
	url string
	sim *awssim.Sim
	asg *autoscaling.Client
	ec2 *ec2.Client
}

func newWorld(t testing.TB, opts awssim.Options) *world {
	t.Helper()
	opts.Now = func() time.Time { return epoch }
	sim := awssim.New(opts)
	server := httptest.NewServer(sim)
	t.Cleanup(server.Close)
	config := awssim.ClientConfig(server.URL, region, "key")
	w := &world{
		WithT: NewWithT(t), Region: sim.Region(region), t: t, ctx: t.Context(), url: server.URL, sim: sim,
		asg: autoscaling.NewFromConfig(config), ec2: ec2.NewFromConfig(config),
	}
	w.SetDefaultEventuallyTimeout(time.Minute)
	w.must(awserr.Of(w.ec2.CreateLaunchTemplate(w.ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new(name), LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-1")},
	})))
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	w.Expect(err).NotTo(HaveOccurred())
}

func version(v string) *types.LaunchTemplateSpecification {
	return &types.LaunchTemplateSpecification{LaunchTemplateName: new(name), Version: &v}
}

func (w *world) addVersion(data ec2types.RequestLaunchTemplateData) {
	w.t.Helper()
	w.must(awserr.Of(w.ec2.CreateLaunchTemplateVersion(w.ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: new(name), SourceVersion: new("1"), LaunchTemplateData: &data,
	})))
}

type (
	createInput = autoscaling.CreateAutoScalingGroupInput
	updateInput = autoscaling.UpdateAutoScalingGroupInput
)

func (w *world) create(size int32, changes ...func(*createInput)) error {
	in := &createInput{
		AutoScalingGroupName: new(name), MinSize: aws.Int32(0), MaxSize: aws.Int32(100), DesiredCapacity: &size,
		LaunchTemplate: version("1"), VPCZoneIdentifier: new("subnet-a,subnet-b"),
	}
	for _, change := range changes {
		change(in)
	}
	return awserr.Of(w.asg.CreateAutoScalingGroup(w.ctx, in))
}

func named(groupName string) func(*createInput) {
	return func(in *createInput) { in.AutoScalingGroupName = &groupName }
}

func protected(in *createInput) { in.NewInstancesProtectedFromScaleIn = new(true) }

func (w *world) update(in updateInput) error {
	in.AutoScalingGroupName = new(name)
	return awserr.Of(w.asg.UpdateAutoScalingGroup(w.ctx, &in))
}

func (w *world) resize(size int32) error {
	return awserr.Of(
		w.asg.SetDesiredCapacity(w.ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(name), DesiredCapacity: &size}))
}

func (w *world) delete(force bool) error {
	return awserr.Of(
		w.asg.DeleteAutoScalingGroup(w.ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new(name), ForceDelete: &force}))
}

func (w *world) describe() ([]types.AutoScalingGroup, error) {
	out, err := w.asg.DescribeAutoScalingGroups(w.ctx, &autoscaling.DescribeAutoScalingGroupsInput{})
	if err != nil {
		return nil, err
	}
	return out.AutoScalingGroups, nil
}

func (w *world) group() awssim.Group {
	w.t.Helper()
	g, ok := w.Group(name)
	w.Expect(ok).To(BeTrue(), "the group exists")
	return g
}

// states lists the instances' lifecycle states, oldest first.
func (w *world) states() string {
	var states []string
	for _, i := range w.group().Instances {
		states = append(states, string(i.LifecycleState))
	}
	return strings.Join(states, " ")
}

func (w *world) firstInstance() *string { return w.group().Instances[0].InstanceId }

// field matches a field by what it points to, if it is a pointer.
func field[T any](path string, want T) OmegaMatcher {
	return HaveField(path, HaveValue(BeEquivalentTo(want)))
}

func TestSnapshotsAreCopiesAndNoCalls(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1))
	w.sim.ResetCalls()

	*w.group().DesiredCapacity = 7
	template, _ := w.Template(name)
	*template.Versions[0].LaunchTemplateData.ImageId = "changed"

	w.Expect(w.group()).To(field("DesiredCapacity", 1))
	template, _ = w.Template(*template.LaunchTemplateId)
	w.Expect(template.Versions).To(ConsistOf(field("LaunchTemplateData.ImageId", "ami-1")))
	w.Expect(w.sim.Calls()).To(BeEmpty())
}

func TestUnorderedListsAreShuffledBySeed(t *testing.T) {
	orders := func(seed int64) (seen []string) {
		w := newWorld(t, awssim.Options{Seed: seed})
		w.must(w.create(0, func(in *createInput) { in.VPCZoneIdentifier = new("subnet-a,subnet-b,subnet-c,subnet-d") }))
		for range 5 {
			groups, err := w.describe()
			w.must(err)
			seen = append(seen, *groups[0].VPCZoneIdentifier)
		}
		return seen
	}
	g, first := NewWithT(t), orders(1)
	g.Expect(first).NotTo(HaveEach(first[0]))
	g.Expect(orders(1)).To(Equal(first))
	g.Expect(orders(2)).NotTo(Equal(first))
}

func TestPagesMayBeShortAndSurviveDeletes(t *testing.T) {
	w := newWorld(t, awssim.Options{MaxPageSize: 2})
	for _, groupName := range []string{"a", name, "x", "y", "z"} {
		w.must(w.create(0, named(groupName)))
	}
	var seen []string
	for pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(w.asg, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(w.ctx)
		w.must(err)
		for _, g := range page.AutoScalingGroups {
			seen = append(seen, *g.AutoScalingGroupName)
		}
		if len(seen) == 2 {
			w.must(w.delete(false))
		}
	}
	w.Expect(seen).To(Equal([]string{"a", name, "x", "y", "z"}))
	w.Expect(w.GroupNames()).To(HaveLen(4))
}

func TestQuota(t *testing.T) {
	w := newWorld(t, awssim.Options{Quotas: awssim.Quotas{Groups: 1, InstancesPerGroup: 2}})
	w.must(w.create(3))
	w.Expect(w.create(0, named("other"))).To(awserr.HaveCode("LimitExceeded", ""))
	w.Expect(w.states()).To(Equal("InService InService"))
	w.Expect(w.group().Activities[0]).To(field("StatusCode", "Failed"))
}

func TestRefusedWriteChangesNothing(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1))
	before := w.group()
	w.Expect(w.update(updateInput{DefaultCooldown: aws.Int32(1), MaxSize: aws.Int32(0), LaunchTemplate: version("9")})).
		To(awserr.BeInvalid("does not exist"))
	w.Expect(w.group()).To(Equal(before))
}

func TestSubnetZones(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.SetSubnetZone("subnet-a", "eu-west-1f")
	w.must(w.create(0))
	w.Expect(w.group().AvailabilityZones).To(Equal([]string{"eu-west-1b", "eu-west-1f"}))
	w.Expect(w.group().AvailabilityZoneIds).To(Equal([]string{"euw1-az2", "euw1-az6"}))
}

func TestReservedTags(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	const key = "aws:cloudformation:stack-name"
	w.Expect(w.SeedTags(name, map[string]string{key: "s"})).To(MatchError(ContainSubstring("cannot find group")))
	w.must(w.create(0))
	w.must(w.create(0, named("untagged")))
	w.must(w.SeedTags(name, map[string]string{key: "s"}))

	tags := []types.Tag{{Key: new(key), ResourceId: new(name), ResourceType: new("auto-scaling-group")}}
	w.Expect(awserr.Of(w.asg.DeleteTags(w.ctx, &autoscaling.DeleteTagsInput{Tags: tags}))).To(awserr.BeInvalid("reserved"))
	w.Expect(w.asg.DescribeAutoScalingGroups(w.ctx, &autoscaling.DescribeAutoScalingGroupsInput{
		Filters: []types.Filter{{Name: new("tag:" + key), Values: []string{"r", "s"}}},
	})).To(HaveField("AutoScalingGroups", ConsistOf(field("AutoScalingGroupName", name))))
}

func TestOperatorOwnsItsGroup(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0, func(in *createInput) { in.Operator = &types.Operator{Principal: new("eks.amazonaws.com")} }))
	w.Expect(w.resize(1)).To(awserr.HaveCode("AccessDenied", ""))
}

// BenchmarkDescribe measures the simulator's share of a sweep, without the client's.
// It includes the 2 ms that a long reply always waits.
func BenchmarkDescribe(b *testing.B) {
	for _, size := range []struct{ groups, instances int32 }{{500, 0}, {5000, 0}, {500, 100}} {
		b.Run(fmt.Sprintf("100 of %d groups of %d", size.groups, size.instances), func(b *testing.B) {
			w := newWorld(b, awssim.Options{CountOnly: true, Quotas: awssim.Quotas{Groups: int(size.groups)}})
			query := "/?Action=DescribeAutoScalingGroups&Version=2011-01-01&MaxRecords=100"
			for n := range size.groups {
				w.must(w.create(size.instances, named(fmt.Sprint(n))))
				if n < 100 {
					query += fmt.Sprintf("&AutoScalingGroupNames.member.%d=%d", n+1, n)
				}
			}
			for b.Loop() {
				request, reply := httptest.NewRequestWithContext(w.ctx, http.MethodGet, query, nil), httptest.NewRecorder()
				request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=key/20300101/"+region+"/autoscaling/aws4_request")
				w.sim.ServeHTTP(reply, request)
				w.Expect(reply.Code).To(Equal(http.StatusOK))
			}
		})
	}
}
