package lifecycle

import "github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"

// The phases of a handover, each as a list of steps. Where the next run's cluster has not been created by the time
// of the stop, the deployment mode is Single.

func (p *pass) updating() {
	switch {
	case p.session():
		p.replaceSession()
	case !p.memoryFits():
	case p.stopsFirst():
		if p.imageSuits() && p.storeRevision() {
			p.prepareUpdate()
		}
	case p.createCluster():
		p.enter(v1beta1.PhaseClusterStarting)
	}
}

func (p *pass) clusterStarting() {
	old := p.predecessor()
	switch {
	case !p.clusterSuits():
	case p.session():
		p.replaceSession()
	case !p.createCluster():
	case old == nil:
		p.prepareFirstDeploy()
	case old.Fence == nil:
		p.prepareUpdate()
	case p.forking():
		p.waitPatiently(v1beta1.ReasonWaitingForTasks, "Waiting for the established version to be recovered")
	case !p.cluster(p.status.Next).answers():
		p.clusterReady()
	case endedCleanly(old) && old.Ended == nil:
		if p.clusterReady() {
			p.enter(v1beta1.PhaseSubmittingJob)
		}
	default:
		// The search for state needs no slots, so it goes on while the TaskManagers start.
		p.enter(v1beta1.PhaseRecovering)
	}
}

func (p *pass) rescaling() {
	switch {
	case !p.storeRevision() || !p.imageSuits():
	case p.status.Current.Fence == nil:
		p.prepareUpdate()
	default:
		p.enter(v1beta1.PhaseRecovering)
	}
}

func (p *pass) savepointing() {
	old, handover := p.predecessor(), p.status.Handover
	if handover.Stop == nil && handover.Savepoint == nil && old.Fence == nil && p.status.Next.Created && !p.clusterReady() {
		if !p.moved {
			p.enter(v1beta1.PhaseClusterStarting)
		}
		return
	}
	switch {
	case p.forking():
		p.forkBySavepoint()
	case !p.stopJob(old, p.policy.MaxSavepointRetries):
	case old.FinalState != nil:
		p.enterSubmission()
	default:
		p.enter(v1beta1.PhaseRecovering)
	}
}

func (p *pass) cancelling() {
	if p.fence(p.status.Current) {
		p.enterSubmission()
	}
}

func (p *pass) recovering() {
	old, created := p.predecessor(), p.status.Next.Created
	switch {
	case old.Fence == nil && ((created && !p.clusterReady()) || !p.stateSurvives()):
	case p.forking():
		p.forkByCheckpoint()
	case p.fence(old) && (!created || (p.chooseState() && p.clusterReady())):
		p.enterSubmission()
	}
}

func (p *pass) enterSubmission() {
	if p.status.Next.Created {
		p.enter(v1beta1.PhaseSubmittingJob)
	} else {
		p.enter(v1beta1.PhaseClusterStarting)
	}
}

func (p *pass) submittingJob() {
	if p.submit() {
		p.awaitConfirmation()
	}
}

func (p *pass) rollingBack() {
	switch {
	case p.session():
		p.replaceSession()
	case p.status.Next == nil:
		// The established BlueGreen version has run all along.
		p.fence(p.status.Abandoned)
	case p.createCluster():
		p.submittingJob()
	}
}
