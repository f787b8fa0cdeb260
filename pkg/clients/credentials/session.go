package credentials

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
)

const (
	fetchTimeout = 30 * time.Second
	// Renewal starts this long before expiry, or halfway through a shorter life.
	renewAhead = 5 * time.Minute
	// Credentials this close to expiry could lapse on their way to AWS.
	expiryMargin = 10 * time.Second
	// Credentials that look expired on arrival (a wrong clock) are still used this long.
	minLife = 5 * time.Second
	// Keys with no expiry can come from a file that is rotated.
	rereadEvery = 5 * time.Minute

	minRetry = 2 * time.Second
	maxRetry = time.Minute
)

// A session holds the credentials of one identity in one partition. Unlike the
// SDK's cache it remembers failures, and keeps serving good credentials while
// a renewal is slow or failing.
type session struct {
	fetch func(ctx context.Context, region string) (aws.Credentials, error)

	mu               sync.Mutex
	creds            aws.Credentials
	renewAt, lapseAt time.Time
	discardedAt      time.Time
	// fetching is closed when the running fetch ends. It is nil if none runs.
	fetching chan struct{}
	// failures are kept by region, so that one resource's bad region spoils no other's.
	failures map[string]failure
}

type failure struct {
	err     error
	delay   time.Duration
	retryAt time.Time
}

func newSession(fetch func(ctx context.Context, region string) (aws.Credentials, error)) *session {
	return &session{fetch: fetch, failures: map[string]failure{}}
}

// in returns a provider that asks this region's STS when it is the one to renew.
func (s *session) in(region string) aws.CredentialsProvider {
	return aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		for {
			creds, fetching, err := s.current(region)
			if fetching == nil {
				return creds, err
			}
			select {
			case <-fetching:
			case <-ctx.Done():
				return aws.Credentials{}, ctx.Err()
			}
		}
	})
}

// current returns credentials, or a fetch to wait for, or the last failure.
func (s *session) current(region string) (aws.Credentials, <-chan struct{}, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, last := time.Now(), s.failures[region]
	backingOff := now.Before(last.retryAt)
	if s.fetching == nil && !backingOff && !now.Before(s.renewAt) {
		s.fetching = make(chan struct{})
		go s.renew(region)
	}
	switch {
	case now.Before(s.lapseAt):
		return s.creds, nil, nil
	case backingOff:
		return aws.Credentials{}, nil, last.err
	default:
		return aws.Credentials{}, s.fetching, nil
	}
}

// renew runs on a context of its own, because many callers may be waiting for it.
func (s *session) renew(region string) {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	creds, err := s.fetch(ctx, region)

	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.fetching)
	s.fetching = nil
	now := time.Now()
	if err != nil {
		delay := min(max(2*s.failures[region].delay, minRetry), maxRetry)
		s.failures[region] = failure{err: err, delay: delay, retryAt: now.Add(delay)}
		return
	}
	clear(s.failures)
	life := rereadEvery + renewAhead
	if creds.CanExpire {
		life = max(creds.Expires.Sub(now)-expiryMargin, minLife)
	}
	s.creds, s.lapseAt = creds, now.Add(life)
	s.renewAt = s.lapseAt.Add(-min(renewAhead, life/2))
}

// rejections are how Auto Scaling and EC2 say that they do not accept the credentials at all.
var rejections = []string{"ExpiredToken", "InvalidClientTokenId", "RequestExpired", "AuthFailure"}

// Refused says whether AWS does not accept the credentials that a call was signed with.
func Refused(err error) bool {
	e, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(rejections, e.ErrorCode())
}

// watchCalls is an SDK option that discards credentials which AWS ends before their time.
func (s *session) watchCalls(stack *middleware.Stack) error {
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("DiscardRejectedCredentials",
		func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleInitialize(ctx, in)
			if Refused(err) {
				s.discard()
			}
			return out, metadata, err
		}), middleware.After)
}

// discard acts once in a while at most, because new credentials may be rejected too.
func (s *session) discard() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := time.Now(); now.Sub(s.discardedAt) >= maxRetry {
		s.discardedAt, s.renewAt, s.lapseAt = now, now, now
	}
}
