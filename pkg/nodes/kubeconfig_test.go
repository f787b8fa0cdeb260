package nodes

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func kubeconfig(cluster, user string) []byte {
	return fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {%s}}], users: [{name: u, user: {%s}}]}`, cluster, user)
}

func TestKubeconfigIsData(t *testing.T) {
	const server, token = `server: "https://127.0.0.1:1"`, "token: hunter2"
	for reason, tc := range map[string]struct {
		text []byte
		want string
	}{
		"it would run a program":            {kubeconfig(server, token+", exec: {command: hunter2}"), "has exec"},
		"it would load a plugin":            {kubeconfig(server, "auth-provider: {name: oidc}"), "has auth-provider"},
		"it would send a file as the token": {kubeconfig(server, "tokenFile: /hunter2"), "has tokenFile"},
		"it would read a key":               {kubeconfig(server, token+", client-key: /hunter2"), "has client-key"},
		"it would read a certificate":       {kubeconfig(server, token+", client-certificate: /hunter2"), "has client-certificate"},
		"it would read an authority":        {kubeconfig(server+", certificate-authority: /hunter2", token), "has certificate-authority"},
		"a proxy need not speak HTTPS":      {kubeconfig(server+`, proxy-url: "http://127.0.0.1:1"`, token), "has proxy-url"},
		"ignoring it would act as another":  {kubeconfig(server, token+", as: admin"), "has as"},
		"the token would travel in clear":   {kubeconfig(`server: "http://127.0.0.1:1"`, token), "https"},
		"a URL may end up in a log":         {kubeconfig(`server: "https://u:hunter2@127.0.0.1:1"`, token), "https"},
		"it has no credentials":             {kubeconfig(server, ""), "neither a token"},
		"a parser's error would quote it":   {[]byte("hunter2: ["), "not a kubeconfig"},
		"it is empty":                       {nil, "current-context"},
	} {
		t.Run(reason, func(t *testing.T) {
			_, err := kubeconfigAccess(tc.text)
			NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(tc.want), Not(ContainSubstring("hunter2")))))
		})
	}
}
