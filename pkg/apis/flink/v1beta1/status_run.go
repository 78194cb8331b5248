package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Run is one job id on one cluster.
// +kubebuilder:pruning:PreserveUnknownFields
type Run struct {
	// Hash of the spec that it runs. A ControllerRevision holds that spec.
	Revision string `json:"revision,omitempty"`
	// Id of its cluster, or of its seat on a shared one.
	Cluster string `json:"cluster,omitempty"`
	// Set for a job on a shared cluster.
	Host *Host `json:"host,omitempty"`
	// With `BlueGreen`: `green` or `blue`.
	Colour Colour `json:"colour,omitempty"`
	// Set if Lyft's operator started the job.
	Adopted *AdoptedRun `json:"adopted,omitempty"`
	// Flink's job id.
	JobID string `json:"jobID,omitempty"`
	// Set for a session cluster, which is given no job.
	Session bool `json:"session,omitempty"`
	// Since when a session cluster has left a job out of its list that was not seen to end.
	JobsUnlistedSince *metav1.Time `json:"jobsUnlistedSince,omitempty"`
	// Digest of the labels and annotations that were last seen on the resource.
	Metadata string `json:"metadata,omitempty"`
	// Whether the cluster's objects have been seen. From then on its Deployments are never created again.
	Created bool `json:"created,omitempty"`
	// The rewind that it is to make, until it is confirmed.
	Rewind *RestoreFrom `json:"rewind,omitempty"`
	// The nonces of an earlier application's rewinds, from the submission until it is confirmed.
	InheritedNonces []string `json:"inheritedNonces,omitempty"`
	// How often in a row `spec.restartPolicy` has started the job again.
	Restarts int32 `json:"restarts,omitempty"`
	// The SHA-256 of the jar that `spec.jarURI` held. A recovery or a rollback runs no other.
	JarSHA256 string `json:"jarSHA256,omitempty"`
	// What pre-flight has found the job's code to set.
	Plan *Plan `json:"plan,omitempty"`
	// The size of a job that is rescaled while it runs.
	Scaling *Scaling `json:"scaling,omitempty"`
	// The certificate that its cluster's pods have read, if they use TLS.
	Certificate *Certificate `json:"certificate,omitempty"`
	// Whether the pointer in storage names the job, or cannot be written.
	Announced bool `json:"announced,omitempty"`

	// The submission, recorded before it is sent.
	Submission *Submission `json:"submission,omitempty"`
	// What the job started from, and why.
	RestorePoint *RestorePoint `json:"restorePoint,omitempty"`
	// Whether Flink has listed the job.
	Seen bool `json:"seen,omitempty"`
	// Since when all tasks have been seen running, while the job is unconfirmed.
	RunningSince *metav1.Time `json:"runningSince,omitempty"`
	// The job's own checkpoint setting: `Off`, `Retained` or `NotRetained`.
	Checkpointing Checkpointing `json:"checkpointing,omitempty"`
	// Whether the job is known to run in batch mode.
	Batch bool `json:"batch,omitempty"`
	// Whether the operator was down, or could not reach the job, for some time between the job's submission and its confirmation.
	Unwatched bool `json:"unwatched,omitempty"`
	// Whether the job is known to use the changelog backend, which its code may have turned on.
	Changelog bool `json:"changelog,omitempty"`
	// Whether the job is known to use a backend that has native savepoints only, as ForSt does.
	NativeOnly bool `json:"nativeOnly,omitempty"`
	// Set if Flink reports that the job did not start from `restorePoint`: what it started from instead.
	WrongState string `json:"wrongState,omitempty"`
	// The directory that holds the job's `chk-N` directories.
	CheckpointDirectory string `json:"checkpointDirectory,omitempty"`
	// The last checkpoint seen. Nothing older is ever restored unasked.
	LastCheckpoint *RestorePoint `json:"lastCheckpoint,omitempty"`
	// The directory in which each attempt to stop the job has a directory of its own.
	StopDirectory string `json:"stopDirectory,omitempty"`
	// The value of `spec.savepoints.directory` from which that follows.
	SavepointDirectory string `json:"savepointDirectory,omitempty"`
	// When the operator asked the job to stop, or began to fence it.
	DownSince *metav1.MicroTime `json:"downSince,omitempty"`
	// Number of attempts to stop the job.
	Stops int32 `json:"stops,omitempty"`
	// Number of those that may have left a savepoint.
	UnresolvedStops int32 `json:"unresolvedStops,omitempty"`
	// Whether a stop that failed has completed its savepoint all the same, which may be the job's newest state.
	HalfDoneStop bool `json:"halfDoneStop,omitempty"`
	// How many of its stops the job has gone on after. A savepoint that one of those has left is not its newest state.
	OutlivedStops int32 `json:"outlivedStops,omitempty"`

	// Set once the job is to end, or has ended.
	Fence *Fence `json:"fence,omitempty"`
	// Whether the application was suspended with this run. Its successor goes on from it, whatever `savepointDisabled` says.
	Suspended bool `json:"suspended,omitempty"`
	// Set when the job ended without the operator's doing. It is not started again unasked.
	Ended *Failure `json:"ended,omitempty"`
	// The newest state that the fenced job left.
	FinalState *RestorePoint `json:"finalState,omitempty"`
}

// Plan is how a job will take checkpoints, as its graph shows before it runs. It is empty if that could not be told.
// +kubebuilder:pruning:PreserveUnknownFields
type Plan struct {
	// `Off`, `Retained` or `NotRetained`.
	Checkpointing Checkpointing `json:"checkpointing,omitempty"`
	// The checkpoint directory, if the job has one of its own.
	Directory string `json:"directory,omitempty"`
	// Whether it runs in batch mode.
	Batch bool `json:"batch,omitempty"`
	// Its state backend: `HashMap`, `RocksDB` or `ForSt`.
	Backend Backend `json:"backend,omitempty"`
	// Whether RocksDB or ForSt may keep the job's timers on the heap.
	HeapTimers bool `json:"heapTimers,omitempty"`
}

// Certificate is the one that expires first in a JobManager's chain.
// +kubebuilder:pruning:PreserveUnknownFields
type Certificate struct {
	// When it expires.
	ExpiresAt metav1.Time `json:"expiresAt,omitzero,omitempty"`
	// From when the operator warns, or renews it: for the last fifth of its life, and 14 days at most.
	DueAt metav1.Time `json:"dueAt,omitzero,omitempty"`
	// No renewal is tried before this.
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
	// Why the last renewal has failed.
	Problem string `json:"problem,omitempty"`
	// Whether an event has warned of the expiry.
	Warned bool `json:"warned,omitempty"`
}

// Backend is a kind of state backend. A checkpoint or a native savepoint restores only on the kind that wrote it.
type Backend string

// The backends that come with Flink. The empty one is any other, or unknown.
const (
	BackendHashMap Backend = "HashMap"
	BackendRocksDB Backend = "RocksDB"
	BackendForSt   Backend = "ForSt"
)

// AdoptedRun is what is particular to a job that Lyft's operator started.
// +kubebuilder:pruning:PreserveUnknownFields
type AdoptedRun struct {
	// The label `flink-app-hash` of its Deployments, where an in-place rescale has made that differ from its pods'.
	Hash string `json:"hash,omitempty"`
	// Whether its revision was read from its Deployments, since the spec had moved on.
	Reconstructed bool `json:"reconstructed,omitempty"`
	// Whether neither Flink nor the status has told what it started from.
	OriginUnknown bool `json:"originUnknown,omitempty"`
	// A savepoint that Lyft's operator took of it. It counts only if the job left nothing newer.
	Savepoint string `json:"savepoint,omitempty"`
	// Whether Lyft's operator had asked for a savepoint whose result nobody knows.
	SavepointUnknown bool `json:"savepointUnknown,omitempty"`
}

// Submission names the JobManager that was asked to run a job. Only that process refuses the job id a second time.
// +kubebuilder:pruning:PreserveUnknownFields
type Submission struct {
	// When it was recorded.
	At metav1.Time `json:"at,omitzero,omitempty"`
	// UID and restart count of each JobManager pod.
	JobManager string `json:"jobManager,omitempty"`
	// What identifies the JobManager's process. It is empty with standby JobManagers.
	Process string `json:"process,omitempty"`
	// The spec's `allowNonRestoredState` at that time.
	AllowNonRestoredState bool `json:"allowNonRestoredState,omitempty"`
	// Whether the job's checkpoints may go on referring to the files of its restore point, as the changelog backend needs, and as spares ForSt a copy.
	BorrowsState bool `json:"borrowsState,omitempty"`
	// Whether Flink itself recovers the job after the loss of a JobManager.
	HighAvailability bool `json:"highAvailability,omitempty"`
	// How the job is expected to take checkpoints, until Flink has told.
	Checkpointing Checkpointing `json:"checkpointing,omitempty"`
	// Whether the operator turns checkpoints on for the job, since no interval is set.
	DefaultInterval bool `json:"defaultInterval,omitempty"`
	// The checkpoint directory that the operator gives the job, since none is set.
	DefaultDirectory string `json:"defaultDirectory,omitempty"`
	// Where the JobManager notes the jobs that have ended.
	ArchiveDirectory string `json:"archiveDirectory,omitempty"`
	// How long TaskManagers go on without their JobManager.
	HeartbeatTimeout metav1.Duration `json:"heartbeatTimeout,omitzero,omitempty"`
}

// Checkpointing is a job's own checkpoint setting.
type Checkpointing string

// The checkpoint settings. The empty one is unknown.
const (
	CheckpointingOff         Checkpointing = "Off"
	CheckpointingRetained    Checkpointing = "Retained"
	CheckpointingNotRetained Checkpointing = "NotRetained"
)

// RestorePoint is state that a job can start from.
// +kubebuilder:pruning:PreserveUnknownFields
type RestorePoint struct {
	// Path of the savepoint or checkpoint. It is empty for a start with no state.
	Path string `json:"path,omitempty"`
	// Why it was chosen: `Savepoint`, `Checkpoint`, `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`, `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or `Adopted`.
	Source RestoreSource `json:"source,omitempty"`
	// Flink's checkpoint id, where it is known.
	CheckpointID int64 `json:"checkpointID,omitempty"`
	// When it was taken, where that is known.
	TakenAt *metav1.Time `json:"takenAt,omitempty"`
}

// RestoreSource says why a restore point was chosen.
type RestoreSource string

// The sources of a restore point.
const (
	SourceSavepoint            RestoreSource = "Savepoint"
	SourceCheckpoint           RestoreSource = "Checkpoint"
	SourceSavepointPath        RestoreSource = "SavepointPath"
	SourceFirstDeploy          RestoreSource = "FirstDeploy"
	SourceSavepointDisabled    RestoreSource = "SavepointDisabled"
	SourceFallbackWithoutState RestoreSource = "FallbackWithoutState"
	SourceJobCompleted         RestoreSource = "JobCompleted"
	SourceRestoreFrom          RestoreSource = "RestoreFrom"
	SourceNamesake             RestoreSource = "Namesake"
	SourceStorage              RestoreSource = "Storage"
	SourceAdopted              RestoreSource = "Adopted"
	// SourceLost is found in a deletion only: no job ever starts from it.
	SourceLost RestoreSource = "Lost"
)

// Fence is the work of making sure that a job can no longer write.
// +kubebuilder:pruning:PreserveUnknownFields
type Fence struct {
	// When it began.
	Since metav1.Time `json:"since,omitzero,omitempty"`
	// Whether the cluster is being removed, since the job could not be seen to end.
	RemovingCluster bool `json:"removingCluster,omitempty"`
	// When the last JobManager pod was seen gone while TaskManager pods remained.
	JobManagerGoneAt *metav1.Time `json:"jobManagerGoneAt,omitempty"`
	// When the last TaskManager pod was seen gone while JobManager pods remained.
	TaskManagersGoneAt *metav1.Time `json:"taskManagersGoneAt,omitempty"`
	// The terminal state in which the job was seen.
	JobState string `json:"jobState,omitempty"`
	// With high availability: UID and restart count of each JobManager pod at that time.
	JobManager string `json:"jobManager,omitempty"`
	// Whether the JobManager refused the job, never gave it tasks, or counted no checkpoint at its end.
	NoCheckpoint bool `json:"noCheckpoint,omitempty"`
	// Whether the operator ended the JobManager's process abruptly, so that it deleted no checkpoint.
	Halted bool `json:"halted,omitempty"`
	// Whether Flink has shown the job as ended, while a TaskManager has yet to confirm that. No successor starts meanwhile.
	TasksUnconfirmed bool `json:"tasksUnconfirmed,omitempty"`
	// Whether the job has ended for good.
	Done bool `json:"done,omitempty"`
}

// Handover is the routine that moves state from one run to the next.
// +kubebuilder:pruning:PreserveUnknownFields
type Handover struct {
	// Why it began: `FirstDeploy`, `Update`, `Recovery`, `Rollback`, `Suspend`, `Resume` or `Deletion`.
	Cause HandoverCause `json:"cause,omitempty"`
	// Whether the update only moves the job to another cluster: a newer one of its session cluster, one with a renewed certificate, or one on other nodes.
	Move bool `json:"move,omitempty"`
	// Whether that move is for `spec.drain`.
	LeavesNode bool `json:"leavesNode,omitempty"`
	// In a suspension: the generation of the spec for which it is tried.
	Generation int64 `json:"generation,omitempty"`
	// Whether the old job is to end after a checkpoint, as `spec.stopWith` asks.
	ByCheckpoint bool `json:"byCheckpoint,omitempty"`
	// The stop with a savepoint that is in flight.
	Stop *Stop `json:"stop,omitempty"`
	// With `BlueGreen`: the savepoint in flight, which leaves the established job running.
	Savepoint *Stop `json:"savepoint,omitempty"`
	// With `BlueGreen`: the established job's state, from which the new version is to start.
	Fork *RestorePoint `json:"fork,omitempty"`
	// In the deletion of a session cluster: the stop of each of its jobs.
	JobStops []JobStop `json:"jobStops,omitempty"`
	// Attempts at a savepoint that have failed.
	FailedStops int32 `json:"failedStops,omitempty"`
	// Runs that were lost or failed before they were confirmed.
	FailedRuns int32 `json:"failedRuns,omitempty"`
	// No stop or submission is tried again before this.
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
	// Whether it is in a wait that does not count towards its phase's deadline.
	Patient bool `json:"patient,omitempty"`
	// When the last such wait ended.
	ResumedAt *metav1.Time `json:"resumedAt,omitempty"`
	// The last failure.
	LastFailure *Failure `json:"lastFailure,omitempty"`
}

// HandoverCause says why a handover began.
type HandoverCause string

// The causes of a handover.
const (
	CauseFirstDeploy HandoverCause = "FirstDeploy"
	CauseUpdate      HandoverCause = "Update"
	CauseRecovery    HandoverCause = "Recovery"
	CauseRollback    HandoverCause = "Rollback"
	CauseSuspend     HandoverCause = "Suspend"
	CauseResume      HandoverCause = "Resume"
	CauseDeletion    HandoverCause = "Deletion"
)

// Stop is one attempt at a savepoint, recorded before it is sent.
// +kubebuilder:pruning:PreserveUnknownFields
type Stop struct {
	// Flink's trigger id.
	TriggerID string `json:"triggerID,omitempty"`
	// The target directory. No two attempts to stop a job share one.
	Directory string `json:"directory,omitempty"`
	// UID and restart count of each JobManager pod. Another JobManager does not know what the attempt has done.
	JobManager string `json:"jobManager,omitempty"`
	// When it was recorded.
	At metav1.Time `json:"at,omitzero,omitempty"`
	// The same, to the millisecond.
	Began *metav1.MicroTime `json:"began,omitempty"`
}

// JobStop is the stop with a savepoint of one job on a session cluster.
// +kubebuilder:pruning:PreserveUnknownFields
type JobStop struct {
	// Flink's job id.
	JobID string `json:"jobID,omitempty"`
	// Flink's trigger id of the attempt in flight.
	TriggerID string `json:"triggerID,omitempty"`
	// When the last attempt began or failed.
	At metav1.Time `json:"at,omitzero,omitempty"`
	// Attempts that have failed.
	Failures int32 `json:"failures,omitempty"`
	// The savepoint.
	Path string `json:"path,omitempty"`
}
