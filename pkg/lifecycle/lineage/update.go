package lineage

import (
	"fmt"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const (
	// pointerPause follows a write that was refused.
	pointerPause = 5 * time.Minute
	// lastPointerLimit bounds the time for which a stop, or the removal of a cluster whose job has ended, waits for the pointer.
	lastPointerLimit = 20 * time.Second
)

// MaintainPointer keeps the pointer up to date until a handover has announced its job.
func (s Steps) MaintainPointer() {
	switch next := s.Next(); {
	case s.Abandoned() != nil:
	case s.announcementFailed():
		s.announceAgain()
	case s.Handover() == nil || (next != nil && !next.Announced && next.Submission == nil && s.pointerIsBehind()):
		s.UpdatePointer()
	}
}

// pointerIsBehind reports whether storage has yet to hear where the current job keeps its state. Once it has, another application may have taken the pointer over.
func (s Steps) pointerIsBehind() bool { return s.lineage.Named != s.digestOfCurrent() }

func (s Steps) digestOfCurrent() string {
	if run := s.Current(); run != nil {
		return model.Digest(run.JobID + run.CheckpointDirectory + run.StopDirectory)
	}
	return ""
}

// PointerLeadsTo reports whether the savepoint of a run's job could be found with no status, or that is not worth waiting for.
func (s Steps) PointerLeadsTo(run *v1beta1.Run) bool {
	return run != s.Current() || !s.pointerIsBehind() || s.announcementFailed() || s.UpdatePointer()
}

// UpdatePointer writes the pointer to the current run. It reports whether that is over, or not worth waiting for.
func (s Steps) UpdatePointer() bool {
	run := s.Current()
	if run == nil || run != s.NewestSubmitted() {
		return true
	}
	return s.UpdatePointerThrough(s.writerFor(run))
}

// writerFor returns the run whose cluster writes the pointer to a run. The newer version stands in, since the pointer also tells of its rewind and its state.
func (s Steps) writerFor(run *v1beta1.Run) *v1beta1.Run {
	if s.Newer() == nil || s.Newer().Current() == nil {
		return run
	}
	switch newer, cluster := s.Newer().Current(), s.ClusterOf(run); {
	// No cluster is made for a job that was down at its adoption.
	case run.WasDownAtAdoption() && !cluster.Reachable(), run.Fence == nil && cluster.Flink.Error != "" && s.homeOf(newer) == s.homeOf(run):
		return newer
	}
	return run
}

// UpdatePointerThrough is UpdatePointer by way of another run's cluster.
func (s Steps) UpdatePointerThrough(host *v1beta1.Run) bool {
	run := s.Current()
	if run.Session || !s.KeepsPointer() || s.Inherited() != nil || !host.KeepsCluster() {
		return true
	}
	late := host.Fence == nil || s.Expired(host.Fence.Since.Time, lastPointerLimit)
	if !s.ClusterOf(host).Answers() || (run.Fence != nil && (!run.CannotWrite() || s.AwaitsExplanation(run))) {
		return late || !s.AwaitsFirstPoll(host)
	}
	home := s.homeOf(host)
	key, request := s.writeCall(home, s.pointerToCurrent())
	// Once the job has ended, an application in another Kubernetes cluster may have gone on from it.
	if request.Yields = run.Fence != nil || run.Ended != nil; !request.Yields {
		// An edit that is taken back returns to a text whose write the monitor still remembers.
		key += fmt.Sprint(" ", s.App.Generation)
	}
	if home == "" || s.lineage.Written == key {
		return true
	}
	written, answered := s.write(host.Cluster, key, request)
	switch {
	case !answered && host.Fence == nil:
		return !written.Since.IsZero() && s.Reached(written.Since.Add(lastPointerLimit))
	case !answered:
		return late
	}
	if s.noteWrite(key, request, written); written.Err != nil && s.Reached(written.EndedAt.Add(pointerPause)) {
		s.Call(host.Cluster, key, request)
	}
	return true
}

func (s Steps) pointerToCurrent() workload.Pointer {
	run := s.Current()
	pointer := s.pointerTo(s.recordOf(run))
	if run.Fence != nil {
		pointer = s.pointerTo(s.lastRecordOf(run))
		pointer.Ended = !s.Restarts(run) && !slices.ContainsFunc(s.AllRuns(), func(other *v1beta1.Run) bool { return other.Submission != nil && !other.CannotWrite() })
	}
	if s.Next() != nil {
		// The announcement of the next run has to outrank it, whichever arrives last.
		pointer.RunCount, pointer.Ended = pointer.RunCount-1, false
	}
	return pointer
}
