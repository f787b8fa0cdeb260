package awssim

import (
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
		HTTPClient:   awshttp.NewBuildableClient(),
		Retryer:      func() aws.Retryer { return aws.NopRetryer{} },
	}
}
