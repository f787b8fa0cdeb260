package eks

import (
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

// StartKubelets has an instance join only if its user data says how, and with the labels and taints that are there.
func StartKubelets(c client.Client, cloud *awssim.Region) *kubelet.Kubelets {
	return kubelet.Start(kubelet.Options{
		Client: c, Cloud: cloud, Pool: "eks",
		Joins: func(i types.Instance) bool {
			s, err := SettingsOf(cloud, i)
			return err == nil && s.Cluster == "prod" && s.Endpoint != "" && s.Authority != "" && s.DNS.IsValid()
		},
		Prepare: func(_ string, i types.Instance, n *corev1.Node) {
			s, _ := SettingsOf(cloud, i) // Joins has read it.
			maps.Copy(n.Labels, s.Labels)
			n.Spec.Taints = s.Taints
		},
	})
}
