package plugin

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/aws/smithy-go"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // A kubeconfig may use any of kubectl's ways to sign in.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// requestTimeout ends a request to a cluster that does not answer, unless --request-timeout says otherwise.
const requestTimeout = time.Minute

// kubeFlags are kubectl's flags for reaching a cluster.
type kubeFlags struct {
	path      string
	overrides clientcmd.ConfigOverrides

	// host is set once the kubeconfig has been read.
	host string
}

func (k *kubeFlags) bind(flags *pflag.FlagSet) {
	flags.StringVar(&k.path, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&k.overrides, flags, names)
}

func (k *kubeFlags) config() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = k.path, nil
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &k.overrides)
}

// inContext returns the flags for another context. Those that name a server or a user are about the first.
func (k *kubeFlags) inContext(name string) *kubeFlags {
	if name == "" {
		return k
	}
	return &kubeFlags{path: k.path, overrides: clientcmd.ConfigOverrides{CurrentContext: name, Timeout: k.overrides.Timeout}}
}

// namespace returns the flag's or the context's namespace. It needs no cluster.
func (k *kubeFlags) namespace() (name string, fromFlag bool) {
	if flag := k.overrides.Context.Namespace; flag != "" {
		return flag, true
	}
	if name, _, err := k.config().Namespace(); err == nil {
		return name, false
	}
	return metav1.NamespaceDefault, false
}

func (k *kubeFlags) connect() (client.Client, error) {
	cfg, err := k.config().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no Kubernetes cluster is configured: set KUBECONFIG, or give --kubeconfig")
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w; check KUBECONFIG, --kubeconfig and --context", err)
	}
	// The number of requests under way is bounded, and the API server paces them.
	k.host, cfg.QPS, cfg.UserAgent, cfg.WarningHandler = cfg.Host, -1, "kubectl-asg/"+apis.Version(), rest.NoWarnings{}
	if cfg.Timeout == 0 {
		cfg.Timeout = requestTimeout
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), policyv1.AddToScheme(scheme), v1beta1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return client.New(cfg, client.Options{Scheme: scheme})
}

// explain adds the remedy to an error from Kubernetes.
func (k *kubeFlags) explain(err error) error {
	_, fromAWS := errors.AsType[*smithy.OperationError](err)
	switch unsent, failed := errors.AsType[*url.Error](err); {
	case fromAWS || k.host == "":
		return err
	case meta.IsNoMatchError(err):
		return fmt.Errorf("the cluster at %s has no CRD for this kind of %s (%w); install provider-aws-autoscaling, "+
			"or choose another --context", k.host, v1beta1.Group, err)
	case kerrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s refused your credentials; sign in again, or check the kubeconfig's user", k.host)
	case kerrors.IsForbidden(err):
		return fmt.Errorf("%w; ask for a Role that allows it", err)
	case failed:
		return fmt.Errorf("cannot reach the Kubernetes cluster at %s: %w; check that it runs, and KUBECONFIG and --context",
			k.host, unsent.Err)
	}
	return err
}

func parseSelector(text string) (labels.Selector, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot parse --selector: %w", err)
	}
	return selector, nil
}

// groupName accepts a name as kubectl prints it, such as asg/workers.
func groupName(arg string) (string, error) {
	kind, name, qualified := strings.Cut(arg, "/")
	if !qualified {
		return arg, nil
	}
	if kind, _, _ = strings.Cut(strings.ToLower(kind), "."); kind != "asg" && strings.TrimSuffix(kind, "s") != "autoscalinggroup" {
		return "", fmt.Errorf("%s is not an AutoScalingGroup: give NAME or asg/NAME", arg)
	}
	return name, nil
}

// completeGroups offers the names of the namespace's groups.
func (a *app) completeGroups(cmd *cobra.Command, args []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
	kube, err := a.kube.connect()
	namespace, _ := a.kube.namespace()
	var groups v1beta1.AutoScalingGroupList
	if len(args) == 0 && err == nil && kube.List(cmd.Context(), &groups, client.InNamespace(namespace)) == nil {
		for i := range groups.Items {
			if name := groups.Items[i].Name; strings.HasPrefix(name, prefix) {
				names = append(names, name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
