package convert

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var (
	versionInTag       = regexp.MustCompile(`(?:^|/)flink:(\d+\.\d+)`)
	clusterPlaceholder = regexp.MustCompile(`\{\{\s*\$clusterName\s*\}\}`)
)

// clusterConversion converts a FlinkCluster.
type clusterConversion struct {
	*conversion
	// Google's and Spotify's operators have different defaults, and only Spotify's has flinkVersion.
	spotify bool
	// submitter is false if the JobManager itself ran the job's main().
	submitter bool
	// variables and sources make up the environment of every Flink container.
	variables, sources []any
	// copies counts the mounts and variables that init containers were given.
	copies int
}

func (c *conversion) convertCluster() {
	job := c.from.at("job")
	job.takeIf("mode", "Detached")
	(&clusterConversion{
		conversion: c, spotify: c.from.has("flinkVersion"), submitter: !job.takeIf("mode", "Application"),
		variables: c.from.objects("envVars"), sources: c.from.objects("envFrom"),
	}).convert()
}

func (c *clusterConversion) convert() {
	from := c.from
	c.convertImage()
	from.moveTo(c.spec, "serviceAccountName", "logConfig")
	c.drop(from, "recreateOnUpdate", "an update always gets a new cluster")
	c.drop(from, "revisionHistoryLimit", "this operator keeps ten revisions")
	c.convertProperties()
	c.convertPorts()
	c.convertCredentials()
	slots := c.convertPods()
	c.convertAccess(from.at("jobManager"))
	c.convertBudget()
	c.convertScheduler()
	if from.has("job") {
		c.convertJob(from.at("job"))
	}
	slots = c.settings.count(slotsKey, slots)
	set(c.spec, "taskManagerConfig/taskSlots", slots)
	replicas, parallelism := from.at("taskManager").count("replicas", 3), int64(1)
	if !from.has("job") {
		set(c.spec, "taskManagerConfig/replicas", replicas)
		return
	}
	if c.spotify {
		parallelism = replicas * slots
	}
	parallelism = from.at("job").count("parallelism", parallelism)
	set(c.spec, "parallelism", parallelism)
	if needed := (parallelism-1)/max(slots, 1) + 1; needed != replicas {
		c.note("the number of TaskManagers follows from the parallelism, so it is now %d instead of %d; raise spec.parallelism if the job's code asks for more slots", needed, replicas)
	}
	c.checkParallelismOverrides(parallelism, slots)
}

func (c *clusterConversion) convertImage() {
	image := c.from.at("image")
	set(c.spec, "image", image.take("name"))
	set(c.spec, "imagePullPolicy", cmp.Or(image.text("pullPolicy"), "Always"))
	set(c.spec, "imagePullSecrets", image.take("pullSecrets"))
	number, isNumber := c.from.fields["flinkVersion"].(float64)
	version := c.from.text("flinkVersion")
	if tag := versionInTag.FindStringSubmatch(textAt(c.spec, "image")); tag != nil {
		// A tool that has rewritten the manifest may have made 1.2 of 1.20.
		if tagged, _ := strconv.ParseFloat(tag[1], 64); version == "" || (isNumber && tagged == number) {
			version = tag[1]
		}
	}
	set(c.spec, "flinkVersion", version)
}

func (c *clusterConversion) convertProperties() {
	c.readSettings("flinkProperties", asWritten)
	for _, key := range []string{"jobmanager.rpc.address", "jobmanager.rpc.port", "blob.server.port", "query.server.port", "rest.port"} {
		c.drop(c.settings, key, "the other operator ignores it too")
	}
	c.checkSettingsFile()
}

func (c *clusterConversion) convertPorts() {
	ports := c.from.at("jobManager").at("ports")
	if len(ports.fields) > 0 {
		// This operator has the defaults of two ports the other way round. All are written, so that a port that was set cannot clash with a default.
		for name, otherwise := range map[string]int64{"rpc": 6123, "blob": 6124, "query": 6125, "ui": 8081} {
			set(c.spec, name+"Port", ports.count(name, otherwise))
		}
	}
	ports = c.from.at("taskManager").at("ports")
	for _, name := range []string{"data", "rpc"} {
		if key := "taskmanager." + name + ".port"; c.settings.has(key) {
			c.drop(ports, name, c.settings.pathOf(key)+" overrides it")
		} else if port := ports.count(name, 0); port > 0 {
			c.settings.fields[key] = strconv.FormatInt(port, 10)
		}
	}
	if !ports.takeIf("query", textAt(c.spec, "queryPort")) {
		c.drop(ports, "query", "it only names a port of the container")
	}
}

// convertCredentials turns the shorthands for Hadoop and Google Cloud into volumes and variables. Sidecars may know the volumes by name.
func (c *clusterConversion) convertCredentials() {
	mount := func(name, at string, volume object, variable, value string) {
		volume["name"] = name
		add(c.spec, "volumes", volume)
		add(c.spec, "volumeMounts", object{"name": name, "mountPath": at, "readOnly": true})
		if environmentOf(c.variables, nil).variables[variable] == nil {
			c.variables = append(c.variables, object{"name": variable, "value": value})
		}
	}
	if hadoop := c.from.at("hadoopConfig"); hadoop.has("configMapName") {
		at := cmp.Or(hadoop.text("mountPath"), "/etc/hadoop/conf")
		mount("hadoop-config-volume", at, object{"configMap": object{"name": hadoop.text("configMapName")}}, "HADOOP_CONF_DIR", at)
	}
	if account := c.from.at("gcpConfig").at("serviceAccount"); account.has("secretName") {
		at := account.text("mountPath")
		mount("gcp-service-account-volume", at, object{"secret": object{"secretName": account.text("secretName")}},
			"GOOGLE_APPLICATION_CREDENTIALS", strings.TrimSuffix(at, "/")+"/"+account.text("keyFile"))
	}
}

func (c *clusterConversion) convertAccess(jobManager source) {
	jobManager.takeIf("replicas", "1")
	jobManager.takeIf("accessScope", "Cluster", "Headless")
	set(c.spec, "service/annotations", jobManager.object("ServiceAnnotations"))
	switch {
	case jobManager.takeIf("accessScope", "NodePort"):
		set(c.spec, "service/type", "NodePort")
	case jobManager.takeIf("accessScope", "External"):
		set(c.spec, "service/type", "LoadBalancer")
	case jobManager.takeIf("accessScope", "VPC"):
		set(c.spec, "service/type", "LoadBalancer")
		annotations := objectAt(c.spec, "service/annotations")
		annotations["networking.gke.io/load-balancer-type"] = "Internal"
		if c.spotify {
			annotations["networking.gke.io/internal-load-balancer-allow-global-access"] = "true"
		}
	}
	c.former.restService = c.name + "-jobmanager"
	c.former.otherNames = []string{c.name + "-taskmanager", c.name + "-configmap"}
	c.former.serviceLabels = labelsOf(c.componentLabels("jobmanager"), jobManager.fields["ServiceLabels"])
	c.drop(jobManager, "ServiceLabels", "the Service of spec.service takes the labels of the FlinkApplication")

	ingress := jobManager.at("ingress")
	if !ingress.has("hostFormat") {
		if ingress.fields != nil {
			c.note("%s is not in the result, because this operator's Ingress needs a host; set spec.ingress", ingress.path)
			jobManager.take("ingress")
		}
		return
	}
	target := object{"host": clusterPlaceholder.ReplaceAllLiteralString(ingress.text("hostFormat"), c.shortName())}
	ingress.moveTo(target, "annotations")
	if spotifys, googles := ingress.flag("useTls"), ingress.flag("useTLS"); spotifys || googles {
		target["tls"] = object{}
		set(target, "tls/secretName", ingress.take("tlsSecretName"))
	}
	c.drop(ingress, "tlsSecretName", "it has no effect without useTls")
	c.spec["ingress"] = target
}

func (c *clusterConversion) componentLabels(component string) object {
	return object{"app": "flink", "cluster": c.name, "component": component}
}

func (c *clusterConversion) convertBudget() {
	from, budget := c.from.at("podDisruptionBudget"), object{}
	from.moveTo(budget, "minAvailable", "maxUnavailable")
	set(c.spec, "podDisruptionBudget", budget)
	if !from.takeIf("unhealthyPodEvictionPolicy", "AlwaysAllow") {
		c.drop(from, "unhealthyPodEvictionPolicy", "a pod that is not ready can always be evicted")
	}
	selected := from.at("selector").at("matchLabels")
	for _, label := range []string{"app", "cluster"} {
		c.drop(selected, label, "the other operator overwrites it, and the budget still covers the same pods")
	}
	if len(selected.fields) > 0 || from.at("selector").has("matchExpressions") {
		c.refuse(from, "selector", "spec.podDisruptionBudget covers all pods, so write a PodDisruptionBudget of your own in its place")
	}
}

func (c *clusterConversion) convertScheduler() {
	scheduler := c.from.at("batchScheduler")
	if name := cmp.Or(c.from.text("batchSchedulerName"), scheduler.text("name")); name != "" {
		set(c.spec, "podTemplate/spec/schedulerName", name)
		c.note("the pods go to the scheduler %s one by one, not as a gang", name)
	}
	set(c.spec, "podTemplate/spec/priorityClassName", scheduler.take("priorityClassName"))
	c.drop(scheduler, "queue", "the pods go to the scheduler's default queue, unless you name another in spec.podTemplate")
}
