package observability

import (
	"fmt"

	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A health is what each tool makes of a resource.
type health struct {
	// Summary lists those of Reconciling and Stalled that are present.
	Summary string

	Flux          status.Status
	Argo, BuiltIn string
}

func (w world) get(kind, name string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind(kind))
	w.Expect(w.Kube.Client.Get(w.Ctx, w.Key(name), u)).To(Succeed())
	return u
}

func (w world) judge(u *unstructured.Unstructured) health {
	flux, err := status.Compute(u)
	w.Expect(err).NotTo(HaveOccurred())
	o, err := status.GetObjectWithConditions(u.Object)
	w.Expect(err).NotTo(HaveOccurred())

	h := health{Flux: flux.Status, BuiltIn: builtInHealth(u, o.Status.Conditions)}
	h.Argo, _ = w.argoHealth(u)
	for _, c := range o.Status.Conditions {
		if c.Type == string(status.ConditionReconciling) || c.Type == string(status.ConditionStalled) {
			w.Expect(c.Status).To(BeEquivalentTo("True"), c.Type)
			h.Summary += c.Type
		}
	}
	return h
}

// builtInHealth follows Argo CD's check for *.crossplane.io: a resource with no status
// is healthy, and otherwise the first Synced=False or Ready=True decides.
func builtInHealth(u *unstructured.Unstructured, conditions []status.BasicCondition) string {
	if u.GetDeletionTimestamp() != nil {
		return "Progressing"
	}
	if u.Object["status"] == nil {
		return "Healthy"
	}
	for _, c := range conditions {
		switch c.Type + "=" + string(c.Status) {
		case "Synced=False":
			return "Degraded"
		case "Ready=True":
			return "Healthy"
		}
	}
	return "Progressing"
}

// argoHealth runs our check as Argo CD does, with no string, math or io library.
func (w world) argoHealth(u *unstructured.Unstructured) (health, message string) {
	if u.GetDeletionTimestamp() != nil {
		return "Progressing", "Pending deletion" // Argo CD runs no check on a resource that is being deleted.
	}
	vm := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer vm.Close()
	lua.OpenBase(vm)
	lua.OpenTable(vm)
	vm.SetGlobal("obj", luaValue(vm, u.Object))
	w.Expect(vm.DoString(w.read("cluster/argocd/health.lua"))).To(Succeed())
	result := vm.CheckTable(vm.GetTop())
	w.Expect(result.RawGetString("message").Type()).To(Equal(lua.LTString))
	return result.RawGetString("status").String(), result.RawGetString("message").String()
}

func luaValue(vm *lua.LState, json any) lua.LValue {
	table := vm.NewTable()
	switch v := json.(type) {
	case map[string]any:
		for key, member := range v {
			table.RawSetString(key, luaValue(vm, member))
		}
	case []any:
		for _, entry := range v {
			table.Append(luaValue(vm, entry))
		}
	case string:
		return lua.LString(v)
	case int64:
		return lua.LNumber(v)
	case float64:
		return lua.LNumber(v)
	case bool:
		return lua.LBool(v)
	case nil:
		return lua.LNil
	default:
		panic(fmt.Sprintf("%T is not JSON", v))
	}
	return table
}
