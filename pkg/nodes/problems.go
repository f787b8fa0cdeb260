package nodes

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"syscall"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// The reasons of the ClusterReachable condition.
const (
	reasonConnected     xpv2.ConditionReason = "Connected"
	reasonInvalidAccess xpv2.ConditionReason = "InvalidAccess"
	reasonUnreachable   xpv2.ConditionReason = "Unreachable"
	reasonUnauthorized  xpv2.ConditionReason = "Unauthorized"
	reasonForbidden     xpv2.ConditionReason = "Forbidden"
	reasonNoNodes       xpv2.ConditionReason = "NoNodes"
)

// NeedsPerson says whether a reason of ClusterReachable lasts until a person acts.
func NeedsPerson(reason xpv2.ConditionReason) bool {
	return reason == reasonInvalidAccess || reason == reasonUnauthorized || reason == reasonForbidden
}

const maxReply = 300

// A problem is why a cluster cannot be used as it must be.
type problem struct {
	reason  xpv2.ConditionReason
	message string
}

func (p *problem) Error() string { return p.message }

// explain words a failed request, such as "list nodes". The same fault always reads the
// same. Only the API server's own errors are quoted: a tenant chooses the address, and
// must not learn what another server there replies.
func explain(request string, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	reason, cause := reasonUnreachable, "the reply is not a Kubernetes API server's"
	status, answered := errors.AsType[*kerrors.StatusError](err)
	timeout, isNetwork := errors.AsType[net.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	_, unsent := errors.AsType[*url.Error](err)
	switch {
	case kerrors.IsUnauthorized(err):
		reason, cause = reasonUnauthorized, "the cluster does not accept the credentials"
	case answered && kerrors.IsUnexpectedServerError(err):
		cause = fmt.Sprintf("the reply is HTTP %d", status.ErrStatus.Code)
	case answered:
		cause = v1beta1.BoundedText(status.ErrStatus.Message, maxReply)
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) || isNetwork && timeout.Timeout():
		cause = "the cluster did not answer in time"
	case untrusted:
		cause = "the cluster's certificate is not trusted"
	case unknownHost:
		cause = "the cluster's host name cannot be looked up"
	case errors.Is(err, syscall.ECONNREFUSED):
		cause = "the connection was refused"
	case unsent:
		cause = "the connection failed"
	}
	if kerrors.IsForbidden(err) {
		reason = reasonForbidden
	}
	return &problem{reason, "cannot " + request + ": " + cause}
}
