package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// memoryFits gives up an update whose memory settings do not add up. The sum may be wrong for an image with defaults of its own,
// so a fault with which the old revision runs does not count.
func (p *pass) memoryFits() bool {
	next := p.status.Next
	if p.spec.Preflight == v1beta1.PreflightNone || !p.canGoBack() || p.cluster(next).HasService {
		return true
	}
	for _, fault := range p.memoryFaults(next) {
		if !slices.Contains(p.memoryFaults(p.predecessor()), fault) {
			return p.giveUp(v1beta1.ReasonMemoryMisfit, "%s", fault)
		}
	}
	return true
}

func (p *pass) memoryFaults(run *v1beta1.Run) []string {
	spec := p.specOf(run)
	if spec == nil {
		return nil
	}
	return p.workloadOf(run, spec).MemoryFaults()
}

// noteOutOfMemory keeps the last kill in status, since the pod that tells of it may soon be gone.
func (p *pass) noteOutOfMemory() {
	before := p.status.LastOutOfMemory
	for _, run := range p.allRuns() {
		for _, kill := range []*v1beta1.OutOfMemory{p.cluster(run).JobManagers.OutOfMemory, p.cluster(run).TaskManagers.OutOfMemory} {
			if last := p.status.LastOutOfMemory; kill != nil && (last == nil || kill.At.After(last.At.Time)) {
				p.status.LastOutOfMemory = kill
			}
		}
	}
	if last := p.status.LastOutOfMemory; last != before {
		p.warn("OutOfMemory", "%s", last.Message)
	}
}

// memoryRemedy returns what a JVM of the role lacked and the setting to change, or nothing if the cause is another.
func memoryRemedy(cause string, role workload.Role) string {
	_, kind, found := strings.Cut(cause, "OutOfMemoryError")
	if !found {
		return ""
	}
	// Flink appends a page of advice.
	kind, _, _ = strings.Cut(kind, ". ")
	setting := role.ConfigField() + ".resources.requests.memory"
	switch lower := strings.ToLower(kind); {
	case strings.Contains(lower, "metaspace"):
		setting = fmt.Sprintf("%s.memory.jvm-metaspace.size in spec.flinkConfig", role)
	case strings.Contains(lower, "direct") && role == workload.JobManager:
		setting = "jobmanager.memory.off-heap.size in spec.flinkConfig"
	case strings.Contains(lower, "direct"):
		setting = "taskmanager.memory.task.off-heap.size in spec.flinkConfig"
	}
	return "OutOfMemoryError" + kind + ". Raise " + setting
}

// explainProgram adds the remedy to why a main() failed.
func explainProgram(cause string) string {
	if remedy := memoryRemedy(cause, workload.JobManager); remedy != "" {
		return remedy + ", since main() runs in the JobManager"
	}
	return cause + ". Correct the job's code, its fields in the spec, web.upload.dir or the image"
}

// explainTask adds the remedy, if there is one, to why a task failed.
func explainTask(cause string) string {
	if remedy := memoryRemedy(cause, workload.TaskManager); remedy != "" {
		return remedy
	}
	return cause
}
