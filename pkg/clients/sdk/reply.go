package sdk

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// headSize is how much of a reply is read to tell whether it is AWS's.
const headSize = 2048

// A foreignReplyError is for a reply that something other than AWS made, such as a proxy.
// It says nothing of whether the call reached AWS.
type foreignReplyError struct {
	status int
	body   string
}

func (e *foreignReplyError) Error() string {
	return fmt.Sprintf("the reply is not AWS's: HTTP %d with %s; check the endpoint and any proxy", e.status, e.body)
}

// CheckReply is an SDK option. Without it the SDK reads an empty body or an HTML page
// as a success with nothing in it, which would mean "not found" or "created".
func CheckReply(s *middleware.Stack) error {
	return s.Deserialize.Add(middleware.DeserializeMiddlewareFunc("CheckReply",
		func(
			ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
		) (middleware.DeserializeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleDeserialize(ctx, in)
			if reply, ok := out.RawResponse.(*smithyhttp.Response); ok && err == nil {
				request, _ := in.Request.(*smithyhttp.Request)
				err = checkReply(middleware.GetOperationName(ctx), request.Header, reply.Response)
			}
			return out, metadata, err
		}), middleware.After)
}

// errorRoots are the root elements of AWS's errors.
var errorRoots = []string{"ErrorResponse", "Response", "Error"}

func checkReply(operation string, sent http.Header, reply *http.Response) error {
	body := bufio.NewReaderSize(reply.Body, headSize)
	head, err := body.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return errors.Join(&smithy.DeserializationError{Err: err}, reply.Body.Close())
	}
	if fromAWS(operation, sent, reply, head) {
		reply.Body = struct {
			io.Reader
			io.Closer
		}{body, reply.Body}
		return nil
	}
	_ = reply.Body.Close() // The reply is already an error.
	return &foreignReplyError{status: reply.StatusCode, body: describeBody(head, rootElement(head))}
}

// fromAWS judges a reply by the protocol of its request.
func fromAWS(operation string, sent http.Header, reply *http.Response, head []byte) bool {
	succeeded := reply.StatusCode/100 == http.StatusOK/100
	if strings.HasPrefix(sent.Get("Content-Type"), "application/x-www-form-urlencoded") {
		root := rootElement(head)
		return succeeded && root == operation+"Response" ||
			!succeeded && slices.Contains(errorRoots, root) && bytes.Contains(head, []byte("<Code>"))
	}
	// The protocols that use JSON or CBOR have no root element, and an empty body can be a success.
	marked := slices.ContainsFunc([]string{"X-Amzn-Requestid", "X-Amz-Request-Id", "X-Amzn-Errortype", "Smithy-Protocol"},
		func(name string) bool { return reply.Header.Get(name) != "" })
	return marked || bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && (succeeded || bytes.Contains(head, []byte(`"__type"`)))
}

func rootElement(head []byte) string {
	for d := xml.NewDecoder(bytes.NewReader(head)); ; {
		token, err := d.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

var pageTitle = regexp.MustCompile(`(?is)<title>(.*?)</title>`)

// describeBody quotes only a page's title. The rest may echo the request, with its session token.
func describeBody(head []byte, root string) string {
	kind, _, _ := strings.Cut(http.DetectContentType(head), ";")
	switch title := pageTitle.FindSubmatch(head); {
	case len(bytes.TrimSpace(head)) == 0:
		return "an empty body"
	case title != nil:
		return fmt.Sprintf("an HTML page titled %q", v1beta1.BoundedText(string(bytes.TrimSpace(title[1])), 80))
	case kind == "text/html" || strings.EqualFold(root, "html"):
		return "an HTML page"
	case root != "":
		return fmt.Sprintf("XML that starts with <%s>", v1beta1.BoundedText(root, 80))
	default:
		return "a body of type " + kind
	}
}
