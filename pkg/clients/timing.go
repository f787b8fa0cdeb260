package clients

import "time"

// Timing holds every interval that the provider works by.
type Timing struct {
	// Poll is how often everything is swept.
	Poll time.Duration

	// FirstRetry is the wait after one failure. It doubles up to MaxRetry.
	FirstRetry, MaxRetry time.Duration

	// Lag is how long AWS may take to list what it has accepted.
	Lag time.Duration
}

// DefaultTiming returns the production intervals for a poll interval.
func DefaultTiming(poll time.Duration) Timing {
	return Timing{Poll: poll, FirstRetry: time.Second, MaxRetry: 5 * time.Minute, Lag: 30 * time.Second}
}

// Backoff returns the wait after a number of failures in a row.
func (t Timing) Backoff(failures int) time.Duration {
	return min(t.FirstRetry<<min(max(failures-1, 0), 20), t.MaxRetry)
}

// readBackoff ends lower than Backoff: a retry costs one call for a whole batch.
// It does not end below the interval at which the same read is made when it works.
func (t Timing) readBackoff(failures int, every time.Duration) time.Duration {
	return min(t.Backoff(failures), max(t.MaxRetry/5, every))
}

// fast is the interval for what is launching, rolling out or being deleted.
func (t Timing) fast() time.Duration { return min(t.Poll/6, 5*time.Second) }

// spacing is the least time between two batches that are not full and cannot wait.
func (t Timing) spacing() time.Duration { return min(t.Poll/8, 250*time.Millisecond) }
