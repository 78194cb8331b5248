package probe

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEncodeLeavesFlinkNothingToParse(t *testing.T) {
	arguments := []string{"", "-p", `two "words", #é`, "a\nb"}
	encoded := Encode(arguments)
	require.Len(t, encoded, len(arguments))
	for i, argument := range encoded {
		require.Regexp(t, `^_[A-Za-z0-9+/=]*$`, argument)
		decoded, err := base64.StdEncoding.DecodeString(argument[1:])
		require.NoError(t, err)
		assert.Equal(t, arguments[i], string(decoded))
	}
}

func TestDecode(t *testing.T) {
	for fields, want := range map[string]Answer{
		"": {},
		"id=7&modified=1700000000000&path=s3%3A%2F%2Fb%2Fa+b%3E&savepoint=true": {ID: 7, Modified: 1700000000000, Path: "s3://b/a b>", Savepoint: true},
		"marked=true":                    {Marked: true},
		"marked=false":                   {},
		"misfit=no+uid&inconclusive=why": {Misfit: "no uid", Inconclusive: "why"},
		"failure=one%0Atwo":              {Failure: "one\ntwo"},
	} {
		answer, found := Decode("a.WrapperException: failed\nCaused by: java.io.IOException: flinkoperator-probe<" + fields + ">\n\tat a.B.c")
		assert.True(t, found, fields)
		assert.Equal(t, want, answer)
	}
}

func TestDecodeTakesNoDamagedAnswerForAnEmptyOne(t *testing.T) {
	for _, text := range []string{"", "java.io.IOException: other", "flinkoperator-probe<path=s3", "flinkoperator-probe<path=%zz>"} {
		_, found := Decode(text)
		assert.False(t, found, text)
	}
}

func TestJarRunsOnJava8(t *testing.T) {
	files, err := zip.NewReader(bytes.NewReader(Jar()), int64(len(Jar())))
	require.NoError(t, err)
	manifest, err := fs.ReadFile(files, "META-INF/MANIFEST.MF")
	require.NoError(t, err)
	assert.Contains(t, string(manifest), "Main-Class: flinkoperator.Probe")

	const java8 = 52
	classes, err := fs.Glob(files, "flinkoperator/*.class")
	require.NoError(t, err)
	assert.Contains(t, strings.Join(classes, " "), "Probe.class")
	for _, name := range classes {
		class, err := fs.ReadFile(files, name)
		require.NoError(t, err)
		assert.EqualValues(t, java8, binary.BigEndian.Uint16(class[6:]), name)
	}
}
