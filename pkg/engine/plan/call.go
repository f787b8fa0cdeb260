package plan

import (
	"context"
	"errors"
	"reflect"
	"strings"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go/middleware"
)

// NewStep returns a step that calls method, an expression such as Writer.PutWarmPool.
// The action completes "cannot ...".
func NewStep[W, I, O, Option any](
	action string, method func(W, context.Context, *I, ...Option) (*O, error), in *I, opts ...Option,
) Step[W] {
	s, _ := NewStepWithOutput(action, method, in, opts...)
	return s
}

// NewStepWithOutput also returns AWS's reply, which is filled in once the call has succeeded.
func NewStepWithOutput[W, I, O, Option any](
	action string, method func(W, context.Context, *I, ...Option) (*O, error), in *I, opts ...Option,
) (Step[W], *O) {
	output, id := new(O), ""
	call := func(ctx context.Context, w W) error {
		out, err := method(w, ctx, in, opts...)
		if id = RequestID(out, err); out != nil {
			*output = *out
		}
		return err
	}
	return Step[W]{
		Action:    action,
		Operation: strings.TrimSuffix(reflect.TypeFor[I]().Name(), "Input"),
		Call:      call,
		RequestID: func() string { return id },
	}, output
}

// RequestID returns AWS's ID for the request that ended with an output or an error.
func RequestID[O any](out *O, err error) string {
	if reply, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return reply.ServiceRequestID()
	}
	if out == nil {
		return ""
	}
	// Every output of the SDK has this field, but no method that returns it.
	metadata, _ := reflect.TypeAssert[middleware.Metadata](reflect.ValueOf(out).Elem().FieldByName("ResultMetadata"))
	id, _ := awsmiddleware.GetRequestIDMetadata(metadata)
	return id
}

// WholeResource is the path of a change that creates or deletes the AWS resource itself.
const WholeResource = "spec.forProvider"

// Creating returns the change of a step that creates the named AWS resource.
func Creating(name string) []Change {
	return []Change{{Path: WholeResource, Desired: name, Observed: Unset}}
}

// Deleting returns the change of a step that deletes the named AWS resource.
func Deleting(name string) []Change {
	return []Change{{Path: WholeResource, Desired: Unset, Observed: name}}
}

// Refusal returns a step that sends nothing, and fails with the message.
func Refusal[W any](action, message string, changes ...Change) Step[W] {
	return Step[W]{Action: action, Changes: changes, Call: func(context.Context, W) error { return errors.New(message) }}
}

// Paths returns the path of each change.
func Paths(changes []Change) []string {
	all := make([]string, len(changes))
	for i, c := range changes {
		all[i] = c.Path
	}
	return all
}
