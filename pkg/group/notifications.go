package group

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const maxTopics = 10

type notification = v1beta1.NotificationConfiguration

// Notifications reads the notifications of groups.
var Notifications = clients.Sweep[[]types.NotificationConfiguration]{Resource: "notifications", Batch: 50, Fetch: fetchNotifications}

var notificationsFacet = facet{
	name: SourceNotifications, before: (*planner).notifications, references: notificationReferences, keys: true,
	read:    readList(SourceNotifications, Notifications, func(in *Input) *[]types.NotificationConfiguration { return &in.Notifications }),
	actions: actions("DescribeNotificationConfigurations", "PutNotificationConfiguration", "DeleteNotificationConfiguration"),
}

func (p *planner) notifications() {
	w, i := p.want.NotificationConfigurations, p.init.NotificationConfigurations
	if !p.uses(SourceNotifications, len(w), len(i)) {
		return
	}
	var rows []notification
	for _, n := range p.Notifications {
		rows = append(rows, notification{TopicARN: n.TopicARN, NotificationTypes: []string{plan.OrZero(n.NotificationType)}})
	}
	observed := byTopic(rows)

	put, remove := plan.Entries[notification]{
		Name: SourceNotifications, Key: topicKey, Declared: byTopic(w), Initial: byTopic(i), Observed: observed, AfterCreate: true,
	}.Plan(p.ledger)
	unresolved := func(s *v1beta1.GroupSettings) bool {
		return slices.ContainsFunc(s.NotificationConfigurations, func(n notification) bool { return n.TopicARN == nil })
	}
	if p.removalsWait(unresolved, changesOf(remove)) {
		remove = nil
	}
	p.replace(len(observed)+added(put) > maxTopics,
		finishing(each(SourceNotifications, put, func(e plan.Edit[notification]) step {
			return plan.NewStep("put a notification", Writer.PutNotificationConfiguration, &autoscaling.PutNotificationConfigurationInput{
				AutoScalingGroupName: &p.Name, TopicARN: e.Entry.TopicARN, NotificationTypes: e.Entry.NotificationTypes,
			})
		})),
		each(SourceNotifications, remove, func(e plan.Edit[notification]) step {
			return plan.NewStep("delete a notification", Writer.DeleteNotificationConfiguration,
				&autoscaling.DeleteNotificationConfigurationInput{AutoScalingGroupName: &p.Name, TopicARN: e.Entry.TopicARN})
		}))
}

// byTopic makes one entry for each topic, with its types as a sorted set.
func byTopic(rows []notification) []notification {
	return mapped(union(rows, nil, topicKey), func(topic notification) notification {
		var all []string
		for _, row := range rows {
			if topicKey(row) == topicKey(topic) {
				all = append(all, row.NotificationTypes...)
			}
		}
		return notification{TopicARN: topic.TopicARN, NotificationTypes: plan.OrZero(plan.Set(all))}
	})
}

func topicKey(n notification) string { return plan.OrZero(n.TopicARN) }

func fetchNotifications(a *clients.Account) clients.Fetch[[]types.NotificationConfiguration] {
	return func(ctx context.Context, names []string) (map[string]*[]types.NotificationConfiguration, error) {
		c := newChildren(names, func(n types.NotificationConfiguration) (*string, string) {
			return n.AutoScalingGroupName, aws.ToString(n.TopicARN) + " " + aws.ToString(n.NotificationType)
		})
		_, err := clients.EachPage(ctx, autoscaling.NewDescribeNotificationConfigurationsPaginator(a.AutoScaling,
			&autoscaling.DescribeNotificationConfigurationsInput{AutoScalingGroupNames: names, MaxRecords: aws.Int32(clients.PageSize)}),
			func(page *autoscaling.DescribeNotificationConfigurationsOutput) {
				c.add(page.NotificationConfigurations)
			})
		return c.sorted(), err
	}
}

func notificationReferences(b block) (all []reference.Field) {
	for i := range b.NotificationConfigurations {
		n := &b.NotificationConfigurations[i]
		all = append(all, reference.One(fmt.Sprintf("%snotificationConfigurations[%d].topicARN", b.Path, i), reference.Topic, &n.TopicARN,
			n.TopicARNRef, n.TopicARNSelector))
	}
	return all
}
