package flink

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// Pace says how often a cluster is polled.
type Pace int

// The paces.
const (
	// AtRest is for a job that runs and is left alone.
	AtRest Pace = iota
	// Active is for a cluster that is waited for.
	Active
	// Urgent is for the moments that count as downtime. It asks only what ends them.
	Urgent
)

// Watch says what to poll a cluster for.
type Watch struct {
	JobID     string
	TriggerID string
	Pace      Pace
	// JobIsDown keeps the pace Active from being slowed by the clusters of applications that can wait.
	JobIsDown bool
	// AllJobs asks for View.Jobs.
	AllJobs bool
	// Graph asks for View.Graph.
	Graph bool
	// Sampling says what View.Sample is to hold.
	Sampling Sampling
}

// Sampling says how closely a job's counters are followed.
type Sampling int

// The samplings.
const (
	// SampleRarely is enough for View.Loads, and leaves View.Sample nil.
	SampleRarely Sampling = iota
	// SampleVertices takes a sample every few seconds.
	SampleVertices
	// SampleSubtasks also reads each subtask of the vertices whose work can be uneven. It needs the Graph.
	SampleSubtasks
)

// View is what is known of one cluster. The zero View knows nothing. Its pointers and map are never edited.
type View struct {
	// AskedAt is when the last poll that was answered began. It says nothing about what was done later.
	AskedAt time.Time
	// DetailedAt is the same for the job's statistics. At rest, most polls ask for the list of jobs alone.
	DetailedAt time.Time
	// Error is why the last poll failed, and FailingSince when polls began to. The other fields are then old.
	Error        string
	FailingSince time.Time
	// ErrorSince is when polls began to fail in this way: with no answer, or with an answer that is an error.
	ErrorSince time.Time

	Overview *Overview
	Settings *Settings
	Heaps    Heaps
	// TaskManagers holds the addresses of those that are registered. It is asked for only while a job is shown as ended.
	TaskManagers []string
	// Jobs is nil unless the Watch asks for it.
	Jobs []Job

	// JobID is the job that the fields below are about.
	JobID string
	// Job is nil if the JobManager does not list it, as has been so since MissingSince.
	Job          *Job
	MissingSince time.Time
	// InterruptedAt is when the job was last seen to have restarted its tasks. Failures tells that some seconds later.
	InterruptedAt time.Time
	// Others holds the ids of a few other jobs that have not ended.
	Others []string
	// These are nil while unknown.
	Checkpoints      *Checkpoints
	CheckpointConfig *CheckpointConfig
	Failures         *Failures
	Stop             *StopStatus
	// Restarts is zero while unknown.
	Restarts int32
	// Loads holds the job's last loads, with no restart between them, newest first.
	Loads []Load
	// Sample is the newest, or nil.
	Sample *Sample
	// Graph is nil while unknown. GraphRefusal is why Flink last refused to show it, if it did.
	Graph        Graph
	GraphRefusal string

	// Calls holds this process's calls to the cluster, by the key that they were made under.
	Calls map[string]Outcome
}

// maxOthers bounds what a JobManager can put into status.
const maxOthers = 5

// OthersAmong returns View.Others for a list of jobs.
func OthersAmong(jobs []Job, isOwn func(id string) bool) (others []string) {
	for _, job := range jobs {
		if !isOwn(job.ID) && !job.State.Terminal() {
			others = append(others, Shorten(job.ID))
		}
	}
	slices.Sort(others)
	return slices.Clone(others[:min(len(others), maxOthers)])
}

// Answers reports whether the last poll succeeded.
func (v View) Answers() bool { return !v.AskedAt.IsZero() && v.Error == "" }

// NoAnswer begins the text of an error for which no reply arrived.
const NoAnswer = "no answer"

// Silent reports whether the last poll got no reply at all.
func (v View) Silent() bool { return strings.HasPrefix(v.Error, NoAnswer) }

// NoAnswerOverTLS begins the error of a call whose handshake has failed. The cause and the remedy follow.
const NoAnswerOverTLS = NoAnswer + " over TLS: "

// TLSFault returns why the handshake of the last poll has failed, if it has.
func (v View) TLSFault() (cause string, failed bool) {
	return strings.CutPrefix(v.Error, NoAnswerOverTLS)
}

// Leaderless reports whether the JobManager replies that it has no leader. It does so for a while at each start, also without high availability.
func (v View) Leaderless() bool { return strings.Contains(v.Error, "leader election") }

// HasFailed reports whether the job is known to have had a failure.
func (v View) HasFailed() bool { return v.Failures != nil && v.Failures.Count > 0 }

// Outcome is the state of a call.
type Outcome struct {
	InFlight bool
	// Since is when the call was first made.
	Since time.Time
	// Attempts counts how often the call has ended.
	Attempts int32
	// EndedAt, Result and Err are those of the last attempt that ended.
	EndedAt time.Time
	Result  Result
	Err     error
}

// Ended returns the outcome after another attempt. A denial by storage stands until Flink answers again, so that status goes on naming that cause.
func (o Outcome) Ended(at time.Time, result Result, err error) Outcome {
	next := Outcome{Since: o.Since, Attempts: o.Attempts + 1, EndedAt: at, Result: result, Err: err}
	if o.Denied() && !next.Succeeded() && !next.Refused() {
		next.Err = o.Err
	}
	return next
}

// Succeeded reports whether the last attempt ended with a result.
func (o Outcome) Succeeded() bool { return o.Attempts > 0 && o.Err == nil }

// Refused reports whether Flink itself said no to the last attempt.
func (o Outcome) Refused() bool {
	_, refused := errors.AsType[*Refusal](o.Err)
	return refused
}

// Denied tells a refusal by storage from that of a JobManager which cannot run the probe.
func (o Outcome) Denied() bool {
	refusal, refused := errors.AsType[*Refusal](o.Err)
	return refused && refusal.Status == 0
}

// CauseOr returns the text of the last attempt's error, or another if there was none.
func (o Outcome) CauseOr(other string) string {
	if o.Err == nil {
		return other
	}
	return o.Err.Error()
}
