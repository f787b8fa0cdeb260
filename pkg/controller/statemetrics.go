package controller

import (
	"context"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// countTimeout bounds a scrape's wait for a cache that is still being filled.
const countTimeout = time.Second

// stateMetrics serves Crossplane's three state gauges for one kind. crossplane-runtime's
// recorder copies every resource at each tick. This counts in the cache, and only for a scrape.
type stateMetrics struct {
	each    func(context.Context, func(engine.Resource)) error
	elected <-chan struct{}
	maxAge  time.Duration

	exists, ready, synced *prometheus.Desc

	mu        sync.Mutex
	counted   []prometheus.Metric
	countedAt time.Time
}

func (r *reconciler[R, S, W]) newStateMetrics() *stateMetrics {
	desc := func(state, help string) *prometheus.Desc {
		return prometheus.NewDesc("crossplane_managed_resource_"+state, help, nil,
			prometheus.Labels{"gvk": v1beta1.SchemeGroupVersion.WithKind(r.kind.Name).String()})
	}
	return &stateMetrics{
		each: func(ctx context.Context, visit func(engine.Resource)) error {
			return eachCached(ctx, r.env.Manager.GetCache(), r.kind.New(), r.kind.NewList(), func(mg R) { visit(mg) })
		},
		elected: r.env.Manager.Elected(),
		maxAge:  r.env.StateMetricInterval,
		exists:  desc("exists", "Managed resources in the cluster."),
		ready:   desc("ready", "Managed resources whose Ready condition is True."),
		synced:  desc("synced", "Managed resources whose Synced condition is True."),
	}
}

// Describe implements prometheus.Collector.
func (m *stateMetrics) Describe(ch chan<- *prometheus.Desc) {
	ch <- m.exists
	ch <- m.ready
	ch <- m.synced
}

// Collect implements prometheus.Collector.
func (m *stateMetrics) Collect(ch chan<- prometheus.Metric) {
	select {
	case <-m.elected:
	default:
		return // A sum over the replicas would count each resource twice.
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.countedAt) >= m.maxAge {
		m.count()
	}
	for _, metric := range m.counted {
		ch <- metric
	}
}

func (m *stateMetrics) count() {
	ctx, cancel := context.WithTimeout(context.Background(), countTimeout)
	defer cancel()
	var all []engine.Resource
	err := m.each(ctx, func(mg engine.Resource) { all = append(all, mg) })
	if err != nil {
		return // A zero would look like an empty fleet, and an error would fail the whole scrape.
	}
	holding := func(condition xpv2.ConditionType) (n float64) {
		for _, mg := range all {
			if mg.GetCondition(condition).Status == corev1.ConditionTrue {
				n++
			}
		}
		return n
	}
	m.countedAt, m.counted = time.Now(), []prometheus.Metric{
		prometheus.MustNewConstMetric(m.exists, prometheus.GaugeValue, float64(len(all))),
		prometheus.MustNewConstMetric(m.ready, prometheus.GaugeValue, holding(xpv2.TypeReady)),
		prometheus.MustNewConstMetric(m.synced, prometheus.GaugeValue, holding(xpv2.TypeSynced)),
	}
}
