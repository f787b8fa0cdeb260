package awssim

import (
	"crypto/sha256"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/wire"
)

// A replay is the first successful call with a client token.
type replay struct {
	params [sha256.Size]byte
	render func() []byte
}

// idempotent answers a repeated client token with the first reply. A token
// never expires, and outlives what it created.
func idempotent(run handler) handler {
	return func(q *request, p wire.Protocol) (func() []byte, *apiError) {
		token := q.call.Params.Get("ClientToken")
		if token == "" {
			return run(q, p)
		}
		if len(token) > 128 {
			return nil, refuse("InvalidParameterValue", "The client token is limited to 128 characters.")
		}
		key, params := childKey(q.call.Operation, token), sha256.Sum256([]byte(q.call.Params.Encode()))
		if first, ok := q.clientTokens[key]; ok {
			if first.params != params {
				return nil, refuse("IdempotentParameterMismatch", "The client token '%s' was already used with other parameters.", token)
			}
			return first.render, nil
		}
		render, err := run(q, p)
		if err == nil {
			q.clientTokens[key] = replay{params, render}
		}
		return render, err
	}
}
