package awssim

import (
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// ClientConfig configures SDK clients for a simulator's URL. It takes nothing
// from the environment, and its clients never retry, so one call is one Call.
func ClientConfig(url, region, accessKeyID string) aws.Config {
	return aws.Config{
		BaseEndpoint: &url,
		Region:       region,
		Credentials:  credentials.NewStaticCredentialsProvider(accessKeyID, "simulated", ""),
		HTTPClient:   plainBodies{awshttp.NewBuildableClient()},
		Retryer:      func() aws.Retryer { return aws.NopRetryer{} },
	}
}

// plainBodies avoids a race that only a very fast server loses. The SDK closes
// a request's body once the reply begins. If net/http has yet to check that
// body for leftovers, its WriteTo fails with io.EOF, and net/http closes the
// connection under the reply. Without WriteTo it sees an ordinary end.
type plainBodies struct{ aws.HTTPClient }

func (c plainBodies) Do(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		r.Body = struct{ io.ReadCloser }{r.Body}
	}
	return c.HTTPClient.Do(r)
}
