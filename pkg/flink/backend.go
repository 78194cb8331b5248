package flink

import "strings"

// Backend is what a state backend cannot do. The zero value can do all.
type Backend struct {
	// NativeOnly says that a savepoint in the canonical format would fail the job's tasks, as with ForSt.
	NativeOnly bool
	// Changelog says that it cannot take the full checkpoint by which a job becomes independent of its restore point.
	Changelog bool
}

// BackendOf takes a backend's name, its factory or its class.
func BackendOf(name string, changelog bool) Backend {
	return Backend{NativeOnly: strings.Contains(strings.ToLower(name), "forst"), Changelog: changelog}
}
