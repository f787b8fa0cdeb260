// Command bench measures the real provider binary, at its default flags, on a
// real API server and the AWS simulator. It prints Markdown tables, and needs
// Linux, because it reads /proc.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// poll is the provider's default.
const poll = 30 * time.Second

// fleets are the parts that give a column of the main table.
var fleets = map[string]fleet{
	"50":        {groups: 50, regions: 1},
	"500":       {groups: 500, regions: 1},
	"5000":      {groups: 5000, regions: 10},
	"page":      {groups: 100, regions: 1, instances: 100},
	"instances": {groups: 500, regions: 1, instances: 100},
}

type cli struct {
	Parts        []string      `default:"${parts}" enum:"${parts}" help:"What to measure. docs/performance.md describes each part."`
	NodesPercent int           `default:"100" help:"The size of the parts about nodes, in percent of their full size."`
	Polls        int           `default:"4"     help:"How many polls a settled fleet is measured over. Times three for 50 groups."`
	Latency      time.Duration `default:"100ms" help:"How long the simulator takes to answer."`
	Timeout      time.Duration `default:"1h"    help:"When to give up on one part."`
	Provider     string        `help:"A provider binary to measure, in place of building one." type:"existingfile"`

	PluginGroups int `default:"500" help:"How many groups kubectl-asg imports and plans."`

	ProviderArgs []string `arg:"" help:"More flags for the provider, after --." optional:""`
}

func main() {
	ctx := kong.Parse(&cli{}, kong.Name("bench"), kong.Description("Measure the provider on fleets of groups."),
		kong.Vars{"parts": "50,500,5000,page,instances,shared,crowd,waves,nodes-fleet,nodes-cluster,drains,notices,rollout," +
			"plugin,plugin-facets"})
	ctx.FatalIfErrorf(ctx.Run())
}

// Validate is called by kong.
func (c *cli) Validate() error {
	if c.Polls < 1 {
		return errors.New("--polls must be at least 1")
	}
	return nil
}

// Run prints what it measured even if a part fails.
func (c *cli) Run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	log.SetFlags(log.Ltime)
	ctrllog.SetLogger(logr.Discard())
	err := stack.GoOffline()
	if err == nil && c.Provider == "" {
		log.Print("Building the provider")
		c.Provider, err = stack.Build(ctx, "./cmd/provider")
	}
	if err != nil {
		return err
	}

	var r report
	for _, part := range c.Parts {
		if failure := c.measure(ctx, part, &r); failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot measure part %s: %w", part, failure))
		}
		if ctx.Err() != nil {
			break
		}
	}
	fmt.Printf("%s, %d CPUs, poll %s, AWS latency %s\n%s", runtime.Version(), runtime.NumCPU(), poll, c.Latency, r)
	return err
}

// measure runs one part on an API server, a simulator and a provider of its own.
func (c *cli) measure(ctx context.Context, part string, r *report) (err error) {
	f, isFleet := fleets[part]
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	log.Printf("Part %s", part)
	aws := awssim.Options{Latency: c.Latency, RefreshDuration: refreshDuration, CountOnly: true}
	if part == "shared" {
		aws.Throttle = sharedBucket
	}
	var extra []figures
	if isFleet {
		if extra, err = c.extraCreations(ctx, f, aws); err != nil {
			return err
		}
	}
	b := &rig{cli: c}
	defer func() { err = errors.Join(err, b.close()) }()
	if err := b.open(ctx, aws); err != nil {
		return err
	}
	switch part {
	case "plugin", "plugin-facets":
		err = b.measurePlugin(ctx, part == "plugin-facets", &r.plugin)
	case "shared":
		r.shared, err = b.measureSharing(ctx)
	case "crowd":
		r.crowd, err = b.measureCrowd(ctx)
	case "nodes-fleet", "nodes-cluster", "drains", "notices", "rollout":
		var t table
		t, err = b.measureNodes(ctx, part)
		r.nodes = append(r.nodes, t)
	case "waves":
		r.waves, err = b.measureWaves(ctx)
	default:
		var column figures
		if column, err = b.measureFleet(ctx, f); err == nil {
			r.fleets = append(r.fleets, column.withCreations(extra))
		}
	}
	return err
}
