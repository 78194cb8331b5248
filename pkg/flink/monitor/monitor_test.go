package monitor

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

const (
	jobID        = "job"
	restInterval = 10 * time.Second
)

var app = cache.NewObjectName("default", "ledger")

type virtualTimer struct {
	at   time.Time
	work func()
}

type virtualClock struct {
	now    time.Time
	timers []*virtualTimer
}

func (c *virtualClock) Now() time.Time { return c.now }

func (c *virtualClock) After(delay time.Duration, work func()) func() {
	timer := &virtualTimer{c.now.Add(delay), work}
	c.timers = append(c.timers, timer)
	slices.SortStableFunc(c.timers, func(a, b *virtualTimer) int { return a.at.Compare(b.at) })
	return func() { timer.work = func() {} }
}

func (c *virtualClock) pass(duration time.Duration) {
	end := c.now.Add(duration)
	for len(c.timers) > 0 && !c.timers[0].at.After(end) {
		timer := c.timers[0]
		c.now, c.timers = timer.at, c.timers[1:]
		timer.work()
	}
	c.now = end
}

// fixture is a pool with one cluster, and that cluster's Service.
type fixture struct {
	*flinktest.JobManager
	virtualClock
	cluster        *flinktest.Cluster
	pool           *Pool
	polls, changes int
	details        int
	panics         bool
	initialising   bool
	// spoil changes each answer about failures.
	spoil func(*flink.Failures) error
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{virtualClock: virtualClock{now: time.Unix(1e9, 0)}}
	f.cluster = flinktest.NewWorld(f.Now).NewCluster(flinktest.Config{CheckpointDirectory: "s3://bucket/checkpoints"})
	f.JobManager = f.cluster.StartJobManager()
	f.cluster.StartTaskManager(1)
	f.pool = NewPool(t.Context(), Options{
		Clock:        f,
		Connect:      func(Endpoint) flink.API { return f },
		RestInterval: func() time.Duration { return restInterval },
		Changed:      func(cache.ObjectName) { f.changes++ },
	})
	return f
}

func (f *fixture) Jobs(ctx context.Context) ([]flink.Job, error) {
	if f.polls++; f.panics {
		panic("odd reply")
	}
	return f.JobManager.Jobs(ctx)
}

func (f *fixture) Checkpoints(ctx context.Context, jobID string) (flink.Checkpoints, error) {
	f.details++
	return f.JobManager.Checkpoints(ctx, jobID)
}

func (f *fixture) Failures(ctx context.Context, jobID string) (flink.Failures, error) {
	failures, err := f.JobManager.Failures(ctx, jobID)
	if err == nil && f.spoil != nil {
		err = f.spoil(&failures)
	}
	return failures, err
}

// watch lets the first poll happen.
func (f *fixture) watch(watch flink.Watch) flink.View {
	f.pool.Watch(app, map[string]Target{"a": {Watch: watch}})
	return f.viewAfter(0)
}

func (f *fixture) viewAfter(duration time.Duration) flink.View {
	f.pass(duration)
	return f.pool.View(app, "a")
}

func (f *fixture) runJob(t *testing.T, arguments ...string) {
	require.NoError(t, f.Submit(t.Context(), jobID, flink.Program{JarName: flinktest.JarName, Arguments: arguments}, ""))
	f.pass(time.Second)
}

func TestAViewKnowsNothingUntilAPollIsAnswered(t *testing.T) {
	f := newFixture(t)
	assert.Zero(t, f.pool.View(app, "a"))
	f.cluster.SetFaults(flinktest.Faults{Unreachable: true})
	view := f.watch(flink.Watch{JobID: jobID, Pace: flink.Active})
	assert.False(t, view.Answers())
	assert.Zero(t, view.MissingSince, "unknown is not absent")

	f.cluster.SetFaults(flinktest.Faults{})
	view = f.viewAfter(time.Second)
	assert.True(t, view.Answers())
	assert.Zero(t, view.FailingSince)
	assert.EqualValues(t, 1, view.Overview.Slots)
	assert.Equal(t, "s3://bucket/checkpoints", view.Settings.CheckpointDirectory)
}

func TestAFailedPollKeepsWhatWasKnown(t *testing.T) {
	f := newFixture(t)
	f.runJob(t)
	known := f.watch(flink.Watch{JobID: jobID, Pace: flink.Active})
	f.Kill()
	view := f.viewAfter(time.Minute)
	assert.False(t, view.Answers())
	assert.Equal(t, known.AskedAt, view.AskedAt)
	assert.Equal(t, known.Job, view.Job)
	assert.Equal(t, known.AskedAt.Add(activeInterval), view.FailingSince)
}

func TestARestartShowsAsAMissingJobAndAnotherProcess(t *testing.T) {
	f := newFixture(t)
	f.runJob(t)
	before := f.watch(flink.Watch{JobID: jobID, Pace: flink.Active})
	f.Kill()
	f.JobManager = f.cluster.StartJobManager()
	view := f.viewAfter(time.Second)
	assert.Nil(t, view.Job)
	assert.Equal(t, before.AskedAt.Add(activeInterval), view.MissingSince)
	assert.NotEqual(t, before.Settings.Process, view.Settings.Process)

	f.cluster.SetFaults(flinktest.Faults{Unreachable: true})
	f.pass(time.Second)
	f.cluster.SetFaults(flinktest.Faults{})
	answersSince := f.now
	assert.True(t, f.viewAfter(time.Second).MissingSince.After(answersSince), "a time without answers does not count as missing")
}

func TestDetailsBelongToTheWatchedJob(t *testing.T) {
	f := newFixture(t)
	f.runJob(t, "--checkpoint-interval", "200")
	view := f.watch(flink.Watch{JobID: jobID})
	assert.True(t, view.Job.AllTasksRun())
	assert.NotNil(t, view.Checkpoints.Latest)
	assert.True(t, view.CheckpointConfig.Periodic)
	assert.Zero(t, view.Failures.Count)
	assert.Positive(t, view.Heaps.TaskManager)

	f.cluster.SetFaults(flinktest.Faults{FailTask: true})
	assert.Contains(t, f.viewAfter(2*restInterval).Failures.Cause, "asked to fail the task")

	view = f.watch(flink.Watch{JobID: "other"})
	assert.Equal(t, flink.View{AskedAt: f.now, Overview: view.Overview, Settings: view.Settings, Heaps: view.Heaps, JobID: "other", Others: []string{jobID}, MissingSince: f.now}, view)
}

func TestThePaceSetsHowOftenAClusterIsPolled(t *testing.T) {
	for _, row := range []struct {
		pace        flink.Pace
		age, window time.Duration
		polls       float64
	}{
		{flink.AtRest, 0, 100 * restInterval, 100},
		{flink.Active, 0, 9 * time.Second, 30},
		{flink.Urgent, 0, 400 * time.Millisecond, 20},
		{flink.Active, time.Hour, 100 * restInterval, 200},
		{flink.Urgent, time.Hour, 100 * restInterval, 100},
	} {
		f := newFixture(t)
		f.watch(flink.Watch{JobID: jobID, Pace: row.pace})
		f.pass(row.age)
		f.polls = 0
		f.pass(row.window)
		assert.InEpsilon(t, row.polls, f.polls, 0.12, "%+v", row)
	}
}

func TestMostPollsAtRestAskForTheListOfJobsAlone(t *testing.T) {
	f := newFixture(t)
	f.runJob(t, "--checkpoint-interval", "2000")
	f.watch(flink.Watch{JobID: jobID})
	f.pass(time.Minute)
	f.polls, f.details = 0, 0
	f.pass(time.Hour)
	assert.InDelta(t, f.polls/detailEvery, f.details, 1)

	f.cluster.SetFaults(flinktest.Faults{FailTask: true})
	view := f.viewAfter(restInterval * 12 / 10)
	assert.Equal(t, view.AskedAt, view.DetailedAt, "a job that has changed is looked at whole")
	assert.Positive(t, view.Failures.Count)
}

func TestManyClustersThatAreWaitedForShareThePolls(t *testing.T) {
	f := newFixture(t)
	targets := map[string]Target{}
	for i := range 400 {
		targets[strconv.Itoa(i)] = Target{Watch: flink.Watch{JobID: jobID, Pace: flink.Active}}
	}
	f.pool.Watch(app, targets)
	f.pass(0)
	f.polls = 0
	f.pass(4 * time.Second)
	assert.EqualValues(t, 4*time.Second/activeGap, f.polls)

	other := cache.NewObjectName("default", "other")
	f.pool.Watch(other, map[string]Target{"a": {Watch: flink.Watch{Pace: flink.Active, JobIsDown: true}}})
	f.pass(time.Second)
	assert.WithinDuration(t, f.now, f.pool.View(other, "a").AskedAt, activeInterval, "a job that is down waits for none of them")
	f.pass(2 * crowdAge)
	assert.Zero(t, f.pool.active.Load())
}

func TestOnlyNewsWakesTheApplication(t *testing.T) {
	f := newFixture(t)
	f.runJob(t)
	f.watch(flink.Watch{JobID: jobID})
	f.watch(flink.Watch{JobID: jobID})
	assert.Equal(t, 1, f.polls, "the same watch asks nothing new")
	f.pass(time.Hour)
	assert.Equal(t, 60, f.changes, "the job, and then its load once a minute")

	require.NoError(t, f.Cancel(t.Context(), jobID))
	f.pass(2 * restInterval)
	assert.Greater(t, f.changes, 60)
}

func TestTheLastLoadsOfTheWatchedJobAreKept(t *testing.T) {
	f := newFixture(t)
	f.runJob(t)
	f.watch(flink.Watch{JobID: jobID})
	loads := f.viewAfter(10 * time.Minute).Loads
	require.Len(t, loads, flink.LoadsKept)
	assert.InDelta(t, 20, loads[0].Throughput, 0.1)
	assert.WithinDuration(t, loads[1].At.Add(time.Minute), loads[0].At, restInterval)

	assert.Empty(t, f.watch(flink.Watch{JobID: "other"}).Loads)
}

func TestACheckpointThatDoesNotComeIsNews(t *testing.T) {
	f := newFixture(t)
	f.runJob(t, "--checkpoint-interval", "200")
	f.cluster.SetFaults(flinktest.Faults{SnapshotDelay: 9 * time.Minute})
	f.watch(flink.Watch{JobID: jobID})
	f.pass(2 * time.Minute)
	f.changes = 0
	f.pass(5 * time.Minute)
	assert.InDelta(t, 5, f.changes, 1)
}

func TestACallIsMadeOnceAndFollowedByAPoll(t *testing.T) {
	f := newFixture(t)
	f.runJob(t)
	before := f.watch(flink.Watch{JobID: jobID, TriggerID: "trigger"})
	assert.Equal(t, flink.StopUnknown, before.Stop.State)
	f.pass(time.Second)

	stop := flink.Stop{JobID: jobID, TriggerID: "trigger", Directory: "s3://bucket/savepoints"}
	f.pool.Call(app, "a", "stop", stop)
	f.pool.Call(app, "a", "stop", stop)
	assert.Equal(t, flink.Outcome{InFlight: true, Since: f.now}, f.pool.View(app, "a").Calls["stop"])
	view := f.viewAfter(0)
	assert.Equal(t, flink.Outcome{Since: f.now, Attempts: 1, EndedAt: f.now}, view.Calls["stop"])
	assert.Equal(t, flink.StopInProgress, view.Stop.State)
	assert.Empty(t, before.Calls, "a View that was handed out never changes")

	f.Kill()
	f.pool.Call(app, "a", "stop", stop)
	outcome := f.viewAfter(0).Calls["stop"]
	assert.EqualValues(t, 2, outcome.Attempts)
	assert.Error(t, outcome.Err)
}

func TestADenialByStorageOutlastsAnAttemptThatGetsNoAnswer(t *testing.T) {
	f := newFixture(t)
	f.watch(flink.Watch{})
	lookWith := func(faults flinktest.Faults) flink.Outcome {
		f.cluster.SetFaults(faults)
		f.pool.Call(app, "a", "look", flink.Look{Directories: []string{"s3://bucket/checkpoints"}})
		return f.viewAfter(0).Calls["look"]
	}
	assert.False(t, lookWith(flinktest.Faults{Unreachable: true}).Refused())
	assert.True(t, lookWith(flinktest.Faults{Denied: []string{"s3://bucket"}}).Denied())
	assert.True(t, lookWith(flinktest.Faults{Unreachable: true}).Denied())
	assert.True(t, lookWith(flinktest.Faults{}).Succeeded())
}

func TestOnlyTheNewestOutcomesAreKept(t *testing.T) {
	f := newFixture(t)
	f.watch(flink.Watch{})
	for i := range maxOutcomes + 1 {
		f.pool.Call(app, "a", strconv.Itoa(i), flink.Look{})
		f.pass(time.Second)
	}
	calls := f.viewAfter(0).Calls
	assert.Len(t, calls, maxOutcomes)
	assert.NotContains(t, calls, "0")
}

func TestAClusterThatIsNoLongerWatchedIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.runJob(t)
	f.watch(flink.Watch{JobID: jobID, Pace: flink.Urgent})
	f.pool.Call(app, "a", "cancel", flink.Cancel{JobID: jobID})
	f.pool.Watch(app, nil)
	assert.Zero(t, f.viewAfter(time.Minute))
	assert.Equal(t, 1, f.polls)
	assert.Empty(t, f.timers)
	assert.Equal(t, flink.Running, f.watch(flink.Watch{JobID: jobID}).Job.State)
}

type panickingCall struct{}

func (panickingCall) Do(context.Context, flink.API) (flink.Result, error) { panic("odd reply") }

func TestAPanicBecomesAnError(t *testing.T) {
	f := newFixture(t)
	f.panics = true
	assert.Contains(t, f.watch(flink.Watch{JobID: jobID}).Error, "odd reply")

	f.panics = false
	f.pool.Call(app, "a", "odd", panickingCall{})
	view := f.viewAfter(0)
	assert.ErrorContains(t, view.Calls["odd"].Err, "odd reply")
	assert.True(t, view.Answers())
}

func TestTheConfigOfAFailingJobIsAskedOnceItHasACheckpoint(t *testing.T) {
	f := newFixture(t)
	f.runJob(t, "--checkpoint-interval", "200")
	f.cluster.SetFaults(flinktest.Faults{FailTask: true})
	f.pass(100 * time.Millisecond)
	view := f.watch(flink.Watch{JobID: jobID})
	require.False(t, view.Job.AllTasksRun())
	assert.Equal(t, &flink.CheckpointConfig{Periodic: true, Interval: 200 * time.Millisecond, Backend: flink.BackendOf("hashmap", false)}, view.CheckpointConfig)
}

func (f *fixture) CheckpointConfig(ctx context.Context, id string) (flink.CheckpointConfig, error) {
	config, err := f.JobManager.CheckpointConfig(ctx, id)
	if f.initialising {
		config.Backend = flink.BackendOf("Unknown", false)
	}
	return config, err
}

func TestAConfigFromAJobsInitialisationIsAskedAgain(t *testing.T) {
	f := newFixture(t)
	f.initialising = true
	f.runJob(t, "--checkpoint-interval", "200")
	require.Empty(t, f.watch(flink.Watch{JobID: jobID}).CheckpointConfig.Backend.Kind)
	f.initialising = false
	assert.NotEmpty(t, f.viewAfter(2*restInterval).CheckpointConfig.Backend.Kind)
}

func TestStatisticsFromBeforeAJobsEndAreDropped(t *testing.T) {
	f := newFixture(t)
	f.runJob(t, "--checkpoint-interval", "200")
	require.NotNil(t, f.watch(flink.Watch{JobID: jobID}).Checkpoints)
	require.NoError(t, f.Stop(t.Context(), flink.Stop{JobID: jobID, TriggerID: "trigger", Directory: "s3://bucket/savepoints"}))
	f.pass(time.Second)
	view := f.watch(flink.Watch{JobID: jobID, TriggerID: "trigger", Pace: flink.Urgent})
	require.Equal(t, flink.Finished, view.Job.State)
	assert.Nil(t, view.Checkpoints)
}

func TestFailuresCountThoughTheirListCannotBeReadWhole(t *testing.T) {
	f := newFixture(t)
	f.spoil = func(*flink.Failures) error { return context.DeadlineExceeded }
	f.runJob(t, "--crash", "task", "--checkpoint-interval", "1000")
	f.watch(flink.Watch{JobID: jobID, Pace: flink.Active})
	assert.Contains(t, f.viewAfter(5*time.Second).Failures.Cause, context.DeadlineExceeded.Error())

	f.spoil = func(failures *flink.Failures) error {
		failures.Count = 1
		return nil
	}
	assert.Equal(t, flink.MaxFailures, f.viewAfter(time.Minute).Failures.Count)
}
