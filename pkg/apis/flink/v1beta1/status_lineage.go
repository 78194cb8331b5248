package v1beta1

// AnnotationStoppedBefore holds a time by which every earlier job of the application's name is known to have stopped.
const AnnotationStoppedBefore = "flink.k8s.io/stopped-before"

// Lineage ties an application to the pointer that the operator keeps in its storage.
// +kubebuilder:pruning:PreserveUnknownFields
type Lineage struct {
	// The UID of the application with which the state began.
	ID string `json:"id,omitempty"`
	// The UID of the application that confirmed the current job. Any other has this status from a backup.
	Holder string `json:"holder,omitempty"`
	// Rises with each job that is confirmed, also across applications. A status from a backup has a lower one than the pointer.
	Serial int64 `json:"serial,omitempty"`
	// Digests of the values that `spec.savepointPath` has had, newest first. None of them rewinds a later application.
	SpentPaths []string `json:"spentPaths,omitempty"`
	// What an earlier application has left, in the pointer's format, until a job of this one is confirmed.
	Inherited string `json:"inherited,omitempty"`
	// The id of a job that may have got further than the known state, and was given up for a rewind that has not been confirmed.
	// It is "unrecorded" if Lyft's operator may have started a job or taken a savepoint before the adoption, on a JobManager that was lost or has forgotten it.
	OvertakenBy string `json:"overtakenBy,omitempty"`
	// Digest of the pointer that was last written.
	Written string `json:"written,omitempty"`
	// A digest of the job and the directories that it names.
	Named string `json:"named,omitempty"`
	// The directory of that pointer.
	Home string `json:"home,omitempty"`
	// Why the pointer cannot be written.
	Error string `json:"error,omitempty"`
}

// Unrecorded stands in for a job or a savepoint of which only a lost JobManager knew.
const Unrecorded = "unrecorded"
