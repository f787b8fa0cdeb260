package eks

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/pelletier/go-toml/v2"
	corev1 "k8s.io/api/core/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// Settings are what a node takes from its user data.
type Settings struct {
	Cluster, Endpoint, Authority string
	DNS                          netip.Addr
	Labels                       map[string]string
	Taints                       []corev1.Taint
}

// SettingsOf reads the user data of the template version that an instance was launched from.
func SettingsOf(cloud *awssim.Region, i types.Instance) (Settings, error) {
	template, _ := cloud.Template(*i.LaunchTemplate.LaunchTemplateId)
	for _, v := range template.Versions {
		if strconv.FormatInt(*v.VersionNumber, 10) != *i.LaunchTemplate.Version {
			continue
		}
		text, err := base64.StdEncoding.DecodeString(aws.ToString(v.LaunchTemplateData.UserData))
		if err != nil {
			return Settings{}, fmt.Errorf("cannot decode the user data: %w", err)
		}
		if strings.HasPrefix(string(text), "[") {
			return ParseBottlerocket(string(text))
		}
		return ParseAL2023(string(text))
	}
	return Settings{}, fmt.Errorf("instance %s has no template version", *i.InstanceId)
}

type nodeConfig struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Spec       struct {
		Cluster struct {
			Name      string       `json:"name"`
			Endpoint  string       `json:"apiServerEndpoint"`
			Authority string       `json:"certificateAuthority"`
			CIDR      netip.Prefix `json:"cidr"`
		} `json:"cluster"`
		Kubelet struct {
			Flags []string `json:"flags"`
		} `json:"kubelet"`
	} `json:"spec"`
}

// ParseAL2023 reads a NodeConfig, and the kubelet's flags in it.
func ParseAL2023(text string) (Settings, error) {
	var c nodeConfig
	if err := yaml.UnmarshalStrict([]byte(text), &c); err != nil {
		return Settings{}, fmt.Errorf("cannot parse the NodeConfig: %w", err)
	}
	// That turns a bare 007 into a string. Kubernetes' decoders, which nodeadm uses, refuse it.
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = kjson.Unmarshal(data, &c)
	}
	if err != nil {
		return Settings{}, fmt.Errorf("cannot decode the NodeConfig: %w", err)
	}
	if c.APIVersion != "node.eks.aws/v1alpha1" || c.Kind != "NodeConfig" {
		return Settings{}, errors.New("the user data is no NodeConfig")
	}
	cluster := c.Spec.Cluster
	s := Settings{Cluster: cluster.Name, Endpoint: cluster.Endpoint, Authority: cluster.Authority, DNS: cluster.CIDR.Addr()}
	for range 10 {
		s.DNS = s.DNS.Next()
	}
	// nodeadm joins the flags with spaces, and systemd splits them again.
	for flag := range strings.FieldsSeq(strings.Join(c.Spec.Kubelet.Flags, " ")) {
		name, list, _ := strings.Cut(flag, "=")
		for item := range strings.SplitSeq(list, ",") {
			key, value, found := strings.Cut(item, "=")
			switch {
			case found && name == "--node-labels":
				if s.Labels == nil {
					s.Labels = map[string]string{}
				}
				s.Labels[key] = value
			case found && name == "--register-with-taints":
				s.addTaint(key, value)
			default:
				return Settings{}, fmt.Errorf("cannot read the flag %q", flag)
			}
		}
	}
	return s, nil
}

// ParseBottlerocket reads Bottlerocket's settings. Its taints come in the order of their keys.
func ParseBottlerocket(text string) (Settings, error) {
	var c struct {
		Settings struct {
			Kubernetes struct {
				Name      string              `toml:"cluster-name"`
				Endpoint  string              `toml:"api-server"`
				Authority string              `toml:"cluster-certificate"`
				DNS       netip.Addr          `toml:"cluster-dns-ip"`
				Labels    map[string]string   `toml:"node-labels"`
				Taints    map[string][]string `toml:"node-taints"`
			} `toml:"kubernetes"`
		} `toml:"settings"`
	}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c); err != nil {
		return Settings{}, fmt.Errorf("cannot parse the settings: %w", err)
	}
	k := c.Settings.Kubernetes
	s := Settings{Cluster: k.Name, Endpoint: k.Endpoint, Authority: k.Authority, DNS: k.DNS, Labels: k.Labels}
	for _, key := range slices.Sorted(maps.Keys(k.Taints)) {
		for _, value := range k.Taints[key] {
			s.addTaint(key, value)
		}
	}
	return s, nil
}

func (s *Settings) addTaint(key, valueAndEffect string) {
	value, effect, _ := strings.Cut(valueAndEffect, ":")
	s.Taints = append(s.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
}
