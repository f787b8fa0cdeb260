package clients

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	limiterBurst = 5
	lowestRate   = 1

	// After a throttle all calls pause, so that the bucket refills for its other
	// users. The rate then regains one step in each recovery interval.
	throttlePause    = time.Second
	recoveryInterval = 5 * time.Second
	recoverySteps    = 25
)

// A limiter paces the calls to one service of one account. AWS does not publish
// the size of the bucket that we share with cluster-autoscaler, so the limiter
// halves its rate on a throttle and regains it slowly. The SDK's adaptive mode
// has no ceiling, and would empty the bucket before it learns anything.
type limiter struct {
	ceiling rate.Limit
	bucket  *rate.Limiter

	mu          sync.Mutex
	pausedUntil time.Time
	adjusted    time.Time
}

func newLimiter(callsPerSecond float64) *limiter {
	return &limiter{ceiling: rate.Limit(callsPerSecond), bucket: rate.NewLimiter(rate.Limit(callsPerSecond), limiterBurst)}
}

func (l *limiter) wait(ctx context.Context) error {
	for {
		if err := l.bucket.Wait(ctx); err != nil {
			return context.DeadlineExceeded // Wait fails early if it would outlast ctx.
		}
		l.mu.Lock()
		pause := time.Until(l.pausedUntil)
		l.mu.Unlock()
		if pause <= 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (l *limiter) observe(throttled bool, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	limit := l.bucket.Limit()
	switch {
	case throttled && now.After(l.pausedUntil): // Calls already under way count as one throttle.
		l.pausedUntil, l.adjusted = now.Add(throttlePause), now
		l.bucket.SetLimit(max(limit/2, min(lowestRate, l.ceiling)))
		l.bucket.SetBurst(1)
	case !throttled && limit < l.ceiling && now.Sub(l.adjusted) >= recoveryInterval:
		steps := rate.Limit(now.Sub(l.adjusted) / recoveryInterval)
		l.adjusted = now
		l.bucket.SetLimit(min(limit+steps*l.ceiling/recoverySteps, l.ceiling))
		if l.bucket.Limit() == l.ceiling {
			l.bucket.SetBurst(limiterBurst)
		}
	}
}
