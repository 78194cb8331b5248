package flinktest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/sqlscript"
)

// The one jar that every cluster has, and its one class.
const (
	JarName    = "ledger.jar"
	JarURI     = "local:///opt/flink/usrlib/ledger.jar"
	EntryClass = "ledger.Ledger"
)

const (
	recordInterval        = 50 * time.Millisecond
	defaultMaxParallelism = 128
)

// program is the ledger job as its arguments and its cluster set it up. docs/development.md lists the arguments.
type program struct {
	flink.Program
	uid   string
	crash string
	// jar is the SHA-256 of one that was fetched.
	jar       string
	mainDelay time.Duration
	retention Retention
	// These are zero if not set.
	records             int64
	maxParallelism      int32
	checkpointInterval  time.Duration
	checkpointDirectory string
	batch               bool
}

// Script returns the ledger job as a SQL job, with the arguments that it would have as a jar.
func Script(arguments string) string {
	return "SET 'arguments' = '" + arguments + "';\nINSERT INTO ledger SELECT COUNT(*) FROM numbers;"
}

func parseProgram(source flink.Program, config Config) program {
	if script, err := sqlscript.Parse(source.Script); err == nil {
		source.Arguments = strings.Fields(script.Settings[0].Value)
	}
	arguments := map[string]string{}
	for i := 0; i+1 < len(source.Arguments); i += 2 {
		arguments[source.Arguments[i]] = source.Arguments[i+1]
	}
	number := func(name string) int64 {
		value, _ := strconv.ParseInt(arguments[name], 10, 64)
		return value
	}
	key, value, _ := strings.Cut(arguments["--set"], "=")
	settings := map[string]string{key: value}
	own := flink.ParseDuration(source.Settings["execution.checkpointing.interval"], 0)
	interval := cmp.Or(time.Duration(number("--checkpoint-interval"))*time.Millisecond, source.CheckpointInterval, own, config.CheckpointInterval)
	batch := settings["execution.runtime-mode"] == "BATCH"
	if batch {
		interval = 0
	}
	source.Parallelism = max(source.Parallelism, 1)
	return program{
		Program:             source,
		uid:                 cmp.Or(arguments["--uid"], "count"),
		crash:               arguments["--crash"],
		mainDelay:           time.Duration(number("--main-delay")) * time.Millisecond,
		retention:           cmp.Or(Retention(arguments["--retention"]), Retention(source.Settings[v1beta1.RetentionKey]), config.Retention),
		records:             number("--records"),
		maxParallelism:      int32(cmp.Or(number("--sink-max-parallelism"), number("--max-parallelism"))),
		checkpointInterval:  max(interval, 0),
		checkpointDirectory: cmp.Or(settings["state.checkpoints.dir"], source.CheckpointDirectory, source.Settings["state.checkpoints.dir"], config.CheckpointDirectory),
		batch:               batch,
	}
}

// plan is what the job's graph shows.
func (p program) plan() v1beta1.Plan {
	switch {
	case p.checkpointInterval == 0:
		return v1beta1.Plan{Checkpointing: v1beta1.CheckpointingOff, Batch: p.batch}
	case p.retention == RetainOnCancellation:
		return v1beta1.Plan{Checkpointing: v1beta1.CheckpointingRetained, Directory: p.checkpointDirectory}
	}
	return v1beta1.Plan{Checkpointing: v1beta1.CheckpointingNotRetained, Directory: p.checkpointDirectory}
}

// broken says why main() builds no job.
func (p program) broken() string {
	switch {
	case p.JarName != JarName && p.Jar.URI != JarURI && p.Kind != v1beta1.SQLJob:
		return "RestHandlerException: Jar file " + p.JarName + " does not exist"
	case p.EntryClass != "" && p.EntryClass != EntryClass:
		return "ClassNotFoundException: " + p.EntryClass
	case p.crash == "main":
		return "IllegalArgumentException: asked to crash in main"
	}
	return ""
}

// refusesState says why a SQL job does not submit itself. Unlike a jar, it reads its restore point first.
func (p program) refusesState(cluster *Cluster, restorePath string) string {
	if p.Kind != v1beta1.SQLJob || restorePath == "" {
		return ""
	}
	state, cause := cluster.load(restorePath)
	if cause != "" {
		return flink.StateFault + cause
	}
	if p.uid != state.Job.program.uid && !p.AllowNonRestoredState {
		return flink.EditFault + "the aggregation COUNT(*) starts empty"
	}
	return ""
}

// misfit says why the state cannot be restored, in the words of a check and in those of a submission.
func (p program) misfit(state *Snapshot) (checked, submitted string) {
	limit := state.Job.maxParallelism
	switch {
	case p.leavesStateBehind(state):
		return "the new job has no operator for the state of operator " + state.Job.program.uid,
			"IllegalStateException: Cannot map checkpoint/savepoint state for operator " + state.Job.program.uid
	case p.maxParallelism != 0 && p.maxParallelism != limit:
		return fmt.Sprintf("the maximum parallelism is %d, but its state was made with %d", p.maxParallelism, limit),
			"IllegalStateException: Max parallelism mismatch between checkpoint/savepoint state and new program"
	case p.Parallelism > limit:
		return fmt.Sprintf("the parallelism is %d, but its state allows at most %d", p.Parallelism, limit),
			fmt.Sprintf("IllegalStateException: The maximum parallelism (%d) of the restored state is lower than the configured parallelism", limit)
	}
	return "", ""
}

func (p program) leavesStateBehind(state *Snapshot) bool {
	return p.uid != state.Job.program.uid && !p.AllowNonRestoredState
}
