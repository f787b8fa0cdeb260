package awssim

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// A Fault disturbs matching calls. All faults that match a call apply, except
// that only the first of them may fail it.
//
// A call that was delayed is still carried out if its client has left meanwhile.
type Fault struct {
	// Match selects calls, and nil selects all. It runs without the lock, and
	// may run concurrently.
	Match func(Call) bool
	// Times is how many calls are affected. Zero means all, until removed.
	Times int

	// Code, if set, is the error to answer with. Message and Status default to
	// what AWS sends with that code.
	Code    string
	Message string
	Status  int
	// Drop closes the connection with no reply.
	Drop bool
	// Reply, if set, is sent in place of AWS's, as a proxy might.
	Reply *RawReply

	// Delay stalls the call, in real time.
	Delay time.Duration
	// Hook runs without the lock, so it may block or use the Sim.
	Hook func(Call)

	// AfterApply carries out the call and computes its reply first. The error,
	// drop, delay and hook then affect only the reply.
	AfterApply bool

	// Stale makes a describe answer from the state of this long ago.
	Stale time.Duration
	// BeforeLastWrite makes a describe show each group or template as it was
	// before the last write to it. One that was only ever created is missing.
	BeforeLastWrite bool
	// Absent makes a describe answer as if no group or template existed: lists
	// are empty, and a describe that needs one says that it is not found.
	Absent bool
	// Empty makes a describe that succeeds show nothing, in a well-formed reply.
	// Unlike Absent, it can show a group that exists as having no hooks.
	Empty bool
	// RepeatToken makes a describe that has pages serve the same page, with the
	// same NextToken, for ever.
	RepeatToken bool
}

// A RawReply is an HTTP reply that does not come from AWS.
type RawReply struct {
	// Status defaults to 200.
	Status int
	// ContentType is not sent if it is empty.
	ContentType string
	Body        string
}

func (f Fault) onlyForDescribes() bool {
	return f.Stale > 0 || f.BeforeLastWrite || f.Absent || f.Empty || f.RepeatToken
}

type injected struct {
	Fault
	used int
	gate <-chan struct{}
}

func (f *injected) fails() bool { return f.Code != "" || f.Status != 0 || f.Drop || f.Reply != nil }

func (f *injected) failure() *apiError {
	if f.Drop {
		return &apiError{code: CodeDropped}
	}
	if f.Reply != nil {
		return &apiError{code: CodeRawReply}
	}
	code := cmp.Or(f.Code, "InternalFailure")
	message := "The request has failed."
	switch code {
	case "Throttling":
		message = "Rate exceeded"
	case "RequestLimitExceeded":
		message = "Request limit exceeded."
	}
	return &apiError{code: code, message: cmp.Or(f.Message, message), status: f.Status}
}

// Operation is a Fault.Match for calls to any of the named operations.
func Operation(names ...string) func(Call) bool {
	return func(c Call) bool { return slices.Contains(names, c.Operation) }
}

// Inject adds a fault, until it is used up or removed.
func (s *Sim) Inject(f Fault) (remove func()) { return s.inject(&injected{Fault: f}) }

// HoldReply carries out the next matching call and holds back its reply until
// release is called or the client leaves. The channel is closed once it is held.
func (s *Sim) HoldReply(match func(Call) bool) (held <-chan struct{}, release func()) {
	reached, gate := make(chan struct{}), make(chan struct{})
	remove := s.inject(&injected{
		Fault: Fault{Match: match, Times: 1, AfterApply: true, Hook: func(Call) { close(reached) }},
		gate:  gate,
	})
	return reached, sync.OnceFunc(func() {
		remove()
		close(gate)
	})
}

func (s *Sim) inject(f *injected) (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, f)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.removeFault(f)
	}
}

func (s *Sim) removeFault(f *injected) {
	s.faults = slices.DeleteFunc(s.faults, func(other *injected) bool { return other == f })
}

// A disturbance is the faults that apply to one call.
type disturbance struct {
	faults  []*injected
	failing *injected
	distortion
}

// A distortion is how the reply to a describe departs from the truth.
type distortion struct {
	view        view
	empty       bool
	repeatToken bool
}

func (s *Sim) disturb(c Call) disturbance {
	s.mu.Lock()
	matching := slices.Clone(s.faults)
	s.mu.Unlock()
	matching = slices.DeleteFunc(matching, func(f *injected) bool {
		return f.onlyForDescribes() && (c.Write || c.Service == ServiceSTS) || f.Match != nil && !f.Match(c)
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	var d disturbance
	for _, f := range matching {
		if !slices.Contains(s.faults, f) || f.fails() && d.failing != nil {
			continue
		}
		if f.used++; f.used == f.Times {
			s.removeFault(f)
		}
		if f.fails() {
			d.failing = f
		}
		if f.Stale > 0 {
			d.view.at = s.now().Add(-f.Stale)
		}
		d.view.beforeLastWrite = d.view.beforeLastWrite || f.BeforeLastWrite
		d.view.absent = d.view.absent || f.Absent
		d.empty = d.empty || f.Empty
		d.repeatToken = d.repeatToken || f.RepeatToken
		d.faults = append(d.faults, f)
	}
	return d
}

// stall runs the delays and hooks on one side of the moment the call takes effect.
func (d disturbance) stall(ctx context.Context, c Call, afterApply bool) {
	for _, f := range d.faults {
		if f.AfterApply != afterApply {
			continue
		}
		sleep(ctx, f.Delay)
		if f.Hook != nil {
			f.Hook(c)
		}
		if f.gate != nil {
			select {
			case <-f.gate:
			case <-ctx.Done():
			}
		}
	}
}

func sleep(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
