package credentials

import (
	"errors"
	"fmt"
	"io/fs"
	"net"

	"github.com/aws/smithy-go"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// An Error says why credentials could not be had, and what to do about it. Its
// message is stable and fit for a condition. It hides its cause, so that a
// refusal by STS is never taken for one by the service that was being called.
type Error struct {
	message string
	passes  bool
}

func (e *Error) Error() string { return e.message }

// Passes says whether the fault is expected to pass by itself, as a throttle does.
func (e *Error) Passes() bool { return e.passes }

// RetryableError tells the SDK not to retry: the session decides when to ask again.
func (*Error) RetryableError() bool { return false }

func newError(path, action string, cause error) *Error {
	return &Error{message: fmt.Sprintf("the provider config's %s: %s: %s", path, action, explain(cause)), passes: sdk.Passes(cause)}
}

// remedies stand in for AWS's own messages, which can hold times and parts of a token.
var remedies = map[string]string{
	"AccessDenied": "check that the role exists, that its trust policy allows this caller and external ID, " +
		"and that the caller may assume it",
	"InvalidClientTokenId":    "AWS does not know the access key in this region: replace the key, or enable the region",
	"SignatureDoesNotMatch":   "the secret access key is wrong, or this node's clock is",
	"ExpiredToken":            "the session token has expired: replace it",
	"ExpiredTokenException":   "the token has expired: replace it",
	"InvalidIdentityToken":    "check that the token's issuer and audience match an OIDC provider in the role's account",
	"IDPRejectedClaim":        "the identity provider rejected the token: replace it",
	"ValidationError":         "check the role's ARN and session name, and that externalID has at least two characters",
	"RegionDisabledException": "activate STS for this region in the account's settings",
}

// explain words a failure with nothing that varies between attempts.
func explain(err error) string {
	if e, ok := errors.AsType[smithy.APIError](err); ok {
		if remedy, ok := remedies[e.ErrorCode()]; ok {
			return e.ErrorCode() + ": " + remedy
		}
		return "AWS answered " + e.ErrorCode()
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Error()
	}
	if e, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up " + e.Name + ": check the region and the endpoint"
	}
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return "no answer in time: check the endpoint and the network"
	}
	// The layers above the root cause add request IDs and port numbers.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
