package contract

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

func TestFake(t *testing.T) {
	runContract(t, startFake, files, hadoopS3, prestoS3, noDirectory, adaptive)
}

func TestFakeOfFlink2(t *testing.T) {
	runContract(t, func(t *testing.T, kind storage) cluster {
		fake := startFake(t, kind).(*fakeCluster)
		fake.world.Version = "2.2.0"
		return fake
	}, adaptive)
}

type fakeCluster struct {
	*flinktest.JobManager
	world   *flinktest.World
	cluster *flinktest.Cluster
	now     time.Time
	url     string
	// arguments are noted here, since the fake has no main() that could spoil them.
	arguments []string
}

func startFake(_ *testing.T, kind storage) cluster {
	c := &fakeCluster{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), url: "file:///data"}
	config := flinktest.Config{Retention: flinktest.RetainOnCancellation, Settings: map[string]string{"jobstore.expiration-time": "15552000"}}
	switch kind {
	case adaptive:
		config.Settings["jobmanager.scheduler"] = "adaptive"
		fallthrough
	case files:
		config.CheckpointDirectory, config.SavepointDirectory = c.url+"/checkpoints", c.url+"/savepoints"
	case hadoopS3, prestoS3:
		// The fake's S3 is Presto's. Hadoop's plugin creates directories, as its HDFS does.
		c.url = map[storage]string{hadoopS3: "hdfs://bucket", prestoS3: "s3://bucket"}[kind]
		config.CheckpointDirectory, config.SavepointDirectory = c.url+"/_entropy_/checkpoints", c.url+"/savepoints"
	}
	config.ArchiveDirectory = c.url + "/ended"
	c.world = flinktest.NewWorld(func() time.Time { return c.now })
	c.cluster = c.world.NewCluster(config)
	c.JobManager = c.cluster.StartJobManager()
	c.cluster.StartTaskManager(slots)
	return c
}

func (c *fakeCluster) Submit(ctx context.Context, jobID string, program flink.Program, restorePath string) error {
	c.arguments = program.Arguments
	return c.JobManager.Submit(ctx, jobID, program, restorePath)
}

func (c *fakeCluster) Check(ctx context.Context, program flink.Program, directories []string) (flink.Verdict, error) {
	c.arguments = program.Arguments
	return c.JobManager.Check(ctx, program, directories)
}

func (c *fakeCluster) root() string            { return c.url }
func (c *fakeCluster) dataFolder() string      { return "/data" }
func (c *fakeCluster) lastArguments() []string { return c.arguments }
func (c *fakeCluster) killJobManager()         { c.Kill() }

// leaveIncomplete has nothing to do: the fake stores only complete snapshots.
func (c *fakeCluster) leaveIncomplete(string) {}

// sleep also does the kubelet's work.
func (c *fakeCluster) sleep(duration time.Duration) {
	c.now = c.now.Add(duration)
	if !c.Alive() {
		c.JobManager = c.cluster.StartJobManager()
	}
}

func (c *fakeCluster) setFault(name string, on bool) {
	faults := c.cluster.Faults()
	switch name {
	case "fail-task":
		faults.FailTask = on
	case "fail-snapshot":
		faults.FailSnapshot = on
	case "slow-snapshot":
		faults.SnapshotDelay = map[bool]time.Duration{true: slowSnapshot}[on]
	case "fail-commit":
		faults.AfterSavepoint = map[bool]flinktest.Mishap{true: flinktest.JobFails}[on]
	}
	c.cluster.SetFaults(faults)
}

func (c *fakeCluster) setDenied(directory string, denied bool) {
	faults := c.cluster.Faults()
	faults.Denied = map[bool][]string{true: {directory}}[denied]
	c.cluster.SetFaults(faults)
}

func (c *fakeCluster) counts(jobID string) (first, last int64) {
	jobs := c.world.Jobs()
	if i := slices.IndexFunc(jobs, func(job *flinktest.Job) bool { return job.ID == jobID }); i >= 0 {
		return jobs[i].RestoredRecords(), jobs[i].Records()
	}
	return 0, 0
}
