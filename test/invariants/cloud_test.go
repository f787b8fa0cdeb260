package invariants

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// subjectName is the name of the group and of the template, in Kubernetes and in AWS.
const subjectName = "nodes"

// A cloud stands before the simulator. It takes one call at a time, strikes it
// with faults, and judges each of the provider's writes as it arrives.
type cloud struct {
	ctx    context.Context
	sim    *awssim.Sim
	region *awssim.Region
	shape  shape

	// These call as other parties, past the faults.
	asg *autoscaling.Client
	ec2 *ec2.Client

	// templateIDs are those of the templates that groups launch from, by name.
	templateIDs map[string]string

	mu              sync.Mutex
	group, template *subject
	owner           string
	round           round
	faults          []fault

	// life counts the provider's starts. Each has an access key of its own, so
	// that nothing sent by one that crashed can arrive later.
	life    int
	crashed bool

	// keys counts the changes of credentials, and abroad is true while they are another account's.
	keys   int
	abroad bool

	// lied is true once AWS has shown a false absence, and readFailed once a fault has struck a read.
	lied, readFailed bool

	// rolledOut is what the group's RolledOut condition last said, or "" if it has none.
	rolledOut string

	calls, reads, sweeps int
	lastWrite            time.Time
	foreignRefresh       string
	uniform              bool // All instances were on the group's template when it was last judged.
	started              time.Time
	journal              []string
	repeats              map[string]int
	violations           []error
}

func newCloud(ctx context.Context, s scenario) *cloud {
	c := &cloud{
		ctx: ctx, shape: s.Shape, started: time.Now(), templateIDs: map[string]string{}, repeats: map[string]int{},
		sim: awssim.New(awssim.Options{
			LaunchDelay: 100 * time.Millisecond, TerminateDelay: 100 * time.Millisecond, DeleteDelay: 200 * time.Millisecond,
			RefreshDuration: time.Second,
		}),
		group:    &subject{noun: "group", origin: s.Group, outside: map[string][]string{}},
		template: &subject{noun: "template", origin: s.Template, outside: map[string][]string{}},
	}
	c.region = c.sim.Region(harness.Region)
	outsider := inProcess(c.sim, harness.OutsiderKey)
	c.asg, c.ec2 = autoscaling.NewFromConfig(outsider), ec2.NewFromConfig(outsider)
	return c
}

// inProcess configures SDK clients that reach a handler without a socket.
func inProcess(h http.Handler, accessKey string) aws.Config {
	cfg := awssim.ClientConfig("http://127.0.0.1:0", harness.Region, accessKey)
	cfg.HTTPClient = handlerClient{h}
	return cfg
}

type handlerClient struct{ http.Handler }

func (h handlerClient) Do(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w.Result(), nil
}

// locked runs f between two calls.
func (c *cloud) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

func (c *cloud) note(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if c.repeats[line]++; c.repeats[line] <= 4 {
		c.journal = append(c.journal, fmt.Sprintf("%6.2fs %s", time.Since(c.started).Seconds(), line))
	}
}

func (c *cloud) violated(err error) {
	if err != nil {
		c.note("VIOLATION %v", err)
		c.violations = append(c.violations, err)
	}
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ParseForm() != nil {
		return // The client left.
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	authorization := r.Header.Get("Authorization")
	switch {
	case strings.Contains(authorization, harness.OutsiderKey):
		c.sim.ServeHTTP(w, r)
	case c.crashed || !strings.Contains(authorization, c.keyPrefix()):
		w.WriteHeader(http.StatusForbidden)
	default:
		c.serveProvider(w, r)
	}
}

func (c *cloud) serveProvider(w http.ResponseWriter, r *http.Request) {
	operation, on := r.Form.Get("Action"), awsWrite
	if strings.HasPrefix(operation, "Describe") || operation == "GetCallerIdentity" {
		on = awsRead
		if c.reads++; c.round.StaleEvery > 0 && c.reads%c.round.StaleEvery == 0 {
			defer c.sim.Inject(awssim.Fault{Stale: c.round.StaleBy})()
		}
	}
	kind := c.strike(on)
	if effect, ok := effects[kind]; ok {
		defer c.sim.Inject(effect)()
	}
	defer c.sim.Inject(awssim.Fault{Code: "ValidationError", Message: "Refused.", Match: func(call awssim.Call) bool {
		return call.Write && c.subjectOf(call).refuses()
	}})()

	versions := c.versions()
	c.sim.ResetCalls()
	reply := httptest.NewRecorder()
	c.sim.ServeHTTP(reply, r.WithContext(c.ctx))
	call := c.sim.Calls()[0]
	c.calls++
	if operation == "DescribeAutoScalingGroups" {
		c.sweeps++
	}
	if call.Write || kind != "" {
		c.note("%s %s %s", describe(call), kind, errorText(reply))
	}
	if call.Write {
		c.lastWrite = time.Now()
		c.judgeWrite(call, c.versions() > versions)
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()) // The client may have left.
}

func (c *cloud) subjectOf(call awssim.Call) *subject {
	if call.Service == awssim.ServiceEC2 {
		return c.template
	}
	return c.group
}

func (c *cloud) judgeWrite(call awssim.Call, newVersion bool) {
	s := c.subjectOf(call)
	if call.Account != awssim.DefaultAccount {
		c.violated(fmt.Errorf("invariant 6: %s in another account", call.Operation))
		return
	}
	// A provider that was told that the name is free may try it.
	if s.origin.foreign() && c.lied && creates(call) && !call.Applied {
		return
	}
	c.violated(s.check(call))
	switch {
	case !call.Applied:
	case creates(call):
		// AWS answers a template's create again if it has the same token.
		if s == c.group || newVersion {
			c.violated(s.created())
		}
	case call.Operation == "StartInstanceRefresh":
		c.violated(s.rolled("refresh"))
	case call.Operation == "CancelInstanceRefresh":
		if g, _ := c.region.Group(subjectName); *g.Refreshes[0].InstanceRefreshId == c.foreignRefresh {
			c.violated(errors.New("invariant 3: another party's refresh was cancelled"))
		}
	case newVersion:
		c.violated(s.rolled("template version"))
	case strings.Contains(call.Params.Encode(), "owner"):
		s.stamped = true
	}
}

func (c *cloud) versions() int {
	t, _ := c.region.Template(subjectName)
	return len(t.Versions)
}

func describe(call awssim.Call) string {
	var params []string
	for key := range call.Params {
		if !slices.Contains([]string{"Action", "Version", "AutoScalingGroupName"}, key) && !strings.Contains(key, ".Resource") {
			params = append(params, strings.ReplaceAll(key, ".member", "")+"="+call.Params.Get(key))
		}
	}
	slices.Sort(params)
	return fmt.Sprintf("%s %.400s", call.Operation, strings.Join(params, " "))
}

func errorText(reply *httptest.ResponseRecorder) string {
	if reply.Code == http.StatusOK {
		return ""
	}
	_, message, _ := strings.Cut(reply.Body.String(), "<Message>")
	message, _, _ = strings.Cut(message, "</Message>")
	return "-> " + message
}

// report tells what happened, without the repeats of a provider that is stuck.
func (c *cloud) report() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.journal, "\n")
}

// edit adds a version of a spec to its history.
func (c *cloud) edit(s *subject, w wish, refused bool) {
	if refused {
		live, template := c.live()
		if s == c.template {
			live = template
		}
		w = w.refusedOver(live)
		c.note("AWS refuses the next edit")
	}
	var old wish
	if len(s.wishes) > 0 {
		old = s.latest()
	}
	s.wishes = append(s.wishes, w)
	c.note("the user edits the %s: policies %v, external %t, refreshes %t\n  forProvider %v\n  initProvider %v",
		s.noun, w.policies, w.external, w.refreshes, changes(old.declared, w.declared), changes(old.initial, w.initial))
}
