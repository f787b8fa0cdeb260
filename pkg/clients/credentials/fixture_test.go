package credentials_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	region = "eu-west-1"
	roleA  = "arn:aws:iam::111111111111:role/a"
	roleB  = "arn:aws:iam::222222222222:role/b"
)

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

// A fixture is a Resolver whose default endpoint is a simulator, and a namespace to work in.
type fixture struct {
	*WithT
	*stack.Kubernetes
	t         *testing.T
	namespace string
	sim       *awssim.Sim
	wakes     *stack.Wakes
	requests  stack.Requests
	resolver  *credentials.Resolver
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{WithT: NewWithT(t), Kubernetes: cluster.Get(t), t: t, wakes: stack.NewWakes(t.Context())}
	f.SetDefaultEventuallyTimeout(time.Minute)
	f.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	f.SetDefaultConsistentlyDuration(time.Second)
	f.namespace = f.newNamespace()

	cfg := f.requests.Record(f.Config)
	mgr, stop, err := f.StartManager(cfg)
	f.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { f.Expect(stop()).To(Succeed()) })
	cache, err := secrets.New(cfg)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(mgr.Add(cache)).To(Succeed())

	var url string
	f.sim, url = f.newSim()
	f.resolver = credentials.NewResolver(mgr, cache, credentials.WithDefaultEndpoint(url))
	return f
}

func (f *fixture) newSim() (*awssim.Sim, string) {
	sim := awssim.New(awssim.Options{})
	server := httptest.NewServer(sim)
	f.t.Cleanup(server.Close)
	return sim, server.URL
}

func (f *fixture) newNamespace() string {
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	f.Expect(f.Client.Create(f.t.Context(), ns)).To(Succeed())
	return ns.Name
}

func (f *fixture) file(content string) string {
	path := filepath.Join(f.t.TempDir(), "file")
	f.Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

func ini(id string) string {
	return "[default]\naws_access_key_id = " + id + "\naws_secret_access_key = hush\n"
}

// secret creates or replaces a Secret.
func (f *fixture) secret(namespace, name, content string) *v1beta1.CredentialsSecretRef {
	s := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: map[string]string{"k": content}}
	err := f.Client.Update(f.t.Context(), s)
	if kerrors.IsNotFound(err) {
		err = f.Client.Create(f.t.Context(), s)
	}
	f.Expect(err).NotTo(HaveOccurred())
	return &v1beta1.CredentialsSecretRef{Namespace: namespace, Name: name, Key: "k"}
}

func fromSecret(ref *v1beta1.CredentialsSecretRef, chain ...v1beta1.AssumeRole) v1beta1.ProviderConfigSpec {
	return v1beta1.ProviderConfigSpec{
		Credentials:     v1beta1.ProviderCredentials{Source: v1beta1.CredentialsSourceSecret, SecretRef: ref},
		AssumeRoleChain: chain,
	}
}

func fromPod(source v1beta1.CredentialsSource) v1beta1.ProviderConfigSpec {
	return v1beta1.ProviderConfigSpec{Credentials: v1beta1.ProviderCredentials{Source: source}}
}

func fromToken(ref *v1beta1.CredentialsSecretRef, file string) v1beta1.ProviderConfigSpec {
	return v1beta1.ProviderConfigSpec{Credentials: v1beta1.ProviderCredentials{
		Source:      v1beta1.CredentialsSourceWebIdentity,
		WebIdentity: &v1beta1.WebIdentity{AssumedRole: v1beta1.AssumedRole{RoleARN: roleA}, TokenSecretRef: ref, TokenFile: file},
	}}
}

func assume(arn, externalID string) v1beta1.AssumeRole {
	return v1beta1.AssumeRole{AssumedRole: v1beta1.AssumedRole{RoleARN: arn}, ExternalID: externalID}
}

// user returns a resource that names a config.
func user(namespace, kind, name string) *fake.ModernManaged {
	mg := &fake.ModernManaged{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	mg.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: kind, Name: name})
	return mg
}

// clusterConfig creates a ClusterProviderConfig, and returns a user of it.
func (f *fixture) clusterConfig(spec v1beta1.ProviderConfigSpec) *fake.ModernManaged {
	return f.config(&v1beta1.ClusterProviderConfig{Spec: spec}, v1beta1.ClusterProviderConfigKind)
}

// tenantConfig creates a ProviderConfig, and returns a user of it.
func (f *fixture) tenantConfig(spec v1beta1.ProviderConfigSpec) *fake.ModernManaged {
	return f.config(&v1beta1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace}, Spec: spec}, v1beta1.ProviderConfigKind)
}

func (f *fixture) config(pc client.Object, kind string) *fake.ModernManaged {
	pc.SetGenerateName("config-")
	f.Expect(f.Client.Create(f.t.Context(), pc)).To(Succeed())
	mg := user(f.namespace, kind, pc.GetName())
	// Whatever else is wrong with it, the cache has seen it.
	f.Eventually(func() string { _, err := f.resolve(mg); return fmt.Sprint(err) }).ShouldNot(HavePrefix("spec.providerConfigRef"))
	return mg
}

func (f *fixture) resolve(mg *fake.ModernManaged) (credentials.Identity, error) {
	return f.resolver.Resolve(f.t.Context(), f.wakes.Target(mg.Name), mg, region)
}

func (f *fixture) key(mg *fake.ModernManaged) string {
	id, err := f.resolve(mg)
	f.Expect(err).NotTo(HaveOccurred())
	return id.Key
}

// call makes a real SDK call as mg would, and returns the ARN that AWS knows the caller by.
func (f *fixture) call(mg *fake.ModernManaged) (string, error) {
	id, err := f.resolve(mg)
	if err != nil {
		return "", err
	}
	return f.callAs(id)
}

func (f *fixture) callAs(id credentials.Identity) (string, error) {
	out, err := sts.NewFromConfig(id.Config).GetCallerIdentity(f.t.Context(), nil)
	if err != nil {
		return "", err
	}
	return *out.Arn, nil
}

// signedBy makes a call, and returns the access key that signed it.
func (f *fixture) signedBy(mg *fake.ModernManaged) (string, error) {
	if _, err := f.call(mg); err != nil {
		return "", err
	}
	calls := f.sim.Calls()
	return calls[len(calls)-1].AccessKeyID, nil
}

func (f *fixture) calls(operation string) []awssim.Call {
	var calls []awssim.Call
	for _, c := range f.sim.Calls() {
		if c.Operation == operation {
			calls = append(calls, c)
		}
	}
	return calls
}
