package credentials

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	. "github.com/onsi/gomega"
)

// These tests run on synctest's clock, where a sleep takes no real time.

var errDenied = errors.New("denied")

// An issuer numbers the credentials it gives out. Each call takes a second.
type issuer struct {
	life   time.Duration
	calls  atomic.Int32
	broken atomic.Bool
}

func (i *issuer) fetch(ctx context.Context, region string) (aws.Credentials, error) {
	n := i.calls.Add(1)
	time.Sleep(time.Second)
	if i.broken.Load() || region == "eu-typo-1" {
		return aws.Credentials{}, errDenied
	}
	return aws.Credentials{AccessKeyID: strconv.Itoa(int(n)), CanExpire: true, Expires: time.Now().Add(i.life)}, ctx.Err()
}

func inBubble(t *testing.T, life time.Duration, test func(g Gomega, i *issuer, s *session)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		i := &issuer{life: life}
		defer time.Sleep(time.Minute) // Lets a renewal end.
		test(NewWithT(t), i, newSession(i.fetch))
	})
}

func TestCallsFollowExpiry(t *testing.T) {
	inBubble(t, time.Hour, func(g Gomega, i *issuer, s *session) {
		var wg sync.WaitGroup
		for n := range 200 {
			wg.Go(func() {
				provider := s.in("eu-west-" + strconv.Itoa(n%3))
				for poll := range 3 * 60 {
					asked := time.Now()
					creds, err := provider.Retrieve(context.Background())
					if err != nil || !creds.Expires.After(time.Now()) || (poll > 0 && time.Since(asked) > 0) {
						t.Errorf("poll %d: waited %s for credentials that expire at %s: %v", poll, time.Since(asked), creds.Expires, err)
					}
					time.Sleep(time.Minute)
				}
			})
		}
		wg.Wait()
		g.Expect(i.calls.Load()).To(BeEquivalentTo(4), "three hours need the first credentials and three renewals")
	})
}

func TestAFailingSourceIsAskedEverLessOften(t *testing.T) {
	inBubble(t, time.Hour, func(g Gomega, i *issuer, s *session) {
		i.broken.Store(true)
		for end := time.Now().Add(15 * time.Minute); time.Now().Before(end); time.Sleep(time.Second) {
			g.Expect(s.in("eu-west-1").Retrieve(context.Background())).Error().To(MatchError(errDenied))
		}
		g.Expect(i.calls.Load()).To(BeNumerically("<=", 20))

		i.broken.Store(false)
		time.Sleep(maxRetry)
		g.Expect(s.in("eu-west-1").Retrieve(context.Background())).Error().NotTo(HaveOccurred())
	})
}

func TestGoodCredentialsOutliveAFailedRenewal(t *testing.T) {
	inBubble(t, time.Hour, func(g Gomega, i *issuer, s *session) {
		provider := s.in("eu-west-1")
		first, err := provider.Retrieve(context.Background())
		g.Expect(err).NotTo(HaveOccurred())
		i.broken.Store(true)
		for time.Sleep(56 * time.Minute); time.Until(first.Expires) > expiryMargin; time.Sleep(time.Second) {
			g.Expect(provider.Retrieve(context.Background())).To(Equal(first))
		}
		g.Expect(i.calls.Load()).To(BeNumerically(">", 1))
		g.Expect(provider.Retrieve(context.Background())).Error().To(MatchError(errDenied))
	})
}

func TestACallerThatGivesUpSpoilsNothing(t *testing.T) {
	inBubble(t, time.Hour, func(g Gomega, i *issuer, s *session) {
		hasty, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		defer cancel()
		g.Expect(s.in("eu-west-1").Retrieve(hasty)).Error().To(MatchError(context.DeadlineExceeded))
		g.Expect(s.in("eu-west-1").Retrieve(context.Background())).To(HaveField("AccessKeyID", "1"))
		g.Expect(i.calls.Load()).To(BeEquivalentTo(1))
	})
}

func TestOneBadRegionSpoilsNoOther(t *testing.T) {
	inBubble(t, time.Hour, func(g Gomega, _ *issuer, s *session) {
		go s.in("eu-typo-1").Retrieve(context.Background()) //nolint:errcheck // Only its effect on the other region matters.
		synctest.Wait()
		g.Expect(s.in("eu-west-1").Retrieve(context.Background())).To(HaveField("AccessKeyID", "2"))
	})
}

func TestAWrongClockDoesNotFloodTheSource(t *testing.T) {
	inBubble(t, -time.Hour, func(g Gomega, i *issuer, s *session) {
		for range 1000 {
			g.Expect(s.in("eu-west-1").Retrieve(context.Background())).To(HaveField("AccessKeyID", "1"))
		}
		g.Expect(i.calls.Load()).To(BeEquivalentTo(1))
	})
}
