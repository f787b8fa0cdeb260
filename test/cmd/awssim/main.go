// Command awssim serves the AWS simulator on a loopback address, and prints
// its URL as the only line of its output.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

type command struct {
	Address             netip.AddrPort `default:"127.0.0.1:0" help:"Loopback address to listen on. Port 0 picks a free one."`
	ScalingDelay        time.Duration  `help:"How long a group takes to act on a new size."`
	LaunchDelay         time.Duration  `default:"2s" help:"How long an instance is Pending."`
	TerminateDelay      time.Duration  `default:"1s" help:"How long an instance is Terminating."`
	DeleteDelay         time.Duration  `default:"1s" help:"How long a deleted group stays visible."`
	DetachDelay         time.Duration  `help:"How long a detached traffic source stays visible."`
	RefreshDuration     time.Duration  `default:"10s" help:"How long an instance refresh takes."`
	CancelDelay         time.Duration  `default:"1s" help:"How long an instance refresh is Cancelling."`
	LaunchRetryDuration time.Duration  `help:"How long an instance refresh retries launches that fail. AWS takes an hour."`
	Latency             time.Duration  `help:"Time added to every call."`
	Rate                float64        `help:"Auto Scaling calls a second for each account and region. 0 never throttles."`
	Burst               int            `default:"100" help:"Calls that may be made at once under --rate."`
	Seed                int64          `help:"Seed of generated IDs and shuffled lists."`
}

func main() {
	var c command
	cli := kong.Parse(&c, kong.Name("awssim"), kong.Description("Simulate EC2 Auto Scaling, launch templates and STS."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := c.serve(ctx, os.Stdout)
	stop()
	cli.FatalIfErrorf(err)
}

func (c command) options() awssim.Options {
	opts := awssim.Options{
		ScalingDelay:        c.ScalingDelay,
		LaunchDelay:         c.LaunchDelay,
		TerminateDelay:      c.TerminateDelay,
		DeleteDelay:         c.DeleteDelay,
		DetachDelay:         c.DetachDelay,
		RefreshDuration:     c.RefreshDuration,
		CancelDelay:         c.CancelDelay,
		LaunchRetryDuration: c.LaunchRetryDuration,
		Latency:             c.Latency,
		Seed:                c.Seed,
		CountOnly:           true, // Nothing could read the calls.
	}
	if c.Rate > 0 {
		opts.Throttle = awssim.Bucket{Rate: c.Rate, Burst: c.Burst}
	}
	return opts
}

func (c command) serve(ctx context.Context, out io.Writer) error {
	if !c.Address.Addr().IsLoopback() {
		return fmt.Errorf("cannot listen on %s: the simulator checks no signatures, so --address must be a loopback address", c.Address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Address.String())
	if err != nil {
		return fmt.Errorf("cannot listen: %w", err)
	}
	if _, err := fmt.Fprintf(out, "http://%s\n", listener.Addr()); err != nil {
		return errors.Join(fmt.Errorf("cannot print the URL: %w", err), listener.Close())
	}
	server := &http.Server{Handler: awssim.New(c.options()), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("cannot serve: %w", err)
	}
	return nil
}
