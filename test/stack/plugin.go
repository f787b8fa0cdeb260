package stack

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// A Plugin is a kubectl-asg binary that reaches only the given API server and AWS endpoint.
type Plugin struct {
	Path, Kubeconfig, Endpoint string

	// CPU is what the last run used.
	CPU time.Duration
}

// Run returns the plugin's standard output, and fails unless it exits with the code.
func (p *Plugin) Run(ctx context.Context, code int, stdin string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, p.Path, args...)
	cmd.Env = append(OfflineEnv(), "KUBECONFIG="+p.Kubeconfig, "AWS_ENDPOINT_URL="+p.Endpoint)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return "", fmt.Errorf("cannot run kubectl-asg: %w", err)
	}
	p.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if got := cmd.ProcessState.ExitCode(); got != code {
		return stdout.String(), fmt.Errorf("kubectl asg %s exited with %d, not %d: %.500s", args[0], got, code, stderr.String())
	}
	return stdout.String(), nil
}
