// Package eks stands in for the EKS cluster that the examples name, and reads user data as its nodes do.
package eks

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"k8s.io/client-go/rest"
)

// A Cluster is the cluster prod.
type Cluster struct{ server *httptest.Server }

// Start puts an endpoint before an API server. As with an access entry, whoever
// signs in there acts as the given user. It does not check the token: test/nodes does.
func Start(as *rest.Config) (*Cluster, error) {
	target, err := url.Parse(as.Host)
	if err != nil {
		return nil, fmt.Errorf("cannot parse the API server's address: %w", err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.FlushInterval, proxy.ErrorLog = -1, log.New(io.Discard, "", 0)
	if proxy.Transport, err = rest.TransportFor(as); err != nil {
		return nil, fmt.Errorf("cannot reach the API server: %w", err)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Authorization")
		proxy.ServeHTTP(w, r)
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, proxy.ErrorLog
	server.StartTLS()
	return &Cluster{server}, nil
}

// Stop cuts off the watches too.
func (c *Cluster) Stop() {
	c.server.CloseClientConnections()
	c.server.Close()
}

// Beside answers DescribeCluster, and leaves every other call to aws.
func (c *Cluster) Beside(aws http.Handler) http.Handler {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.server.Certificate().Raw})
	mux := http.NewServeMux()
	mux.Handle("/", aws)
	mux.HandleFunc("GET /clusters/prod", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"cluster": {"endpoint": %q, "certificateAuthority": {"data": %q}}}`, c.server.URL,
			base64.StdEncoding.EncodeToString(authority))
	})
	return mux
}
