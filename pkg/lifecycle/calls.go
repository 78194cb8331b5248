package lifecycle

import (
	"errors"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// ask makes a call until Flink answers it, with a result or a refusal, and reports whether it has.
func (p *pass) ask(cluster, key string, request flink.Call) (flink.Outcome, bool) {
	outcome := p.observed.Clusters[cluster].Flink.Calls[key]
	if outcome.Attempts > 0 && (outcome.Err == nil || isRefusal(outcome.Err)) {
		return outcome, true
	}
	p.call(cluster, key, request)
	return outcome, false
}

// call makes a call, or makes it again once its backoff has passed.
func (p *pass) call(cluster, key string, request flink.Call) {
	target := p.observed.Clusters[cluster]
	outcome := target.Flink.Calls[key]
	made := slices.ContainsFunc(p.decision.Calls, func(call Call) bool { return call.Cluster == cluster && call.Key == key })
	if made || !target.reachable() || outcome.InFlight || (outcome.Attempts > 0 && !p.reached(outcome.EndedAt.Add(p.policy.Backoff(outcome.Attempts)))) {
		return
	}
	p.decision.Calls = append(p.decision.Calls, Call{Cluster: cluster, Key: key, Request: request})
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*flink.Refusal](err)
	return refused
}

// jobView returns what is known of a run's job, or the zero View if its cluster was last asked about another.
func (p *pass) jobView(run *v1beta1.Run) flink.View {
	if view := p.cluster(run).Flink; view.JobID == run.JobID {
		return view
	}
	return flink.View{}
}

// unpolled reports whether the first answer about a run is still to come, as it is after the operator's start.
func (p *pass) unpolled(run *v1beta1.Run) bool {
	cluster := p.cluster(run)
	asked := !cluster.Flink.AskedAt.IsZero() && (run.Submission == nil || cluster.Flink.JobID == run.JobID)
	return cluster.reachable() && !asked && cluster.Flink.Error == ""
}

// polledAfter reports whether a run's job was seen later than a moment, and otherwise asks to look again.
func (p *pass) polledAfter(run *v1beta1.Run, moment time.Time) bool {
	if view := p.jobView(run); view.Answers() && view.AskedAt.After(moment) {
		return true
	}
	// A poll that finds nothing new wakes nobody.
	p.reached(later(moment, p.now).Add(time.Second / 2))
	return false
}
