package group

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// alarms reads the states of a rollout's alarms. A name is theirs, with line breaks between them,
// so groups with the same ones share a call.
var alarms = clients.Sweep[map[string]string]{Resource: "alarms", Batch: 1, Fetch: fetchAlarms}

var alarmsFacet = facet{name: rollout.SourceAlarms, read: readAlarms, actions: []string{"cloudwatch:DescribeAlarms"}}

func readAlarms(ctx context.Context, r *clients.Reader, in *Input) error {
	states, err := clients.Read(ctx, r, rollout.SourceAlarms, alarms, strings.Join(rollout.AlarmNames(&in.Spec.ForProvider), "\n"))
	in.Alarms = plan.OrZero(states)
	return err
}

func fetchAlarms(a *clients.Account) clients.Fetch[map[string]string] {
	client := cloudwatch.NewFromConfig(a.Config("cloudwatch"))
	return func(ctx context.Context, names []string) (map[string]*map[string]string, error) {
		// A rollout has at most ten alarms, and a page holds a hundred.
		out, err := client.DescribeAlarms(ctx, &cloudwatch.DescribeAlarmsInput{
			AlarmNames: strings.Split(names[0], "\n"),
			AlarmTypes: []types.AlarmType{types.AlarmTypeMetricAlarm, types.AlarmTypeCompositeAlarm},
		})
		if err != nil {
			return nil, err
		}
		states := map[string]string{}
		for _, alarm := range out.MetricAlarms {
			states[plan.OrZero(alarm.AlarmName)] = string(alarm.StateValue)
		}
		for _, alarm := range out.CompositeAlarms {
			states[plan.OrZero(alarm.AlarmName)] = string(alarm.StateValue)
		}
		return map[string]*map[string]string{names[0]: &states}, nil
	}
}
