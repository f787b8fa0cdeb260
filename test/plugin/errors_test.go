package plugin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestAnErrorNamesItsCauseAndRemedy(t *testing.T) {
	w := newWorld(t, harness.Options{Stopped: true})
	w.MakeGroup("workers", 0)
	w.Sim.Inject(awssim.Fault{Code: "AccessDenied", Status: http.StatusForbidden, Match: func(c awssim.Call) bool {
		return c.Operation == "DescribeLifecycleHooks" || c.Operation == "DescribeLaunchTemplates" && c.Region == "eu-west-3"
	}})
	closed, err := stack.FreeAddress()
	w.Expect(err).NotTo(HaveOccurred())

	// This cluster answers discovery, and has none of the provider's kinds.
	bare := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "application/json")
		if body, ok := map[string]string{
			"/api": `{"kind":"APIVersions","versions":[]}`, "/apis": `{"kind":"APIGroupList","groups":[]}`,
		}[r.URL.Path]; ok {
			fmt.Fprint(rw, body)
		} else {
			http.NotFound(rw, r)
		}
	}))
	defer bare.Close()
	empty := filepath.Join(t.TempDir(), "kubeconfig")
	w.Expect(os.WriteFile(empty, nil, 0o600)).To(Succeed())
	noKeys, noConfig := []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}, []string{"KUBECONFIG=" + empty}

	for _, c := range []struct {
		args, stdin string
		env, want   []string
	}{
		{args: "plan -f -", env: noKeys, want: []string{"no AWS credentials", "AWS_PROFILE"}},
		{args: "import workers --profile nobody", want: []string{"nobody", "--profile"}},
		{args: "plan -f -", env: []string{"AWS_ENDPOINT_URL=http://" + closed}, want: []string{"cannot reach AWS", "AWS_ENDPOINT_URL"}},
		{args: "plan -f -", env: noConfig, want: []string{"no Kubernetes cluster", "KUBECONFIG"}},
		{args: "plan -f - --server https://" + closed, want: []string{"cannot reach the Kubernetes cluster", closed}},
		{args: "plan -f - --server " + bare.URL, env: noConfig, want: []string{"no CRD", "install provider-aws-autoscaling"}},
		{args: "status workers --server " + bare.URL, env: noConfig, want: []string{"no CRD"}},
		{args: "import workers --region us-east-1", want: []string{"no group named workers in us-east-1", "--region"}},
		{args: "import workers --region Ireland", want: []string{"not an AWS region"}},
		{args: "import workers", env: []string{"AWS_REGION="}, want: []string{"--region"}},
		{args: "import workers", want: []string{"AccessDenied", "allow autoscaling:DescribeLifecycleHooks"}},
		{args: "plan -f -", stdin: strings.Replace(template("nodes", image("a")), harness.Region, "eu-west-3", 1), want: []string{
			"allow ec2:DescribeLaunchTemplates",
		}},
		{args: "import --tag nope", want: []string{"no group", "nope"}},
		{args: "import workers --tag a", want: []string{"either"}},
		{args: "plan -f -", stdin: w.group("a") + w.group("a"), want: []string{"document 2", "also in standard input, document 1"}},
		{args: "plan -f -", stdin: strings.Replace(w.group("a"), "AutoScalingGroup", "AutoscalingGroup", 1), want: []string{
			"no kind AutoscalingGroup",
		}},
		{args: "plan -f - -o yaml", want: []string{"text, markdown or json"}},
		{args: "plan -f - --prune", want: []string{"-l SELECTOR or --all"}},
		{args: "plan -f - -l a=b", want: []string{"need --prune"}},
		{args: "plan -f - --prune -l =", want: []string{"cannot parse --selector"}},
		{args: "status workers -A", want: []string{"take no name"}},
		{args: "plan --nope", want: []string{"kubectl asg plan --help"}},
		{args: "status nobody", want: []string{"not found in namespace"}},
		{args: "rollout pause", want: []string{"-l SELECTOR"}},
		{args: "rollout undo workers", want: []string{"no command"}},
	} {
		if w.env = c.env; c.stdin == "" {
			c.stdin = w.group("workers")
		}
		w.Expect(w.exits(2, c.stdin, strings.Fields(c.args)...).Stderr).To(And(HavePrefix("error: "), containAll(c.want...)), c.args)
	}
}

func TestTheProviderDoesNotLinkThePlugin(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	packages, err := stack.Run(t.Context(), stack.Root(), "go", "list", "-deps", "./cmd/provider")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(packages).
		To(And(ContainSubstring("pkg/engine"), Not(ContainSubstring("/pkg/plugin\n")), Not(ContainSubstring("/pkg/plugin/"))))
}
