package stack

import (
	"path/filepath"
)

// SchedulingPrograms are the programs that StartScheduling needs, for Require.
var SchedulingPrograms = []string{"kube-scheduler", "kube-controller-manager"}

// StartScheduling runs the real scheduler, and the controllers of Deployments and
// disruption budgets. Pods then need only a kubelet. Stop ends both programs.
func (k *Kubernetes) StartScheduling() error {
	for name, args := range map[string][]string{
		"kube-scheduler":          nil,
		"kube-controller-manager": {"--controllers=replicaset,deployment,disruption"},
	} {
		path, err := Program(name)
		if err != nil {
			return err
		}
		p, err := Start(Command{
			Path: path, Log: filepath.Join(k.dir, name+".log"),
			Args: append(args, "--kubeconfig="+k.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200",
				"--kube-api-burst=400"),
		})
		if err != nil {
			return err
		}
		k.scheduling = append(k.scheduling, p)
	}
	return nil
}

// stopScheduling kills, because a scheduler that is told to stop exits with a failure.
func (k *Kubernetes) stopScheduling() {
	for _, p := range k.scheduling {
		p.Kill()
	}
	k.scheduling = nil
}
