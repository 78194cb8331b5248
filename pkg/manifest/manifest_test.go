package manifest

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
)

func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	var decoder Decoder
	require.NoError(t, decoder.Decode(strings.NewReader(text)), text)
	require.Len(t, decoder.Objects, 1, text)
	return decoder.Objects[0].Object
}

func encode(t *testing.T, objects ...map[string]any) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, WriteYAML(&text, objects...))
	return text.String()
}

func asKubectlReads(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	require.NoError(t, kubeyaml.Unmarshal([]byte(text), &object), text)
	return object
}

var values = []string{
	"1", "-1", "+1", "1.10", "1.0", "0.5", ".5", "1e3", "1e-7", "1e30", "010", "089", "0o17", "0x1F", "0b11", "1_000", "1:30", "12345678901234567890", "123456789012345678901234",
	"true", "True", "yes", "No", "on", "OFF", "y", "N", `"yes"`, "'1.10'", "'010'", "!!str 1.10", "!!str yes", "!!bool yes", "!!float 1", "!!binary aGk=", "~", "null", "", `""`,
	"2030-01-02", "2030-01-02T03:04:05Z", `"1:30"`, "1.2.3", "=", `"<<"`, "|\n  yes\n", ">-\n  a\n  b\n", "[]", "{}", "{1: a, on: b, 1.5: c}", "{a: 1, a: 2}",
	"[&a {x: 1, z: 1}, &b {x: 2, w: 2}, {<<: *a, x: 3}, {x: 3, <<: *a}, {<<: [*a, *b]}]",
	`["\n a", " a\nb", "\ta\nb", "\n\ta", "a\n\tb", "a \nb\n\n", "\n", "a\r\nb", "a: b", "#a", "\u2028a\nb", {k: " a\nb"}]`,
}

func TestValuesAreReadAsKubectlReadsThem(t *testing.T) {
	for _, value := range values {
		text := "kind: A\nvalue: " + value
		assert.Equal(t, asKubectlReads(t, text), Plain(decode(t, text)), value)
	}
}

func TestAnEncodedObjectMeansTheSameToKubectl(t *testing.T) {
	for _, value := range values {
		text := "kind: A\nvalue: " + value
		assert.Equal(t, asKubectlReads(t, text), asKubectlReads(t, encode(t, decode(t, text))), value)
	}
}

func FuzzTextSurvivesEncodingInAnyPlace(f *testing.F) {
	for _, text := range append([]string{"<<", "Null", "a\n\n", " a\n\n b", "\n", "a\n  \nb", "a\u2028b", "a\n---\nb", strings.Repeat("k", 2000)}, values...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		inner := map[string]any{text: []any{text, []any{text, text}, map[string]any{text: text, "z": []any{}}}}
		object := map[string]any{"a": text, "b": map[string]any{text: inner}, "c": []any{inner, text}}
		assert.Equal(t, object, asKubectlReads(t, encode(t, object)))
	})
}

func TestObjectsAreWrittenInKubectlsLayout(t *testing.T) {
	const text = "a:\n  b:\n  - c: |\n      d\n\n      e\n    f: {}\n  - - \"1\"\n    - null\nkind: A\n"
	assert.Equal(t, text+"---\n"+text, encode(t, decode(t, text), decode(t, text)))
}

func TestEncodingTakesLessMemoryThanItsOutput(t *testing.T) {
	object := decode(t, "kind: A\nv: "+strings.Replace(nested("{a: ", "}", 90), "1", "["+strings.Repeat("1,", 50_000)+"]", 1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, WriteYAML(io.Discard, object))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(encode(t, object))))
}

func TestASpellingThatKubectlLosesIsKept(t *testing.T) {
	object := decode(t, "kind: A\nvalue: [1.10, 010, off, 1.1, 8, false]")
	assert.Equal(t, []any{Unquoted{"1.10", 1.1}, Unquoted{"010", int64(8)}, Unquoted{"off", false}, 1.1, int64(8), false}, object["value"])
	assert.Equal(t, "kind: A\nvalue:\n- 1.10\n- 010\n- off\n- 1.1\n- 8\n- false\n", encode(t, object))
	assert.Equal(t, []any{Unquoted{"1.10", 1.1}, int64(2)}, decode(t, `{"kind": "A", "value": [1.10, 2]}`)["value"])
}

func TestStreamsAndListsAreFlattened(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"kind": "A"} {"kind": "B"}`)
	require.NoError(t, err)
	for _, text := range []string{
		"---\n# nothing\n---\nkind: A\n--- # next\nkind: B\n---\n", "kind: A\r\n---\r\nkind: B\r\n", "{kind: A}\n---\n{kind: B}", `{"kind": "A"}` + "\n---\nkind: B",
		"\ufeff" + `{"kind": "A"}{"kind": "B"}`, utf16, "kind: List\nitems: [{kind: A}, {kind: BList, items: [{}]}]",
	} {
		var decoder Decoder
		require.NoError(t, decoder.Decode(strings.NewReader(text)), text)
		require.Len(t, decoder.Objects, 2, text)
		assert.Equal(t, "AB", decoder.Objects[0].GetKind()+decoder.Objects[1].GetKind(), text)
	}
}

func TestAnInputOfManyChunksIsReadWhole(t *testing.T) {
	long := strings.Repeat("é", 3*chunkBytes)
	for _, text := range []string{"kind: A\nv: " + long, `{"kind": "A", "v": "` + long + `"}`, `{"kind": "A", "v": ` + long + "}"} {
		assert.Equal(t, long, decode(t, text)["v"])
	}
}

func TestWhatIsNoManifestIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a: b": "has no kind", "[a]": "has no kind", "kind: List\nitems: [a]": "has no kind", "kind: A\nb: [": "line 2", "kind: A\nb: .inf": "line 2: .inf is no number",
		"kind: A\nb: {{ name }}": "line 2: a key has to be text", "kind: A\n<<: b": "line 2: << takes a map", "kind: A\nb: caf\xe9 a": "UTF-8",
	} {
		assert.ErrorContains(t, new(Decoder).Decode(strings.NewReader(text)), want, text)
	}
}

func nested(open, closing string, depth int) string {
	return strings.Repeat(open, depth) + "1" + strings.Repeat(closing, depth)
}

func TestDepthIsLimited(t *testing.T) {
	for name, ofDepth := range map[string]func(int) string{
		"YAML maps":   func(depth int) string { return "kind: A\nv: " + nested("{a: ", "}", depth-1) },
		"YAML blocks": func(depth int) string { return "kind: A\nv:\n" + nested("- ", "", depth-1) },
		"JSON":        func(depth int) string { return `{"kind": "A", "v": ` + nested("[", "]", depth-1) + "}" },
		"aliases": func(depth int) string {
			return "kind: A\na: &a " + nested("[", "]", 50) + "\nb: " + strings.Replace(nested("[", "]", depth-51), "1", "*a", 1)
		},
	} {
		assert.NoError(t, new(Decoder).Decode(strings.NewReader(ofDepth(maxDepth))), name)
		for _, depth := range []int{maxDepth + 1, 9000, 20000} {
			assert.ErrorIs(t, new(Decoder).Decode(strings.NewReader(ofDepth(depth))), errTooDeep, "%s, %d deep", name, depth)
		}
	}
	assert.ErrorIs(t, new(Decoder).Decode(strings.NewReader("kind: A\na: &a [*a]")), errTooDeep)
}

func TestAliasesAreLimited(t *testing.T) {
	copies := func(anchor string, count int) string {
		return "kind: A\na: &a " + anchor + "\nb: [" + strings.Repeat("*a,", count) + "]\n"
	}
	doubling := "kind: A\na0: &a0 {}\n"
	for i := range 60 {
		doubling += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%[2]d, *a%[2]d]}\n", i+1, i)
	}
	long := strings.Repeat("x", 10_000)
	for name, text := range map[string]string{
		"long text": copies(long, 1000), "many values": copies("["+strings.Repeat("[],", 1000)+"]", 1000), "merges": doubling,
		"many documents": strings.Repeat(copies(long, 100)+"---\n", 10), "past the size": copies(strings.Repeat("x", 8<<20), 8),
	} {
		assert.ErrorIs(t, new(Decoder).Decode(strings.NewReader(text)), errAliases, name)
	}
	assert.NoError(t, new(Decoder).Decode(strings.NewReader(copies(long, 100))))
	assert.NoError(t, new(Decoder).Decode(strings.NewReader(strings.Repeat(copies(long, 5)+"---\n", 100))))
}

type endless struct{}

func (endless) Read(into []byte) (int, error) { return len(into), nil }

func TestSizeIsLimitedForAllInputsTogether(t *testing.T) {
	assert.ErrorIs(t, new(Decoder).Decode(endless{}), errTooLarge)

	var decoder Decoder
	require.NoError(t, decoder.Decode(strings.NewReader("kind: A")))
	assert.ErrorIs(t, decoder.Decode(io.LimitReader(endless{}, maxBytes)), errTooLarge)
}
