package plan

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// An error's type says what it calls for. clients.ErrPending means to wait for a read. An error with
// a method Passes may say that it is retried, and then its resource is Reconciling. Any other
// needs a person, and its resource is Stalled.

type passing struct{ error }

func (e passing) Unwrap() error { return e.error }
func (passing) Passes() bool    { return true }

// Passing marks an error as one that is expected to pass without a person's help.
func Passing(err error) error { return passing{err} }

// Passes says whether every failure in err is expected to pass without a person's help.
func Passes(err error) bool {
	switch e := err.(type) { //nolint:errorlint // It unwraps one layer at a time, because every branch of a list counts.
	case nil:
		return true
	case interface{ Passes() bool }:
		return e.Passes()
	case interface{ Unwrap() []error }:
		return !slices.ContainsFunc(e.Unwrap(), func(err error) bool { return !Passes(err) })
	case kerrors.APIStatus:
		return kerrors.IsConflict(err) || kerrors.IsTooManyRequests(err) || e.Status().Code >= http.StatusInternalServerError
	case *url.Error:
		return true
	case interface{ Unwrap() error }:
		return e.Unwrap() != nil && Passes(e.Unwrap())
	}
	return errors.Is(err, context.DeadlineExceeded)
}

// An errorList reads as one bounded line.
type errorList []error

func (l errorList) Unwrap() []error { return l }

func (l errorList) Error() string {
	all := make([]string, len(l))
	for i, err := range l {
		all[i] = strings.TrimSuffix(err.Error(), ".")
	}
	return v1beta1.BoundedList(all, "; ", 5)
}

// Join is errors.Join for a condition's message: the result is one bounded line.
func Join(errs ...error) error {
	if errs = slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil }); len(errs) == 0 {
		return nil
	}
	return errorList(errs)
}
