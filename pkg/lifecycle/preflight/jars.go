package preflight

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// FetchJars is done once a cluster has the next run's jars, so that no download counts as downtime.
// A failure is tried again until the phase's deadline, since a network or a mesh's proxy may only be late.
func (s Steps) FetchJars(cluster string) model.Outcome {
	if outcome := s.spareNeighbours(); !outcome.IsDone() {
		return outcome
	}
	outcome := s.fetchOwnJar(cluster)
	if outcome.IsDone() {
		outcome = s.bundle(cluster)
	}
	if outcome.Verdict == model.VerdictWait {
		s.noteChecker()
	}
	return outcome
}

func (s Steps) fetchOwnJar(cluster string) model.Outcome {
	next := s.Next()
	jar := s.ProgramOf(next).Jar
	if jar.URI == "" {
		return model.Done()
	}
	key := "fetch the jar of " + next.JobID + " on " + s.Observed.Clusters[cluster].JobManagers.Running
	last := s.LastCall(cluster, key)
	if fetched := last.Result.Verdict.SHA256; fetched != "" && jar.Pinned != "" && fetched != jar.Pinned {
		// The digest was pinned after the fetch, when an abandoned job of this revision turned out to hold the state.
		key += " as " + jar.Pinned
		last = s.LastCall(cluster, key)
	}
	broken := last.Result.Verdict.Broken
	if last.Succeeded() && broken == "" {
		if cluster == next.Cluster {
			next.JarSHA256 = last.Result.Verdict.SHA256
		}
		return model.Done()
	}
	s.Call(cluster, key, flink.Fetch{Jar: jar})
	switch {
	case broken != "" && jar.SHA256 == "" && jar.Pinned != "":
		return model.Fail(v1beta1.ReasonJarUnavailable,
			"spec.jarURI no longer holds the jar that this revision ran: %s. Put that jar back, or change spec.restartNonce to deploy the one that is there", broken)
	case broken != "":
		return model.Fail(v1beta1.ReasonJarUnavailable, "spec.jarURI is not the job's jar: %s", broken)
	case last.Refused():
		return model.Trouble(v1beta1.ReasonJarUnavailable, "The JobManager cannot fetch spec.jarURI: %s. Check the URI, and the pod's credentials and network", last.Err)
	}
	return model.Wait(v1beta1.ReasonFetchingJar, "The JobManager of cluster %s is fetching spec.jarURI", cluster)
}

func (s Steps) bundle(cluster string) model.Outcome {
	next := s.Next()
	program := s.ProgramOf(next)
	if !program.NeedsBundle() {
		return model.Done()
	}
	key := "bundle the jars of " + next.JobID + next.JarSHA256 + " on " + s.Observed.Clusters[cluster].JobManagers.Running
	last := s.LastCall(cluster, key)
	broken := last.Result.Verdict.Broken
	if last.Succeeded() && broken == "" {
		return model.Done()
	}
	s.Call(cluster, key, flink.Bundle{Program: program})
	switch {
	case broken != "":
		return model.Fail(v1beta1.ReasonJarUnavailable, "The job cannot use %s", broken)
	case last.Refused():
		return model.Trouble(v1beta1.ReasonJarUnavailable, "The JobManager cannot get the job's jars: %s. Check the URI, and the pod's credentials and network", last.Err)
	}
	return model.Wait(v1beta1.ReasonFetchingJar, "The JobManager of cluster %s is fetching the job's jars", cluster)
}
