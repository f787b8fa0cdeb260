package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// KnownAccount prefers the status, because a restore can bring back an old record.
func (p *Planning[R, S, W]) KnownAccount() string { return cmp.Or(p.AccountID, p.Record.Account) }

// FoundIn notes that AWS lists the resource, and checks the account in an ARN that it showed.
func (p *Planning[R, S, W]) FoundIn(shown string) error {
	p.Listed = true
	return p.checkAccount(AccountOf(shown))
}

// NotFound notes that AWS does not list the resource. It could be missing only because
// the credentials are another account's, which STS tells.
func (p *Planning[R, S, W]) NotFound(ctx context.Context) error {
	known, creating := p.KnownAccount(), p.MayCreate && !p.Deleting
	if ObservesOnly(p.Resource) || known == "" && !creating || p.Deleting && p.Memory.presence.ending {
		p.unlisted = true
		return nil
	}
	account, err := p.Reader.Account.ID(ctx)
	switch {
	case err == nil:
	case known == "" || p.Memory.presence.listed:
		account = known // A network without STS must not stop what needs no proof.
	default:
		if account = p.movingTo(); account == "" {
			return fmt.Errorf(
				"cannot ask STS whether the credentials are still for AWS account %s: %w; if they are, set the annotation %s to %q",
				known, err, v1beta1.AnnotationMoveToAccount, known)
		}
	}
	err = p.checkAccount(account)
	p.unlisted = err == nil
	return err
}

// checkAccount refuses any account but the known one, until a person asks for the move.
func (p *Planning[R, S, W]) checkAccount(account string) error {
	switch known := p.KnownAccount(); {
	case ObservesOnly(p.Resource):
		return nil
	case known == "" || account == "" || known == account:
	case p.movingTo() == account:
		p.AccountID, p.Record, p.recorded = "", plan.Record{Name: p.Name, Named: p.Record.Named}, true
	default:
		return Problem{"AccountChanged", fmt.Errorf(
			"%q is in AWS account %s, but spec.providerConfigRef now gives account %s, so nothing is written; restore the credentials, "+
				"or set the annotation %s to %q to move there and leave behind what is in %[2]s",
			p.Name, known, account, v1beta1.AnnotationMoveToAccount, account)}
	}
	p.Account = cmp.Or(account, p.KnownAccount())
	return nil
}

func (p *Planning[R, S, W]) movingTo() string {
	return p.Resource.GetAnnotations()[v1beta1.AnnotationMoveToAccount]
}

// AccountOf returns the account in an ARN.
func AccountOf(text string) string {
	parsed, _ := arn.Parse(text) // What is no ARN has no account.
	return parsed.AccountID
}
