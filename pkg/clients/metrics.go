package clients

import (
	"context"
	"time"

	"github.com/aws/smithy-go/middleware"
	"github.com/prometheus/client_golang/prometheus"
)

// MetricPrefix starts the name of each of the provider's own metrics.
const MetricPrefix = "provider_aws_autoscaling_"

type metrics struct {
	calls, throttles *prometheus.CounterVec
	sweepAge         *prometheus.Desc
}

func newMetrics() metrics {
	return metrics{
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: MetricPrefix + "aws_calls_total",
			Help: "Attempts to call AWS, retries included. The result is success, throttled, rejected or error.",
		}, []string{"service", "operation", "region", "result"}),
		throttles: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: MetricPrefix + "aws_throttles_total",
			Help: "Requests that AWS throttled.",
		}, []string{"service", "region"}),
		sweepAge: prometheus.NewDesc(MetricPrefix+"last_sweep_age_seconds",
			"Time since the last successful read, for the set of credentials that is furthest behind.",
			[]string{"resource", "region"}, nil),
	}
}

// Describe implements prometheus.Collector.
func (p *Pool) Describe(ch chan<- *prometheus.Desc) {
	p.metrics.calls.Describe(ch)
	p.metrics.throttles.Describe(ch)
	ch <- p.metrics.sweepAge
}

// Collect implements prometheus.Collector.
func (p *Pool) Collect(ch chan<- prometheus.Metric) {
	p.metrics.calls.Collect(ch)
	p.metrics.throttles.Collect(ch)

	oldest := map[[2]string]time.Duration{}
	p.mu.Lock()
	for key, a := range p.accounts {
		for _, c := range a.allCaches() {
			if resource, age, watching := c.age(); watching {
				labels := [2]string{resource, key.region}
				oldest[labels] = max(oldest[labels], age)
			}
		}
	}
	p.mu.Unlock()
	for labels, age := range oldest {
		ch <- prometheus.MustNewConstMetric(p.metrics.sweepAge, prometheus.GaugeValue, age.Seconds(), labels[:]...)
	}
}

// meter returns an SDK option that paces and counts each attempt of a client's calls.
func (p *Pool) meter(service, region string) func(*middleware.Stack) error {
	l := newLimiter(p.callsPerSecond)
	throttles := p.metrics.throttles.WithLabelValues(service, region)
	m := middleware.FinalizeMiddlewareFunc("Meter",
		func(
			ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
		) (middleware.FinalizeOutput, middleware.Metadata, error) {
			if err := l.wait(ctx); err != nil {
				return middleware.FinalizeOutput{}, middleware.Metadata{}, err
			}
			out, meta, err := next.HandleFinalize(ctx, in)
			l.observe(Throttled(err), time.Now())
			result := "error"
			switch {
			case err == nil:
				result = "success"
			case Throttled(err):
				result = "throttled"
				throttles.Inc()
			case Rejected(err) || NameTaken(err):
				result = "rejected"
			}
			p.metrics.calls.WithLabelValues(service, middleware.GetOperationName(ctx), region, result).Inc()
			return out, meta, err
		})
	return func(s *middleware.Stack) error { return s.Finalize.Insert(m, "Retry", middleware.After) }
}
