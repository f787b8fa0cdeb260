package eventqueue

import (
	"encoding/json"
	"time"
)

// A message is the little that matters of an event from EventBridge.
type message struct {
	Source, Account, Region string
	Type                    string `json:"detail-type"`
	Time                    time.Time
	Detail                  struct {
		// The instance of an EC2 event, and the group of an Auto Scaling event.
		InstanceID           string `json:"instance-id"`
		AutoScalingGroupName string
		// These are AWS Health's.
		AffectedEntities []struct{ EntityValue string }
		// This is CloudTrail's.
		RequestParameters struct {
			AutoScalingGroupName, InstanceID string
			Tags                             []struct{ ResourceID string }
		}
	}
}

// parse returns an empty message, which is about nothing, for a body that is no event.
func parse(body string) (m message) {
	if json.Unmarshal([]byte(body), &m) != nil {
		return message{}
	}
	return m
}

func (m message) isSpotWarning() bool {
	return m.Source == "aws.ec2" && m.Type == "EC2 Spot Instance Interruption Warning" && m.Detail.InstanceID != ""
}

func (m message) isHealthEvent() bool { return m.Source == "aws.health" }

func (m message) isChange() bool { return m.Type == "AWS API Call via CloudTrail" }

// subjects returns the names of the groups, and the IDs of the instances, that the message is about.
func (m message) subjects() map[string]bool {
	d, request := m.Detail, m.Detail.RequestParameters
	all := map[string]bool{d.InstanceID: true, d.AutoScalingGroupName: true, request.AutoScalingGroupName: true, request.InstanceID: true}
	for _, entity := range d.AffectedEntities {
		all[entity.EntityValue] = true
	}
	for _, tag := range request.Tags {
		all[tag.ResourceID] = true
	}
	delete(all, "")
	return all
}
