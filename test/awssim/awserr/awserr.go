// Package awserr matches AWS's errors in gomega assertions.
package awserr

import (
	"errors"
	"strings"

	"github.com/aws/smithy-go"
	"github.com/onsi/gomega/gcustom"
	"github.com/onsi/gomega/types"
)

// Of drops the output of an SDK call.
func Of[Output any](_ Output, err error) error { return err }

// HaveCode matches an error reply by its code and a fragment of its message.
func HaveCode(code, fragment string) types.GomegaMatcher {
	return gcustom.MakeMatcher(func(err error) (bool, error) {
		var api smithy.APIError
		return errors.As(err, &api) && api.ErrorCode() == code && strings.Contains(api.ErrorMessage(), fragment), nil
	}).WithTemplate("Expected\n    {{.Actual}}\n{{.To}} be {{.Data}}", code+" with \""+fragment+"\"")
}

// BeInvalid matches a ValidationError by a fragment of its message.
func BeInvalid(fragment string) types.GomegaMatcher { return HaveCode("ValidationError", fragment) }
