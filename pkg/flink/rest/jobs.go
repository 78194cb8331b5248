package rest

import (
	"context"
	"errors"
	"net/http"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Jobs implements flink.API. Unlike a job's own page, this list is not cached by Flink.
func (c *Client) Jobs(ctx context.Context) ([]flink.Job, error) {
	var reply struct {
		Jobs []struct {
			ID        string `json:"jid"`
			State     string
			StartTime int64 `json:"start-time"`
			Modified  int64 `json:"last-modification"`
			Tasks     struct{ Total, Running, Finished, Created int32 }
		}
	}
	if err := c.get(ctx, "/jobs/overview", &reply); err != nil {
		return nil, err
	}
	// An empty list means that the job is lost, so it has to be Flink's word.
	if reply.Jobs == nil {
		return nil, errors.New("the reply is no list of jobs")
	}
	jobs := make([]flink.Job, len(reply.Jobs))
	for i, job := range reply.Jobs {
		jobs[i] = flink.Job{
			ID: job.ID, State: flink.JobState(flink.Shorten(job.State)), StartedAt: fromMillis(job.StartTime), ChangedAt: fromMillis(job.Modified),
			Tasks: job.Tasks.Total, RunningTasks: job.Tasks.Running, FinishedTasks: job.Tasks.Finished, LaterTasks: job.Tasks.Created,
		}
	}
	return jobs, nil
}

// Cancel implements flink.API.
func (c *Client) Cancel(ctx context.Context, jobID string) error {
	return c.send(ctx, quickTimeout, http.MethodPatch, jobPath(jobID)+"?mode=cancel", "", nil, nil)
}
