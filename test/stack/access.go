package stack

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Access is one identity's way in to the API server. It can do only what RBAC grants it.
type Access struct {
	Config *rest.Config
	// Kubeconfig is the path of a file.
	Kubeconfig string
}

// User returns access as the named user.
func (k *Kubernetes) User(name string, groups ...string) (Access, error) {
	user, err := k.env.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: k.Config.QPS, Burst: k.Config.Burst})
	if err != nil {
		return Access{}, fmt.Errorf("cannot add user %s: %w", name, err)
	}
	path, err := k.writeKubeconfig(user.Config())
	return Access{Config: user.Config(), Kubeconfig: path}, err
}

// ServiceAccount returns access with a token of the named service account, which
// it creates if need be. The namespace must exist.
func (k *Kubernetes) ServiceAccount(ctx context.Context, namespace, name string) (Access, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	if err := k.Client.Create(ctx, account); client.IgnoreAlreadyExists(err) != nil {
		return Access{}, fmt.Errorf("cannot create service account %s/%s: %w", namespace, name, err)
	}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	if err := k.Client.SubResource("token").Create(ctx, account, token); err != nil {
		return Access{}, fmt.Errorf("cannot get a token for %s/%s: %w", namespace, name, err)
	}
	cfg := rest.AnonymousClientConfig(k.Config)
	cfg.BearerToken = token.Status.Token
	path, err := k.writeKubeconfig(cfg)
	return Access{Config: cfg, Kubeconfig: path}, err
}

// Kubectl runs kubectl as the administrator and returns its standard output. An
// error holds its standard error.
func (k *Kubernetes) Kubectl(ctx context.Context, args ...string) (string, error) {
	return k.KubectlWithInput(ctx, "", args...)
}

// KubectlWithInput is Kubectl with standard input, as for "apply -f -".
func (k *Kubernetes) KubectlWithInput(ctx context.Context, input string, args ...string) (string, error) {
	path, err := Program("kubectl")
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(OfflineEnv(), "KUBECONFIG="+k.Kubeconfig, "KUBECACHEDIR="+filepath.Join(k.dir, "kubectl-cache"), "KUBERC=off")
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return string(out), fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

func (k *Kubernetes) writeKubeconfig(cfg *rest.Config) (string, error) {
	const name = "local"
	data, err := clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {Server: cfg.Host, CertificateAuthorityData: cfg.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{
			name: {ClientCertificateData: cfg.CertData, ClientKeyData: cfg.KeyData, Token: cfg.BearerToken},
		},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
	if err != nil {
		return "", fmt.Errorf("cannot encode a kubeconfig: %w", err)
	}
	file, err := os.CreateTemp(k.dir, "kubeconfig")
	if err != nil {
		return "", fmt.Errorf("cannot create a kubeconfig: %w", err)
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return "", fmt.Errorf("cannot write a kubeconfig: %w", err)
	}
	return file.Name(), nil
}
