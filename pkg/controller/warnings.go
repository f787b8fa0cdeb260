package controller

import (
	"context"
	"strings"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// quietAboutFinalizers logs the API server's warnings, except the one that it sends
// with each finalizer whose name has no path. Those names are Crossplane's, and
// resources that are already stored carry them.
type quietAboutFinalizers struct {
	next rest.WarningHandlerWithContext
}

func newWarningHandler() rest.WarningHandlerWithContext {
	return quietAboutFinalizers{next: log.NewKubeAPIWarningLogger(log.KubeAPIWarningLoggerOptions{Deduplicate: true})}
}

func (h quietAboutFinalizers) HandleWarningHeaderWithContext(ctx context.Context, code int, agent, message string) {
	if !strings.Contains(message, "prefer a domain-qualified finalizer name") {
		h.next.HandleWarningHeaderWithContext(ctx, code, agent, message)
	}
}
