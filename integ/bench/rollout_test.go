//go:build bench

package bench

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fleetSizes = flag.String("fleet", "100,1000", "numbers of applications, separated by commas")
	restPeriod = flag.Duration("rest", 3*time.Minute, "time for which a fleet is watched at rest")
)

// fleetTargets are those of one size of fleet. Each that is about time is a ratio to something in the same run.
type fleetTargets struct {
	// These are to a bare client that makes the writes of a rollout: to all of them, and for a job's pause to one write of status.
	timesBare, timesOneWrite float64
	// These are to kubectl, as it gets all the objects that the operator has to load, and as it gets the applications.
	timesToLoad, timesToList float64
	writes, mebibytes, cores float64
}

func targetsFor(size int) fleetTargets {
	switch size {
	case 100:
		return fleetTargets{noTarget, 4, noTarget, noTarget, 20, 20, noTarget}
	case 1000:
		return fleetTargets{1.3, 4, 0.5, 1, 20, 80, 0.05}
	}
	return fleetTargets{noTarget, noTarget, noTarget, noTarget, noTarget, noTarget, noTarget}
}

// fleetRun takes one operator through a fleet's life.
type fleetRun struct {
	*fleet
	figures  figures
	operator *operator
	targets  fleetTargets
}

// BenchmarkFleet applies a fleet, watches it at rest, restarts the operator and updates every application.
func BenchmarkFleet(b *testing.B) {
	for text := range strings.SplitSeq(*fleetSizes, ",") {
		size, err := strconv.Atoi(text)
		require.NoError(b, err, "-fleet")
		apaches := noTarget
		if hasApache() {
			b.Run(fmt.Sprint(apache.name, "/", size), func(b *testing.B) { apaches = measureApacheFleet(b, size) })
		}
		for _, subject := range subjects() {
			b.Run(fmt.Sprint(subject.name, "/", size), func(b *testing.B) { measureFleet(b, subject, size, apaches) })
		}
	}
}

// measureFleet is given the most memory that Apache's operator has taken.
func measureFleet(b *testing.B, subject subject, size int, apaches float64) {
	env := startAPIServer(b, subject)
	fake, resolvConf := serveServices(b)
	run := fleetRun{newFleet(b, env, fake, size), newFigures(b, subject), prepareOperator(b, env, subject, resolvConf), targetsFor(size)}
	kubelet{env: env, fake: fake}.runDeployments(b, subject.isPeer)
	run.addUnrelatedObjects()
	deploy := run.measureRollout(run.applyAll)
	run.rest()
	run.restart()
	if !subject.isPeer {
		run.scrapeAndList()
	}
	var landed bool
	update := run.measureRollout(func() { landed = run.updateAll() })
	gaps := run.gaps()
	if !subject.isPeer {
		run.assertNoWarnings()
	}
	if !landed {
		return
	}
	if size == 100 {
		run.updateBesideHangs()
	}
	gapTarget := noTarget
	if !subject.isPeer && size <= 1000 {
		run.figures.add("MiB-at-the-peak", max(deploy.peakMebibytes, update.peakMebibytes), min(run.targets.mebibytes, apaches/10))
		gapTarget = share(run.targets.timesOneWrite, run.compareWithBareClient(deploy, update))
	}
	run.figures.add("s-gap-median", percentile(gaps, 50).Seconds(), noTarget)
	run.figures.add("s-gap-p99", percentile(gaps, 99).Seconds(), gapTarget)
}

// patience grows with the fleet.
func (r fleetRun) patience(least time.Duration) time.Duration {
	return least * time.Duration(max(1, len(r.names)/1000))
}

func (r fleetRun) addUnrelatedObjects() {
	idleMemory := func() float64 {
		r.operator.start()
		time.Sleep(10 * time.Second)
		return r.operator.anonymousMebibytes()
	}
	alone := idleMemory()
	r.operator.stop()
	createUnrelatedObjects(r.b, r.env, 3000)
	r.figures.add("MiB-for-unrelated-objects", idleMemory()-alone, 1)
}

func (r fleetRun) applyAll() {
	cpu, began := r.cpuTimes(), r.apply()
	started, took := r.awaitJobs(r.names, began, r.patience(15*time.Minute))
	require.Len(r.b, r.names, started)
	r.awaitRunning()
	r.figures.add("s-until-all-jobs-run", took.Seconds(), noTarget)
	r.figures.add("s-until-all-are-Running", time.Since(began).Seconds(), noTarget)
	r.reportCPU("deploy", cpu, len(r.names))
}

// cpuTimes are in seconds, by who has used them. The stand-ins are this process.
func (r fleetRun) cpuTimes() map[string]float64 {
	var own syscall.Rusage
	require.NoError(r.b, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	return map[string]float64{
		"stolen":   stolenSeconds(r.b),
		"operator": r.operator.cpuTime().Seconds(), "API-server": serverCPU(r.b).Seconds(), "stand-ins": time.Duration(own.Utime.Nano() + own.Stime.Nano()).Seconds(),
	}
}

func (r fleetRun) reportCPU(work string, before map[string]float64, count int) {
	after := r.cpuTimes()
	for _, who := range slices.Sorted(maps.Keys(after)) {
		r.figures.add(who+"-CPU-ms/"+work, (after[who]-before[who])*1000/float64(count), noTarget)
	}
}

// atRest is what an operator costs while nothing happens.
type atRest struct{ cores, writesPerMinute, mebibytes, growth float64 }

func (r fleetRun) rest() {
	measured := r.watchAtRest()
	r.figures.add("cores-at-rest", measured.cores, r.targets.cores)
	r.figures.add("writes/app/min-at-rest", measured.writesPerMinute, 1)
	r.figures.add("MiB-at-rest", measured.mebibytes, r.targets.mebibytes)
	r.figures.add("MiB-last-third/first-third", measured.growth, 1.05)
}

func (r fleetRun) watchAtRest() atRest {
	// The polls that follow a deploy are over by then.
	time.Sleep(time.Minute)
	var memory []float64
	writes, cpu, began := writesSoFar(r.b, r.env), r.operator.cpuTime(), time.Now()
	for time.Since(began) < *restPeriod {
		time.Sleep(5 * time.Second)
		memory = append(memory, r.operator.anonymousMebibytes())
	}
	elapsed, third := time.Since(began), max(1, len(memory)/3)
	return atRest{
		cores:           float64(r.operator.cpuTime()-cpu) / float64(elapsed),
		writesPerMinute: (writesSoFar(r.b, r.env) - writes) / float64(len(r.names)) / elapsed.Minutes(),
		mebibytes:       slices.Max(memory), growth: percentile(memory[len(memory)-third:], 50) / percentile(memory[:third], 50),
	}
}

// restart comes after an outage that has made every application's counters old.
func (r fleetRun) restart() {
	const outage, window = time.Minute, 15 * time.Second
	r.operator.stop()
	load := r.timeKubectl("flinkapplications,deployments,pods,services,controllerrevisions,configmaps,networkpolicies", "--output=name")
	time.Sleep(outage - load)
	writes, began := writesSoFar(r.b, r.env), time.Now()
	r.operator.start()
	r.figures.add("s-until-ready", time.Since(began).Seconds(), share(r.targets.timesToLoad, load))
	peak := r.operator.watchPeak()
	time.Sleep(window - time.Since(began))
	r.figures.add("MiB-after-a-restart", peak(), r.targets.mebibytes)
	r.figures.add("writes/app-in-the-first-15s", (writesSoFar(r.b, r.env)-writes)/float64(len(r.names)), 0.5)
	assert.Empty(r.b, r.fake.startedSince(r.names, began), "jobs that were restarted")
}

// timeKubectl returns how long it takes to get something from the fleet's namespace.
func (r fleetRun) timeKubectl(args ...string) time.Duration {
	began := time.Now()
	kubectl(r.b, r.env, append([]string{"get", "--namespace", namespace}, args...)...)
	took := time.Since(began)
	r.b.Logf("kubectl get %s took %s", args[0], took)
	return took
}

func (r fleetRun) scrapeAndList() {
	plugin := r.env.Plugin(r.b)
	var lists, gets []time.Duration
	var memory float64
	for range 5 {
		began := time.Now()
		table := plugin.Succeeds("list", "--all-namespaces")
		lists = append(lists, time.Since(began))
		gets = append(gets, r.timeKubectl("flinkapplications"))
		require.Equal(r.b, len(r.names), strings.Count(table, " Running "))
		_, err := r.operator.get("/metrics")
		require.NoError(r.b, err)
		memory = max(memory, r.operator.anonymousMebibytes())
		time.Sleep(3 * time.Second)
	}
	r.figures.add("s-for-kubectl-flink-list", percentile(lists, 50).Seconds(), share(r.targets.timesToList, percentile(gets, 50)))
	r.figures.add("MiB-after-a-scrape", memory, r.targets.mebibytes)
}

// updateAll reports whether every update has landed. Of a larger fleet it updates a thousand.
func (r fleetRun) updateAll() bool {
	names := r.names[:min(len(r.names), 1000)]
	cpu, writes, began := r.cpuTimes(), writesSoFar(r.b, r.env), r.update(names)
	patience := r.patience(10 * time.Minute)
	if r.operator.isPeer {
		patience = 4 * time.Minute
	}
	started, _ := r.awaitJobs(names, began, patience)
	if started < len(names) {
		down := 0
		r.fake.with(names, func(app *fakeApp) { down += 1 - len(app.world.Writers()) })
		r.figures.add("jobs-not-updated-in-time", float64(len(names)-started), 0)
		r.figures.add("jobs-down-then", float64(down), 0)
		return false
	}
	r.awaitRunning()
	r.figures.add("s-until-all-are-updated", time.Since(began).Seconds(), noTarget)
	r.reportCPU("update", cpu, len(names))
	r.figures.add("writes/update-with-Kubernetes'-own", (writesSoFar(r.b, r.env)-writes)/float64(len(names)), noTarget)
	return true
}

// updateBesideHangs times single updates, from the edit until the new job runs. The applications that hang are being updated too.
func (r fleetRun) updateBesideHangs() {
	median := func(names []string) float64 {
		var times []time.Duration
		for name := range slices.Chunk(names, 1) {
			_, took := r.awaitJobs(name, r.update(name), 10*time.Minute)
			times = append(times, took)
		}
		return percentile(times, 50).Seconds()
	}
	count := 15
	if r.operator.isPeer {
		count = 1
	}
	time.Sleep(10 * time.Second)
	alone := median(r.names[10 : 10+count])
	r.figures.add("s-for-one-update", alone, noTarget)
	r.fake.with(r.names[:10], func(app *fakeApp) { app.hangs = true })
	r.update(r.names[:10])
	time.Sleep(15 * time.Second)
	r.figures.add("s-for-one-update-while-10-hang", median(r.names[50:50+count]), 1.1*alone)
}
