package sdk

import (
	"context"
	"errors"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// Passes says whether an error of the SDK is a throttle, or a fault in AWS or on the way there.
func Passes(err error) bool {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		_, throttled := retry.DefaultThrottleErrorCodes[api.ErrorCode()]
		reply, _ := errors.AsType[*smithyhttp.ResponseError](err)
		// AWS sends the code for a role that cannot be made as a fault of its own.
		faulty := reply != nil && reply.HTTPStatusCode() >= http.StatusInternalServerError && api.ErrorCode() != "ServiceLinkedRoleFailure"
		return throttled || faulty || slices.Contains([]string{"RequestTimeout", "IDPCommunicationError"}, api.ErrorCode())
	}
	_, foreign := errors.AsType[*foreignReplyError](err)
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	_, cutOff := errors.AsType[*smithy.DeserializationError](err)
	_, network := errors.AsType[*net.OpError](err)
	return foreign || unsent || cutOff || network || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}

const maxMessage = 600

var volatile = regexp.MustCompile(`(?i)[;,(]? ?\(?request ?id:? [0-9a-z-]+\)?` +
	`| ?encoded authorization failure message: \S+` +
	`| ?(at )?\d{4}-?\d\d-?\d\dT\d\d:?\d\d:?\d\d(\.\d+)?Z`)

// Scrub takes what differs from one attempt to the next out of a text by AWS, and bounds it.
func Scrub(text string) string {
	return v1beta1.BoundedText(strings.TrimSpace(volatile.ReplaceAllString(text, "")), maxMessage)
}
