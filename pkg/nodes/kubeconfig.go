package nodes

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// kubeconfigAccess reads a tenant's kubeconfig as data. It copies the few fields that are
// allowed, so nothing in it can run a program or read one of the provider's files.
// No error quotes it.
func kubeconfigAccess(text []byte) (access, error) {
	file, err := clientcmd.Load(text)
	if err != nil {
		return access{}, errors.New("it is not a kubeconfig")
	}
	cluster, user, err := currentContext(file)
	if err != nil {
		return access{}, err
	}
	if err := checkKubeconfig(cluster, user); err != nil {
		return access{}, err
	}
	cfg := &rest.Config{Host: cluster.Server, BearerToken: user.Token, TLSClientConfig: rest.TLSClientConfig{
		Insecure: cluster.InsecureSkipTLSVerify, ServerName: cluster.TLSServerName,
		CAData: cluster.CertificateAuthorityData, CertData: user.ClientCertificateData, KeyData: user.ClientKeyData,
	}}
	return access{
		key: accessKey(v1beta1.ClusterSourceSecret,
			cfg.Host, cfg.BearerToken, strconv.FormatBool(cfg.Insecure), cfg.ServerName, string(cfg.CAData), string(cfg.CertData),
			string(cfg.KeyData)),
		address: plan.Digest(cfg.Host),
		config:  func(context.Context) (*rest.Config, error) { return cfg, nil },
	}, nil
}

func currentContext(file *clientcmdapi.Config) (*clientcmdapi.Cluster, *clientcmdapi.AuthInfo, error) {
	current := file.Contexts[file.CurrentContext]
	if file.CurrentContext == "" && len(file.Contexts) == 1 {
		for _, only := range file.Contexts {
			current = only
		}
	}
	if current == nil {
		return nil, nil, errors.New("the kubeconfig's current-context names no context")
	}
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil {
		return nil, nil, errors.New("the kubeconfig lacks the cluster or the user of its current context")
	}
	return cluster, user, nil
}

func checkKubeconfig(cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) error {
	for _, f := range []struct {
		name string
		set  bool
	}{
		{"exec", user.Exec != nil},
		{"auth-provider", user.AuthProvider != nil},
		{"tokenFile", user.TokenFile != ""},
		{"client-certificate", user.ClientCertificate != ""},
		{"client-key", user.ClientKey != ""},
		{"certificate-authority", cluster.CertificateAuthority != ""},
		{"proxy-url", cluster.ProxyURL != ""},
		{"username", user.Username != "" || user.Password != ""},
		{"as", user.Impersonate != "" || user.ImpersonateUID != "" || len(user.ImpersonateGroups)+len(user.ImpersonateUserExtra) > 0},
	} {
		if f.set {
			return fmt.Errorf(
				"the kubeconfig has %s, which is refused: give a token, or client-certificate-data and client-key-data, inline", f.name)
		}
	}
	if !isHTTPS(cluster.Server) {
		return errors.New("the kubeconfig's server must be an https URL, with no user or query")
	}
	if user.Token == "" && (len(user.ClientCertificateData) == 0 || len(user.ClientKeyData) == 0) {
		return errors.New("the kubeconfig has neither a token, nor client-certificate-data and client-key-data")
	}
	return nil
}

func isHTTPS(server string) bool {
	u, err := url.Parse(server)
	return err == nil && u.Scheme == "https" && u.Hostname() != "" && u.User == nil && u.RawQuery == ""
}
