package rollout

import (
	"fmt"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// AlarmNames returns the alarms that the provider watches itself. Without nodes, AWS does.
func AlarmNames(spec *v1beta1.AutoScalingGroupParameters) []string {
	if spec.Nodes == nil {
		return nil
	}
	return plan.OrZero(plan.OrZero(plan.OrZero(spec.InstanceRefresh).Preferences).AlarmSpecification).Alarms
}

// watchedAlarms leaves out what is undoing a rollout, or is no part of one.
func (r *rollout) watchedAlarms() []string {
	if l := r.loop; !r.Nodes.Tended || l != nil && (l.run.Undo || l.run.Request) || l == nil && (r.record.State != stateDue || r.undoes()) {
		return nil
	}
	return AlarmNames(r.want)
}

// firingAlarm says which alarm fails the rollout, if one does.
func (r *rollout) firingAlarm() string {
	for _, name := range r.watchedAlarms() {
		if r.read(SourceAlarms) && r.Alarms[name] == "ALARM" {
			return fmt.Sprintf("the alarm %q is in the state ALARM", name)
		}
	}
	return ""
}

// alarmGate holds a rollout for as long as an alarm is not known to be OK.
func (r *rollout) alarmGate() *Standing {
	for _, name := range r.watchedAlarms() {
		switch state := r.Alarms[name]; {
		case !r.read(SourceAlarms):
			return held("the alarms cannot be read (cloudwatch:DescribeAlarms)")
		case state == "":
			return held("%s: CloudWatch has no alarm %q", plan.Path(SourceAlarms), name).forPerson()
		case state != "OK":
			return held("the alarm %q is in the state %s", name, state)
		}
	}
	return nil
}

func (r *rollout) startAlarmGate() *Standing {
	s := r.alarmGate()
	if s != nil {
		s.Message = fmt.Sprintf("the rollout of %s waits: %s", r.describeDeclared(), s.Message)
	}
	return s
}
