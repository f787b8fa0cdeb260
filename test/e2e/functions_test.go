//go:build e2e

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"testing"
	"time"

	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func serveFunctions(t *testing.T, c *cluster, r registry) {
	t.Helper()
	// function-go-templating serves metrics on every interface at port 8080 and
	// has no flag against it, but does without if the port is taken.
	if l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:8080"); err == nil {
		t.Cleanup(func() { l.Close() })
	}
	serveFunction(t, c, r, templatingPackage)
	serveFunction(t, c, r, readinessPackage, "--metrics-bind-address", freeAddress(t))
}

// serveFunction is the external runtime of an installed Function: it runs the
// image with a certificate from Crossplane's CA, and tells Crossplane where.
func serveFunction(t *testing.T, c *cluster, r registry, name string, args ...string) {
	t.Helper()
	g := expect(t)

	fn := &pkgv1.Function{ObjectMeta: metav1.ObjectMeta{Name: name}}
	revision := &pkgv1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{Name: c.activeRevision(t, fn)}}
	g.Expect(fn.Spec.Package).To(Equal(r.reference(name)))

	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: systemNamespace, Name: name + "-tls-server"},
		Data:       serverCertificate(t, c.secret(t, caSecret)),
	}
	g.Expect(c.Client.Create(t.Context(), secret)).To(Succeed())

	address := freeAddress(t)
	start(t, []string{"TLS_SERVER_CERTS_DIR=" + mount(t, secret.Data)}, pull(t, fn.Spec.Package).entrypoint,
		append(args, "--address", address)...)

	g.Eventually(func(g Gomega) {
		g.Expect(c.Client.Get(t.Context(), client.ObjectKeyFromObject(revision), revision)).To(Succeed())
		revision.Status.Endpoint = address
		revision.SetObservedTLSServerSecretName(&secret.Name)
		revision.SetConditions(pkgv1.RuntimeHealthy())
		g.Expect(c.Client.Status().Update(t.Context(), revision)).To(Succeed())
	}).Should(Succeed())
	g.Eventually(c.condition(t, fn, pkgv1.TypeHealthy)).Should(holds())
}

// serverCertificate returns the files of a certificate for 127.0.0.1.
func serverCertificate(t *testing.T, caFiles map[string][]byte) map[string][]byte {
	t.Helper()
	g := expect(t)
	ca, err := tls.X509KeyPair(caFiles[corev1.TLSCertKey], caFiles[corev1.TLSPrivateKeyKey])
	g.Expect(err).NotTo(HaveOccurred())
	public, private, err := ed25519.GenerateKey(rand.Reader)
	g.Expect(err).NotTo(HaveOccurred())

	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, ca.Leaf, public, ca.PrivateKey)
	g.Expect(err).NotTo(HaveOccurred())
	key, err := x509.MarshalPKCS8PrivateKey(private)
	g.Expect(err).NotTo(HaveOccurred())

	return map[string][]byte{
		"ca.crt":                caFiles[corev1.TLSCertKey],
		corev1.TLSCertKey:       pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		corev1.TLSPrivateKeyKey: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	}
}
