package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// listTimeout bounds a scrape's wait for a cache that is still being filled.
const listTimeout = time.Second

var (
	results = []v1beta1.RolloutResult{v1beta1.RolloutSucceeded, v1beta1.RolloutFailed, v1beta1.RolloutAborted, v1beta1.RolloutSuperseded}

	// moving are the reasons with which a rollout should make progress. A group that waits
	// for a wave is left out, because the group that it waits for is what may be stuck.
	moving = []xpv2.ConditionReason{v1beta1.ReasonStarting, v1beta1.ReasonInProgress, v1beta1.ReasonWaitingForOtherRefresh,
		v1beta1.ReasonWaitingForVersion, v1beta1.ReasonWaitingForNodes}
	reasons = slices.Concat(moving, []xpv2.ConditionReason{
		v1beta1.ReasonUpToDate, v1beta1.ReasonWaitingForWave, v1beta1.ReasonPaused, v1beta1.ReasonOutdatedInstances,
		v1beta1.ReasonFailed, v1beta1.ReasonAborted, v1beta1.ReasonRecordUnreadable, v1beta1.ReasonWaitingForWindow,
		v1beta1.ReasonInvalidWindow,
	})

	groupsDesc = prometheus.NewDesc(clients.MetricPrefix+"rollout_groups",
		"Groups with instanceRefresh, by the reason of their RolledOut condition.", []string{"reason"}, nil)
	outdatedDesc = prometheus.NewDesc(clients.MetricPrefix+"outdated_instances",
		"Live instances that do not run their group's declared launch source.", nil, nil)
	progressDesc = prometheus.NewDesc(clients.MetricPrefix+"rollout_progress_age_seconds",
		"Time since the last progress, for the running rollout that has waited longest.", nil, nil)
)

// rolloutMetrics counts rollouts as they end. Its gauges are computed from the cache at each
// scrape, so they are right after a restart and forget a deleted group.
type rolloutMetrics struct {
	cache   cache.Cache
	elected <-chan struct{}

	ended    *prometheus.CounterVec
	duration *prometheus.HistogramVec
}

// registerRolloutMetrics serves the metrics. The gauges are served once elected is closed, so that a
// standby replica neither caches every group nor counts it a second time.
func registerRolloutMetrics(r prometheus.Registerer, groups cache.Cache, elected <-chan struct{}) (*rolloutMetrics, error) {
	m := &rolloutMetrics{
		cache: groups, elected: elected,
		ended: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: clients.MetricPrefix + "rollouts_total",
			Help: "Rollouts that ended. The result is succeeded, failed, aborted or superseded.",
		}, []string{"result"}),
		duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    clients.MetricPrefix + "rollout_duration_seconds",
			Help:    "Time from the start of an instance refresh to its end, by AWS's clock.",
			Buckets: prometheus.ExponentialBuckets(60, 2, 12),
		}, []string{"result"}),
	}
	// increase() misses the first event of a series that does not start at zero.
	for _, result := range results {
		m.ended.WithLabelValues(label(result))
		m.duration.WithLabelValues(label(result))
	}
	if err := r.Register(m); err != nil {
		return nil, fmt.Errorf("cannot register the rollout metrics: %w", err)
	}
	return m, nil
}

func label(r v1beta1.RolloutResult) string { return strings.ToLower(string(r)) }

// StatusChanged counts a rollout if the stored status is the first to show its end.
func (m *rolloutMetrics) StatusChanged(before, after *v1beta1.AutoScalingGroup) {
	was, is := before.Status.AtProvider.InstanceRefresh, after.Status.AtProvider.InstanceRefresh
	switch {
	case is == nil || !slices.Contains(results, is.Result):
		return
	case was == nil && before.Status.AtProvider.Rollout == nil:
		return // The status was lost, so this may be a rollout of long ago.
	case was != nil && was.InstanceRefreshID == is.InstanceRefreshID && (was.Result != "" || was.EndTime != nil):
		return
	}
	m.ended.WithLabelValues(label(is.Result)).Inc()
	if is.StartTime != nil && is.EndTime != nil {
		m.duration.WithLabelValues(label(is.Result)).Observe(is.EndTime.Sub(is.StartTime.Time).Seconds())
	}
}

// Describe implements prometheus.Collector.
func (m *rolloutMetrics) Describe(ch chan<- *prometheus.Desc) {
	m.ended.Describe(ch)
	m.duration.Describe(ch)
	ch <- groupsDesc
	ch <- outdatedDesc
	ch <- progressDesc
}

// Collect implements prometheus.Collector.
func (m *rolloutMetrics) Collect(ch chan<- prometheus.Metric) {
	m.ended.Collect(ch)
	m.duration.Collect(ch)
	select {
	case <-m.elected:
	default:
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), listTimeout)
	defer cancel()
	groups, outdated, longest := map[xpv2.ConditionReason]int{}, 0, time.Duration(0)
	err := eachCached(ctx, m.cache, &v1beta1.AutoScalingGroup{}, &v1beta1.AutoScalingGroupList{}, func(g *v1beta1.AutoScalingGroup) {
		groups[g.GetCondition(v1beta1.TypeRolledOut).Reason]++
		if instances := g.Status.AtProvider.Instances; instances != nil {
			outdated += int(ptr.Deref(instances.Outdated, 0))
		}
		longest = max(longest, progressAge(g))
	})
	if err != nil {
		return // A zero would end an alert, and an error would fail the whole scrape.
	}
	for _, reason := range reasons {
		ch <- prometheus.MustNewConstMetric(groupsDesc, prometheus.GaugeValue, float64(groups[reason]), string(reason))
	}
	ch <- prometheus.MustNewConstMetric(outdatedDesc, prometheus.GaugeValue, float64(outdated))
	ch <- prometheus.MustNewConstMetric(progressDesc, prometheus.GaugeValue, longest.Seconds())
}

// progressAge is zero unless the group's rollout should be moving. The condition's
// message has the percentage, so its time is that of the last progress.
func progressAge(g *v1beta1.AutoScalingGroup) time.Duration {
	c, refresh := g.GetCondition(v1beta1.TypeRolledOut), g.Status.AtProvider.InstanceRefresh
	baking := refresh != nil && refresh.Status == string(types.InstanceRefreshStatusBaking)
	if !slices.Contains(moving, c.Reason) || baking || g.GetCondition(xpv2.TypeSynced).Reason == xpv2.ReasonReconcilePaused {
		return 0
	}
	return time.Since(c.LastTransitionTime.Time)
}
