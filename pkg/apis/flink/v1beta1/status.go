package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Phase is a step in an application's life.
type Phase string

// The phases.
const (
	PhaseNew             Phase = ""
	PhaseUpdating        Phase = "Updating"
	PhaseClusterStarting Phase = "ClusterStarting"
	PhaseSavepointing    Phase = "Savepointing"
	PhaseCancelling      Phase = "Cancelling"
	PhaseRecovering      Phase = "Recovering"
	PhaseSubmittingJob   Phase = "SubmittingJob"
	PhaseRollingBackJob  Phase = "RollingBackJob"
	PhaseRunning         Phase = "Running"
	PhaseDeployFailed    Phase = "DeployFailed"
	PhaseCompleted       Phase = "Completed"
	PhaseFailed          Phase = "Failed"
	PhaseDeleting        Phase = "Deleting"
)

// FlinkApplicationStatus says what runs, and holds every intent of the operator before it takes effect.
// +kubebuilder:pruning:PreserveUnknownFields
type FlinkApplicationStatus struct {
	// The step that the application is at.
	Phase Phase `json:"phase,omitempty"`
	// When the phase began.
	PhaseSince *metav1.Time `json:"phaseSince,omitempty"`
	// The reason of the `Ready` condition.
	Reason string `json:"reason,omitempty"`
	// `Ready`, `Reconciling` and `Stalled`, as kstatus defines them.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The generation of the spec that this status answers.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// When the operator first saw the application.
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// When status was last written.
	LastUpdatedAt *metav1.Time `json:"lastUpdatedAt,omitempty"`

	// The run that holds the application's state.
	Current *Run `json:"current,omitempty"`
	// The run that is to take over, during a handover.
	Next *Run `json:"next,omitempty"`
	// A run that was submitted but never confirmed. It stays until it is fenced and has been searched for checkpoints.
	Abandoned *Run `json:"abandoned,omitempty"`
	// The handover in progress.
	Handover *Handover `json:"handover,omitempty"`
	// Number of runs begun. Cluster and job ids derive from it, so none is ever used twice.
	RunCount int64 `json:"runCount,omitempty"`
	// Why the spec named by `failedDeployHash` was not deployed.
	Failure *Failure `json:"failure,omitempty"`

	// Id of the cluster that holds the last confirmed job: the label `flink-app-hash` of its objects.
	DeployHash string `json:"deployHash,omitempty"`
	// Identifies the spec that failed. It is not tried again until it changes.
	FailedDeployHash string `json:"failedDeployHash,omitempty"`
	// `deployHash` at the last failure.
	RollbackHash string `json:"rollbackHash,omitempty"`
	// Id of the savepoint in flight.
	SavepointTriggerID string `json:"savepointTriggerId,omitempty"`
	// What the next job restores; during a deletion, what the last one left.
	SavepointPath string `json:"savepointPath,omitempty"`
	// Retries that the handover has used.
	RetryCount int32 `json:"retryCount,omitempty"`
	// The handover's last error.
	LastSeenError *FlinkApplicationError `json:"lastSeenError,omitempty"`
	// The spec's `deploymentMode`.
	DeploymentMode string `json:"deploymentMode,omitempty"`
	// The cluster, as Kubernetes and Flink report it.
	ClusterStatus FlinkClusterStatus `json:"clusterStatus,omitzero,omitempty"`
	// The job, as Flink reports it. Counters are refreshed at most once a minute.
	JobStatus FlinkJobStatus `json:"jobStatus,omitzero,omitempty"`

	// Written by Lyft's operator for in-place scaling, and left as it is.
	InPlaceUpdatedFromHash string `json:"inPlaceUpdatedFromHash,omitempty"`
	// Written by Lyft's operator for `BlueGreen`, and left as it is.
	DeployVersion string `json:"deployVersion,omitempty"`
	// Written by Lyft's operator for `BlueGreen`, and left as it is.
	UpdatingVersion string `json:"updatingVersion,omitempty"`
	// Written by Lyft's operator for `BlueGreen`, and left as it is.
	UpdatingHash string `json:"updatingHash,omitempty"`
	// Written by Lyft's operator for `BlueGreen`, and left as it is.
	TeardownHash string `json:"teardownHash,omitempty"`
	// Written by Lyft's operator for `BlueGreen`, and left as it is.
	VersionStatuses []FlinkApplicationVersionStatus `json:"versionStatuses,omitempty"`
}

// Failure is the cause of a failed deploy or job.
// +kubebuilder:pruning:PreserveUnknownFields
type Failure struct {
	// The condition reason.
	Reason Reason `json:"reason,omitempty"`
	// The cause and the remedy.
	Message string `json:"message,omitempty"`
}

// FlinkApplicationError is an error of a call to Flink.
type FlinkApplicationError struct {
	// What went wrong.
	AppError string `json:"appError,omitempty"`
	// The call that failed.
	Method string `json:"method,omitempty"`
	// The condition reason that goes with it.
	ErrorCode string `json:"errorCode,omitempty"`
	// Whether the call is tried again.
	IsRetryable bool `json:"isRetryable,omitempty"`
	// Written by Lyft's operator only.
	IsFailFast bool `json:"isFailFast,omitempty"`
	// How often the call is tried again.
	MaxRetries int32 `json:"maxRetries,omitempty"`
	// When it went wrong.
	LastErrorUpdateTime *metav1.Time `json:"lastErrorUpdateTime,omitempty"`
}
