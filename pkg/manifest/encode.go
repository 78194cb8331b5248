package manifest

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// WriteYAML writes objects in kubectl's layout. The library gets only single values, because it holds all of a document in memory many times over.
func WriteYAML(out io.Writer, objects ...map[string]any) error {
	w := yamlWriter{out: bufio.NewWriter(out)}
	for i, object := range objects {
		if i > 0 {
			w.write("---\n")
		}
		w.value(object, "")
	}
	return cmp.Or(w.err, w.out.Flush())
}

type yamlWriter struct {
	out *bufio.Writer
	err error
}

// write leaves its error to Flush.
func (w *yamlWriter) write(texts ...string) {
	for _, text := range texts {
		_, _ = w.out.WriteString(text)
	}
}

// value continues the current line. Further lines begin with indent.
func (w *yamlWriter) value(tree any, indent string) {
	fields, _ := tree.(map[string]any)
	items, _ := tree.([]any)
	if len(fields)+len(items) == 0 {
		w.leaf(tree, indent)
		return
	}
	margin, deeper := "", indent+"  "
	for _, item := range items {
		w.write(margin, "- ")
		w.value(item, deeper)
		margin = indent
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		// YAML takes a key without a question mark only if it is one short line.
		if key := w.spell(name); len(key) > 128 || strings.Contains(key, "\n") {
			w.write(margin, "? ")
			w.leaf(name, deeper)
			w.write(indent, ":")
		} else {
			w.write(margin, key, ":")
		}
		w.member(fields[name], indent, deeper)
		margin = indent
	}
}

// member follows a key.
func (w *yamlWriter) member(tree any, indent, deeper string) {
	if items, _ := tree.([]any); len(items) > 0 {
		w.write("\n", indent)
		w.value(items, indent)
	} else if fields, _ := tree.(map[string]any); len(fields) > 0 {
		w.write("\n", deeper)
		w.value(fields, deeper)
	} else {
		w.write(" ")
		w.leaf(tree, deeper)
	}
}

func (w *yamlWriter) leaf(value any, indent string) {
	for line := range strings.SplitSeq(w.spell(value), "\n") {
		if rest, inBlock := strings.CutPrefix(line, "  "); inBlock {
			w.write(indent, rest, "\n")
		} else {
			w.write(line, "\n")
		}
	}
}

// plainWord matches text that needs no quotes, unless it is a boolean or null.
var plainWord = regexp.MustCompile(`^[A-Za-z/][\w./-]*$`)

// spell gives one line, or a block that is indented by two spaces.
func (w *yamlWriter) spell(value any) string {
	text, _ := Text(value)
	switch value.(type) {
	case bool, int64, Unquoted:
		return text
	}
	if _, isBoolean := booleans[text]; !isBoolean && !strings.EqualFold(text, "null") && plainWord.MatchString(text) {
		return text
	}
	// The library would write these in a way that cannot be read, or indented.
	if text == "<<" || strings.HasPrefix(text, "\t") || strings.ContainsAny(text, "\u0085\u2028\u2029") {
		value = &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
	}
	var item strings.Builder
	encoder := yaml.NewEncoder(&item)
	encoder.SetIndent(2)
	w.err = cmp.Or(w.err, encoder.Encode([]any{value}), encoder.Close())
	return strings.TrimSuffix(strings.TrimPrefix(item.String(), "- "), "\n")
}
