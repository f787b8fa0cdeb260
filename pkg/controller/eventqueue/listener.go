package eventqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// Actions are the IAM actions that a queue needs.
var Actions = []string{"sqs:DeleteMessage", "sqs:ReceiveMessage"}

const (
	// These are the most that SQS allows.
	waitSeconds, batchSize = 20, 10
	// emptySpacing keeps a server that does not wait from being flooded.
	emptySpacing = 250 * time.Millisecond
)

// A listener reads one queue of one config.
type listener struct {
	Options
	queue v1beta1.EventQueue
	// config is woken when the queue starts or stops to work.
	config wake.Target
	// user stands for the listener in the pools of credentials and accounts.
	user wake.Target
	// failure is nil until the queue has been tried, and then empty while it works.
	failure atomic.Pointer[string]
	// undeleted is the error of the last deletions.
	undeleted error
}

func (l *listener) run(ctx context.Context) {
	defer l.Pool.Forget(l.user)
	defer l.Credentials.Forget(l.user)
	for failures := 0; ctx.Err() == nil; {
		begun := time.Now()
		// A long poll of an empty queue would leave it unknown for 20 seconds whether the queue works.
		handled, err := l.poll(ctx, failures == 0 && l.failure.Load() != nil)
		failure, pause := "", time.Duration(0)
		if failures++; err == nil {
			failures = 0
		} else {
			pause = min(l.Timing.Backoff(failures), l.Timing.Lag)
		}
		if err = cmp.Or(err, l.undeleted); err != nil {
			failure = fmt.Sprintf("%s: %v", l.queue.URL, err)
		}
		if handled == 0 {
			pause = max(pause, emptySpacing-time.Since(begun))
		}
		if before := l.failure.Swap(&failure); before == nil || *before != failure {
			l.config.Wake()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// poll handles one batch of messages, and deletes them all.
func (l *listener) poll(ctx context.Context, wait bool) (handled int, err error) {
	account, err := l.account(ctx)
	if err != nil {
		return 0, err
	}
	// The account's pace is left out: SQS has no such limit, and a burst of warnings must not wait.
	client := sqs.NewFromConfig(account.Credentials().Config, func(o *sqs.Options) { o.DisableMessageChecksumValidation = true })
	in := &sqs.ReceiveMessageInput{QueueUrl: &l.queue.URL, MaxNumberOfMessages: batchSize, WaitTimeSeconds: 1}
	if wait {
		in.WaitTimeSeconds = waitSeconds
	}
	out, err := client.ReceiveMessage(ctx, in)
	if err != nil {
		return 0, fmt.Errorf("cannot receive messages (sqs:ReceiveMessage): %w", clients.Explain(err))
	}
	if err := l.deliver(ctx, account, out.Messages); err != nil {
		return 0, err
	}
	var deletions errgroup.Group
	for _, m := range out.Messages {
		deletions.Go(func() error {
			_, err := client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: &l.queue.URL, ReceiptHandle: m.ReceiptHandle})
			if err != nil {
				return fmt.Errorf("cannot delete messages (sqs:DeleteMessage): %w", clients.Explain(err))
			}
			return nil
		})
	}
	// A message that is not deleted comes back, so an empty batch does not show that deleting works again.
	if err := deletions.Wait(); len(out.Messages) > 0 {
		l.undeleted = err
	}
	return len(out.Messages), nil
}

// awsQueue matches the URL of a queue in any of AWS's partitions.
var awsQueue = regexp.MustCompile(`^https://sqs(-fips)?\.[a-z0-9-]+\.(amazonaws\.(com|com\.cn|eu)|api\.aws)/[0-9]{12}/[\w.-]+$`)

// account is the one that the config's groups in the region use too. It is looked up each time, so that a new Secret takes effect.
func (l *listener) account(ctx context.Context) (*clients.Account, error) {
	user, kind := &v1beta1.AutoScalingGroup{}, v1beta1.ClusterProviderConfigKind
	if user.Namespace = l.config.Namespace; user.Namespace != "" {
		kind = v1beta1.ProviderConfigKind
	}
	user.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: kind, Name: l.config.Name})
	id, err := l.Credentials.Resolve(ctx, l.user, user, l.queue.Region)
	if err != nil {
		return nil, err
	}
	atEndpoint := id.Config.BaseEndpoint != nil && strings.HasPrefix(l.queue.URL, strings.TrimSuffix(*id.Config.BaseEndpoint, "/")+"/")
	if kind == v1beta1.ProviderConfigKind && !atEndpoint && !awsQueue.MatchString(l.queue.URL) {
		return nil, errors.New("a ProviderConfig cannot name a queue outside AWS: use the URL that SQS gives, or a ClusterProviderConfig")
	}
	return l.Pool.Account(l.user, id), nil
}

// deliver has the groups that the messages are about read again. Only a Spot warning is believed.
func (l *listener) deliver(ctx context.Context, account *clients.Account, batch []types.Message) error {
	for _, raw := range batch {
		m := parse(plan.OrZero(raw.Body))
		scope, subjects := nodes.Scope{Config: l.config.NamespacedName, Account: m.Account, Region: m.Region}, m.subjects()
		if len(subjects) == 0 || m.Region != l.queue.Region {
			continue
		}
		if m.isSpotWarning() {
			l.Warnings.Add(scope, m.Detail.InstanceID, m.Time)
		}
		err := l.EachGroup(ctx, func(g *v1beta1.AutoScalingGroup) {
			if nodes.ScopeOf(g, g.Status.AtProvider.ARN) == scope {
				prompt(account, engine.AWSName(g), m, subjects)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// prompt has a group read again, if the message is about it.
func prompt(account *clients.Account, name string, m message, subjects map[string]bool) {
	groups := clients.Groups.In(account)
	if !subjects[name] &&
		!slices.ContainsFunc(plan.OrZero(groups.Last(name)).Members, func(i sdk.Instance) bool { return subjects[i.ID] }) {
		return
	}
	switch groups.Prompt(name); {
	case m.isHealthEvent():
		nodes.ScheduledEvents.In(account).Prompt(clients.WholeRegion)
	case m.isChange():
		for _, cache := range account.Watches() {
			cache.Prompt(name)
		}
	}
}
