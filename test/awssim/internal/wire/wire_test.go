package wire_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/wire"
)

// fill sets every member of an SDK shape to a value of its own.
func fill(v reflect.Value, n *int) {
	*n++
	switch {
	case v.Type() == reflect.TypeFor[*ststypes.TrustedIdentityPropagationContext]():
		// It holds a map, and the simulator never sends it.
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), n)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), n)
		fill(v.Index(1), n)
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(1e9+*n), 0).UTC()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() && f.Name != "ResultMetadata" {
				fill(v.Field(i), n)
			}
		}
	case v.MethodByName("Values").IsValid():
		v.Set(v.MethodByName("Values").Call(nil)[0].Index(0))
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprintf("é, & <%d> +=\r\n\t\"'", *n))
	case v.Kind() == reflect.Bool:
		v.SetBool(*n%2 == 0)
	case v.CanInt():
		v.SetInt(int64(*n))
	default:
		v.SetFloat(float64(*n) + 0.25)
	}
}

func filled[T any]() *T {
	v := new(T)
	fill(reflect.ValueOf(v).Elem(), new(0))
	return v
}

// A server answers with whatever the running test has set.
type server struct {
	protocol wire.Protocol
	reply    atomic.Pointer[http.HandlerFunc]
}

func serve(t *testing.T, p wire.Protocol) (*server, aws.Config) {
	t.Helper()
	s := &server{protocol: p}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*s.reply.Load())(w, r) }))
	t.Cleanup(listener.Close)
	return s, awssim.ClientConfig(listener.URL, "eu-west-1", "key")
}

// exchange sends an input through the SDK, and returns both sides' readings.
func exchange[Input, Output, Options any](
	t *testing.T, s *server, call func(context.Context, *Input, ...func(*Options)) (*Output, error), in *Input, out *Output,
) (*Input, *Output) {
	t.Helper()
	decoded := make(chan *Input, 1)
	s.reply.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		parseErr := r.ParseForm()
		got, err := wire.Decode[Input](s.protocol, r.Form)
		if err = errors.Join(parseErr, err); err != nil {
			t.Error(err)
		}
		decoded <- got
		_, _ = w.Write(wire.Encode(s.protocol, r.Form.Get("Action"), "id", out))
	})))
	got, err := call(t.Context(), in)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	reflect.ValueOf(got).Elem().FieldByName("ResultMetadata").SetZero()
	return <-decoded, got
}

func roundTrip[Input, Output, Options any](
	t *testing.T, s *server, call func(context.Context, *Input, ...func(*Options)) (*Output, error),
) {
	t.Helper()
	t.Run(reflect.TypeFor[Input]().Name(), func(t *testing.T) {
		in, out := exchange(t, s, call, filled[Input](), filled[Output]())
		g := NewWithT(t)
		g.Expect(in).To(Equal(filled[Input]()))
		g.Expect(out).To(Equal(filled[Output]()))
	})
}

func TestAutoScalingRoundTrips(t *testing.T) {
	s, config := serve(t, wire.AWSQuery)
	c := autoscaling.NewFromConfig(config)
	roundTrip(t, s, c.CreateAutoScalingGroup)
	roundTrip(t, s, c.UpdateAutoScalingGroup)
	roundTrip(t, s, c.DeleteAutoScalingGroup)
	roundTrip(t, s, c.DescribeAutoScalingGroups)
	roundTrip(t, s, c.CreateLaunchConfiguration)
	roundTrip(t, s, c.DeleteLaunchConfiguration)
	roundTrip(t, s, c.SetDesiredCapacity)
	roundTrip(t, s, c.TerminateInstanceInAutoScalingGroup)
	roundTrip(t, s, c.SetInstanceProtection)
	roundTrip(t, s, c.SetInstanceHealth)
	roundTrip(t, s, c.EnterStandby)
	roundTrip(t, s, c.ExitStandby)
	roundTrip(t, s, c.DescribeScalingActivities)
	roundTrip(t, s, c.CreateOrUpdateTags)
	roundTrip(t, s, c.DeleteTags)
	roundTrip(t, s, c.AttachLoadBalancers)
	roundTrip(t, s, c.DetachLoadBalancers)
	roundTrip(t, s, c.DescribeLoadBalancers)
	roundTrip(t, s, c.AttachLoadBalancerTargetGroups)
	roundTrip(t, s, c.DetachLoadBalancerTargetGroups)
	roundTrip(t, s, c.DescribeLoadBalancerTargetGroups)
	roundTrip(t, s, c.AttachTrafficSources)
	roundTrip(t, s, c.DetachTrafficSources)
	roundTrip(t, s, c.DescribeTrafficSources)
	roundTrip(t, s, c.SuspendProcesses)
	roundTrip(t, s, c.ResumeProcesses)
	roundTrip(t, s, c.EnableMetricsCollection)
	roundTrip(t, s, c.DisableMetricsCollection)
	roundTrip(t, s, c.PutNotificationConfiguration)
	roundTrip(t, s, c.DeleteNotificationConfiguration)
	roundTrip(t, s, c.DescribeNotificationConfigurations)
	roundTrip(t, s, c.PutLifecycleHook)
	roundTrip(t, s, c.DeleteLifecycleHook)
	roundTrip(t, s, c.DescribeLifecycleHooks)
	roundTrip(t, s, c.CompleteLifecycleAction)
	roundTrip(t, s, c.PutScalingPolicy)
	roundTrip(t, s, c.DeletePolicy)
	roundTrip(t, s, c.DescribePolicies)
	roundTrip(t, s, c.PutScheduledUpdateGroupAction)
	roundTrip(t, s, c.DeleteScheduledAction)
	roundTrip(t, s, c.DescribeScheduledActions)
	roundTrip(t, s, c.PutWarmPool)
	roundTrip(t, s, c.DeleteWarmPool)
	roundTrip(t, s, c.DescribeWarmPool)
	roundTrip(t, s, c.StartInstanceRefresh)
	roundTrip(t, s, c.CancelInstanceRefresh)
	roundTrip(t, s, c.RollbackInstanceRefresh)
	roundTrip(t, s, c.DescribeInstanceRefreshes)
}

func TestEC2RoundTrips(t *testing.T) {
	s, config := serve(t, wire.EC2Query)
	c := ec2.NewFromConfig(config)
	roundTrip(t, s, c.CreateLaunchTemplate)
	roundTrip(t, s, c.ModifyLaunchTemplate)
	roundTrip(t, s, c.DeleteLaunchTemplate)
	roundTrip(t, s, c.DescribeLaunchTemplates)
	roundTrip(t, s, c.CreateLaunchTemplateVersion)
	roundTrip(t, s, c.DeleteLaunchTemplateVersions)
	roundTrip(t, s, c.DescribeLaunchTemplateVersions)
	roundTrip(t, s, c.CreateTags)
	roundTrip(t, s, c.DeleteTags)
}

func TestSTSRoundTrips(t *testing.T) {
	s, config := serve(t, wire.AWSQuery)
	c := sts.NewFromConfig(config)
	roundTrip(t, s, c.AssumeRole)
	roundTrip(t, s, c.AssumeRoleWithWebIdentity)
	roundTrip(t, s, c.GetCallerIdentity)
}

func TestEmptyIsNotAbsent(t *testing.T) {
	s, config := serve(t, wire.AWSQuery)
	sent := &autoscaling.UpdateAutoScalingGroupInput{
		AutoScalingGroupName: new("a"), PlacementGroup: new(""), TerminationPolicies: []string{},
	}
	got, _ := exchange(t, s, autoscaling.NewFromConfig(config).UpdateAutoScalingGroup, sent, &autoscaling.UpdateAutoScalingGroupOutput{})
	NewWithT(t).Expect(got).To(Equal(sent))
}

func TestLongListsKeepTheirOrder(t *testing.T) {
	s, config := serve(t, wire.AWSQuery)
	sent := &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: strings.Split("abcdefghijkl", "")}
	got, _ := exchange(t, s, autoscaling.NewFromConfig(config).DescribeAutoScalingGroups, sent,
		&autoscaling.DescribeAutoScalingGroupsOutput{})
	NewWithT(t).Expect(got).To(Equal(sent))
}

func TestMalformedValuesAreRefused(t *testing.T) {
	for member, value := range map[string]string{"MinSize": "4294967296", "CapacityRebalance": "maybe", "DeletionProtection": "some"} {
		_, err := wire.Decode[autoscaling.UpdateAutoScalingGroupInput](wire.AWSQuery, map[string][]string{member: {value}})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(member)))
	}
}
