package main

import (
	"context"
	"errors"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
)

// conventionalFlags have the names, variables and defaults that they have in other
// providers, so that one DeploymentRuntimeConfig can serve them all.
type conventionalFlags struct {
	PollStateMetric time.Duration `default:"5s" help:"How often, at most, resources are counted for the state metrics."`

	EnableManagementPolicies bool `default:"true" env:"ENABLE_MANAGEMENT_POLICIES" help:"${policies_help}" negatable:""`

	EnableChangelogs bool `env:"ENABLE_CHANGE_LOGS" help:"Send each change in AWS to the change log sidecar." negatable:""`

	ChangelogsSocketPath string `default:"/var/run/changelogs/changelogs.sock" env:"CHANGELOGS_SOCKET_PATH" help:"${socket_help}"`
}

func (f conventionalFlags) validate() error {
	switch {
	case f.PollStateMetric < 0:
		return errors.New("--poll-state-metric must not be negative")
	case f.EnableChangelogs && f.ChangelogsSocketPath == "":
		return errors.New("--changelogs-socket-path must not be empty with --enable-changelogs")
	}
	return nil
}

func (f conventionalFlags) addTo(ctx context.Context, o *controller.Options) (err error) {
	o.StateMetricInterval, o.DisableManagementPolicies = f.PollStateMetric, !f.EnableManagementPolicies
	if f.EnableChangelogs {
		o.ChangeLogger, err = controller.ConnectChangeLog(ctx, f.ChangelogsSocketPath)
	}
	return err
}
