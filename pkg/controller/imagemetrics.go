package controller

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

var imageAgeDesc = prometheus.NewDesc(clients.MetricPrefix+"oldest_image_age_seconds",
	"The age of the oldest image that a template with imageFrom has, or that its groups have yet to leave.", nil, nil)

// imageAge is computed from the cache at each scrape, and only in the leader.
type imageAge struct {
	cache   cache.Cache
	elected <-chan struct{}
}

// Describe implements prometheus.Collector.
func (imageAge) Describe(ch chan<- *prometheus.Desc) { ch <- imageAgeDesc }

// Collect implements prometheus.Collector.
func (m imageAge) Collect(ch chan<- prometheus.Metric) {
	select {
	case <-m.elected:
	default:
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), listTimeout)
	defer cancel()
	var oldest time.Duration
	err := eachCached(ctx, m.cache, &v1beta1.LaunchTemplate{}, &v1beta1.LaunchTemplateList{}, func(t *v1beta1.LaunchTemplate) {
		s := plan.OrZero(t.Status.Image)
		inUse := []*v1beta1.Image{s.Current}
		if t.GetCondition(v1beta1.TypeRolledOut).Reason != v1beta1.ReasonUpToDate {
			inUse = append(inUse, s.RolledOut)
		}
		for _, i := range inUse {
			if created := plan.OrZero(i).CreationDate; created != nil {
				oldest = max(oldest, time.Since(created.Time))
			}
		}
	})
	if err == nil { // A zero would end an alert.
		ch <- prometheus.MustNewConstMetric(imageAgeDesc, prometheus.GaugeValue, oldest.Seconds())
	}
}
