package nodes

import (
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// The values of the label result.
const (
	drainDrained     = "drained"
	drainNoNode      = "no_node"
	drainUnreachable = "node_unreachable"
	drainTimedOut    = "timed_out"
	joinReady        = "ready"
	joinTimedOut     = "timed_out"
)

var (
	drainingDesc = prometheus.NewDesc(clients.MetricPrefix+"nodes_draining", "Nodes that are being drained.", nil, nil)
	joiningDesc  = prometheus.NewDesc(clients.MetricPrefix+"nodes_joining", "New instances that are not usable nodes yet.", nil, nil)
	blockedDesc  = prometheus.NewDesc(clients.MetricPrefix+"drain_blocked_groups",
		"Groups whose DrainBlocked condition is True.", nil, nil)
	unreachableDesc = prometheus.NewDesc(clients.MetricPrefix+"cluster_unreachable_groups",
		"Groups whose ClusterReachable condition is False.", nil, nil)
	unreadyDesc = prometheus.NewDesc(clients.MetricPrefix+"nodes_unready",
		"Instances in service whose node is not Ready, or that have none, apart from those that still have time to join.", nil, nil)
)

// metrics has no label that names a group or a node, so it does not grow with the fleet.
type metrics struct {
	assigned                    *assignments
	drains, joins, replacements *prometheus.CounterVec
	evictions                   prometheus.Counter
	drainSeconds                prometheus.Histogram
}

func newMetrics(b *assignments) *metrics {
	m := &metrics{
		assigned: b,
		drains: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: clients.MetricPrefix + "node_drains_total", Help: "Drains that ended.",
		}, []string{"result"}),
		joins: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: clients.MetricPrefix + "node_joins_total", Help: "Waits for a new node that ended.",
		}, []string{"result"}),
		replacements: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: clients.MetricPrefix + "node_replacements_total", Help: "Nodes that the provider replaced.",
		}, []string{"reason"}),
		evictions: prometheus.NewCounter(prometheus.CounterOpts{
			Name: clients.MetricPrefix + "pod_evictions_total", Help: "Pods that drains evicted.",
		}),
		drainSeconds: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: clients.MetricPrefix + "node_drain_duration_seconds", Help: "How long drains took.",
			Buckets: []float64{5, 15, 60, 180, 600, 1800, 3600},
		}),
	}
	// A counter that starts at 1 would show no increase.
	for _, result := range []string{drainDrained, drainNoNode, drainUnreachable, drainTimedOut} {
		m.drains.WithLabelValues(result)
	}
	for _, reason := range []Reason{Outdated, Restart, Rollback, Requested, Retirement, Repair, Interruption} {
		m.replacements.WithLabelValues(string(reason))
	}
	m.joins.WithLabelValues(joinReady)
	m.joins.WithLabelValues(joinTimedOut)
	return m
}

func (m *metrics) Describe(ch chan<- *prometheus.Desc) { prometheus.DescribeByCollect(m, ch) }

func (m *metrics) Collect(ch chan<- prometheus.Metric) {
	for _, c := range []prometheus.Collector{m.drains, m.joins, m.replacements, m.evictions, m.drainSeconds} {
		c.Collect(ch)
	}
	gauges := map[*prometheus.Desc]int32{drainingDesc: 0, joiningDesc: 0, blockedDesc: 0, unreachableDesc: 0, unreadyDesc: 0}
	for _, report := range m.assigned.reports() {
		gauges[drainingDesc] += report.Status.Draining
		gauges[joiningDesc] += report.Status.Joining
		gauges[unreadyDesc] += report.unready
		for _, c := range report.Conditions {
			switch {
			case c.Type == v1beta1.TypeDrainBlocked && c.Status == corev1.ConditionTrue:
				gauges[blockedDesc]++
			case c.Type == v1beta1.TypeClusterReachable && c.Status == corev1.ConditionFalse:
				gauges[unreachableDesc]++
			}
		}
	}
	for desc, value := range gauges {
		ch <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value))
	}
}
