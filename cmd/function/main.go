// Command function serves the readiness composition function.
package main

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"
	function "github.com/crossplane/function-sdk-go"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness"
)

const mebibyte = 1 << 20

type cli struct {
	Address string `default:":9443" help:"Address at which to serve gRPC."`

	Network string `default:"tcp" help:"Network on which to serve gRPC, such as tcp or unix."`

	TLSCertsDir string `env:"TLS_SERVER_CERTS_DIR" help:"Directory with the server's tls.crt and tls.key, and the clients' ca.crt."`

	Insecure bool `help:"Serve without mTLS, for development. --tls-certs-dir is ignored."`

	MaxRecvMessageSize int `default:"32" env:"MAX_RECV_MESSAGE_SIZE" help:"Largest request, in MiB. It holds each composed resource twice."`

	MetricsBindAddress string `default:":8080" help:"Address at which to serve Prometheus metrics, or 0 for none."`

	Debug bool `help:"Log every verdict." short:"d"`

	Version kong.VersionFlag `help:"Print the version and exit."`
}

// Validate is called by kong.
func (c *cli) Validate() error {
	if !c.Insecure && c.TLSCertsDir == "" {
		return errors.New("set --tls-certs-dir, or --insecure for development")
	}
	if c.MaxRecvMessageSize < 1 || c.MaxRecvMessageSize > 2047 {
		return errors.New("--max-recv-message-size must be from 1 to 2047")
	}
	return nil
}

// Run is called by kong.
func (c *cli) Run() error {
	log, err := function.NewLogger(c.Debug)
	if err != nil {
		return fmt.Errorf("cannot create logger: %w", err)
	}
	fn, err := readiness.NewFunction(log)
	if err != nil {
		return fmt.Errorf("cannot create function: %w", err)
	}

	credentials := function.MTLSCertificates(c.TLSCertsDir)
	if c.Insecure {
		credentials = function.Insecure(true)
	}
	metrics := c.MetricsBindAddress
	if metrics == "0" {
		metrics = ""
	}

	log.Info("Starting", "version", apis.Version(), "address", c.Address)
	return function.Serve(fn,
		credentials,
		function.Listen(c.Network, c.Address),
		function.MaxRecvMessageSize(c.MaxRecvMessageSize*mebibyte),
		function.WithMetricsServer(metrics),
	)
}

func main() {
	ctx := kong.Parse(&cli{},
		kong.Description("A Crossplane composition function that decides when a composite resource is ready."),
		kong.Vars{"version": apis.Version()},
	)
	ctx.FatalIfErrorf(ctx.Run())
}
