package clients

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"
)

// A retriedError ended a call that the SDK sent more than once.
type retriedError struct{ error }

func (e retriedError) Unwrap() error { return e.error }

// markRetries is an SDK option that lets NameTakenBefore tell whether a call was retried.
func markRetries(s *middleware.Stack) error {
	return s.Initialize.Add(middleware.InitializeMiddlewareFunc("MarkRetries",
		func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleInitialize(ctx, in)
			if attempts, _ := retry.GetAttemptResults(metadata); err != nil && len(attempts.Results) > 1 {
				err = retriedError{err}
			}
			return out, metadata, err
		}), middleware.After)
}

// NameTakenBefore says whether a name was taken before a create was sent. After a retry,
// the call's own first attempt may have taken it.
func NameTakenBefore(err error) bool {
	_, retried := errors.AsType[retriedError](err)
	return NameTaken(err) && !retried
}
