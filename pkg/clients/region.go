package clients

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/aws/smithy-go/middleware"
)

// A regionalError ended a call to one region.
type regionalError struct {
	error

	region string
}

func (e regionalError) Unwrap() error { return e.error }

// markRegion returns an SDK option that lets Explain tell which region a call went to.
func markRegion(region string) func(*middleware.Stack) error {
	m := middleware.InitializeMiddlewareFunc("MarkRegion",
		func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleInitialize(ctx, in)
			if err != nil {
				err = regionalError{error: err, region: region}
			}
			return out, metadata, err
		})
	return func(s *middleware.Stack) error { return s.Initialize.Add(m, middleware.After) }
}

// regionOf returns the region of the call that failed, or nothing if that is not known.
func regionOf(err error) string {
	e, _ := errors.AsType[regionalError](err)
	return e.region
}

// Auto Scaling has one error code for nearly everything, so its wording is what tells.
// It often calls something invalid when it cannot find it.
var saysMissing = regexp.MustCompile(
	`(?i)not ?(be )?found|not exist|n't exist|nonexistent|no such|they exist|unable to find|could not find|` +
		`valid fully-formed launch template|(subnet|group|balancer|topic|zone|ARN)s?\b.* (invalid|not (be )?valid)`)

// WithRegion adds the region to a text by AWS if it says that something is missing. AWS
// does not say where it looked, and an ID from another region is a common cause.
func WithRegion(text, region string) string {
	if region == "" || !saysMissing.MatchString(text) {
		return text
	}
	return strings.TrimSuffix(text, ".") + " (in region " + region + ")"
}
