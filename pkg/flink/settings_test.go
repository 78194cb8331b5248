package flink

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHeartbeatTimeout(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"":              50 * time.Second,
		"1500":          1500 * time.Millisecond,
		"20ms":          20 * time.Millisecond,
		"20 millis":     20 * time.Millisecond,
		" 30 S ":        30 * time.Second,
		"3m":            3 * time.Minute,
		"1 hour":        time.Hour,
		"999999999999d": 365 * 24 * time.Hour,
		"soon":          0,
		"-1":            0,
	} {
		assert.Equal(t, want, ParseDuration(value, 50*time.Second), value)
	}
}

func TestJobExpiryIsInSeconds(t *testing.T) {
	assert.Equal(t, time.Minute, ReadSettings(map[string]string{"jobstore.expiration-time": "60"}).JobExpiry)
	assert.Zero(t, ReadSettings(nil).JobExpiry)
}

func TestAJobManagerThatKeepsNoEndedJobForgetsItAtOnce(t *testing.T) {
	for _, key := range []string{"jobstore.expiration-time", "jobstore.max-capacity", "completed-application-store.expiration-time", "completed-application-store.max-capacity"} {
		assert.Equal(t, time.Millisecond, ReadSettings(map[string]string{key: "0"}).JobExpiry, key)
	}
	mixed := map[string]string{"completed-application-store.expiration-time": "60", "jobstore.max-capacity": "0"}
	assert.Equal(t, time.Millisecond, ReadSettings(mixed).JobExpiry)
}
