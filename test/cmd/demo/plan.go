package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// previewImage shows what a new image would do, and checks that the preview did none of it.
func (s *story) previewImage(ctx context.Context) {
	s.say("Before merging a new image and rollouts for the group, see what they would do.")
	s.do(func() error {
		path, err := stack.Build(ctx, "./cmd/kubectl-asg")
		if err != nil {
			return err
		}
		template, templateErr := os.ReadFile(filepath.Join(stack.Root(), "examples/quickstart/template.yaml"))
		group, groupErr := os.ReadFile(filepath.Join(stack.Root(), "examples/quickstart/group.yaml"))
		if err := errors.Join(templateErr, groupErr); err != nil {
			return fmt.Errorf("cannot read the examples: %w", err)
		}
		edited := strings.Replace(string(template), "ami-0123456789abcdef0", "ami-0fedcba9876543210", 1) + "---\n" + string(group) +
			"    instanceRefresh: {}\n"
		plugin := stack.Plugin{Path: path, Kubeconfig: s.kube.Kubeconfig, Endpoint: s.endpoint}
		if err := s.plan(ctx, plugin, edited, "allowUndrained"); err != nil {
			return err
		}
		s.say("Nothing would drain these nodes, so the rollout would be held. With the block nodes, it would go ahead.")
		return s.plan(ctx, plugin, edited+"    nodes: {source: InCluster}\n", "replaces 5 instances")
	})
}

func (s *story) plan(ctx context.Context, plugin stack.Plugin, manifests, want string) error {
	fmt.Println("\n$ kubectl asg plan -f - < edited.yaml")
	out, err := plugin.Run(ctx, 1, manifests, "plan", "-f", "-")
	fmt.Print(out)
	if t, _ := s.sim.Region(region).Template(name); err == nil && (len(t.Versions) != 1 || !strings.Contains(out, want)) {
		return fmt.Errorf("the plan should say %q, and make no version", want)
	}
	return err
}
