package nodes

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"k8s.io/client-go/rest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// tokenLife is short, because a token dies with the credentials that signed it. Signing costs no call.
const tokenLife = time.Minute

// eksAccess finds an EKS cluster and signs in to it with a group's own AWS credentials.
func eksAccess(account *clients.Account, name string) access {
	id := account.Credentials()
	return access{
		key:     accessKey(v1beta1.ClusterSourceEKS, id.Key, id.Config.Region, name),
		address: plan.Digest([]string{id.Config.Region, name}),
		config:  func(ctx context.Context) (*rest.Config, error) { return eksConfig(ctx, account, name) },
	}
}

func eksConfig(ctx context.Context, account *clients.Account, name string) (*rest.Config, error) {
	out, err := eks.NewFromConfig(account.Config("eks")).DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if err != nil {
		return nil, awsProblem("find the EKS cluster "+name+" (eks:DescribeCluster)", err)
	}
	cluster := plan.OrZero(out.Cluster)
	authority, err := base64.StdEncoding.DecodeString(aws.ToString(plan.OrZero(cluster.CertificateAuthority).Data))
	if err != nil || len(authority) == 0 || !isHTTPS(aws.ToString(cluster.Endpoint)) {
		return nil,
			&problem{reasonUnreachable, fmt.Sprintf("EKS shows no https endpoint with a certificate authority for the cluster %s", name)}
	}
	signer := sts.NewPresignClient(sts.NewFromConfig(account.Credentials().Config, func(o *sts.Options) {
		o.BaseEndpoint = nil // The cluster makes this call, and refuses any host but STS's own.
		o.APIOptions = append(o.APIOptions, smithyhttp.SetHeaderValue("x-k8s-aws-id", name),
			smithyhttp.SetHeaderValue("X-Amz-Expires", "60"))
	}))
	return &rest.Config{
		Host: *cluster.Endpoint, TLSClientConfig: rest.TLSClientConfig{CAData: authority},
		WrapTransport: func(next http.RoundTripper) http.RoundTripper { return &eksTransport{next: next, signer: signer} },
	}, nil
}

// An eksTransport adds EKS's token to requests. That is a signed URL of STS's
// GetCallerIdentity, which the cluster calls to learn who we are.
type eksTransport struct {
	next   http.RoundTripper
	signer *sts.PresignClient

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

func (t *eksTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	token, err := t.currentToken(req.Context())
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	return t.next.RoundTrip(req)
}

// WrappedRoundTripper lets client-go close the idle connections.
func (t *eksTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

func (t *eksTransport) currentToken(ctx context.Context) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Now().Before(t.renewAt) {
		return t.token, nil
	}
	signed, err := t.signer.PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", awsProblem("sign a token for EKS", err)
	}
	t.token, t.renewAt = "k8s-aws-v1."+base64.RawURLEncoding.EncodeToString([]byte(signed.URL)), time.Now().Add(tokenLife)
	return t.token, nil
}

// awsProblem words a failed call to AWS.
func awsProblem(request string, err error) *problem {
	p := &problem{reasonInvalidAccess, "cannot " + request + ": " + clients.Explain(err).Error()}
	switch {
	case clients.Code(err) == "AccessDeniedException":
		p.reason = reasonForbidden
	case plan.Passes(clients.Explain(err)) || clients.Code(err) == "ResourceNotFoundException": // The cluster may be on its way.
		p.reason = reasonUnreachable
	}
	return p
}
