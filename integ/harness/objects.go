package harness

import (
	"path"
	"strings"
)

// deniedObjects is the file in which Bucket.java in integ/objects finds the prefix to deny.
const deniedObjects Fault = "deny-objects"

// Bucket is the URL of the application's object store. An object is the file Dir/objects/<key>.
func (a *App) Bucket() string { return "objects://" + path.Base(a.Dir) }

// InObjectStore returns the flinkConfig that keeps checkpoints and savepoints in the Bucket.
// The checkpoint directory asks for entropy injection, so its metadata is not where the setting says.
func (a *App) InObjectStore() Patch {
	return Patch{
		"state.checkpoints.dir": a.Bucket() + "/_entropy_/checkpoints",
		"state.savepoints.dir":  a.Bucket() + "/savepoints",
	}
}

// WithdrawObjectAccess fails every request for the Bucket or a directory in it, also those of a running job.
// It replaces an earlier withdrawal.
func (a *App) WithdrawObjectAccess(directory string) {
	a.t.Helper()
	a.Shell(`printf %s "$2" >"$1~"; mv "$1~" "$1"`, path.Join(a.Dir, string(deniedObjects)), strings.TrimPrefix(directory, a.Bucket()))
}

// RestoreObjectAccess undoes WithdrawObjectAccess.
func (a *App) RestoreObjectAccess() {
	a.t.Helper()
	a.ClearFault(deniedObjects)
}
