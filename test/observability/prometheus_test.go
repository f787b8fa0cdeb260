package observability

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// A monitor is a real Prometheus that scrapes the provider and evaluates the shipped rules.
type monitor struct {
	world

	api promv1.API
}

func (w world) monitor(t *testing.T) monitor {
	t.Helper()
	binary, err := stack.Program("prometheus")
	if err != nil {
		t.Skip("cannot find prometheus: `make tools-prometheus` fetches it")
	}
	target := httptest.NewServer(promhttp.HandlerFor(w.Metrics, promhttp.HandlerOpts{}))
	t.Cleanup(target.Close)

	var rules struct{ Spec json.RawMessage }
	w.Expect(yaml.Unmarshal([]byte(w.read("cluster/monitoring/rules.yaml")), &rules)).To(Succeed())
	dir := t.TempDir()
	w.Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), rules.Spec, 0o600)).To(Succeed())
	w.Expect(os.WriteFile(filepath.Join(dir, "config.yaml"),
		fmt.Appendf(nil, `{global: {scrape_interval: 1s, evaluation_interval: 1s}, rule_files: [rules.yaml],
  scrape_configs: [{job_name: provider, static_configs: [{targets: [%q]}]}]}`, target.Listener.Addr()), 0o600)).To(Succeed())

	address, err := stack.FreeAddress()
	w.Expect(err).NotTo(HaveOccurred())
	server, err := stack.Start(stack.Command{Path: binary, Env: stack.OfflineEnv(), Log: filepath.Join(dir, "log"), Args: []string{
		"--config.file=" + filepath.Join(dir, "config.yaml"), "--storage.tsdb.path=" + filepath.Join(dir, "data"),
		"--web.listen-address=" + address,
	}})
	w.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(server.Kill)
	w.Expect(server.WaitForHTTP(w.Ctx, "http://"+address+"/-/ready")).To(Succeed())
	client, err := api.NewClient(api.Config{Address: "http://" + address})
	w.Expect(err).NotTo(HaveOccurred())
	return monitor{w, promv1.NewAPI(client)}
}

// value returns the sum of one of the provider's metrics, or -1 while there is no such series.
func (m monitor) value(selector string) float64 {
	result, _, _, err := m.api.Query(m.Ctx, "sum("+clients.MetricPrefix+selector+")", time.Time{})
	m.Expect(err).NotTo(HaveOccurred())
	if vector, _ := result.(model.Vector); len(vector) > 0 {
		return float64(vector[0].Value)
	}
	return -1
}

func (m monitor) reaches(selector string, value int) {
	m.EventuallyWithOffset(1, m.value).WithArguments(selector).Should(BeEquivalentTo(value), selector)
}

// firing returns "name: summary" for each alert that fires.
func (m monitor) firing() []string {
	result, err := m.api.Alerts(m.Ctx)
	m.Expect(err).NotTo(HaveOccurred())
	var all []string
	for _, a := range result.Alerts {
		if a.State == promv1.AlertStateFiring {
			all = append(all, fmt.Sprintf("%s: %s", a.Labels[model.AlertNameLabel], a.Annotations["summary"]))
		}
	}
	slices.Sort(all)
	return all
}
