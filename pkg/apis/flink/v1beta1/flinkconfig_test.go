package v1beta1

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSettings(t *testing.T) {
	type settings = map[string]string
	for written, want := range map[string]settings{
		`{"a": "two  words # kept"}`:                  {"a": "two  words # kept"},
		`{"a": " block\n"}`:                           {"a": "block"},
		`{"a": "", "b": null, "c": {}}`:               {"a": ""},
		`{"a": true, "b": 0, "c": -0.25}`:             {"a": "true", "b": "0", "c": "-0.25"},
		`{"a": 9007199254740993}`:                     {"a": "9007199254740993"},
		`{"a": 1e+21, "b": 1e-07}`:                    {"a": "1000000000000000000000", "b": "0.0000001"},
		`{"a": {"b": {"c": 1}, "d.e": 2}}`:            {"a.b.c": "1", "a.d.e": "2"},
		`{"a": "rocksdb", "a.b": true}`:               {"a": "rocksdb", "a.b": "true"},
		`{"a": {"b": 1}, "a.b": "1"}`:                 {"a.b": "1"},
		`{"a": ["x", 1, false], "b": []}`:             {"a": "x;1;false", "b": ""},
		`{"a": ["x;y", "it's"]}`:                      {"a": "'x;y';'it''s'"},
		`{"bad key": 1, "list": [{}], "good": "yes"}`: {"good": "yes"},
	} {
		var config FlinkConfig
		require.NoError(t, json.Unmarshal([]byte(written), &config))
		assert.Equal(t, want, config.Settings(), written)
	}
}

func TestJVMOptions(t *testing.T) {
	for value, want := range map[string][]string{
		"":                         nil,
		"-Da=1  -Db=2\n\t-Xss1m":   {"-Da=1", "-Db=2", "-Xss1m"},
		`"-Da=1 -Db=2"`:            {"-Da=1", "-Db=2"},
		`"-Da=1" "-Db=2"`:          {"-Da=1", "-Db=2"},
		`-Da="x y" -Db='z' -Dc=\*`: {"-Da=x y", "-Db=z", "-Dc=*"},
		`-Da=it's`:                 {"-Da=it's"},
	} {
		assert.Equal(t, want, JVMOptions(value), value)
	}
}

func TestHighAvailabilityEnabled(t *testing.T) {
	type settings = map[string]string
	for _, on := range []settings{
		{"high-availability": "zookeeper"},
		{"high-availability.type": "KUBERNETES"},
		{"high-availability": "org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory"},
		{"recovery.mode": "zookeeper"},
		{"high-availability.type": "kubernetes", "high-availability": "none"},
	} {
		assert.True(t, HighAvailabilityEnabled(on), on)
	}
	for _, off := range []settings{
		nil,
		{"high-availability": "NONE"},
		{"recovery.mode": "standalone"},
		{"high-availability.storageDir": "s3://b"},
		{"high-availability.type": "none", "high-availability": "zookeeper"},
	} {
		assert.False(t, HighAvailabilityEnabled(off), off)
	}
}
