package clients

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// Code returns the error code that AWS answered with, if it answered.
func Code(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// Throttled says whether AWS asked us to slow down.
func Throttled(err error) bool {
	_, ok := retry.DefaultThrottleErrorCodes[Code(err)]
	return ok
}

// Rejected says whether AWS certainly did not carry out a write. A throttle or
// a taken name does not prove that: an earlier attempt may have gone through.
func Rejected(err error) bool {
	r, ok := errors.AsType[*smithyhttp.ResponseError](err)
	return ok && r.Response != nil && r.Response.Response != nil && r.HTTPStatusCode()/100 == http.StatusBadRequest/100 &&
		Code(err) != "" && !Throttled(err) && !NameTaken(err)
}

// Denied says whether IAM does not allow a call.
func Denied(err error) bool {
	return strings.HasPrefix(Code(err), "AccessDenied") || Code(err) == "UnauthorizedOperation"
}

// NameTaken says whether AWS refused to create something because it exists.
func NameTaken(err error) bool { return strings.Contains(Code(err), "AlreadyExists") }

// MayTakePart says whether AWS might accept a part of a request that it refused. One
// value can be invalid, forbidden by IAM, or have to wait for a refresh.
func MayTakePart(err error) bool {
	return Rejected(err) && !credentials.Refused(err) && !wholeGroupBusy(err) || Code(err) == "ServiceLinkedRoleFailure"
}

// Transient says whether an error may pass by itself: a throttle, a fault in AWS or the network.
func Transient(err error) bool {
	_, noCredentials := errors.AsType[*credentials.Error](err)
	return !noCredentials && !Rejected(err)
}

// Invalid says whether AWS refused a value in the request, or that it is too much.
func Invalid(err error) bool {
	return (Code(err) == "ValidationError" || Code(err) == "LimitExceeded") && !wholeGroupBusy(err)
}

// Busy says whether a write must wait for something that AWS is doing.
func Busy(err error) bool {
	return slices.Contains([]string{"InstanceRefreshInProgress", "ScalingActivityInProgress", "ResourceInUse", "ResourceContention"},
		Code(err)) ||
		mentions(err, "active instance refresh") || wholeGroupBusy(err)
}

// wholeGroupBusy says whether AWS would refuse any request of this sort for now.
func wholeGroupBusy(err error) bool {
	return mentions(err, "pending delete") || mentions(err, "too many load balancers")
}

// NoLifecycleAction says whether a hook does not hold an instance: not yet, or not any more.
func NoLifecycleAction(err error) bool { return mentions(err, "no active lifecycle action") }

// GroupMissing says whether a call about a group's children found no such group.
func GroupMissing(err error) bool { return mentions(err, "not found") }

func mentions(err error, fragment string) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && api.ErrorCode() == "ValidationError" && strings.Contains(strings.ToLower(api.ErrorMessage()), fragment)
}

type explained struct {
	message string
	cause   error
}

func (e *explained) Error() string { return e.message }
func (e *explained) Unwrap() error { return e.cause }

// Passes says whether the fault is expected to pass without a person's help.
func (e *explained) Passes() bool {
	if c, ok := errors.AsType[*credentials.Error](e.cause); ok {
		return c.Passes()
	}
	// A new instance profile takes some seconds to reach EC2, and a deleted group's name some to come free.
	waits := func(api smithy.APIError) bool {
		text := strings.ToLower(api.ErrorMessage())
		return strings.Contains(text, "invalid iam instance profile") || strings.Contains(text, "pending delete")
	}
	api, answered := errors.AsType[smithy.APIError](e.cause)
	return sdk.Passes(e.cause) || Busy(e.cause) || answered && waits(api) || errors.Is(e.cause, errRepeatedToken)
}

// Explain rewords an SDK error for a condition: the same fault always reads the
// same, with no request ID, time, port or credential. It can still be classified.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	return &explained{message: explain(err), cause: err}
}

func explain(err error) string {
	if e, ok := errors.AsType[*credentials.Error](err); ok {
		return e.Error()
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		if strings.Contains(api.ErrorCode(), "Signature") {
			// AWS quotes the signed request, with its session token.
			return api.ErrorCode() + ": AWS refused the request's signature; check the secret access key and the clock"
		}
		return WithRegion(strings.TrimSuffix(api.ErrorCode()+": "+sdk.Scrub(api.ErrorMessage()), ": "), regionOf(err))
	}
	if timeout, ok := errors.AsType[net.Error](err); errors.Is(err, context.DeadlineExceeded) || ok && timeout.Timeout() {
		return "AWS did not answer in time"
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot reach AWS: cannot look up " + dns.Name
	}
	// Starting from this one skips the SDK's remark that it has run out of retries.
	if unsent, ok := errors.AsType[*smithyhttp.RequestSendError](err); ok {
		return "cannot reach AWS: " + sdk.Scrub(root(unsent).Error())
	}
	return sdk.Scrub(root(err).Error())
}

func root(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// UnlessRejected returns nil if AWS refused a call, and otherwise explains its error.
func UnlessRejected(err error) error {
	if Rejected(err) {
		return nil
	}
	return Explain(err)
}
