package strategy_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

func TestSingle(t *testing.T) {
	edited := func(f *lifecycletest.Fixture, edit func(*v1beta1.FlinkApplicationSpec)) {
		f.Running()
		f.App.Spec.DeploymentMode = v1beta1.DeploymentModeSingle
		f.Step()
		require.Nil(f, f.Status.Next, "the mode alone restarts nothing")
		edit(&f.App.Spec)
		f.Step()
	}
	newImage := func(spec *v1beta1.FlinkApplicationSpec) { spec.Image = "orders:2" }
	replaced := func(f *lifecycletest.Fixture) {
		edited(f, newImage)
		f.StoragePasses()
		f.StopEnds(flink.StopCompleted, flink.Finished)
		f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonRemovingCluster, false)
		require.Len(f, f.Observed.Clusters, 1)
		f.See(f.Status.Current, lifecycletest.Vacated)
	}
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"the new cluster is created once the old one is gone": func(f *lifecycletest.Fixture) {
			replaced(f)
			f.See(f.Status.Next, lifecycletest.Started)
			assert.Equal(f, "s3://b/sp/stop", lifecycletest.Requests[flink.Submit](f)[0].RestorePath)
			assert.Empty(f, lifecycletest.Requests[flink.Check](f), "the old image cannot speak for the new one")
		},
		"a rollback rebuilds the old revision": func(f *lifecycletest.Fixture) {
			replaced(f)
			failed := f.Status.Next
			f.See(failed, func(cluster *model.Cluster) {
				cluster.JobManagers.Remaining = []string{"jm"}
				cluster.JobManagers.Problem = &model.Problem{Reason: v1beta1.ReasonImagePullFailed, Permanent: true}
			})
			f.Is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonRemovingCluster, false)
			f.See(failed, lifecycletest.Vacated)
			f.See(f.Status.Next, lifecycletest.Started)
			assert.Equal(f, "s3://b/sp/stop", lifecycletest.Requests[flink.Submit](f)[0].RestorePath)
			f.Confirm()
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonImagePullFailed, true)
		},
		"the old cluster tries a job that differs in its class alone": func(f *lifecycletest.Fixture) {
			edited(f, func(spec *v1beta1.FlinkApplicationSpec) { spec.EntryClass = "Odrers" })
			lifecycletest.Answer[flink.Check](f, flink.Result{Verdict: flink.Verdict{Broken: "no such class"}}, nil)
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonProgramFailed, true)
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
		},
		"state on the pods' own disks is never removed with them": func(f *lifecycletest.Fixture) {
			edited(f, func(spec *v1beta1.FlinkApplicationSpec) {
				newImage(spec)
				spec.Preflight, f.Status.Current.StopDirectory = v1beta1.PreflightNone, "file:///tmp/savepoints"
			})
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonStateUnreadable, true)
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
		},
	})
}

func TestInPlace(t *testing.T) {
	taskManagers := func(count int32) func(*model.Cluster) {
		return func(cluster *model.Cluster) {
			cluster.TaskManagers.Ready, cluster.Flink.Overview = count, &flink.Overview{TaskManagers: count, Slots: 2 * count, AvailableSlots: 2 * count}
		}
	}
	rescale := func(f *lifecycletest.Fixture, parallelism int32) {
		f.Calls, f.App.Spec.Parallelism = nil, parallelism
		f.Step()
		f.Is(v1beta1.PhaseRescaling, v1beta1.ReasonRunningPreflight, false)
	}
	scalable := func(f *lifecycletest.Fixture) string {
		f.App.Spec.ScaleMode, f.App.Spec.TaskManagerConfig.TaskSlots = v1beta1.ScaleModeInPlace, new(int32(2))
		f.Running()
		return f.Status.DeployHash
	}
	wanted := func(f *lifecycletest.Fixture) int32 {
		return f.Observed.Clusters[f.Status.DeployHash].TaskManagers.Wanted
	}
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"TaskManagers come before the stop, and go between the jobs": func(f *lifecycletest.Fixture) {
			cluster := scalable(f)
			rescale(f, 4)
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			f.StoragePasses()
			require.EqualValues(f, 2, wanted(f))
			require.Empty(f, lifecycletest.Requests[flink.Stop](f))
			f.See(f.Status.Current, taskManagers(2))
			f.StopEnds(flink.StopCompleted, flink.Finished)
			f.Step()
			f.Confirm()

			rescale(f, 1)
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			f.StoragePasses()
			require.EqualValues(f, 2, wanted(f))
			f.StopEnds(flink.StopCompleted, flink.Finished)
			require.EqualValues(f, 1, wanted(f))
			require.Empty(f, lifecycletest.Requests[flink.Submit](f))
			f.See(f.Status.Current, taskManagers(1))
			f.Confirm()
			assert.Equal(f, []string{cluster}, slices.Collect(maps.Keys(f.Observed.Clusters)))
			assert.EqualValues(f, 1, f.Status.JobStatus.Parallelism)
		},
		"a job whose end is not confirmed shrinks on a new cluster, and soon": func(f *lifecycletest.Fixture) {
			cluster := scalable(f)
			f.See(f.Status.Current, taskManagers(2))
			rescale(f, 1)
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			f.StoragePasses()
			f.Change(cluster, func(cluster *model.Cluster) { cluster.Flink.Overview.AvailableSlots = 2 })
			f.StopEnds(flink.StopCompleted, flink.Finished)
			require.True(f, f.Status.Current.Fence.TasksUnconfirmed)
			f.Pass(15 * time.Second)
			assert.NotEqual(f, cluster, f.Status.Next.Cluster)
			assert.Equal(f, v1beta1.CauseUpdate, f.Status.Handover.Cause)
		},
		"a job that does not give its slots back is rescaled on a new cluster, and soon": func(f *lifecycletest.Fixture) {
			cluster := scalable(f)
			rescale(f, 1)
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			f.StoragePasses()
			f.Change(cluster, func(cluster *model.Cluster) {
				cluster.Flink.Overview.AvailableSlots, cluster.Flink.Failures = 0, &flink.Failures{Count: 1, At: f.Now}
				cluster.Flink.TaskManagers, cluster.TaskManagers.Processes = nil, []string{"10.0.0.1"}
			})
			f.StopEnds(flink.StopCompleted, flink.Finished)
			require.True(f, f.Status.Current.Fence.TasksUnconfirmed)
			f.Pass(15 * time.Second)
			assert.NotEqual(f, cluster, f.Status.Next.Cluster)
			assert.Equal(f, v1beta1.CauseUpdate, f.Status.Handover.Cause)
		},
		"TaskManagers that find no room are taken back": func(f *lifecycletest.Fixture) {
			scalable(f)
			rescale(f, 8)
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			f.StoragePasses()
			f.Pass(f.Policy.MaxErrDuration)
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonWaitingForCluster, true)
			assert.EqualValues(f, 1, wanted(f))
			assert.Contains(f, f.Reasons(), "ClusterScaleUpFailed")
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
		},
		"any other change takes a new cluster": func(f *lifecycletest.Fixture) {
			cluster := scalable(f)
			f.App.Spec.Parallelism, f.App.Spec.Image = 4, "orders:2"
			f.Step()
			assert.NotEqual(f, cluster, f.Status.Next.Cluster)
			assert.Contains(f, f.Reasons(), "NotScalingInPlace")
		},
	})
}

func TestBlueGreen(t *testing.T) {
	forked := func(f *lifecycletest.Fixture) (green *v1beta1.Run) {
		f.App.Spec.DeploymentMode, f.Policy.IngressURLFormat = v1beta1.DeploymentModeBlueGreen, "{{$jobCluster}}.example.com"
		f.Running()
		green = f.Status.Current
		f.InPreflight()
		lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
		f.StoragePasses()
		lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, nil)
		f.See(green, func(cluster *model.Cluster) {
			cluster.Flink.Stop = &flink.StopStatus{TriggerID: lifecycletest.Requests[flink.Savepoint](f)[0].TriggerID, State: flink.StopCompleted, Path: "s3://b/fork"}
		})
		require.Equal(f, "s3://b/fork", lifecycletest.Requests[flink.Submit](f)[0].RestorePath)
		return green
	}
	both := func(f *lifecycletest.Fixture) (green, blue *v1beta1.Run) {
		green = forked(f)
		f.Confirm()
		f.Is(v1beta1.PhaseDualRunning, v1beta1.ReasonJobRunning, false)
		return green, f.Status.Current
	}
	tearDown := func(f *lifecycletest.Fixture, run *v1beta1.Run) {
		f.App.Spec.TearDownVersionHash = run.Cluster
		f.Step()
		require.Equal(f, []flink.Cancel{{JobID: run.JobID}}, lifecycletest.Requests[flink.Cancel](f))
		f.See(run, lifecycletest.JobIs(flink.Canceled))
	}
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"after a teardown, the pointer outranks a late write of the older version's": func(f *lifecycletest.Fixture) {
			green, _ := both(f)
			before := f.Status.Lineage.Serial
			tearDown(f, green)
			assert.Greater(f, f.Status.Lineage.Serial, before)
		},
		"both versions show in status, and have a Service and an Ingress": func(f *lifecycletest.Fixture) {
			green, blue := both(f)
			assert.Equal(f, []any{green.Cluster, v1beta1.ColourGreen, blue.Cluster, v1beta1.ColourBlue},
				[]any{f.Status.DeployHash, f.Status.DeployVersion, f.Status.UpdatingHash, f.Status.UpdatingVersion})
			assert.Equal(f, "orders-green.example.com/#/jobs/"+green.JobID, f.Status.VersionStatuses[0].JobStatus.JobOverviewURL)
			assert.Equal(f, blue.JobID, f.Status.VersionStatuses[1].JobStatus.JobID)
			assert.Equal(f, map[v1beta1.Colour]string{"green": green.Cluster, "blue": blue.Cluster}, f.Observed.Routes)
			assert.Equal(f, model.Ingress{Host: "orders-blue.example.com", Port: 8081}, f.Observed.Ingresses["blue"])
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
		},
		"state that is wanted only just before the submission is still taken": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeploymentMode, f.App.Spec.SavepointDisabled = v1beta1.DeploymentModeBlueGreen, true
			f.Running()
			f.SlowPlan = true
			f.InPreflight()
			lifecycletest.Answer[flink.Check](f, flink.Result{}, &flink.Refusal{Cause: "the probe cannot run"})
			lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, nil)
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonRunningPreflight, false)

			f.App.Spec.SavepointDisabled = false
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonRunningPreflight, false)
			assert.Empty(f, lifecycletest.Requests[flink.Submit](f))
		},
		"tearing down the older leaves the newer": func(f *lifecycletest.Fixture) {
			green, blue := both(f)
			tearDown(f, green)
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Equal(f, []any{blue.Cluster, v1beta1.ColourBlue, v1beta1.Colour("")}, []any{f.Status.DeployHash, f.Status.DeployVersion, f.Status.UpdatingVersion})
			assert.Zero(f, f.Status.VersionStatuses[1])
			assert.Equal(f, map[v1beta1.Colour]string{"blue": blue.Cluster}, f.Observed.Routes)
		},
		"a newer version that was torn down returns only with an edit": func(f *lifecycletest.Fixture) {
			green, blue := both(f)
			tearDown(f, blue)
			f.Pass(time.Hour)
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			require.Equal(f, green.JobID, f.Status.Current.JobID)
			f.App.Spec.RestartNonce = "again"
			f.Step()
			assert.Equal(f, v1beta1.ColourBlue, f.Status.Next.Colour)
		},
		"a new job that fails leaves the old one as it was": func(f *lifecycletest.Fixture) {
			green := forked(f)
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Failed))
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonJobFailed, true)
			assert.Equal(f, []any{green.JobID, v1beta1.Green}, []any{f.Status.Current.JobID, f.Status.VersionStatuses[0].JobStatus.Health})
			assert.Nil(f, f.Status.Current.Fence)
			assert.Nil(f, f.Status.Established)
		},
		"the established version is recovered in its own colour and revision": func(f *lifecycletest.Fixture) {
			green, blue := both(f)
			f.See(green, lifecycletest.Restarted)
			next := f.Status.Established.Next
			assert.Equal(f, []any{green.Revision, v1beta1.ColourGreen, blue.JobID}, []any{next.Revision, next.Colour, f.Status.Current.JobID})
			f.Is(v1beta1.PhaseDualRunning, v1beta1.ReasonWaitingForCluster, false)
		},
		"a deletion waits for the savepoints of both": func(f *lifecycletest.Fixture) {
			green, blue := both(f)
			f.Delete()
			require.Len(f, lifecycletest.Requests[flink.Stop](f), 2)
			f.StopEnds(flink.StopCompleted, flink.Finished)
			require.Equal(f, model.Live, f.Observed.Clusters[green.Cluster].JobManagers.Deployment)
			f.Change(green.Cluster, lifecycletest.JobIs(flink.Finished))
			f.See(green, func(cluster *model.Cluster) {
				cluster.Flink.Stop = &flink.StopStatus{TriggerID: f.Status.Established.Handover.Stop.TriggerID, State: flink.StopCompleted, Path: "s3://b/green"}
			})
			f.Change(green.Cluster, lifecycletest.Vacated)
			f.See(blue, lifecycletest.Vacated)
			assert.True(f, f.Released)
			assert.Equal(f, []string{"s3://b/green", "s3://b/sp/stop"}, []string{f.Observed.Record.Path, f.Observed.Record.UpdatingPath})
		},
	})
}

func TestCheckpointsThatKeepFailingAreNotGreen(t *testing.T) {
	f := lifecycletest.New(t)
	f.Running()
	for _, step := range []struct {
		failures int32
		health   v1beta1.HealthStatus
	}{{1, v1beta1.Green}, {2, v1beta1.Yellow}, {0, v1beta1.Green}} {
		f.See(f.Status.Current, func(cluster *model.Cluster) {
			cluster.Flink.Checkpoints = &flink.Checkpoints{FailedInARow: step.failures}
		})
		assert.Equal(t, step.health, f.Status.JobStatus.Health, "%d failures", step.failures)
	}
}
