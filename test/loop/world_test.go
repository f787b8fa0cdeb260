package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

const (
	name, region             = "workers", "eu-west-1"
	providerKey, operatorKey = "AKIAPROVIDER00000000", "AKIAOPERATOR00000000"

	terminate, update = "TerminateInstanceInAutoScalingGroup", "UpdateAutoScalingGroup"

	// tick is the time between two steps.
	tick = 10 * time.Second
)

// images has the image of each template version.
var images = map[string]image{"1": good, "2": good, "3": neverJoins, "4": keepsTaint, "5": breaksPods}

// A world is one group, with two pods on each of its nodes.
type world struct {
	site
	*enginetest.GroupDriver
	cluster

	cloud *awssim.Region
	// aws calls as another party.
	aws *autoscaling.Client
	// imageOf says how the nodes of a template version behave.
	imageOf func(version string) image

	// away is true while the provider does not run.
	away bool
	// steps counts the reconciles, and mostDown the most pods that were not Ready at once.
	steps, mostDown int

	// log has a line for each write and each change of what the status says, and faults each broken promise.
	log, faults []string
	said        string
	begun       time.Time
	// names numbers the instances in the order of their launch.
	names map[string]string
}

// newWorld returns a settled group of the given size. spec is laid over its forProvider.
func newWorld(ctx context.Context, g Gomega, size int, spec string, rebalances bool) (w *world, stop func()) {
	s := newSite(ctx, g, rebalances)
	w = s.addGroup(name, size, laterWave{})
	w.makeTemplate(ec2.NewFromConfig(s.config(operatorKey)))
	w.edit(`launchTemplate: {launchTemplateName: nodes, version: "1"}`)
	w.edit(spec)
	w.pass(bootTime + 2*tick)
	w.begin()
	return w, s.server.Close
}

// A site is an AWS on a stepped clock. It starts at 03:33 on Wednesday, 18 May 2033.
type site struct {
	Gomega
	ctx    context.Context
	sim    *awssim.Sim
	server *httptest.Server
	// serving is held while AWS handles a call, whose hooks change the world.
	serving *sync.Mutex
}

func newSite(ctx context.Context, g Gomega, rebalances bool) site {
	sim := awssim.New(awssim.Options{Rebalances: rebalances, Now: func() time.Time { return time.Unix(2e9, 0) }})
	for _, zone := range []string{"a", "b", "c"} {
		sim.Region(region).SetSubnetZone("subnet-0"+zone, region+zone)
	}
	serving := &sync.Mutex{}
	return site{g, ctx, sim, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serving.Lock()
		defer serving.Unlock()
		sim.ServeHTTP(w, r)
	})), serving}
}

// config returns clients whose calls end only once AWS has finished with them, also if the reply is dropped.
func (s site) config(key string) aws.Config {
	cfg := awssim.ClientConfig(s.server.URL, region, key)
	inner := cfg.HTTPClient
	cfg.HTTPClient = smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
		reply, err := inner.Do(r)
		if err != nil {
			s.serving.Lock()
			defer s.serving.Unlock()
		}
		return reply, err
	})
	return cfg
}

var timing = clients.DefaultTiming(30 * time.Second)

// addGroup returns a group that has no launch source yet.
func (s site) addGroup(name string, size int, peers group.Peers) *world {
	w := &world{
		site: s, cloud: s.sim.Region(region), aws: autoscaling.NewFromConfig(s.config(operatorKey)),
		names: map[string]string{}, imageOf: func(version string) image { return images[version] },
	}
	w.nodes = map[string]*node{}
	mg := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}}
	mg.Spec.ManagementPolicies, mg.Spec.InitProvider.DesiredCapacity = xpv2.ManagementPolicies{xpv2.ManagementActionAll}, new(int32(size))
	w.GroupDriver = enginetest.New(s.ctx, group.NewKind(peers, &w.cluster), mg, s.config(providerKey),
		s.sim, timing)
	w.Crashed = func() bool { return w.away }
	w.edit(`region: ` + region + `, scalingMode: External, minSize: 0, maxSize: 40, vpcZoneIdentifier: [subnet-0a], instanceRefresh: {},
		nodes: {source: InCluster}`)
	return w
}

// begin puts pods on a settled group's nodes, and starts its log.
func (w *world) begin() {
	for _, id := range w.ids() {
		w.pods = append(w.pods, &pod{node: id}, &pod{node: id})
	}
	w.Expect(w.standing().Reason).To(BeElementOf(v1beta1.ReasonUpToDate, xpv2.ConditionReason("")))
	w.log, w.steps, w.begun = nil, 0, w.now
	w.sim.Inject(awssim.Fault{Hook: w.watchWrite, Match: func(c awssim.Call) bool {
		return c.AccessKeyID == providerKey && c.Write && c.Service == awssim.ServiceAutoScaling &&
			cmp.Or(c.Resource, name) == w.Resource.Name
	}})
}

func (w *world) makeTemplate(client *ec2.Client) {
	data := func(version int) *ec2types.RequestLaunchTemplateData {
		return &ec2types.RequestLaunchTemplateData{ImageId: new(fmt.Sprint("ami-0000000", version)), InstanceType: "m5.large"}
	}
	w.Expect(
		client.CreateLaunchTemplate(w.ctx, &ec2.CreateLaunchTemplateInput{LaunchTemplateName: new("nodes"), LaunchTemplateData: data(1)})).
		Error().NotTo(HaveOccurred())
	for version := 2; version <= len(images); version++ {
		w.Expect(client.CreateLaunchTemplateVersion(w.ctx,
			&ec2.CreateLaunchTemplateVersionInput{LaunchTemplateName: new("nodes"), LaunchTemplateData: data(version)})).Error().
			NotTo(HaveOccurred())
	}
}

// laterWave makes each group of a sequence its canary.
type laterWave struct{}

func (laterWave) Templates(context.Context, string, []string) ([]rollout.KnownTemplate, error) {
	return nil, nil
}
func (laterWave) HasLaterWave(context.Context, *v1beta1.AutoScalingGroup) (bool, error) {
	return true, nil
}
func (laterWave) LowerWaves(context.Context, *v1beta1.AutoScalingGroup, bool) (rollout.Wave, error) {
	return rollout.Wave{}, nil
}

func (w *world) edit(fields string) {
	data, err := yaml.YAMLToJSON([]byte("{" + strings.ReplaceAll(fields, "\t", " ") + "}"))
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(json.Unmarshal(data, &w.Resource.Spec.ForProvider)).To(Succeed())
	w.Resource.Generation++
	w.note("edit     %s", fields)
}

func (w *world) declare(version int) { w.edit(fmt.Sprintf(`launchTemplate: {version: "%d"}`, version)) }

func (w *world) annotate(key, value string) {
	meta.AddAnnotations(w.Resource, map[string]string{key: value})
	w.note("annotate %s=%s", path.Base(key), value)
}

func (w *world) live() awssim.Group {
	g, _ := w.cloud.Group(w.Resource.Name)
	return g
}

func (w *world) standing() xpv2.Condition { return w.Resource.GetCondition(v1beta1.TypeRolledOut) }

// versions has the version of each instance, sorted.
func (w *world) versions() string {
	var all []string
	for _, i := range w.live().Instances {
		all = append(all, *i.LaunchTemplate.Version)
	}
	return strings.Join(slices.Sorted(slices.Values(all)), "")
}

func (w *world) interrupt(id string) {
	w.note("Spot notice for %s", id)
	w.nodes[id].noticed, w.reclaimed = true, append(w.reclaimed, id)
}

func (w *world) retire(id string) {
	w.note("retirement of %s", id)
	w.nodes[id].need = nodes.Need{Reason: nodes.Retirement, Cause: "it retires", Deadline: w.now.Add(14 * 24 * time.Hour)}
}

func (w *world) kill(id string) {
	w.note("death of %s", id)
	w.nodes[id].need = nodes.Need{Reason: nodes.Repair, Cause: "it is dead"}
}

// crash stops the provider, which forgets all that it has not stored.
func (w *world) crash() {
	w.away, w.work, w.report = true, nil, nil
	w.note("crash")
}

func (w *world) recover() {
	if w.away {
		w.Restart()
		w.away = false
	}
}

func (w *world) pass(d time.Duration) {
	for range d / tick {
		w.step()
	}
}

// until steps until a condition holds.
func (w *world) until(what string, holds func() bool) {
	for range 1000 {
		if holds() {
			return
		}
		w.step()
	}
	w.Expect(holds()).To(BeTrue(), "%s, after:\n%s", what, w.text())
}

func (w *world) untilSaid(fragment string) {
	w.until("it never said "+fragment, func() bool { return strings.Contains(w.said, fragment) })
}

// settle steps until the provider has nothing left to do by itself.
func (w *world) settle() {
	w.recover()
	w.pass(2 * tick)
	w.until("it never came to rest", func() bool {
		record, _ := plan.ParseRecord(w.Resource.Annotations[plan.RecordAnnotation])
		loan := record.Refresh.Replacement.Loan
		return w.orders.Run == "" && !w.orders.Due && (!loan.Open || loan.Spare > 0 && w.standing().Reason == v1beta1.ReasonFailed ||
			w.Resource.GetCondition(v1beta1.TypeMaxSizeApplied).Status == "False") &&
			!slices.Contains([]xpv2.ConditionReason{v1beta1.ReasonInProgress, v1beta1.ReasonStarting}, w.standing().Reason)
	})
	w.pass(4 * tick)
}

func (w *world) step() {
	w.sim.Advance(tick)
	w.react()
}

// react reconciles for as long as the provider would at once.
func (w *world) react() {
	for range 8 {
		w.followAWS()
		if w.schedule(); w.away {
			break
		}
		before, report := w.Resource.DeepCopy(), w.report
		out := w.Reconcile()
		if w.steps++; w.away {
			w.work, w.report = nil, nil // It died during a call.
			break
		}
		w.obey()
		w.noteStatus(before, out)
		if len(out.Steps) == 0 && reflect.DeepEqual(before, w.Resource) && reflect.DeepEqual(report, w.report) {
			break
		}
	}
	w.mostDown = max(w.mostDown, w.down())
}

// followAWS gives each instance a node, and ends our hook as its drain would.
func (w *world) followAWS() {
	w.now = w.sim.Now()
	listed := map[string]bool{}
	for _, i := range w.live().Instances {
		id := *i.InstanceId
		if i.LifecycleState == types.LifecycleStateTerminatingWait {
			_, _ = w.aws.CompleteLifecycleAction(w.ctx, &autoscaling.CompleteLifecycleActionInput{
				AutoScalingGroupName: &w.Resource.Name, InstanceId: &id, LifecycleHookName: new(v1beta1.DrainHook),
				LifecycleActionResult: new("CONTINUE"),
			})
			continue
		}
		if listed[id] = true; w.nodes[id] == nil {
			w.nodes[id] = &node{image: w.imageOf(*i.LaunchTemplate.Version), launched: w.now}
			w.names[id] = fmt.Sprintf("n%d(v%s,%s)", len(w.names)+1, *i.LaunchTemplate.Version,
				strings.TrimPrefix(*i.AvailabilityZone, region))
		}
		w.nodes[id].Instance = i
		// The nodes' controller does this, and Spot itself if that is away.
		covered := slices.ContainsFunc(w.orders.Drains, func(d nodes.DrainOrder) bool { return d.InstanceID == id && d.Covered })
		if n := w.nodes[id]; n.noticed && (!covered && plan.OrZero(w.report).Nodes[id].Interrupted || w.away) {
			_, _ = w.aws.TerminateInstanceInAutoScalingGroup(w.ctx,
				&autoscaling.TerminateInstanceInAutoScalingGroupInput{InstanceId: &id, ShouldDecrementDesiredCapacity: new(false)})
		}
	}
	for _, id := range w.ids() {
		if !listed[id] {
			for _, p := range w.podsOn(id) {
				p.node = ""
			}
			delete(w.nodes, id)
		}
	}
}

// watchWrite judges each of the provider's writes, just before AWS takes it.
func (w *world) watchWrite(c awssim.Call) {
	var params []string
	for _, key := range slices.Sorted(maps.Keys(c.Params)) {
		if !slices.Contains([]string{"Action", "Version", "AutoScalingGroupName"}, key) && !strings.Contains(key, "LaunchTemplate.Launch") {
			params = append(params, key+"="+c.Params.Get(key))
		}
	}
	w.note("AWS      %s %s", c.Operation, strings.Join(params, " "))

	live, id := w.live(), c.Params.Get("InstanceId")
	most, err := strconv.Atoi(c.Params.Get("MaxSize"))
	for broken, is := range map[string]bool{
		"a desired capacity in External mode": c.Params.Has("DesiredCapacity") && w.Resource.Spec.ForProvider.ScalingMode == "External",
		"a maximum under the live size":       err == nil && most < min(len(w.nodes), int(*live.DesiredCapacity)),
		"an instance refresh":                 c.Operation == "StartInstanceRefresh",
		"a node taken twice":                  c.Operation == terminate && w.nodes[id] == nil,
		"the end of a node with pods":         c.Operation == terminate && len(w.podsOn(id)) > 0,
		"a decrement before the proof": c.Params.Get("ShouldDecrementDesiredCapacity") == "true" && !w.orders.Undo &&
			slices.ContainsFunc(w.pods, func(p *pod) bool { return p.moved && !w.ready(p) }),
	} {
		if is {
			w.faults = append(w.faults, broken)
			w.note("FAULT    %s", broken)
		}
	}
}

func (w *world) noteStatus(before *v1beta1.AutoScalingGroup, out group.Outcome) {
	for _, e := range append(rollout.Events(before, w.Resource), out.Events...) {
		if e.Reason != engine.ReasonUpdated {
			w.note("event    %s", e.Reason)
		}
	}
	c := w.standing()
	if held := w.Resource.GetCondition(v1beta1.TypeChangesHeld); held.Status == "True" {
		c = held
	}
	said := strings.TrimSuffix(fmt.Sprintf("%s: %s", c.Reason, c.Message), ": ")
	if w.Resource.GetCondition(xpv2.TypeReady).Reason == "UnderMinSize" &&
		len(w.nodes) >= int(plan.OrZero(w.Resource.Spec.ForProvider.MinSize)) {
		said = "(not Ready) " + said
	}
	if len(out.Problems) > 0 {
		said = "(stalled) " + said
	}
	if said != w.said {
		w.said = said
		w.note("status   %s", said)
	}
}

func (w *world) note(format string, args ...any) {
	w.log = append(w.log, fmt.Sprintf("%6s %s", w.now.Sub(w.begun), fmt.Sprintf(format, args...)))
}

// text returns the log, with the instances' short names.
func (w *world) text() string {
	text := strings.Join(w.log, "\n") + "\n"
	for id, short := range w.names {
		text = strings.ReplaceAll(text, id, short)
	}
	return strings.ReplaceAll(text, "instance refresh is ", "")
}

// leftNothing asserts the group's sizes, and that no promise was broken and no mark stays.
func (w *world) leftNothing(least, desired, most int32) {
	live := w.live()
	w.Expect([]int32{*live.MinSize, *live.DesiredCapacity, *live.MaxSize}).To(Equal([]int32{least, desired, most}), w.text())
	w.Expect(w.faults).To(BeEmpty(), w.text())
	w.Expect(w.down()).To(BeZero(), w.text())
	for id, n := range w.nodes {
		w.Expect(n.marked).To(BeFalse(), "%s keeps a mark after:\n%s", w.names[id], w.text())
	}
}
