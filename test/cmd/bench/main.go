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
	Parts        []string      `default:"50,500,5000,page,instances,shared,crowd,waves,nodes-fleet,nodes-cluster,drains,plugin,plugin-facets" enum:"50,500,5000,page,instances,shared,crowd,waves,nodes-fleet,nodes-cluster,drains,plugin,plugin-facets" help:"What to measure: fleets of so many empty groups, 100 and 500 groups of 100 instances, a rate limit shared with an autoscaler, a cluster crowded with other objects, a rollout in waves, 500 groups with nodes, a cluster of 2,000 nodes, 100 drains at once, and kubectl-asg on plain groups and on groups with every facet."`
	NodesPercent int           `default:"100" help:"The size of the three parts about nodes, in percent of their full size."`
	Polls        int           `default:"4"     help:"How many polls a settled fleet is measured over, or three times as many for 50 groups. Four span the two minutes after which Go collects garbage in any case."`
	Latency      time.Duration `default:"100ms" help:"How long the simulator takes to answer."`
	Timeout      time.Duration `default:"15m"   help:"When to give up on one part, for each provider."`
	Provider     string        `help:"A provider binary to measure, in place of building one." type:"existingfile"`
	Release      bool          `help:"Measure each fleet with the release's provider too, in a column beside today's."`

	PluginGroups int `default:"500" help:"How many groups kubectl-asg imports and plans."`

	ProviderArgs []string `arg:"" help:"More flags for the provider, after --. For example --pprof-bind-address=127.0.0.1:6060." optional:""`
}

func main() {
	ctx := kong.Parse(&cli{}, kong.Name("bench"), kong.Description("Measure the provider on fleets of groups."))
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
	binaries := []string{c.Provider}
	if err == nil && c.Release {
		// The release goes first, so that it has the machine to itself when fleets are created in turn.
		var release string
		release, err = stack.BuildRelease(ctx, "./cmd/provider")
		binaries = []string{release, c.Provider}
	}
	if err != nil {
		return err
	}

	var r report
	for _, part := range c.Parts {
		if failure := c.measure(ctx, part, binaries, &r); failure != nil {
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
// A fleet gets those for each binary.
func (c *cli) measure(ctx context.Context, part string, binaries []string, r *report) (err error) {
	f, isFleet := fleets[part]
	if !isFleet {
		binaries = []string{c.Provider}
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout*time.Duration(len(binaries)))
	defer cancel()
	log.Printf("Part %s", part)
	aws := awssim.Options{Latency: c.Latency, RefreshDuration: refreshDuration, CountOnly: true}
	if part == "shared" {
		aws.Throttle = sharedBucket
	}
	var extra [][]figures
	if isFleet {
		if extra, err = c.extraCreations(ctx, f, binaries, aws); err != nil {
			return err
		}
	}
	rigs := make([]*rig, len(binaries))
	for i, binary := range binaries {
		rigs[i] = &rig{cli: c, binary: binary}
		defer func() { err = errors.Join(err, rigs[i].close()) }()
		if err := rigs[i].open(ctx, aws); err != nil {
			return err
		}
	}
	b := rigs[0]
	switch part {
	case "plugin", "plugin-facets":
		err = b.measurePlugin(ctx, part == "plugin-facets", &r.plugin)
	case "shared":
		r.shared, err = b.measureSharing(ctx)
	case "crowd":
		r.crowd, err = b.measureCrowd(ctx)
	case "nodes-fleet", "nodes-cluster", "drains":
		var t table
		t, err = b.measureNodes(ctx, part)
		r.nodes = append(r.nodes, t)
	case "waves":
		r.waves, err = b.measureWaves(ctx)
	default:
		var columns []figures
		columns, err = measureFleet(ctx, f, rigs)
		for i, column := range columns {
			r.fleets = append(r.fleets, column.withCreations(extra[i]))
		}
	}
	return err
}
