package credentials

import (
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
)

// agentHTTP reaches the node's Pod Identity agent, which no proxy could.
var agentHTTP = awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.Proxy = nil }).Freeze()

// newHTTPClient returns the one client that all identities share. It is not a
// BuildableClient, which the SDK would copy, with its connection pool, for each service client.
func newHTTPClient() aws.HTTPClient {
	return plainBodies{awshttp.NewBuildableClient().
		WithTimeout(30 * time.Second).
		WithTransportOptions(func(t *http.Transport) { t.MaxIdleConns, t.MaxIdleConnsPerHost = 256, 64 })}
}

// plainBodies hides the WriteTo of a request's body. The SDK closes the body as
// soon as a reply begins, after which WriteTo fails. If a nearby endpoint
// answers before net/http has finished with the body, that would cut off the reply.
type plainBodies struct{ aws.HTTPClient }

func (c plainBodies) Do(r *http.Request) (*http.Response, error) {
	if r.Body != nil && r.Body != http.NoBody {
		r.Body = struct{ io.ReadCloser }{r.Body}
	}
	return c.HTTPClient.Do(r)
}
