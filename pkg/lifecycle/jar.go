package lifecycle

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// jarFetched reports whether a cluster has the next run's jar, so that no download counts as downtime.
// A failure is tried again until the phase's deadline, since a network or a mesh's proxy may only be late.
func (p *pass) jarFetched(cluster string) bool {
	next := p.status.Next
	jar := p.programOf(next).Jar
	if jar.URI == "" {
		return true
	}
	target := p.observed.Clusters[cluster]
	key := "fetch the jar of " + next.JobID + " on " + target.JobManagers.Running
	outcome := target.Flink.Calls[key]
	broken := outcome.Result.Verdict.Broken
	if succeeded(outcome) && broken == "" {
		if cluster == next.Cluster {
			next.JarSHA256 = outcome.Result.Verdict.SHA256
		}
		return true
	}
	p.call(cluster, key, flink.Fetch{Jar: jar})
	switch {
	case broken != "" && jar.SHA256 == "" && jar.Pinned != "":
		return p.giveUp(v1beta1.ReasonJarUnavailable, "spec.jarURI no longer holds the jar that this revision ran: %s. Put that jar back, or change spec.restartNonce to deploy the one that is there", broken)
	case broken != "":
		return p.giveUp(v1beta1.ReasonJarUnavailable, "spec.jarURI is not the job's jar: %s", broken)
	case isRefusal(outcome.Err):
		return p.trouble(v1beta1.ReasonJarUnavailable, "The JobManager cannot fetch spec.jarURI: %s. Check the URI, and the pod's credentials and network", outcome.Err)
	}
	return p.wait(v1beta1.ReasonFetchingJar, "The JobManager of cluster %s is fetching spec.jarURI", cluster)
}

// learnJar asks for the digest of a running job's jar, if that was not recorded. Only the JobManager that fetched the jar still has it.
func (p *pass) learnJar() {
	run := p.status.Current
	if run == nil || run.JarSHA256 != "" || run.Submission == nil || run.Fence != nil || run.Adopted != nil || !p.sameJobManager(run) || !p.cluster(run).answers() {
		return
	}
	if spec := p.specOf(run); spec != nil && spec.JarURI != "" {
		outcome, _ := p.ask(run.Cluster, "digest of the jar of "+run.JobID, flink.Fetch{Jar: p.programOf(run).Jar})
		run.JarSHA256 = outcome.Result.Verdict.SHA256
	}
}
