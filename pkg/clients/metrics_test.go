package clients_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// metric returns a metric's values by their labels' values, in the order of the labels' names.
func (f *fixture) metric(name string) map[string]float64 {
	registry := prometheus.NewPedanticRegistry()
	f.Expect(registry.Register(f.pool)).To(Succeed())
	families, err := registry.Gather()
	f.Expect(err).NotTo(HaveOccurred())
	values := map[string]float64{}
	for _, family := range families {
		if family.GetName() != clients.MetricPrefix+name {
			continue
		}
		for _, m := range family.GetMetric() {
			var labels []string
			for _, l := range m.GetLabel() {
				labels = append(labels, l.GetValue())
			}
			values[strings.Join(labels, " ")] = m.GetCounter().GetValue() + m.GetGauge().GetValue()
		}
	}
	return values
}

func TestEveryAttemptIsCountedByOperationAndResult(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		a := f.account("g")
		f.sim.Inject(awssim.Fault{Code: "Throttling", Times: 1})
		f.sim.Inject(awssim.Fault{Code: "InternalFailure", Times: 1})
		f.Expect(create(f.ctx, a, "g")).To(Succeed())
		f.Expect(create(f.ctx, a, "g")).To(MatchError(ContainSubstring("AlreadyExists")))
		f.sim.Inject(awssim.Fault{Code: "AccessDenied", Times: 1})
		f.Expect(describe(f.ctx, a.AutoScaling)).NotTo(Succeed())
		watch(f, templates, "missing")

		f.Expect(f.metric("aws_calls_total")).To(Equal(map[string]float64{
			"CreateAutoScalingGroup eu-west-1 throttled autoscaling": 1,
			"CreateAutoScalingGroup eu-west-1 error autoscaling":     1,
			"CreateAutoScalingGroup eu-west-1 success autoscaling":   1,
			"CreateAutoScalingGroup eu-west-1 rejected autoscaling":  1,
			describeGroups + " eu-west-1 rejected autoscaling":       1,
			"DescribeLaunchTemplates eu-west-1 success ec2":          1,
		}))
		f.Expect(f.metric("aws_throttles_total")).To(Equal(map[string]float64{"eu-west-1 autoscaling": 1, "eu-west-1 ec2": 0}))
	})
}

func TestSweepAgeIsThatOfTheCredentialsFurthestBehind(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		const metric, series = "last_sweep_age_seconds", "eu-west-1 groups"
		f.Expect(f.getAs(otherKey, region)).Error().To(MatchError(clients.ErrPending))
		watch(f, groups, "g")
		advance(poll)
		f.Expect(f.metric(metric)).To(Equal(map[string]float64{series: 2}), "what is not watched has no age")

		mend := f.sim.Inject(awssim.Fault{Match: by(otherKey), Code: "AccessDenied"})
		advance(10 * time.Minute)
		f.Expect(f.metric(metric)).To(Equal(map[string]float64{series: 602}))

		mend()
		advance(2 * time.Minute)
		f.Expect(f.metric(metric)).To(HaveKeyWithValue(series, BeNumerically("<=", poll.Seconds())))
	})
}
