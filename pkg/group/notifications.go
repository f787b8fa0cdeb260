package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const maxTopics = 10

type notification = v1beta1.NotificationConfiguration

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
