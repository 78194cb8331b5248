package rest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

type runRequest struct {
	JobID                 string   `json:"jobId,omitempty"`
	EntryClass            string   `json:"entryClass,omitempty"`
	Arguments             []string `json:"programArgsList,omitempty"`
	Parallelism           int32    `json:"parallelism,omitempty"`
	SavepointPath         string   `json:"savepointPath,omitempty"`
	AllowNonRestoredState bool     `json:"allowNonRestoredState,omitempty"`
	// Flink 1.20 renamed this to claimMode and still reads it. Older versions refuse a field that they do not know.
	RestoreMode string            `json:"restoreMode,omitempty"`
	Settings    map[string]string `json:"flinkConfiguration,omitempty"`
}

// settingsOf returns the settings that a program has in place of its cluster's.
func settingsOf(program flink.Program) map[string]string {
	settings := map[string]string{}
	if interval := program.CheckpointInterval; interval > 0 {
		settings["execution.checkpointing.interval"] = fmt.Sprint(interval.Milliseconds(), " ms")
	}
	if program.CheckpointDirectory != "" {
		// Every version reads this spelling.
		settings["state.checkpoints.dir"] = program.CheckpointDirectory
	}
	if python := program.Python; python != nil {
		settings["python.files"], settings["python.requirements"] = strings.Join(python.Files, ","), python.Requirements
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

func jarPath(jarID string) string { return "/jars/" + url.PathEscape(jarID) }

// jarID names the program's jar in the JobManager's upload directory.
func jarID(program flink.Program) string {
	if jar := program.Jar; jar.URI != "" {
		return fmt.Sprintf("fetched-%.8x.jar", sha256.Sum256([]byte(jar.URI+" "+jar.SHA256)))
	}
	return program.JarName
}

// Fetch implements flink.API.
func (c *Client) Fetch(ctx context.Context, jar flink.Jar) (flink.Verdict, error) {
	answer, err := c.errand(ctx, []string{"fetch", jar.URI, cmp.Or(jar.SHA256, jar.Pinned), jarID(flink.Program{Jar: jar})})
	return flink.Verdict{Broken: flink.Shorten(answer.Broken), SHA256: flink.Shorten(answer.Text)}, err
}

// withJar repeats a request that came to a JobManager without the fetched jar, such as a standby. No main() has run then.
func (c *Client) withJar(ctx context.Context, program flink.Program, request func() error) error {
	for attempt := 1; ; attempt++ {
		err := request()
		if program.Jar.URI == "" || !strings.Contains(refusalText(err), jarID(program)+" does not exist") {
			return err
		}
		// Neither error is wrapped: they are no refusal of the job.
		if attempt > 1 {
			return errors.New("the JobManager that was asked is not the one that has fetched the jar")
		}
		if verdict, err := c.Fetch(ctx, program.Jar); err != nil || verdict.Broken != "" {
			return errors.New("the JobManager cannot fetch the jar again")
		}
	}
}

// claimMode is never CLAIM, under which Flink would delete what a rollback needs.
func claimMode(program flink.Program) string {
	if program.BorrowState {
		return "LEGACY"
	}
	return "NO_CLAIM"
}

// duplicate matches the refusal of a job id that is in use. From Flink 2.3 on, the id is also that of an application.
var duplicate = regexp.MustCompile(`Duplicate(Job|Application)SubmissionException`)

// prepareToBorrow returns the path under which the changelog backend can safely start from a snapshot.
func (c *Client) prepareToBorrow(ctx context.Context, snapshot string) (string, error) {
	answer, err := c.errand(ctx, []string{"borrow", strings.TrimSuffix(snapshot, "/_metadata")})
	if answer.Misfit != "" {
		err = &flink.Refusal{Cause: flink.Shorten(answer.Misfit)}
	}
	return cmp.Or(answer.Path, snapshot), err
}

// Submit implements flink.API.
func (c *Client) Submit(ctx context.Context, jobID string, program flink.Program, restorePath string) error {
	if program.BorrowState {
		var err error
		if restorePath, err = c.prepareToBorrow(ctx, restorePath); err != nil {
			return err
		}
	}
	if program.Python != nil {
		answer, err := c.errand(ctx, slices.Concat([]string{"python", "submit", jobID, restorePath, claimMode(program)}, programWords(program, nil)))
		if answer.Broken != "" {
			return &flink.Refusal{Cause: flink.RootCause(answer.Broken)}
		}
		return err
	}
	request := runRequest{
		JobID: jobID, EntryClass: program.EntryClass, Arguments: program.Arguments, Parallelism: program.Parallelism,
		SavepointPath: restorePath, AllowNonRestoredState: program.AllowNonRestoredState, Settings: settingsOf(program),
	}
	if !c.legacy.applies.Load() {
		request.RestoreMode = claimMode(program)
	}
	err := c.withJar(ctx, program, func() error { return c.post(ctx, slowTimeout, jarPath(jarID(program))+"/run", request) })
	if duplicate.MatchString(refusalText(err)) {
		return nil
	}
	return err
}

// programWords is what the probe's class Program reads.
func programWords(program flink.Program, directories []string) []string {
	entryClass, arguments := program.EntryClass, program.Arguments
	var settings []string
	for key, value := range settingsOf(program) {
		settings = append(settings, key+"="+value)
	}
	slices.Sort(settings)
	if python := program.Python; python != nil {
		entry := []string{"-py", python.Script}
		if python.Module != "" {
			entry = []string{"-pym", python.Module}
		}
		entryClass, arguments = "org.apache.flink.client.python.PythonDriver", slices.Concat(entry, []string{"--"}, arguments)
	}
	return slices.Concat(
		[]string{jarID(program), entryClass, strconv.Itoa(int(program.Parallelism)), strconv.FormatBool(program.AllowNonRestoredState)},
		[]string{strconv.Itoa(len(directories))}, directories, []string{strconv.Itoa(len(settings))}, settings, arguments)
}

// Check implements flink.API.
func (c *Client) Check(ctx context.Context, program flink.Program, directories []string) (flink.Verdict, error) {
	errand := []string{"check"}
	if program.Python != nil {
		errand = []string{"python", "check"}
	}
	answer, err := c.errand(ctx, append(errand, programWords(program, directories)...))
	if _, refused := errors.AsType[*flink.Refusal](err); !refused || program.Python != nil {
		return flink.Verdict{
			Broken: flink.RootCause(answer.Broken), Misfit: flink.Shorten(answer.Misfit), Inconclusive: flink.Shorten(answer.Inconclusive), Changelog: answer.Changelog,
			Plan: v1beta1.Plan{Checkpointing: v1beta1.Checkpointing(flink.Shorten(answer.Checkpointing)), Directory: answer.Path, Batch: answer.Batch},
		}, cmp.Or(err, checkPaths(answer.Path))
	}

	// The probe uses internal classes of Flink, so only Flink's own endpoint may call a jar broken.
	inconclusive := err.Error()
	err = c.withJar(ctx, program, func() error {
		return c.post(ctx, slowTimeout, jarPath(jarID(program))+"/plan", runRequest{EntryClass: program.EntryClass, Arguments: program.Arguments, Parallelism: program.Parallelism})
	})
	if refused, ok := errors.AsType[*flink.Refusal](err); ok {
		return flink.Verdict{Broken: refused.Cause}, nil
	}
	return flink.Verdict{Inconclusive: inconclusive}, err
}
