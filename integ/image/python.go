package image

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// pythonFlink is the one version of PyFlink on conda-forge whose workers start: that for 1.20 depends on an empty build of Avro.
const pythonFlink = "2.1.0"

// conda-forge's native build of protobuf aborts a worker at its first record.
var pythonVariables = []string{quickJVM, "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python"}

// packPython leaves out what only a compiler needs, and PyFlink's own copy of Flink.
var packPython = []string{
	"--numeric-owner", "--transform=s,^\\.,opt/python,S", "--exclude=./include", "--exclude=./share", "--exclude=./conda-meta", "--exclude=*.a",
	"--exclude=tests", "--exclude=*.jar",
}

// Python builds flink-python: Flink, conda-forge's PyFlink in /opt/python, and the job from integ/pyjob.
func Python(ctx context.Context, source FlinkSource) (Archive, error) {
	base, err := source.base(ctx, pythonFlink)
	if err != nil {
		return Archive{}, err
	}
	root, err := host.RepositoryRoot(ctx)
	if err != nil {
		return Archive{}, err
	}
	script, err := os.ReadFile(filepath.Join(root, "integ", "pyjob", "counter.py"))
	if err != nil {
		return Archive{}, err
	}
	return cachedImage("flink-python:"+pythonFlink, fmt.Append(script, base.path, pythonVariables, packPython), func() (v1.Image, error) {
		environment, err := host.CondaEnvironment(ctx, "pyflink-"+pythonFlink, "apache-flink="+pythonFlink)
		if err != nil {
			return nil, err
		}
		python, err := exec.CommandContext(ctx, "tar", append(packPython, "-C", environment, "-cf", "-", ".")...).Output()
		if err != nil {
			return nil, err
		}
		job, err := tarOf(flinkUser, map[string][]byte{"opt/job/": nil, "opt/job/counter.py": script})
		if err != nil {
			return nil, err
		}
		flink, err := base.open()
		if err != nil {
			return nil, err
		}
		return extended(flink, pythonVariables, python, job)
	})
}
