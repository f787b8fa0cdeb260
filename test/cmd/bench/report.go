package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

type report struct {
	fleets []figures
	plugin pluginRuns
	shared *sharingFigures
	crowd  *crowdFigures
	waves  *waveFigures
	nodes  []table
}

var rows = []struct {
	name string
	cell func(figures) string
}{
	{"Polls measured", func(f figures) string { return strconv.Itoa(f.polls) }},
	{"AWS calls per poll", func(f figures) string { return perPoll(f.settled.awsCalls, f) }},
	{"Kubernetes writes per poll", func(f figures) string { return perPoll(f.settled.kubeWrites, f) }},
	{"Provider CPU per poll", func(f figures) string { return seconds(f.settled.cpu/time.Duration(f.polls), 3) }},
	{"Resident memory", func(f figures) string { return mebibytes(f.settled.resident) }},
	{"Of that, heap and stacks", func(f figures) string { return mebibytes(f.settled.anonymous) }},
	{"Peak resident memory", func(f figures) string { return mebibytes(max(f.creation.peak, f.settled.peak, f.restart.peak)) }},
	{"Largest status", func(f figures) string { return fmt.Sprintf("%d B", f.statusBytes) }},
	{"First apply to all Ready", func(f figures) string { return seconds(f.toReady, 1) }},
	{"Outside change to repair, at worst", func(f figures) string { return seconds(f.toRepair, 1) }},
	{"Creation: AWS calls", func(f figures) string { return strconv.Itoa(f.creation.awsCalls) }},
	{"Creation: Kubernetes writes", func(f figures) string { return strconv.Itoa(f.creation.kubeWrites) }},
	{"Creation: provider CPU", func(f figures) string { return seconds(f.creation.cpu, 2) }},
	{"Restart: AWS calls", func(f figures) string { return strconv.Itoa(f.restart.awsCalls) }},
	{"Restart: AWS writes", func(f figures) string { return strconv.Itoa(f.restart.awsWrites) }},
	{"Restart: Kubernetes writes", func(f figures) string { return strconv.Itoa(f.restart.kubeWrites) }},
	{"Restart: provider CPU", func(f figures) string { return seconds(f.restart.cpu, 2) }},
}

func (r report) String() string {
	var out strings.Builder
	line := func(name string, cell func(figures) string) {
		out.WriteString("| " + name + " |")
		for _, f := range r.fleets {
			out.WriteString(" " + cell(f) + " |")
		}
		out.WriteString("\n")
	}
	if len(r.fleets) > 0 {
		out.WriteString("\n")
		line("Groups", figures.title)
		line("---", func(figures) string { return "---" })
		for _, row := range rows {
			line(row.name, row.cell)
		}
	}
	out.WriteString(r.plugin.String())
	if s := r.shared; s != nil {
		fmt.Fprintf(&out, "\n| Creating %d groups in a bucket of %d calls, refilled at %g a second | |\n| --- | --- |\n", s.groups,
			sharedBucket.Burst, sharedBucket.Rate)
		fmt.Fprintf(&out, "| First apply to all Ready | %s |\n", seconds(s.toReady, 1))
		fmt.Fprintf(&out, "| The provider's calls that were throttled | %d of %d |\n", s.ourThrottles, s.ourCalls)
		fmt.Fprintf(&out, "| The autoscaler's calls that needed a retry | %d of %d |\n", s.retried, s.calls)
		fmt.Fprintf(&out, "| The autoscaler's calls that failed | %d of %d |\n", s.failed, s.calls)
	}
	if c := r.crowd; c != nil {
		fmt.Fprintf(&out, "\n| %d groups, after a start | Empty cluster | %d other CRDs, %d other Secrets | Change |\n| --- | --- | --- "+
			"| --- |\n", c.groups, otherCRDs, otherSecrets)
		compare := func(name string, empty, crowded int) {
			fmt.Fprintf(&out, "| %s | %s | %s | %+.0f%% |\n", name, mebibytes(empty), mebibytes(crowded),
				100*float64(crowded-empty)/float64(empty))
		}
		compare("Resident memory", c.empty.resident, c.crowded.resident)
		compare("Of that, heap and stacks", c.empty.anonymous, c.crowded.anonymous)
	}
	if w := r.waves; w != nil {
		fmt.Fprintf(&out, "\n| A new image for %d groups in waves of %v, with refreshes of %s | |\n| --- | --- |\n", w.groups, waveSizes,
			seconds(refreshDuration, 0))
		fmt.Fprintf(&out, "| The template's edit to its RolledOut | %s |\n", seconds(w.total, 1))
		for i, gap := range w.gaps {
			fmt.Fprintf(&out, "| Gap between waves %d and %d | %s |\n", i+1, i+2, seconds(gap, 1))
		}
		fmt.Fprintf(&out, "| AWS calls | %d |\n| Of those, writes | %d |\n", w.awsCalls, w.awsWrites)
		fmt.Fprintf(&out, "| Of those, about a group of the last wave during the first | %d |\n", w.waitingCalls)
		fmt.Fprintf(&out, "| Kubernetes writes | %d |\n| Provider CPU | %s |\n", w.kubeWrites, seconds(w.cpu, 1))
	}
	for _, t := range r.nodes {
		out.WriteString(t.String())
	}
	return out.String()
}

func (f figures) title() string {
	title := strconv.Itoa(f.groups)
	if f.regions > 1 {
		title += fmt.Sprintf(" in %d regions", f.regions)
	}
	if f.instances > 0 {
		title += fmt.Sprintf(" of %d instances", f.instances)
	}
	return title
}

func perPoll(n int, f figures) string { return fmt.Sprintf("%.4g", float64(n)/float64(f.polls)) }

func seconds(d time.Duration, decimals int) string {
	return fmt.Sprintf("%.*f s", decimals, d.Seconds())
}

func mebibytes(kib int) string { return fmt.Sprintf("%.1f MiB", float64(kib)/1024) }
