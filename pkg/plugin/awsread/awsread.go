// Package awsread reaches AWS with the caller's own credentials, through clients that
// refuse to write, and words AWS's errors with their remedies.
package awsread

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// timing sends a batch almost at once, and never reads anything again by itself.
var timing = clients.Timing{Poll: 20 * time.Millisecond, FirstRetry: time.Hour, MaxRetry: 24 * time.Hour, Lag: time.Hour}

var validRegion = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-[0-9]+$`)

// Options say whose credentials to use, and how fast.
type Options struct {
	// Profile and Region override the SDK's default chain.
	Profile, Region string

	// CallsPerSecond limits each service of each region.
	CallsPerSecond float64
}

// A Session is the caller's access to AWS.
type Session struct {
	config aws.Config
	rate   float64
}

// Connect finds the caller's credentials and default region.
func Connect(ctx context.Context, o Options) (*Session, error) {
	if o.Region != "" && !validRegion.MatchString(o.Region) {
		return nil, fmt.Errorf("%q is not an AWS region: give one such as eu-west-1", o.Region)
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(o.Profile), config.WithRegion(o.Region),
		config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("cannot load the AWS configuration: %w; check --profile, AWS_PROFILE and ~/.aws/config", err)
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		const remedy = "set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run aws sso login"
		if strings.Contains(err.Error(), "IMDS") { // The chain's last resort.
			return nil, errors.New("no AWS credentials found: " + remedy)
		}
		return nil, fmt.Errorf("cannot get AWS credentials: %w; %s", clients.Explain(err), remedy)
	}
	// The rate limiter already waits after a throttle, so retries are many and quick.
	cfg.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = 8, 200*time.Millisecond, ratelimit.None
		})
	}
	cfg.APIOptions = append(cfg.APIOptions, refuseWrites)
	return &Session{config: cfg, rate: o.CallsPerSecond}, nil
}

// Region returns the default region, which may be empty.
func (s *Session) Region() string { return s.config.Region }

// Account returns the clients for a region. They last as long as ctx.
func (s *Session) Account(ctx context.Context, region string, options ...func(*middleware.Stack) error) *clients.Account {
	cfg := s.config.Copy()
	cfg.Region, cfg.APIOptions = region, slices.Concat(cfg.APIOptions, options)
	return clients.NewPool(ctx, timing, s.rate).Account(new(wake.Queue).Target(client.ObjectKey{}),
		credentials.Identity{Key: "caller", Config: cfg})
}

// reads matches the verbs with which AWS names the operations that change nothing.
var reads = regexp.MustCompile(`^(Describe|Get|List)[A-Z]`)

// refuseWrites stops any call that is not a read before a request is made of it.
func refuseWrites(s *middleware.Stack) error {
	return s.Serialize.Add(middleware.SerializeMiddlewareFunc("RefuseWrites",
		func(
			ctx context.Context, in middleware.SerializeInput, next middleware.SerializeHandler,
		) (middleware.SerializeOutput, middleware.Metadata, error) {
			if operation := middleware.GetOperationName(ctx); !reads.MatchString(operation) {
				return middleware.SerializeOutput{}, middleware.Metadata{}, fmt.Errorf("kubectl-asg never sends %s", operation)
			}
			return next.HandleSerialize(ctx, in)
		}), middleware.Before)
}

// ListGroups returns the groups that have the names or match the filters, without their instances.
func ListGroups(ctx context.Context, a *clients.Account, names []string, filters []types.Filter) ([]types.AutoScalingGroup, error) {
	var all []types.AutoScalingGroup
	pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(a.AutoScaling, &autoscaling.DescribeAutoScalingGroupsInput{
		AutoScalingGroupNames: names, Filters: filters, IncludeInstances: new(false), MaxRecords: new(int32(clients.PageSize)),
	})
	for seen := map[string]bool{}; pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, clients.Explain(err)
		}
		token := aws.ToString(page.NextToken)
		if seen[token] {
			return nil, errors.New("the list of groups repeats a page token, so it would never end; check the endpoint and any proxy")
		}
		seen[token], all = true, append(all, page.AutoScalingGroups...)
	}
	return all, nil
}

// WithRemedy adds what to do about an error from AWS, if that is known.
func WithRemedy(err error, region string) error {
	call, ok := errors.AsType[*smithy.OperationError](err)
	if !ok {
		return err
	}
	switch code := clients.Code(err); {
	case strings.HasPrefix(code, "AccessDenied") || code == "UnauthorizedOperation":
		service := strings.ToLower(strings.ReplaceAll(call.Service(), " ", ""))
		return fmt.Errorf("%w; allow %s:%s in the IAM policy of your own credentials", err, service, call.Operation())
	case strings.HasPrefix(code, "ExpiredToken") || code == "RequestExpired":
		return fmt.Errorf("%w; your AWS credentials have expired: sign in again", err)
	case code == "InvalidClientTokenId" || code == "AuthFailure" || code == "OptInRequired":
		return fmt.Errorf("%w; check your AWS credentials (AWS_PROFILE), and that the region %s is enabled for the account", err, region)
	case clients.Throttled(err):
		return fmt.Errorf("%w; try again with a lower --max-aws-rate", err)
	case code == "":
		return fmt.Errorf("%w; check the region (%s), the network and AWS_ENDPOINT_URL", err, region)
	}
	return err
}
