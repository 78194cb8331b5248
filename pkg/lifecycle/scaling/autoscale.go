package scaling

import (
	"maps"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/autoscaler"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	// firstLimit is how long a limit holds that is met for the first time, and longestLimit how long any does.
	firstLimit, longestLimit = 15 * time.Minute, 24 * time.Hour
	// opinionPause is the least time between two sentences that lead to no rescale. A load at a threshold would otherwise write status at each sample.
	opinionPause = time.Minute
)

// followSpec gives status.autoscaler to just those applications that have one.
func (s Steps) followSpec() {
	switch {
	case s.SpecInvalid():
	case s.Spec.Autoscaler == nil:
		*s.autoscaler = nil
	case *s.autoscaler == nil:
		*s.autoscaler = &v1beta1.AutoscalerStatus{}
	}
}

// autoscale carries out the autoscaler's decision. A rescale that is only being prepared follows the load.
func (j job) autoscale() {
	rescale, status := j.Rescale, *j.autoscaler
	ours := rescale != nil && rescale.Cause == v1beta1.RescaleForAutoscaler
	advises := j.Spec.Autoscaler != nil && j.Spec.Autoscaler.Mode == v1beta1.AutoscalerAdvise
	if ours && (status == nil || (advises && rescale.AppliedAt == nil)) {
		j.drop()
		rescale = nil
	}
	if status == nil || (rescale != nil && !j.isOnlyPreparing()) || !j.runsAt(j.Parallelism) || j.slotsPerPod() == 0 {
		return
	}

	subject := autoscaler.Job{Graph: j.view.Graph, Fixed: j.byID(j.Fixed), Limit: j.limitInForce(), Trial: status.Trial}
	decision, memory := autoscaler.Decide(subject, autoscaler.PolicyOf(j.Spec.Autoscaler, j.slotsPerPod()), j.Observed.Autoscaler.Learn(j.view.Sample))
	j.RememberLoad(memory)
	if decision.Vertices != nil {
		status.Vertices, status.MeasuredAt = decision.Vertices, model.StoredTime(j.view.Sample.At)
	}
	switch {
	case advises:
		j.advise(decision)
	case decision.To != nil:
		j.carryOut(decision)
	case decision.Reason != "":
		j.drop()
		status.Trial = decision.Trial
		j.opine(decision.Reason, decision.Message)
	default:
		status.Trial = decision.Trial
	}
}

func (j job) isOnlyPreparing() bool {
	status := *j.autoscaler
	return j.Rescale.Cause == v1beta1.RescaleForAutoscaler && status != nil && status.Reason == v1beta1.AutoscalerPreparing
}

func (j job) carryOut(decision autoscaler.Decision) {
	status := *j.autoscaler
	switch preparing := decision.Reason == v1beta1.AutoscalerPreparing; {
	case maps.Equal(decision.To, j.Parallelism):
		j.drop()
	case j.Rescale == nil:
		j.begin(v1beta1.RescaleForAutoscaler, decision.To)
	case !preparing || j.podsFor(decision.To) > j.podsFor(j.Rescale.To):
		j.Rescale.To = decision.To
	}
	if status.Trial = decision.Trial; decision.Ceiling > 0 {
		j.setLimit(decision.Reason, decision.Message, decision.Ceiling)
	}
	j.tell(decision.Reason, decision.Message)
}

func (j job) advise(decision autoscaler.Decision) {
	status := *j.autoscaler
	switch status.Trial = nil; {
	case decision.Reason == "" || decision.Reason == v1beta1.AutoscalerPreparing:
	case decision.To == nil:
		j.opine(decision.Reason, decision.Message)
	// The sentence holds rates, which change all the time. It stays for as long as its advice does.
	case status.Reason != v1beta1.AutoscalerAdvice || !strings.Contains(status.Message, autoscaler.Changes(j.view.Graph, j.Parallelism, decision.To)+","):
		j.opine(v1beta1.AutoscalerAdvice, decision.Message+", but spec.autoscaler.mode is Advise")
	}
}

// opine is tell for a decision that changes nothing. That the job keeps up is no news after a rescale, whose sentence stays.
func (j job) opine(reason v1beta1.AutoscalerReason, message string) {
	status := *j.autoscaler
	rescaled := status.Reason == v1beta1.AutoscalerGrowing || status.Reason == v1beta1.AutoscalerShrinking
	quiet := status.Reason == "" || status.Reason == v1beta1.AutoscalerSteady || status.Reason == v1beta1.AutoscalerPreparing
	switch {
	case reason == v1beta1.AutoscalerSteady && (rescaled || (status.Reason == v1beta1.LimitRescaleFailed && j.limitInForce() != nil)):
	case rescaled || quiet || j.Now.Sub(status.Since.Time) >= opinionPause:
		j.tell(reason, message)
	}
}

// tell puts a sentence into status and into an event, unless status has it already.
func (j job) tell(reason v1beta1.AutoscalerReason, message string) {
	status := *j.autoscaler
	if status.Reason == reason && status.Message == message {
		return
	}
	first := status.Reason == ""
	switch status.Reason, status.Message, status.Since = reason, message, j.Stamp(); {
	case reason.IsLimit():
		j.Warn("Autoscaler"+string(reason), "%s", message)
	case !first || reason != v1beta1.AutoscalerSteady:
		j.Note("Autoscaler"+string(reason), "%s", message)
	}
}

func (j job) limitInForce() *v1beta1.Limit {
	if limit := (*j.autoscaler).Limit; limit != nil && limit.Generation == j.App.Generation && j.Now.Before(limit.Until.Time) {
		return limit
	}
	return nil
}

// setLimit takes a ceiling, or zero to keep the job from shrinking.
func (j job) setLimit(reason v1beta1.AutoscalerReason, message string, ceiling int32) {
	status, limit := *j.autoscaler, &v1beta1.Limit{Reason: reason, Message: message, MaxParallelism: ceiling, Generation: j.App.Generation}
	if last := status.Limit; last != nil && last.Reason == reason && last.Generation == limit.Generation && j.Now.Sub(last.Until.Time) < firstLimit {
		limit.Times = last.Times
	}
	limit.Until = *model.StoredTime(j.Now.Add(model.Doubled(firstLimit, limit.Times, longestLimit)))
	limit.Times++
	status.Limit = limit
}

// limitAfterFailure keeps the autoscaler from trying the same again at once. It may still use the TaskManagers that did start.
func (j job) limitAfterFailure(rescale *v1beta1.Rescale, cause v1beta1.Reason, message string) {
	if *j.autoscaler == nil {
		return
	}
	reason, ceiling := v1beta1.LimitRescaleFailed, j.Parallelism.Widest()
	switch lackedSlots := j.view.Overview.Slots < j.view.Graph.Slots(rescale.To); {
	case rescale.To.Tasks() < j.Parallelism.Tasks():
		ceiling = 0
	case rescale.AppliedAt == nil && lackedSlots:
		reason, ceiling = v1beta1.LimitNoTaskManagers, ceiling+max(0, j.view.Overview.Slots-j.Slots)
		if cause == v1beta1.ReasonPodsRefused && strings.Contains(message, "quota") {
			reason = v1beta1.LimitQuota
		}
	}
	j.setLimit(reason, message, ceiling)
	j.tell(reason, message)
}
