package workload

import (
	"cmp"
	_ "embed" // for the script
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// Settings reach Flink through settings.bash, which bash runs before Flink's start script and after the image's own entry point.
// Lyft's two variables are set as well, since custom entry points read them. JVM options go in FLINK_ENV_JAVA_OPTS_JM and _TM,
// since in the file they would replace the image's --add-opens list.

//go:embed settings.bash
var settingsScript string

const (
	// SettingsVariable holds a line of `key: value` for each setting.
	SettingsVariable = "OPERATOR_FLINK_SETTINGS"
	// ScriptVolume holds settings.bash.
	ScriptVolume = "flinkoperator-settings"

	scriptDir        = "/etc/flinkoperator"
	scriptName       = "settings.bash"
	scriptAnnotation = "flink.k8s.io/settings-script"
	// newlineInValue stands for a line break within a line of SettingsVariable.
	newlineInValue = "\x1e"
)

var (
	// `$NAME` and `${NAME}` are variables, `$$NAME` is the text `$NAME`, and any other dollar sign is text.
	dollarUse = regexp.MustCompile(`\$\$([A-Za-z_{])|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}|\$`)
	// Kubernetes reads `$(` and `$$` in a variable's value.
	kubernetesSyntax = regexp.MustCompile(`\$+\(|\$\$+`)
	shellSyntax      = regexp.MustCompile(`[^\w=:,./@%+$-]`)
)

// typeKeys are old names of `<key>.type`, which Flink's own option groups lie under.
var typeKeys = []string{"high-availability", "restart-strategy", "state.backend"}

// prefixes returns the keys that other keys, of the spec or of the image, may lie under.
func (s settings) prefixes() map[string]bool {
	prefixes := map[string]bool{}
	for _, key := range typeKeys {
		prefixes[key] = true
	}
	for key := range s.values {
		for i, char := range key {
			if char == '.' {
				prefixes[key[:i]] = true
			}
		}
	}
	return prefixes
}

// forFile returns the settings under names that Flink prefers to those in the image's file, and without JVM options.
func (s settings) forFile() map[string]string {
	values := maps.Clone(s.values)
	for _, key := range typeKeys {
		if value := cmp.Or(values[key+".type"], values[key]); value != "" {
			values[key+".type"] = value
		}
	}
	maps.DeleteFunc(values, func(key, _ string) bool { return v1beta1.IsJVMOptionsKey(key) })
	return values
}

// whole is the value of SettingsVariable.
func (s settings) whole() string {
	values := s.forFile()
	for key, value := range values {
		values[key] = strings.ReplaceAll(value, "\n", newlineInValue)
	}
	return lines(values, "\n")
}

// properties is the value of FLINK_PROPERTIES. The official entry point can crash on a key that is a prefix of another.
func (s settings) properties() string {
	values, prefixes := s.forFile(), s.prefixes()
	maps.DeleteFunc(values, func(key, _ string) bool { return prefixes[key] })
	return lines(values, "\r\n")
}

// legacyProperties is the value of OPERATOR_FLINK_CONFIG, which older images append to a flat file as it is.
func (s settings) legacyProperties() string { return lines(s.values, "\r\n") }

// lines leaves out a value that holds one of its reader's line breaks.
func lines(values map[string]string, breaks string) string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if value := values[key]; !strings.ContainsAny(value, breaks) {
			text.WriteString(key + ": " + value + "\n")
		}
	}
	return literalToKubernetes(text.String())
}

func literalToKubernetes(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return kubernetesSyntax.ReplaceAllStringFunc(text, func(dollars string) string { return strings.ReplaceAll(dollars, "$", "$$") })
}

// addSettingsScript carries the script in the pod's own annotations, which spares each cluster an object.
func addSettingsScript(pod *corev1.PodTemplateSpec) {
	flink := &pod.Spec.Containers[0]
	for i := range flink.Env {
		// The script reads the user's own file first.
		if flink.Env[i].Name == "BASH_ENV" {
			flink.Env[i].Name = "OPERATOR_USER_BASH_ENV"
		}
	}
	flink.Env = slices.Insert(flink.Env, 0, corev1.EnvVar{Name: "BASH_ENV", Value: scriptDir + "/" + scriptName})
	flink.VolumeMounts = append(flink.VolumeMounts, corev1.VolumeMount{Name: ScriptVolume, MountPath: scriptDir, ReadOnly: true})
	files := &corev1.DownwardAPIVolumeSource{Items: []corev1.DownwardAPIVolumeFile{annotationFile(pod, scriptAnnotation, scriptName, settingsScript)}}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: ScriptVolume, VolumeSource: corev1.VolumeSource{DownwardAPI: files}})
}

// jvmOptions returns the variable that adds the spec's JVM options to the image's own.
func (s settings) jvmOptions(role Role) (corev1.EnvVar, bool) {
	var options []string
	for _, value := range []string{
		s.values["env.java.default-opts.all"], cmp.Or(s.values["env.java.opts.all"], s.values["env.java.opts"]),
		s.values["env.java.default-opts."+string(role)], s.values["env.java.opts."+string(role)],
	} {
		for _, option := range v1beta1.JVMOptions(value) {
			options = append(options, literalToShell(option))
		}
	}
	name := "FLINK_ENV_JAVA_OPTS_" + strings.ToUpper(role.abbreviation())
	return corev1.EnvVar{Name: name, Value: literalToKubernetes(strings.Join(options, " "))}, len(options) > 0
}

// literalToShell leaves nothing but variables for the `eval` in Flink's start script to act on.
func literalToShell(option string) string {
	var escaped strings.Builder
	quote := func(text string) string { return shellSyntax.ReplaceAllString(text, `\$0`) }
	end := 0
	for _, at := range dollarUse.FindAllStringIndex(option, -1) {
		escaped.WriteString(quote(option[end:at[0]]))
		if parts := dollarUse.FindStringSubmatch(option[at[0]:at[1]]); parts[2]+parts[3] != "" {
			escaped.WriteString("${" + parts[2] + parts[3] + "}")
		} else {
			escaped.WriteString(`\$` + parts[1])
		}
		end = at[1]
	}
	return escaped.String() + quote(option[end:])
}
