package clients

import (
	"context"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// identityTimeout is short, because a network may have no route to STS and workers wait for it.
const identityTimeout = 5 * time.Second

// An identity is STS's last answer to which AWS account a set of credentials belongs to.
type identity struct {
	sts *sts.Client

	mu      sync.Mutex
	id      string
	err     error
	expires time.Time
}

// ID returns the number of the AWS account. The answer, or the failure, is shared for
// a short while only: the same provider config can come to give another account.
func (a *Account) ID(ctx context.Context) (string, error) {
	i := &a.identity
	i.mu.Lock()
	defer i.mu.Unlock()
	if time.Now().Before(i.expires) {
		return i.id, i.err
	}
	ctx, cancel := context.WithTimeout(ctx, identityTimeout)
	defer cancel()
	out, err := i.sts.GetCallerIdentity(ctx, nil)
	if i.id, i.err, i.expires = "", Explain(err), time.Now().Add(a.timing.Lag); err == nil {
		i.id = aws.ToString(out.Account)
	}
	return i.id, i.err
}
