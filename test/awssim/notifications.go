package awssim

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

var notificationTypes = []string{
	"autoscaling:EC2_INSTANCE_LAUNCH", "autoscaling:EC2_INSTANCE_LAUNCH_ERROR",
	"autoscaling:EC2_INSTANCE_TERMINATE", "autoscaling:EC2_INSTANCE_TERMINATE_ERROR",
	"autoscaling:TEST_NOTIFICATION",
}

func putNotification(q *request, g *group, in *autoscaling.PutNotificationConfigurationInput) *apiError {
	g.notifications[aws.ToString(in.TopicARN)] = sortedSet(in.NotificationTypes)
	return cmp.Or(
		checkName("topicARN", in.TopicARN),
		q.checkPartition(aws.ToString(in.TopicARN)),
		checkRequired("notificationTypes", len(in.NotificationTypes) > 0),
		checkAllOf("NotificationTypes", in.NotificationTypes, notificationTypes),
		checkQuota("SNS topics", len(g.notifications), 10),
	)
}

func deleteNotification(_ *request, g *group, in *autoscaling.DeleteNotificationConfigurationInput) *apiError {
	return deleteChild(g.notifications, "Notification topic", aws.ToString(in.TopicARN))
}

func deleteChild[T any](children map[string]T, kind, name string) *apiError {
	if _, ok := children[name]; !ok {
		return invalid("%s '%s' not found", kind, name)
	}
	delete(children, name)
	return nil
}

// describeNotifications has a row for each topic and type.
func (g *group) describeNotifications() []types.NotificationConfiguration {
	var rows []types.NotificationConfiguration
	for _, topic := range sortedKeys(g.notifications) {
		for _, kind := range g.notifications[topic] {
			rows = append(rows, types.NotificationConfiguration{AutoScalingGroupName: &g.name, TopicARN: &topic, NotificationType: &kind})
		}
	}
	return rows
}

func describeNotifications(
	q *request, in *autoscaling.DescribeNotificationConfigurationsInput,
) (*autoscaling.DescribeNotificationConfigurationsOutput, *apiError) {
	rows := []types.NotificationConfiguration{}
	for _, g := range q.visibleGroups(in.AutoScalingGroupNames) {
		rows = append(rows, g.describeNotifications()...)
	}
	page, next, err := paginate(q, standardPages, rows, func(n types.NotificationConfiguration) string {
		return childKey(*n.AutoScalingGroupName, childKey(*n.TopicARN, *n.NotificationType))
	})
	return &autoscaling.DescribeNotificationConfigurationsOutput{NotificationConfigurations: shuffle(q.sim, page), NextToken: next}, err
}
