package convert

import (
	"regexp"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/manifest"
)

const (
	checkpointInterval = "execution.checkpointing.interval"
	slotsKey           = "taskmanager.numberOfTaskSlots"
	// maxKeyLength keeps nested keys, which repeat those above them, from outgrowing the input.
	maxKeyLength = 512
)

// readSettings flattens Flink's settings. spell gives the text of a value that YAML reads as a number or a boolean.
func (c *conversion) readSettings(name string, spell func(key string, value manifest.Unquoted) string) {
	c.settings = source{path: c.from.pathOf(name), fields: object{}}
	var flatten func(prefix string, fields object)
	flatten = func(prefix string, fields object) {
		for _, name := range sortedKeys(fields) {
			key := prefix + name
			switch nested, isObject := fields[name].(object); {
			case len(key) > maxKeyLength:
				c.fault("%s.%.60s... is longer than %d characters; shorten the key", c.settings.path, key, maxKeyLength)
			case isObject:
				flatten(key+".", nested)
			case fields[name] != nil:
				c.readSetting(key, fields[name], spell)
			}
		}
	}
	flatten("", c.from.object(name))
}

func (c *conversion) readSetting(key string, value any, spell func(string, manifest.Unquoted) string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var ok bool
		if texts[i], ok = textOf(item); !ok {
			c.fault("%s is a list of more than plain values; write it as text in quotes", c.settings.pathOf(key))
			return
		}
		if unquoted, is := item.(manifest.Unquoted); is {
			texts[i] = spell(key, unquoted)
		}
	}
	text := strings.TrimSpace(strings.Join(texts, ";"))
	if c.settings.has(key) && c.settings.peek(key) != text {
		c.fault("%s is set twice, flat and nested, with different values; remove one", c.settings.pathOf(key))
	}
	c.settings.fields[key] = text
}

// asWritten is for an operator whose schema took only text.
func asWritten(_ string, value manifest.Unquoted) string { return value.Text }

// numericKey matches settings that Flink reads as numbers, in which 0.40 and 0.4 are the same.
var numericKey = regexp.MustCompile(`(?:fraction|factor|ratio|multiplier|utilization(?:\.\w+)?|cpu(?:\.amount|\.cores)?|Slots)$`)

// asSent is for Apache's operator. Its newer schemas take any value, so the job may have run with another text than was written.
func (c *conversion) asSent(key string, value manifest.Unquoted) string {
	sent, _ := textOf(value.Value)
	if strings.EqualFold(sent, value.Text) || numericKey.MatchString(key) {
		return sent
	}
	c.fault("%s is written %s without quotes, which reaches Apache's operator as %s; put the one that you mean in quotes", c.settings.pathOf(key), value.Text, sent)
	return value.Text
}

// readsYAML is false for Flink 1, which the other operators give a flat file whose values end at a # or a line break.
func (c *conversion) readsYAML() bool { return strings.HasPrefix(textAt(c.spec, "flinkVersion"), "2") }

const wasCut = "%s has a # or a line break, at which Flink stopped reading it, and would now arrive whole; check the value in the result"

// checkSettingsFile is for an operator that wrote each value into Flink's file with no quotes of its own.
func (c *conversion) checkSettingsFile() {
	comment := "#"
	if c.readsYAML() {
		comment = " #"
	}
	for _, key := range sortedKeys(c.settings.fields) {
		switch value, path := c.settings.peek(key), c.settings.pathOf(key); {
		// Apache's operator reads these without the file.
		case strings.HasPrefix(key, "kubernetes."), strings.HasPrefix(key, "containerized."):
		case value == "":
			c.settings.take(key)
			remark(&c.Dropped, "%s: Flink passed over it, because it has no value", path)
		case c.readsYAML() && (value[0] == '"' || value[0] == '\''):
			c.fault("%s has quotes within its value, which Flink removed and would now keep; remove them", path)
		case strings.Contains(value, "\n"), strings.Contains(value, comment):
			c.fault(wasCut, path)
		}
	}
}

var variableSign = regexp.MustCompile(`\$[A-Za-z_{]`)

// writeSettings carries over the settings that have not become fields.
func (c *conversion) writeSettings() {
	for _, key := range []string{"jobmanager.rpc.address", "taskmanager.host", "kubernetes.cluster-id", "kubernetes.namespace", "high-availability.cluster-id"} {
		c.drop(c.settings, key, "this operator sets it for each cluster")
	}
	const metricsPort = "metrics.internal.query-service.port"
	if port := c.settings.count(metricsPort, 0); port > 0 {
		set(c.spec, "metricsQueryPort", port)
	}
	config := object{}
	for key := range c.settings.fields {
		text := c.settings.peek(key)
		// This operator expands $VARIABLE and the others do not, so escape it. In JVM options the shell expanded it before too.
		if !v1beta1.IsJVMOptionsKey(key) {
			text = variableSign.ReplaceAllString(text, "$$$0")
		}
		config[key] = text
	}
	set(c.spec, "flinkConfig", config)
}

// splitSetting splits one of Flink's lists or maps. A part may be in quotes, within which a doubled quote stands for itself.
func splitSetting(text string, separator byte) (parts []string, ok bool) {
	// Flink also reads YAML here, which is left to the user.
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return nil, false
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var part string
		if quoted := quotedPart.FindString(text); quoted != "" {
			quote := quoted[:1]
			part, text = strings.ReplaceAll(quoted[1:len(quoted)-1], quote+quote, quote), strings.TrimSpace(text[len(quoted):])
			if text != "" && text[0] != separator {
				return nil, false
			}
			text = strings.TrimPrefix(text, string(separator))
		} else {
			part, text, _ = strings.Cut(text, string(separator))
		}
		parts = append(parts, strings.TrimSpace(part))
	}
	return parts, true
}

var quotedPart = regexp.MustCompile(`^(?:'(?:[^']|'')*'|"(?:[^"]|"")*")`)

// parsePairs reads one of Flink's maps, such as a:b,c:d.
func parsePairs(text string) (object, bool) {
	entries, ok := splitSetting(text, ',')
	pairs := object{}
	for _, entry := range entries {
		pair, valid := splitSetting(entry, ':')
		if !valid || len(pair) != 2 {
			return nil, false
		}
		pairs[pair[0]] = pair[1]
	}
	return pairs, ok
}

// pairs reads a setting that is a map, which Flink also takes as one key for each entry. It returns the keys that it has understood.
func (s source) pairs(key string) (pairs object, read []string) {
	if s.has(key) {
		if pairs, ok := parsePairs(s.peek(key)); ok {
			return pairs, []string{key}
		}
		return nil, nil
	}
	pairs = object{}
	for other, value := range s.fields {
		if name, found := strings.CutPrefix(other, key+"."); found {
			pairs[name], read = value, append(read, other)
		}
	}
	return pairs, read
}

func (s source) takePairs(key string) object {
	pairs, read := s.pairs(key)
	for _, key := range read {
		s.take(key)
	}
	return pairs
}

// takeListOfPairs takes a setting such as a:b,c:d;a:e.
func (s source) takeListOfPairs(key string) (list []object) {
	items, ok := splitSetting(s.peek(key), ';')
	for _, item := range items {
		pairs, valid := parsePairs(item)
		list, ok = append(list, pairs), ok && valid
	}
	if !ok {
		return nil
	}
	s.take(key)
	return list
}
