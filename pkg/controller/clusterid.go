package controller

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// A clusterID finds the ID that goes into every owner tag.
type clusterID struct {
	// flag is the provider's --cluster-id, if it has one.
	flag   string
	live   client.Reader
	writer client.Writer
	log    logging.Logger

	mu    sync.Mutex
	found string
}

// get fails until the ID is known. Nothing may be written to AWS without it.
func (c *clusterID) get(ctx context.Context) (string, error) {
	if c.flag != "" {
		return c.flag, nil
	}
	return c.publish(ctx)
}

// Start publishes the ID before any resource needs it, because the plugin reads it too.
func (c *clusterID) Start(ctx context.Context) error {
	backoff := wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: 5 * time.Minute}
	// The only error is that the provider is stopping.
	_ = backoff.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		id, err := c.publish(ctx)
		if err != nil {
			c.log.Info("Cannot publish the cluster's ID yet", "error", err.Error())
		} else {
			c.log.Info("Found the cluster's ID", "clusterID", id)
		}
		return err == nil, nil
	})
	return nil
}

func (c *clusterID) publish(ctx context.Context) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.found != "" {
		return c.found, nil
	}
	// Replicas that start together race to create it, and all then read the one that won.
	lostRace := func(err error) bool { return kerrors.IsAlreadyExists(err) || kerrors.IsConflict(err) }
	if err := retry.OnError(retry.DefaultRetry, lostRace, func() error { return c.store(ctx) }); err != nil {
		return "", fmt.Errorf(
			"cannot find this cluster's ID in the ConfigMap %s/%s: %w; let the provider get, create and update it, or give --cluster-id",
			engine.ClusterNamespace, engine.ClusterConfigMap, err)
	}
	return c.found, nil
}

// store gives the ConfigMap no owner, so that it outlives an uninstall.
func (c *clusterID) store(ctx context.Context) error {
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: engine.ClusterNamespace, Name: engine.ClusterConfigMap}}
	err := c.live.Get(ctx, client.ObjectKeyFromObject(stored), stored)
	outdated := stored.Data[engine.ClusterFlagKey] != c.flag
	stored.Data = map[string]string{
		engine.ClusterFlagKey: c.flag,
		"note": "Do not delete this. Unless it is overridden, its UID is the ID by which this cluster owns its Auto " +
			"Scaling groups.",
	}
	switch {
	case kerrors.IsNotFound(err):
		err = c.writer.Create(ctx, stored)
	case err == nil && outdated:
		err = c.writer.Update(ctx, stored)
	}
	if err == nil {
		c.found = engine.ClusterIDIn(stored)
	}
	return err
}
