package convert

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

var (
	// kubernetesSyntax is what Kubernetes reads in a container's arguments. A bracket that is never closed takes the rest, or each would be searched to the end.
	kubernetesSyntax = regexp.MustCompile(`\$\$|\$\([^)]*\)?`)
	// serviceVariable matches the variables that Kubernetes adds for each Service.
	serviceVariable = regexp.MustCompile(`_SERVICE_(?:HOST|PORT)|_PORT(?:$|_\d)`)
)

// literal keeps spec.programArgsList from filling anything in.
func literal(text string) string { return flink.VariableUse.ReplaceAllString(text, "$$$0") }

// environment is that of the container in whose arguments Kubernetes filled in $(NAME). It is nil if the arguments took another way.
type environment struct {
	variables map[string]object
	// open says that a ConfigMap or a Secret adds variables whose names the manifest does not show.
	open bool
}

func environmentOf(variables, sources any) *environment {
	found := &environment{variables: map[string]object{}, open: !isEmpty(sources)}
	for _, variable := range objects(variables) {
		found.variables[nameOf(variable)] = variable
	}
	return found
}

// mayHave is false for a variable of the image, which Kubernetes does not see.
func (e *environment) mayHave(name string) bool {
	return e.open || e.variables[name] != nil || serviceVariable.MatchString(name) || slices.Contains(formerVariables, name)
}

// argument restates one of the original's arguments for spec.programArgsList. It fails for a dollar sign just before a variable.
func (e *environment) argument(written string) (_ string, ok bool) {
	if e == nil {
		return literal(written), true
	}
	var restated, text strings.Builder
	end := 0
	for _, at := range kubernetesSyntax.FindAllStringIndex(written, -1) {
		text.WriteString(written[end:at[0]])
		use := written[at[0]:at[1]]
		end = at[1]
		switch {
		case !strings.HasSuffix(use, ")"):
			text.WriteString(strings.ReplaceAll(use, "$$", "$"))
		case !e.mayHave(use[2 : len(use)-1]):
			text.WriteString(use)
		case strings.HasSuffix(text.String(), "$"):
			return written, false
		default:
			restated.WriteString(literal(text.String()) + use)
			text.Reset()
		}
	}
	return restated.String() + literal(text.String()+written[end:]), true
}

// maxFilledBytes is far above any path. It keeps many uses of a long variable from outgrowing the input.
const maxFilledBytes = 1024

// fillIn gives the text that Kubernetes made of an argument that becomes a field of its own, where nothing is filled in.
func (c *conversion) fillIn(e *environment, path, written string) string {
	if e == nil {
		return written
	}
	room := maxFilledBytes
	return kubernetesSyntax.ReplaceAllStringFunc(written, func(use string) string {
		if !strings.HasSuffix(use, ")") {
			return strings.ReplaceAll(use, "$$", "$")
		}
		name := use[2 : len(use)-1]
		value := textAt(e.variables[name], "value")
		if room -= len(value); room >= 0 && value != "" && !strings.Contains(value, "$") {
			return value
		}
		if e.mayHave(name) {
			c.fault("%s uses the variable %s, which only a job's own arguments can do here; write its value", path, name)
		}
		return use
	})
}

func (c *conversion) setArguments(e *environment, arguments []string) {
	for _, written := range arguments {
		restated, ok := e.argument(written)
		if !ok {
			c.fault("spec.job.args has $$ just before a variable, which spec.programArgsList cannot express; move the dollar sign into the variable's value")
		}
		add(c.spec, "programArgsList", restated)
	}
}

// standaloneOptions are those of Flink's standalone-job, apart from -D.
var standaloneOptions = []string{
	"-c", "--configDir", "-r", "--webui-port", "-h", "--host", "-j", "--job-classname", "-jid", "--job-id", "-s", "--fromSavepoint", "-n", "--allowNonRestoredState", "--jars",
}

// takeStandaloneOptions takes what Flink's standalone-job read before the job's own arguments.
func (c *conversion) takeStandaloneOptions(e *environment, arguments []string) []string {
	for len(arguments) > 0 {
		setting, isSetting := strings.CutPrefix(arguments[0], "-D")
		used := 1
		if isSetting && setting == "" && len(arguments) > 1 {
			setting, used = arguments[1], 2
		}
		key, value, hasValue := strings.Cut(setting, "=")
		if !isSetting || !hasValue {
			break
		}
		if key == "parallelism.default" {
			c.fault("spec.job.args sets %s, which overrode the job's parallelism and no longer would; move the number to spec.job.parallelism", key)
		}
		c.settings.fields[key], arguments = c.fillIn(e, "spec.job.args", value), arguments[used:]
		c.note("the argument -D%s is now in spec.flinkConfig, because Flink read it and the job did not", key)
	}
	c.refuseOption(arguments, standaloneOptions)
	return arguments
}

// refuseOption looks at the first argument alone, since Flink leaves all to the job from the first that it does not know.
func (c *conversion) refuseOption(arguments, options []string) {
	if len(arguments) == 0 {
		return
	}
	if option, _, _ := strings.Cut(arguments[0], "="); slices.Contains(options, option) {
		c.fault("spec.job.args has the option %s, which Flink read and the job would now receive; remove it, and use the result's field for it", option)
	}
}
