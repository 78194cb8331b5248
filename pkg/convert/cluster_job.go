package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func (c *clusterConversion) convertJob(job source) {
	// All that describes the job was an argument of a container.
	variables := environmentOf(c.variables, c.sources)
	c.convertProgram(job, variables)
	if job.takeIf("mode", "Blocking") {
		c.note("the job is submitted as in the mode Detached, so main() cannot wait for its result")
	}
	set(c.spec, "savepointPath", c.fillIn(variables, job.pathOf("fromSavepoint"), job.text("fromSavepoint")))
	set(c.spec, "allowNonRestoredState", job.flag("allowNonRestoredState"))
	set(c.spec, "suspend", job.flag("cancelRequested"))
	set(c.spec, "savepoints/directory", job.take("savepointsDir"))
	if !job.takeIf("savepointGeneration", "0") {
		set(c.spec, "savepoints/nonce", job.text("savepointGeneration"))
	}
	c.setSavepointFormat(job, "savepointFormatType")
	if seconds := job.count("autoSavepointSeconds", 0); seconds > 0 {
		set(c.spec, "savepoints/schedule", fmt.Sprintf("@every %ds", seconds))
	}
	for _, name := range []string{"takeSavepointOnUpdate", "takeSavepointOnUpgrade"} {
		job.takeIf(name, "true")
		c.drop(job, name, "an update always restores the newest state")
	}
	c.drop(job, "maxStateAgeToRestoreSeconds", "an update always restores the newest state")
	if job.takeIf("restartPolicy", "FromSavepointOnFailure") {
		set(c.spec, "restartPolicy", string(v1beta1.RestartOnFailure))
	}
	job.takeIf("restartPolicy", "Never")
	c.convertCleanup(job.at("cleanupPolicy"))
}

func (c *clusterConversion) convertProgram(job source, variables *environment) {
	field := func(name string) string { return c.fillIn(variables, job.pathOf(name), job.text(name)) }
	arguments, class, jar := job.texts("args"), field("className"), inImage(field("jarFile"))
	var python []string
	for _, option := range [][]string{{"--python", "pyFile", "pythonFile"}, {"--pyFiles", "pyFiles", "pythonFiles"}, {"--pyModule", "pyModule", "pythonModule"}} {
		for _, name := range option[1:] {
			switch {
			case !c.submitter:
				c.drop(job, name, "the other operator ignores it in the mode Application")
			case jar != "":
				c.refuse(job, name, "spec.job.jarFile is set too, so keep one of the two")
			case job.peek(name) != "":
				python = append(python, option[0], job.text(name))
			}
		}
	}
	if c.submitter {
		set(c.settings.fields, "pipeline.classpaths", c.fillIn(variables, job.pathOf("classPath"), strings.Join(job.texts("classPath"), ";")))
	} else {
		c.drop(job, "classPath", "the other operator ignores it in the mode Application")
		arguments = c.takeStandaloneOptions(variables, arguments)
		c.noteClassPath()
	}
	// flink run reads no option after a jar.
	if arguments = slices.Concat(python, arguments); (jar == "" || !c.submitter) && isPython(class, arguments) {
		arguments = c.convertPython(variables, arguments)
		if c.submitter && len(arguments) > 0 && strings.HasPrefix(arguments[0], "-D") {
			c.fault("spec.job.args has the option -D, which Flink read and the job would now receive; move its setting to spec.flinkProperties")
		}
		c.setArguments(variables, arguments)
		return
	}
	if strings.HasPrefix(jar, "/") {
		jar = "local://" + jar
	}
	if jar != "" && !c.submitter {
		c.note("spec.jarURI is taken from spec.job.jarFile, which the other operator ignores in the mode Application; check that this jar has the job's class")
	}
	set(c.spec, "jarURI", jar)
	set(c.spec, "entryClass", class)
	c.setArguments(variables, arguments)
}

// convertCleanup joins the original's policies for three ways in which a job ends, since spec.cleanupAfter applies to all of them.
func (c *clusterConversion) convertCleanup(cleanup source) {
	kept, deleted := 0, 0
	endings := map[string]string{"afterJobSucceeds": "DeleteCluster", "afterJobFails": "KeepCluster", "afterJobCancelled": "DeleteCluster"}
	for name, otherwise := range endings {
		switch cmp.Or(cleanup.peek(name), otherwise) {
		case "KeepCluster":
			kept++
		case "DeleteCluster":
			deleted++
		}
		cleanup.takeIf(name, "KeepCluster", "DeleteCluster", "DeleteTaskManager")
	}
	if deleted == len(endings) {
		set(c.spec, "cleanupAfter", "0s")
	} else if kept < len(endings) {
		c.note("the pods stay after the job has ended, whatever %s says; set spec.cleanupAfter to remove them", cleanup.path)
	}
}
