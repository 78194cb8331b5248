package lifecycle

import (
	"testing"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func TestARestartOfTheOperatorKeepsAStall(t *testing.T) {
	unschedulable := func(cluster *Cluster) {
		cluster.JobManagers.Problem = &Problem{Reason: v1beta1.ReasonUnschedulable, Message: "no room"}
	}
	stalledByDeadline := func(f *fixture) {
		f.step()
		f.see(f.status.Next, unschedulable)
		f.pass(f.policy.MaxErrDuration)
		f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonUnschedulable, true)
		f.policy.Started = f.now
	}
	play(t, map[string]func(*fixture){
		"one that a deadline gave": func(f *fixture) {
			stalledByDeadline(f)
			for range 8 {
				f.pass(time.Minute)
				f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonUnschedulable, true)
			}
		},
		"but not past any progress": func(f *fixture) {
			stalledByDeadline(f)
			f.see(f.status.Next, started)
			answer[flink.Mark](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonSubmittingJob, false)
		},
		"one whose cause has to be asked for again": func(f *fixture) {
			f.running()
			f.see(f.status.Current, vacated)
			f.see(f.status.Next, started)
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
			f.policy.Started = f.now
			f.see(f.status.Next, func(cluster *Cluster) { cluster.Flink = flink.View{} })
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
		},
	})
}
