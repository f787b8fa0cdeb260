package group

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// A testCase is one row of a facet's table.
type testCase struct {
	reason string
	args   args
	want   want
}

// args are members of YAML objects, without the outer braces.
type args struct {
	forProvider, initProvider string

	// group is laid over a group of ours, with bounds of 0 and 10 and a size of 4.
	group     string
	instances []sdk.Instance

	// read has the Input's lists that come from other reads, such as hooks.
	read   string
	unread []string

	record string
	edit   func(*Input)
}

type want struct {
	calls []call

	// held has paths under forProvider.
	held, wants, blockers []string

	// recorded is what the record lists once all calls have succeeded: fields, and entries as list[key].
	recorded []string

	rollout xpv2.ConditionReason
}

// A call is a step, with its request as it goes on the wire.
type call struct {
	operation, params string
	harm              plan.Harm
	needs             []string
}

func (a args) input(t *testing.T) Input {
	t.Helper()
	in := Input{Name: "g", Owner: "ns/g", Now: now, Lag: 30 * time.Second, Settled: true, Have: map[string]bool{}}
	for _, f := range facets {
		in.Have[f.name] = !slices.Contains(a.unread, f.name)
	}
	decode(t, a.forProvider, &in.Spec.ForProvider)
	decode(t, a.initProvider, &in.Spec.InitProvider)
	decode(t, `autoScalingGroupName: g, arn: "arn:aws:autoscaling:eu-west-1:123456789012:autoScalingGroup:1", minSize: 0, maxSize: 10, `+
		`desiredCapacity: 4`, &in.Group)
	decode(t, a.group, &in.Group)
	in.Versions = rollout.Versions{}
	for _, number := range []string{"1", "2", "3"} {
		in.Versions[rollout.VersionRef{ID: "lt-1", Version: number}] = rollout.Version{TemplateID: "lt-1", Digest: number}
	}
	decode(t, a.read, &in)
	decode(t, a.record, &in.Record)
	in.Group.Members = a.instances
	in.Group.Tags = append(in.Group.Tags, v1beta1.ObservedTag{Key: plan.OwnerTag, Value: in.Owner})
	if a.edit != nil {
		a.edit(&in)
	}
	return in
}

func decode[T any](t *testing.T, members string, into *T) {
	t.Helper()
	// yaml.Unmarshal would also allocate fields of an inlined struct that share a nested key's name.
	data, err := yaml.YAMLToJSONStrict([]byte("{" + members + "}"))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := errors.Join(err, decoder.Decode(into)); err != nil {
		t.Fatal(err)
	}
}

// run checks each case against a planner, and that the planner leaves its input as it was.
func run(t *testing.T, planner func(Input) Result, cases map[string]testCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := tc.args.input(t)
			got := describe(t, planner(in))
			if diff := cmp.Diff(tc.want, got, cmp.AllowUnexported(want{}, call{}), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("\n%s\n-want, +got:\n%s", tc.reason, diff)
			}
			if !reflect.DeepEqual(tc.args.input(t), in) {
				everything := cmp.Exporter(func(reflect.Type) bool { return true })
				t.Errorf("the planner changed its input: -before, +after:\n%s", cmp.Diff(tc.args.input(t), in, everything))
			}
		})
	}
}

func describe(t *testing.T, r Result) want {
	t.Helper()
	got, record := want{wants: r.Wants, blockers: mapped(r.Blockers, error.Error), rollout: r.Rollout.Standing.Reason}, r.Record.Clone()
	for _, s := range r.Steps {
		got.calls = append(got.calls, call{operation: s.Operation, params: send(t, s), harm: s.Harm, needs: s.Needs})
		if !slices.Contains(Actions(), "autoscaling:"+s.Operation) {
			t.Errorf("no facet registers the IAM action of %s", s.Operation)
		}
		if s.Succeeded != nil {
			s.Succeeded(&record)
		}
	}
	for _, c := range r.Held {
		got.held = append(got.held, strings.TrimPrefix(c.Path, plan.Path("")))
	}
	got.recorded = slices.Clone(record.Fields)
	for list, keys := range record.Keys {
		for _, key := range keys {
			got.recorded = append(got.recorded, fmt.Sprintf("%s[%s]", list, key))
		}
	}
	slices.Sort(got.recorded)
	return got
}

// send returns the parameters that a step would put on the wire, without those that only name the group.
func send(t *testing.T, s step) string {
	t.Helper()
	var params []string
	capture := middleware.BuildMiddlewareFunc("Capture",
		func(_ context.Context, in middleware.BuildInput, _ middleware.BuildHandler) (middleware.BuildOutput, middleware.Metadata, error) {
			request, _ := in.Request.(*smithyhttp.Request)
			body, _ := io.ReadAll(request.GetStream()) // It is in memory.
			form, err := url.ParseQuery(string(body))
			if err != nil || form.Get("Action") != s.Operation {
				t.Errorf("the step names %s, but sends %s", s.Operation, body)
			}
			for _, key := range slices.Sorted(maps.Keys(form)) {
				if !slices.Contains([]string{"Action", "Version", "AutoScalingGroupName"}, key) && !strings.HasSuffix(key, ".ResourceId") &&
					!strings.HasSuffix(key, ".ResourceType") {
					params = append(params, strings.ReplaceAll(key, ".member", "")+"="+form.Get(key))
				}
			}
			return middleware.BuildOutput{}, middleware.Metadata{}, context.Canceled
		})
	sdk := autoscaling.New(autoscaling.Options{BaseEndpoint: new("http://127.0.0.1:1")},
		autoscaling.WithAPIOptions(func(s *middleware.Stack) error { return s.Build.Add(capture, middleware.Before) }))
	if err := s.Call(t.Context(), sdk); !errors.Is(err, context.Canceled) {
		t.Errorf("%s did not reach the wire: %v", s.Operation, err)
	}
	return strings.Join(params, " ")
}

func update(params string, level plan.Harm) []call {
	return []call{{operation: "UpdateAutoScalingGroup", params: params, harm: level}}
}
