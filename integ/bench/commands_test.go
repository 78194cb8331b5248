//go:build bench

package bench

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	probeJar  = "probe.jar"
	warmUpJob = "warm-up"
)

// order holds the fields of any request's body.
type order struct {
	JobID           string `json:"jobId"`
	TriggerID       string `json:"triggerId"`
	EntryClass      string
	ProgramArgsList []string
	Parallelism     int32
	SavepointPath   string
	TargetDirectory string
}

func command(do func(request, order) (any, error)) page {
	return func(r request) (any, error) {
		var body order
		if err := json.Unmarshal(r.body, &body); err != nil {
			return nil, &flink.Refusal{Cause: err.Error()}
		}
		// Lyft's operator leaves the ids to Flink.
		body.JobID, body.TriggerID = cmp.Or(body.JobID, newID()), cmp.Or(body.TriggerID, newID())
		return do(r, body)
	}
}

func newID() string { return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) }

var commands = map[string]page{
	"POST /jars/upload":               func(request) (any, error) { return object{"filename": probeJar}, nil },
	"POST /jars/" + probeJar + "/run": command(runProbe),
	"POST /jars/{jar}/run": command(func(r request, body order) (any, error) {
		program := flink.Program{JarName: r.PathValue("jar"), EntryClass: body.EntryClass, Parallelism: body.Parallelism}
		return object{"jobid": body.JobID}, r.cluster.Submit(r.Context(), body.JobID, program, body.SavepointPath)
	}),
	"POST /jobs/{job}/stop": command(func(r request, body order) (any, error) {
		return object{}, r.cluster.Stop(r.Context(), flink.Stop{JobID: r.PathValue("job"), TriggerID: body.TriggerID, Directory: body.TargetDirectory})
	}),
	"POST /jobs/{job}/savepoints": command(func(r request, body order) (any, error) {
		return object{"request-id": body.TriggerID}, r.cluster.CancelWithSavepoint(r.Context(), r.PathValue("job"), body.TriggerID)
	}),
	"POST /jobs/{job}/checkpoints": func(r request) (any, error) {
		return object{}, r.cluster.TriggerCheckpoint(r.Context(), r.PathValue("job"))
	},
	"PATCH /jobs/{job}": func(r request) (any, error) { return object{}, r.cluster.Cancel(r.Context(), r.PathValue("job")) },
}

// runProbe answers with a refusal, as the real probe does.
func runProbe(r request, body order) (any, error) {
	var arguments []string
	for _, encoded := range body.ProgramArgsList {
		argument, err := base64.StdEncoding.DecodeString(encoded[1:])
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, string(argument))
	}
	answer, err := runErrand(r, arguments[0], arguments[1:])
	if err != nil {
		answer = url.Values{"failure": {err.Error()}}
	}
	return nil, &flink.Refusal{Cause: "flinkoperator-probe<" + answer.Encode() + ">"}
}

func runErrand(r request, errand string, arguments []string) (url.Values, error) {
	ctx := r.Context()
	switch errand {
	case "newest":
		found, err := r.cluster.Newest(ctx, arguments)
		if found == nil {
			return nil, err
		}
		return url.Values{
			"path": {found.Path}, "id": {fmt.Sprint(found.ID)}, "modified": {fmt.Sprint(found.At.UnixMilli())},
			"savepoint": {fmt.Sprint(found.Savepoint)}, "size": {fmt.Sprint(found.Size)},
		}, nil
	case "mark":
		return nil, r.cluster.Mark(ctx, arguments[0], arguments[1] == "true")
	case "marked":
		marked, err := r.cluster.Marked(ctx, arguments[0])
		return url.Values{"marked": {fmt.Sprint(marked)}}, err
	case "check":
		directories, err := strconv.Atoi(arguments[5])
		if err != nil {
			return nil, err
		}
		verdict, err := r.cluster.Check(ctx, flink.Program{JarName: arguments[0], EntryClass: arguments[1]}, arguments[6:6+directories])
		return url.Values{"misfit": {verdict.Misfit}, "inconclusive": {verdict.Inconclusive}, "checkpointing": {string(verdict.Plan.Checkpointing)}, "path": {verdict.Plan.Directory}}, err
	case "pointer":
		text, err := r.cluster.Pointer(ctx, arguments[0])
		return url.Values{"text": {text}}, err
	case "point":
		return nil, r.cluster.Point(ctx, flink.Point{Home: arguments[0], Text: arguments[1], Clusters: arguments[2:]})
	case "ending":
		end, err := r.cluster.Ending(ctx, arguments[0], arguments[1])
		return url.Values{"text": {string(end.State)}, "modified": {fmt.Sprint(end.At.UnixMilli())}, "id": {fmt.Sprint(end.LastCheckpoint)}}, err
	case "warm":
		r.cluster.warmedUp = true
		return url.Values{"job": {warmUpJob}}, nil
	}
	return nil, fmt.Errorf("unknown errand %s", errand)
}
