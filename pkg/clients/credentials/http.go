package credentials

import (
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
)

// agentHTTP reaches the node's Pod Identity agent, which no proxy could.
var agentHTTP = awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.Proxy = nil }).Freeze()

// newHTTPClient returns the one client that all identities share. It is frozen, because
// the SDK would copy a BuildableClient, with its connection pool, for each service client.
func newHTTPClient() aws.HTTPClient {
	return awshttp.NewBuildableClient().
		WithTimeout(30 * time.Second).
		WithTransportOptions(func(t *http.Transport) { t.MaxIdleConns, t.MaxIdleConnsPerHost = 256, 64 }).
		Freeze()
}
