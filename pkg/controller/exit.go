package controller

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An earlyExit ends a reconcile from inside Observe, with no word from the managed reconciler.
//
// That reconciler cannot be told "not yet": whatever Observe returns, it goes on to
// set Synced, and often to record an event. But the engine often has nothing to say,
// as while a read is pending, or has already said it better. So Observe returns an
// error, and the event and status that the managed reconciler makes of it are dropped.
type earlyExit struct {
	taken bool

	// err is the reconcile's real error, if any.
	err error
}

// now returns the error for Observe to return.
func (x *earlyExit) now(err error) error {
	x.taken, x.err = true, err
	return errors.New("nothing more to do in this reconcile")
}

func (x *earlyExit) recorder(r event.Recorder) event.Recorder {
	return filteredRecorder{Recorder: r, keep: func(event.Event) bool { return !x.taken }}
}

func (x *earlyExit) client(c client.Client) client.Client { return exitClient{Client: c, exit: x} }

type exitClient struct {
	client.Client

	exit *earlyExit
}

func (c exitClient) Status() client.SubResourceWriter {
	if c.exit.taken {
		return statusWriter{save: func(context.Context) error { return nil }}
	}
	return c.Client.Status()
}
