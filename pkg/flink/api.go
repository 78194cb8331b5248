package flink

import (
	"context"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// API is one JobManager. An error is a *Refusal if Flink itself said no; any other leaves the effect unknown.
type API interface {
	Overview(ctx context.Context) (Overview, error)
	Settings(ctx context.Context) (Settings, error)
	Heaps(ctx context.Context) (Heaps, error)
	Jobs(ctx context.Context) ([]Job, error)
	Checkpoints(ctx context.Context, jobID string) (Checkpoints, error)
	CheckpointConfig(ctx context.Context, jobID string) (CheckpointConfig, error)
	Failures(ctx context.Context, jobID string) (Failures, error)
	StopStatus(ctx context.Context, jobID, triggerID string) (StopStatus, error)
	// Restarts counts how often Flink has restarted a job's tasks. Like any question about metrics, it is answered from the last fetch, and starts the next.
	Restarts(ctx context.Context, jobID string) (int32, error)
	// Vertices returns a job's counters. Those of an earlier sample, which may be nil, save requests.
	Vertices(ctx context.Context, jobID string, earlier []Vertex) ([]Vertex, error)
	// BusyTimes returns how long each subtask of a vertex has worked.
	BusyTimes(ctx context.Context, jobID, vertexID string) ([]time.Duration, error)
	// Graph and Placement are for a job under the adaptive scheduler.
	Graph(ctx context.Context, jobID string) (Graph, error)
	Placement(ctx context.Context, jobID string) (Placement, error)

	// Submit runs the program as the given job. Finding that job id in use is no error.
	// A refusal can leave a job: a failed one, or a running one if main() failed after it had submitted.
	Submit(ctx context.Context, jobID string, program Program, restorePath string) error
	// Stop begins a stop with a savepoint. A new trigger id while another stop is in progress fails both, and the job's tasks.
	Stop(ctx context.Context, request Stop) error
	// Savepoint begins a savepoint that leaves the job running. StopStatus tells its result.
	Savepoint(ctx context.Context, request Savepoint) error
	// Dispose has Flink delete a savepoint, and returns once that has ended. Flink overlooks some failures.
	Dispose(ctx context.Context, path string) error
	Cancel(ctx context.Context, jobID string) error
	TriggerCheckpoint(ctx context.Context, jobID string) error
	// TakeCheckpoint triggers one, and returns once it has ended.
	TakeCheckpoint(ctx context.Context, jobID string) error
	// Require asks the adaptive scheduler for a parallelism. Flink 1 then restarts the tasks at once, and Flink 2 at the next checkpoint.
	Require(ctx context.Context, jobID string, parallelism v1beta1.Parallelism) error

	// Newest returns the checkpoint or savepoint with the highest id under the directories, or nil if there is none.
	// It passes over one whose metadata is damaged, and is refused if there is no other.
	Newest(ctx context.Context, directories []string) (*Checkpoint, error)
	// Erase deletes a job's checkpoint directory, or a savepoint's, with all that is in it. It refuses one that Flink would not have named so.
	Erase(ctx context.Context, directory string) error
	// Mark leaves a marker in the directory or, unless keep is set, only shows that it could.
	Mark(ctx context.Context, directory string, keep bool) error
	// Marked reports whether the directory holds a marker.
	Marked(ctx context.Context, directory string) (bool, error)
	// Pointer returns the text of the pointer in an application's own directory, or nothing if there is none.
	Pointer(ctx context.Context, home string) (string, error)
	// Point replaces that pointer, unless it is a later one of the same writer, and deletes the archives of other clusters.
	Point(ctx context.Context, request Point) error
	// Ending returns how a JobManager has archived the job, or zero.
	Ending(ctx context.Context, archiveDirectory, jobID string) (Ending, error)
	// Halt ends the JobManager's process at once, so that it deletes no checkpoint. It gets no answer.
	Halt(ctx context.Context) error
	// Fetch has the JobManager get a jar, unless it has it. It says why if what it found can never be the one.
	Fetch(ctx context.Context, jar Jar) (Verdict, error)
	// Bundle has the JobManager get a program's extra jars, and join them with its own. It says why if it never can.
	Bundle(ctx context.Context, program Program) (Verdict, error)
	// Check runs the program's main() without submitting it, and compares the job with the newest state under the directories.
	Check(ctx context.Context, program Program, directories []string) (Verdict, error)
	// TaskManagers returns the address of each one that is registered. A process that was killed stays so until its heartbeat is missed.
	TaskManagers(ctx context.Context) ([]string, error)
	// SlotsOf asks each TaskManager's record in the JobManager.
	SlotsOf(ctx context.Context, jobID string) (HeldSlots, error)
	// UseUp submits a job that fails at once under an id, unless that is in use. The JobManager then refuses any other job of that id.
	UseUp(ctx context.Context, jobID string) error
	Sweep(ctx context.Context, request Sweep) error
	// WarmUp runs an empty job in the request's slots, and returns once it has ended. The error may be a *StorageFault.
	WarmUp(ctx context.Context, request WarmUp) error
}

// Verdict is the result of checking a program. With no text set, it passed.
type Verdict struct {
	// Broken says why the jar, the class or main() does not work.
	Broken string
	// Misfit says why the program cannot restore the state.
	Misfit string
	// Inconclusive says why the state could not be compared.
	Inconclusive string
	// NeedsSavepoint says that the job can restore the state from a savepoint, but not from a checkpoint.
	NeedsSavepoint bool
	// Effect says what a SQL job that passed will do with the state.
	Effect string
	// Changelog says that the job will use the changelog backend.
	Changelog bool
	// Plan is how it will take checkpoints.
	Plan v1beta1.Plan
	// Parallelism is that of each of its vertices, or nil if that is not known.
	Parallelism v1beta1.Parallelism
	// SHA256 is that of a jar that was fetched.
	SHA256 string
	// Operators is nil unless the program has asked for it.
	Operators []Operator
}

// Fate is what a new job does with the state of a Flink operator.
type Fate string

// The fates. An operator that is new has no state to restore, and may never have any.
const (
	Kept       Fate = "Kept"
	New        Fate = "New"
	Dropped    Fate = "Dropped"
	Unreadable Fate = "Unreadable"
)

// Operator is one of a new job, or one that has left state.
type Operator struct {
	Fate Fate   `json:"fate"`
	ID   string `json:"id"`
	// Name is empty for state that Flink 1 has left, and that the new job has no operator for.
	Name string `json:"name,omitempty"`
	// States names what it has stored.
	States string `json:"states,omitempty"`
}

// StorageFault is the error of a WarmUp whose TaskManagers do not reach the storage.
type StorageFault struct{ Cause string }

func (f *StorageFault) Error() string { return f.Cause }

// Refusal is an error that Flink itself answered.
type Refusal struct {
	// Status is the HTTP status, or zero if the probe ran and its errand failed.
	Status int
	// Cause is the root cause, shortened.
	Cause string
}

func (r *Refusal) Error() string { return r.Cause }
