package host

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// UnpackDebianPackages returns a cached folder with the files of packages from any release of Debian, without what they depend on.
// It leaves the machine's own sources and packages as they are.
func UnpackDebianPackages(ctx context.Context, release string, packages ...string) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "debian", release+"-"+strings.Join(packages, "-"))
	defer Lock(dir)()
	if Exists(dir) {
		return dir, nil
	}
	log.Printf("unpacking %s from Debian %s", strings.Join(packages, ", "), release)
	work := dir + ".partial"
	defer func() { _ = os.RemoveAll(work) }()
	source := fmt.Appendf(nil, "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian %s main\n", release)
	if err := errors.Join(os.MkdirAll(filepath.Join(work, "lists"), 0o755), os.WriteFile(filepath.Join(work, "sources.list"), source, 0o644)); err != nil {
		return "", err
	}
	unpack := exec.CommandContext(ctx, "bash", append([]string{"-ec", unpackScript, "unpack"}, packages...)...)
	unpack.Dir = work
	if _, err := Output(unpack); err != nil {
		return "", err
	}
	return dir, os.Rename(filepath.Join(work, "files"), dir)
}

const unpackScript = `
apt=(apt-get -q -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD")
"${apt[@]}" update --error-on=any
"${apt[@]}" download "$@"
for package in *.deb; do dpkg --extract "$package" files; done`
