package awssim

import (
	"context"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

const visibilityTimeout = 30 * time.Second

type message struct {
	id, body    string
	hiddenUntil time.Time
}

// MakeQueue makes an SQS queue, and returns its URL.
func (r *Region) MakeQueue(name string) string {
	defer r.lock()()
	address := fmt.Sprintf("https://sqs.%s.amazonaws.com/%s/%s", r.name, r.account, name)
	r.queues[address] = []*message{}
	return address
}

// Send puts a message into a queue.
func (r *Region) Send(queueURL, body string) {
	defer r.lock()()
	r.queues[queueURL] = append(r.queues[queueURL], &message{id: r.sim.uuid(), body: body})
}

// Event returns a message as EventBridge sends it from this region. detail is JSON.
func (r *Region) Event(source, detailType, detail string) string {
	return fmt.Sprintf(`{"version": "0", "source": %q, "detail-type": %q, "account": %q, "region": %q, "time": %q, "detail": %s}`,
		source, detailType, r.account, r.name, r.sim.Now().Format(time.RFC3339), detail)
}

// SpotWarning returns the event that warns an instance.
func (r *Region) SpotWarning(instanceID string) string {
	return r.Event("aws.ec2", "EC2 Spot Instance Interruption Warning",
		fmt.Sprintf(`{"instance-id": %q, "instance-action": "terminate"}`, instanceID))
}

// Queued counts the messages that have not been deleted.
func (r *Region) Queued(queueURL string) int {
	defer r.lock()()
	return len(r.queues[queueURL])
}

// awaitMessage is the wait of a long poll, in real time.
func (r *Region) awaitMessage(ctx context.Context, request []byte) {
	var in sqs.ReceiveMessageInput
	_ = json.Unmarshal(request, &in) // The handler refuses it.
	ctx, cancel := context.WithTimeout(ctx, duration(in.WaitTimeSeconds))
	defer cancel()
	waits := func() bool {
		defer r.lock()()
		all, exists := r.queues[aws.ToString(in.QueueUrl)]
		return exists && !slices.ContainsFunc(all, func(m *message) bool { return !m.hiddenUntil.After(r.now) })
	}
	for ctx.Err() == nil && waits() {
		sleep(ctx, 10*time.Millisecond)
	}
}

func receiveMessage(q *request, in *sqs.ReceiveMessageInput) (*sqs.ReceiveMessageOutput, *apiError) {
	all, exists := q.queues[aws.ToString(in.QueueUrl)]
	switch {
	case !exists:
		return nil, refuse("QueueDoesNotExist", "The specified queue does not exist.")
	case in.MaxNumberOfMessages > 10 || in.WaitTimeSeconds > 20:
		return nil, refuse("InvalidParameterValue", "At most 10 messages can be asked for, with a wait of at most 20 seconds.")
	}
	out := &sqs.ReceiveMessageOutput{}
	for _, m := range all {
		if !m.hiddenUntil.After(q.now) && len(out.Messages) < int(max(in.MaxNumberOfMessages, 1)) {
			m.hiddenUntil = q.now.Add(visibilityTimeout)
			out.Messages = append(out.Messages,
				types.Message{MessageId: &m.id, ReceiptHandle: &m.id, Body: &m.body,
					MD5OfBody: new(fmt.Sprintf("%x", md5.Sum([]byte(m.body))))})
		}
	}
	return out, nil
}

func deleteMessage(q *request, in *sqs.DeleteMessageInput) (*none, *apiError) {
	if address := aws.ToString(in.QueueUrl); q.queues[address] != nil {
		q.queues[address] = slices.DeleteFunc(q.queues[address], func(m *message) bool { return m.id == aws.ToString(in.ReceiptHandle) })
	}
	return &none{}, nil
}
