package flinktest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Newest implements flink.API.
func (m *JobManager) Newest(ctx context.Context, directories []string) (*flink.Checkpoint, error) {
	if _, err := m.reach(ctx); err != nil {
		return nil, err
	}
	newest, cause := m.cluster.newest(directories)
	if newest == nil {
		return nil, refusal(0, cause)
	}
	return new(newest.Checkpoint), nil
}

func (m *JobManager) reachDirectory(ctx context.Context, directory string) error {
	if _, err := m.reach(ctx); err != nil {
		return err
	}
	return refusal(0, m.cluster.inaccessible(directory))
}

var erasable = regexp.MustCompile(`/([0-9a-f]{32}|savepoint-[0-9a-f]{6}-[0-9a-f]{12})/?$`)

// Erase implements flink.API.
func (m *JobManager) Erase(ctx context.Context, directory string) error {
	if err := m.reachDirectory(ctx, directory); err != nil {
		return err
	}
	if !erasable.MatchString(directory) {
		return refusal(0, "IOException: "+directory+" is not named after a job or a savepoint")
	}
	m.cluster.Erase(directory)
	return nil
}

// Mark implements flink.API.
func (m *JobManager) Mark(ctx context.Context, directory string, keep bool) error {
	if err := m.reachDirectory(ctx, directory); err != nil {
		return err
	}
	m.cluster.volume.markers[canonical(directory)] = keep
	return nil
}

// Marked implements flink.API.
func (m *JobManager) Marked(ctx context.Context, directory string) (bool, error) {
	if err := m.reachDirectory(ctx, directory); err != nil {
		return false, err
	}
	return m.cluster.volume.markers[canonical(directory)], nil
}

// Fetch implements flink.API. The fake can reach the jar in its image, and no other.
func (m *JobManager) Fetch(ctx context.Context, jar flink.Jar) (flink.Verdict, error) {
	switch _, err := m.reach(ctx); {
	case err != nil:
		return flink.Verdict{}, err
	case !strings.HasPrefix(jar.URI, "local:"):
		return flink.Verdict{}, refusal(0, "IOException: it cannot be reached")
	case jar.URI != JarURI:
		return flink.Verdict{Broken: "the image has no such file"}, nil
	}
	wanted := cmp.Or(jar.SHA256, jar.Pinned)
	if m.jar != "" && cmp.Or(wanted, m.jar) == m.jar {
		return flink.Verdict{SHA256: m.jar}, nil
	}
	found := m.cluster.world.JarSHA256
	if cmp.Or(wanted, found) != found {
		return flink.Verdict{SHA256: found, Broken: "its SHA-256 is " + found + ", and not " + wanted}, nil
	}
	m.jar = found
	return flink.Verdict{SHA256: found}, nil
}

// Bundle implements flink.API. The fake has any extra jar in its image, and can reach no other.
func (m *JobManager) Bundle(ctx context.Context, program flink.Program) (flink.Verdict, error) {
	_, err := m.reach(ctx)
	if i := slices.IndexFunc(program.Jars, func(jar flink.Jar) bool { return !strings.HasPrefix(jar.URI, "local:") }); i >= 0 && err == nil {
		err = refusal(0, fmt.Sprintf("spec.jars[%d]: IOException: it cannot be reached", i))
	}
	return flink.Verdict{}, err
}

// Pointer implements flink.API.
func (m *JobManager) Pointer(ctx context.Context, home string) (string, error) {
	if err := m.reachDirectory(ctx, home); err != nil {
		return "", err
	}
	return m.cluster.volume.files[canonical(home)+"/pointer"], nil
}

// Point implements flink.API.
func (m *JobManager) Point(ctx context.Context, request flink.Point) error {
	stored, err := m.Pointer(ctx, request.Home)
	stored, _, _ = strings.Cut(stored, "\n")
	wanted, _, _ := strings.Cut(request.Text, "\n")
	if writer, _, _ := strings.Cut(wanted, " "); err != nil || (strings.HasPrefix(stored, writer+" ") && stored > wanted) {
		return err
	}
	files, home := m.cluster.volume.files, canonical(request.Home)
	files[home+"/pointer"] = request.Text
	maps.DeleteFunc(files, func(file, _ string) bool {
		return path.Dir(path.Dir(file)) == path.Clean(home+"/ended") && !slices.Contains(request.Clusters, path.Base(path.Dir(file)))
	})
	return nil
}

// Ending implements flink.API.
func (m *JobManager) Ending(ctx context.Context, archiveDirectory, jobID string) (flink.Ending, error) {
	entry, archived := m.cluster.volume.files[canonical(archiveDirectory)+"/"+jobID]
	if err := m.reachDirectory(ctx, archiveDirectory); err != nil || !archived {
		return flink.Ending{}, err
	}
	var end flink.Ending
	err := json.Unmarshal([]byte(entry), &end)
	return end, err
}

// Halt implements flink.API.
func (m *JobManager) Halt(ctx context.Context) error {
	if _, err := m.reach(ctx); err != nil {
		return err
	}
	m.halted = true
	m.die()
	return errNoAnswer
}

// Check implements flink.API. It answers at once, also with --main-delay.
func (m *JobManager) Check(ctx context.Context, source flink.Program, directories []string) (flink.Verdict, error) {
	if _, err := m.reach(ctx); err != nil {
		return flink.Verdict{}, err
	}
	program := parseProgram(source, m.cluster.config)
	if cause := program.broken(); cause != "" {
		return flink.Verdict{Broken: cause}, nil
	}
	if program.crash == "exit" || (m.cluster.faults.TooLarge != "" && slices.Contains(program.Arguments, m.cluster.faults.TooLarge)) {
		m.Terminate()
		return flink.Verdict{}, errNoAnswer
	}
	verdict := flink.Verdict{Plan: program.plan(), Parallelism: v1beta1.Parallelism{CountVertex: 1, BlocksVertex: program.Parallelism}}
	// Batch mode brings a backend of its own.
	if !program.batch {
		verdict.Plan.Backend = m.cluster.backend().Kind
	}
	switch state, cause := m.cluster.newest(directories); {
	case cause != "":
		verdict.Inconclusive = cause
	case state == nil:
		verdict.Inconclusive = "the job has no snapshot to compare with"
	default:
		verdict.Misfit, _ = program.misfit(state)
		verdict.NeedsSavepoint = program.leavesStateBehind(state)
	}
	return verdict, nil
}

// WarmUp implements flink.API. The fake is never cold, and lists no job for it.
func (m *JobManager) WarmUp(ctx context.Context, _ flink.WarmUp) error {
	_, err := m.reach(ctx)
	return err
}
