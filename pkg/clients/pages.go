package clients

import (
	"context"
	"errors"
	"reflect"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"
)

var errRepeatedToken = errors.New("the reply repeats a page token, so the list would never end; check the endpoint and any proxy")

// pageTokens holds the tokens that one listing has been given so far.
type pageTokens map[string]bool

type pageTokensKey struct{}

// trackingPages returns a context for one goroutine's listings, which checkPages then checks.
func trackingPages(ctx context.Context) context.Context {
	return context.WithValue(ctx, pageTokensKey{}, pageTokens{})
}

// checkPages is an SDK option that fails a listing whose token comes back. The SDK's
// paginators would either go round for ever, or stop and call the listing complete.
func checkPages(s *middleware.Stack) error {
	return s.Initialize.Add(middleware.InitializeMiddlewareFunc("CheckPages",
		func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleInitialize(ctx, in)
			seen, tracked := ctx.Value(pageTokensKey{}).(pageTokens)
			if err != nil || !tracked {
				return out, metadata, err
			}
			if nextToken(reflect.ValueOf(in.Parameters)) == "" {
				clear(seen) // A new listing begins.
			}
			token := nextToken(reflect.ValueOf(out.Result))
			if seen[token] {
				return out, metadata, errRepeatedToken
			}
			seen[token] = token != ""
			return out, metadata, nil
		}), middleware.After)
}

// nextToken reads an SDK input or output. They have this field, but no method that returns it.
func nextToken(message reflect.Value) string {
	field := message.Elem().FieldByName("NextToken")
	if !field.IsValid() {
		return ""
	}
	token, _ := reflect.TypeAssert[*string](field)
	return aws.ToString(token)
}

// PageSize is the most that a describe of Auto Scaling returns, and the most groups that it may name.
const PageSize = 100

type paginator[Output, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Output, error)
}

// EachPage visits pages until AWS gives no token, and returns how many there were.
func EachPage[Output, Options any](
	ctx context.Context, p paginator[Output, Options], visit func(Output), opts ...func(*Options),
) (int, error) {
	pages := 0
	for ; p.HasMorePages(); pages++ {
		page, err := p.NextPage(ctx, opts...)
		if err != nil {
			return pages, err
		}
		visit(page)
	}
	return pages, nil
}
