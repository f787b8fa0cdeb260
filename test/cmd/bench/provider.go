package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

type provider struct {
	*stack.Process

	metrics string
}

// restart stops the provider if it runs, and starts it with the count of AWS calls at zero.
func (b *rig) restart(ctx context.Context) error {
	if b.provider != nil {
		if err := b.provider.Stop(); err != nil {
			return err
		}
	}
	b.calls.Store(0)
	b.sim.ResetCalls()
	address, err := stack.FreeAddress()
	if err != nil {
		return err
	}
	process, err := stack.Start(stack.Command{
		Path: filepath.Join(b.dir, "provider"),
		Args: append([]string{"--metrics-bind-address=" + address, "--health-probe-bind-address=0"}, b.ProviderArgs...),
		Env:  append(stack.OfflineEnv(), "KUBECONFIG="+b.kube.Kubeconfig),
		Log:  filepath.Join(b.dir, "provider.log"),
	})
	if err != nil {
		return err
	}
	b.provider = &provider{Process: process, metrics: "http://" + address + "/metrics"}
	return process.WaitForHTTP(ctx, b.provider.metrics)
}

// A usage is what the kernel says of the provider's process. Memory is in KiB.
type usage struct {
	cpu time.Duration

	// anonymous is the part of resident that is not the binary's own pages.
	resident, anonymous, peak int
}

func (p *provider) usage() (usage, error) {
	dir := filepath.Join("/proc", strconv.Itoa(p.PID()))
	status, err := os.ReadFile(filepath.Join(dir, "status"))
	// The process's own stat counts in steps of 10 ms, which is a third of a small fleet's poll.
	// Go keeps its threads, so theirs add up to the whole.
	threads, globErr := filepath.Glob(filepath.Join(dir, "task", "*", "schedstat"))
	errs, schedstats := []error{err, globErr}, make([]string, len(threads))
	for i, path := range threads {
		data, err := os.ReadFile(path)
		schedstats[i], errs = string(data), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return usage{}, fmt.Errorf("cannot read the provider's usage: %w", err)
	}
	return parseUsage(schedstats, string(status))
}

func parseUsage(schedstats []string, status string) (usage, error) {
	if len(schedstats) == 0 {
		return usage{}, errors.New("the kernel shows no CPU time for the provider's threads: it needs CONFIG_SCHED_INFO")
	}
	var (
		u    usage
		errs []error
	)
	for _, schedstat := range schedstats {
		var ran time.Duration
		_, err := fmt.Sscan(schedstat, &ran)
		u.cpu, errs = u.cpu+ran, append(errs, err)
	}
	for name, kib := range map[string]*int{"VmRSS:": &u.resident, "RssAnon:": &u.anonymous, "VmHWM:": &u.peak} {
		_, rest, _ := strings.Cut(status, name)
		_, err := fmt.Sscan(rest, kib)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return usage{}, fmt.Errorf("cannot parse the provider's usage: %w", err)
	}
	return u, nil
}

// kubeWrites returns how many requests other than GET the provider has sent to the API server.
func (p *provider) kubeWrites(ctx context.Context) (int, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, p.metrics, nil)
	if err != nil {
		return 0, fmt.Errorf("cannot make a request for metrics: %w", err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, fmt.Errorf("cannot get metrics: %w", err)
	}
	defer resp.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(resp.Body)
	if err != nil {
		return 0, fmt.Errorf("cannot parse metrics: %w", err)
	}
	requests, ok := families["rest_client_requests_total"]
	if !ok {
		return 0, errors.New("the provider does not count its requests to the API server")
	}
	total := 0
	for _, m := range requests.GetMetric() {
		if !slices.ContainsFunc(m.GetLabel(),
			func(l *dto.LabelPair) bool { return l.GetName() == "method" && l.GetValue() == http.MethodGet }) {
			total += int(m.GetCounter().GetValue())
		}
	}
	return total, nil
}
