package controller

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

func short(jobID string) string { return jobID[:min(6, len(jobID))] }

func pathOf(snapshot *flinktest.Snapshot) string {
	if snapshot == nil {
		return "nothing"
	}
	return snapshot.Path
}

func (s *simulation) logManifest(manifest simManifest) {
	if s.trace != nil {
		options, _ := json.Marshal(manifest.options)
		set := strings.Replace(string(options), `{"image":""`, "", 1)
		s.log("user", "applies %+v %s", manifest.simDesign, strings.Trim(set, ",}"))
	}
}

func (s *simulation) logFlinkEvent(event flinktest.Event) {
	if s.trace == nil {
		return
	}
	job, detail := event.Job, ""
	switch event.Kind {
	case flinktest.JobSubmitted:
		detail = "from " + pathOf(job.Restored)
	case flinktest.StateCommitted:
		detail = strings.Replace(job.Committed().Path, job.ID, "…", 1)
	case flinktest.SavepointTaken:
		detail = event.Snapshot.Path
	case flinktest.JobEnded:
		detail = string(job.State())
	}
	s.log("flink", "%s on %s: %s %s", short(job.ID), s.clusterOf(job).id, event.Kind, detail)
}

// logWholeStatus is for a recording.
func (s *simulation) logWholeStatus(change kubesim.Change) {
	if app, isApp := change.After.(*v1beta1.FlinkApplication); isApp && s.trace != nil && recordingFile != "" {
		status, _ := json.Marshal(app.Status)
		s.log("stored", "%s", status)
	}
}

func (s *simulation) logStatus(before, after *v1beta1.FlinkApplicationStatus, removed bool) {
	switch {
	case s.trace == nil:
	case removed:
		s.log("k8s", "the application is gone")
	case summary(before) != summary(after):
		s.log("status", "%s", summary(after))
	}
}

func summary(status *v1beta1.FlinkApplicationStatus) string {
	text := fmt.Sprintf("%s (%s)", status.Phase, status.Reason)
	for i, version := range versionsOf(status) {
		if i > 0 {
			text += fmt.Sprintf(" | established: %s", version.Phase)
		}
		text += summaryOfRuns(version)
	}
	return text
}

func summaryOfRuns(version *v1beta1.Version) (text string) {
	for i, run := range []*v1beta1.Run{version.Current, version.Abandoned, version.Next} {
		if run == nil {
			continue
		}
		text += fmt.Sprintf("; %s %s on %s", []string{"current", "abandoned", "next"}[i], short(run.JobID), workload.RouteName(run.Cluster, run.Colour))
		for _, fact := range []struct {
			holds bool
			name  string
		}{
			{run.Submission != nil && !run.Seen, "submitted"}, {run.Seen, "seen"}, {run.LastCheckpoint != nil, "checkpointed"},
			{run.UnresolvedStops > 0, "asked to stop"}, {run.HalfDoneStop, "half stopped"}, {run.Fence != nil && !run.Fence.Done, "fencing"}, {run.IsFenced(), "fenced"},
			{run.Fence != nil && run.Fence.TasksUnconfirmed, "tasks unconfirmed"},
			{run.Fence != nil && run.Fence.RemovingCluster, "removed"}, {run.FinalState != nil, "state known"}, {run.Ended != nil, "ended"},
		} {
			if fact.holds {
				text += ", " + fact.name
			}
		}
	}
	return text
}
