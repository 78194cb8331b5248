package workload

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// LabelRecord marks the ConfigMap in which an application's last restore point outlives it.
const LabelRecord = "flink.k8s.io/restore-point"

// Record is the content of that ConfigMap.
type Record struct {
	// Path is the newest savepoint or checkpoint known.
	Path string `json:"path,omitempty"`
	// Source says what Path is.
	Source v1beta1.RestoreSource `json:"source,omitempty"`
	// Final says that the job left nothing newer than Path. Otherwise CheckpointDirectory may hold something.
	Final               bool   `json:"final,omitempty"`
	CheckpointDirectory string `json:"checkpointDirectory,omitempty"`
	// SavepointDirectory is set if a stop may have left a savepoint there, or may yet.
	SavepointDirectory string `json:"savepointDirectory,omitempty"`
	// OutlivedStops is that of the run.
	OutlivedStops int32 `json:"outlivedStops,omitempty"`
	// ArchiveDirectory tells whether the job has finished, and so has deleted its checkpoints.
	ArchiveDirectory string `json:"archiveDirectory,omitempty"`
	// Fallback says that Path is the newest state if those directories hold none.
	Fallback bool `json:"fallback,omitempty"`
	// EarlierDirectory holds Path and may hold newer checkpoints. It is that of the job before one that was never confirmed.
	EarlierDirectory string `json:"earlierDirectory,omitempty"`
	// Unconfirmed says that the job was never confirmed. spec.fallbackWithoutState then forgets it, and goes on from Path.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Overtaken says that a later job, whose state cannot be found, may have gone on from this one's.
	Overtaken bool `json:"overtaken,omitempty"`
	// OlderPath is the newest savepoint known of a job whose last state is gone.
	OlderPath string `json:"olderPath,omitempty"`
	// UpdatingPath is what the newer of two BlueGreen versions left. The other fields are about the established one.
	UpdatingPath string `json:"updatingPath,omitempty"`
	// Version is the hash of the established one while there are two, and OtherState is where the newer one has its state.
	Version    string `json:"version,omitempty"`
	OtherState string `json:"otherState,omitempty"`
	// Nonces and SpentPaths are those of status.
	Nonces     []string `json:"restoreNonces,omitempty"`
	SpentPaths []string `json:"spentPaths,omitempty"`
	// Lineage and Serial place it among the records and pointers of the same state.
	Lineage string `json:"lineage,omitempty"`
	Serial  int64  `json:"serial,omitempty"`
	// Home is the directory of its pointer. A pointer in any other directory has been left behind by a move.
	Home string `json:"home,omitempty"`

	// Closed says that it was written during the deletion.
	Closed bool `json:"-"`
	// Idle says that the application was deleted with a job announced, but before any had got anywhere.
	Idle bool `json:"-"`
	// Traceable says that its job, which was never confirmed, has got nowhere unless a checkpoint of it is found.
	Traceable bool `json:"-"`
	// Site is the UID of the ConfigMap beside which its job has run. A copy from a backup has another.
	Site types.UID `json:"-"`
	// JobSavepoints holds, by job id, what the jobs of a session cluster were stopped with.
	JobSavepoints map[string]string `json:"-"`
	// ExpiresAt is zero while the application exists.
	ExpiresAt time.Time `json:"-"`
	// UID is that of the ConfigMap that it was read from, and Owner that of its application.
	UID, Owner types.UID `json:"-"`
}

// HasState is false for the record of an application that never ran a job.
func (r Record) HasState() bool {
	return r.Source != "" || r.UpdatingPath != "" || len(r.JobSavepoints) > 0
}

// Fleeting reports whether its job, which was never confirmed, may have run and left no checkpoint.
func (r Record) Fleeting() bool { return !r.Fallback && !r.Traceable }

// ShowsEnd reports whether its job has ended once no pod of it is left here. Otherwise that may run in another Kubernetes cluster.
func (r Record) ShowsEnd() bool { return r.Closed || r.Site == "" || r.Site == r.UID }

// RecordName names an application's record. An application that is created again gets a new one.
func RecordName(app *v1beta1.FlinkApplication) string {
	return app.Name + "-restore-point-" + shortDigest(string(app.UID))
}

// ConfigMap holds the record. It has no owner.
func (r Record) ConfigMap(app *v1beta1.FlinkApplication) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Name:      RecordName(app),
			Namespace: app.Namespace,
			Labels:    merge(appLabels(app), map[string]string{LabelRecord: "true"}),
		},
		Data: r.Data(),
	}
}

// Data is the record as a ConfigMap's data.
func (r Record) Data() map[string]string {
	data := map[string]string{"path": r.Path, "source": string(r.Source), "final": strconv.FormatBool(r.Final), "checkpointDirectory": r.CheckpointDirectory}
	for key, text := range r.texts() {
		if *text != "" {
			data[key] = *text
		}
	}
	for key, value := range r.values() {
		if value := reflect.ValueOf(value).Elem(); !value.IsZero() {
			// Text and numbers can always be encoded.
			encoded, _ := json.Marshal(value.Interface())
			data[key] = string(encoded)
		}
	}
	if !r.ExpiresAt.IsZero() {
		data["expiresAt"] = r.ExpiresAt.UTC().Format(time.RFC3339)
	}
	return data
}

// texts are the fields that a ConfigMap holds as they are, and values those that it holds as JSON.
func (r *Record) texts() map[string]*string {
	return map[string]*string{
		"path": &r.Path, "source": (*string)(&r.Source), "checkpointDirectory": &r.CheckpointDirectory, "savepointDirectory": &r.SavepointDirectory,
		"archiveDirectory": &r.ArchiveDirectory, "earlierDirectory": &r.EarlierDirectory, "olderPath": &r.OlderPath, "updatingPath": &r.UpdatingPath,
		"lineage": &r.Lineage, "site": (*string)(&r.Site), "home": &r.Home, "version": &r.Version, "otherState": &r.OtherState,
	}
}

func (r *Record) values() map[string]any {
	return map[string]any{
		"final": &r.Final, "fallback": &r.Fallback, "unconfirmed": &r.Unconfirmed, "closed": &r.Closed, "idle": &r.Idle, "traceable": &r.Traceable, "serial": &r.Serial,
		"overtaken": &r.Overtaken, "outlivedStops": &r.OutlivedStops, "restoreNonces": &r.Nonces, "spentPaths": &r.SpentPaths, "jobSavepoints": &r.JobSavepoints,
	}
}

// ReadRecord is the inverse of Data. A value that cannot be read counts as unset.
func ReadRecord(data map[string]string) (record Record) {
	for key, text := range record.texts() {
		*text = data[key]
	}
	for key, value := range record.values() {
		if encoded := data[key]; encoded != "" {
			_ = json.Unmarshal([]byte(encoded), value)
		}
	}
	if expiresAt := data["expiresAt"]; expiresAt != "" {
		record.ExpiresAt, _ = time.Parse(time.RFC3339, expiresAt)
	}
	return record
}

// RecordIn reads a stored record.
func RecordIn(stored *corev1.ConfigMap) *Record {
	record := ReadRecord(stored.Data)
	record.UID, record.Owner = stored.UID, types.UID(stored.Labels[LabelUID])
	return &record
}

// IdleOwners returns the applications whose records are Idle.
func IdleOwners(records []*corev1.ConfigMap) (owners []types.UID) {
	for _, stored := range records {
		if record := RecordIn(stored); record.Idle {
			owners = append(owners, record.Owner)
		}
	}
	return owners
}

// NewestRecord passes over the records of applications that never ran a job.
// One that has no expiry yet may be out of date, and counts.
func NewestRecord(records []*corev1.ConfigMap) (newest *Record) {
	byAge := func(a, b *corev1.ConfigMap) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }
	for _, stored := range slices.SortedStableFunc(slices.Values(records), byAge) {
		record := RecordIn(stored)
		// A restore from a backup creates them in any order.
		if newest != nil && newest.Lineage == record.Lineage && newest.Serial > record.Serial && !record.ExpiresAt.IsZero() {
			continue
		}
		if record.Source != "" || record.ExpiresAt.IsZero() {
			newest = record
		}
	}
	return newest
}
