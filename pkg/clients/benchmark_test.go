package clients_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// BenchmarkLargeGroups reads one page of 100 groups with 100 instances each, from a
// reply that is already in memory. SDK is the floor that the SDK's decoder sets, and
// Sweep adds all that the provider does with the page.
func BenchmarkLargeGroups(b *testing.B) {
	f := &fixture{
		WithT: NewWithT(b), ctx: b.Context(), sim: awssim.New(awssim.Options{CountOnly: true}), wakes: stack.NewWakes(b.Context()),
	}
	var reply []byte
	f.http = doer(func(r *http.Request) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		f.sim.ServeHTTP(recorder, r)
		reply = recorder.Body.Bytes()
		return recorder.Result(), nil
	})
	cfg := f.identity(outsiderKey, region).Config
	f.outsider, f.outsiderEC2 = autoscaling.NewFromConfig(cfg), ec2.NewFromConfig(cfg)
	f.makeTemplates("base")
	all := names(100)
	for _, name := range all {
		in := newGroup(name)
		in.MaxSize, in.DesiredCapacity = new(int32(100)), new(int32(100))
		f.must(f.outsider.CreateAutoScalingGroup(f.ctx, in))
	}
	in := &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: all, MaxRecords: new(int32(100))}
	f.must(f.outsider.DescribeAutoScalingGroups(f.ctx, in))
	f.http = doer(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, ContentLength: int64(len(reply)), Body: io.NopCloser(bytes.NewReader(reply))}, nil
	})

	b.Run("SDK", func(b *testing.B) {
		sdk := autoscaling.NewFromConfig(f.identity(ourKey, region).Config)
		b.SetBytes(int64(len(reply)))
		b.ReportAllocs()
		for b.Loop() {
			f.must(sdk.DescribeAutoScalingGroups(f.ctx, in))
		}
	})
	b.Run("Sweep", func(b *testing.B) {
		// The reply holds the whole page whichever name is asked for, so one name is enough.
		f.pool = clients.NewPool(b.Context(), clients.Timing{Poll: time.Millisecond}, 1e6)
		cache := clients.Groups.In(f.account(all[0]))
		_, _ = cache.Get(f.wakes.Target(all[0]), all[0], time.Hour) // This only starts the watch.
		b.SetBytes(int64(len(reply)))
		b.ReportAllocs()
		for b.Loop() {
			f.Expect(cache.Refresh(f.ctx, all[0])).To(Succeed())
		}
	})
}
