package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAJobManagerIsReplacedOnlyIfNobodyReachesIt(t *testing.T) {
	for name, row := range map[string]struct{ silent, unready, replaced bool }{
		"a network policy keeps the operator out": {silent: true},
		"a probe of the user's fails":             {unready: true},
		"it is frozen":                            {silent: true, unready: true, replaced: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.running()
			f.see(f.status.Current, func(cluster *Cluster) {
				if row.silent {
					cluster.Flink.Error, cluster.Flink.FailingSince = "no answer", f.now
				}
				if row.unready {
					cluster.JobManagers.UnreadySince = f.now
				}
			})
			f.pass(frozenAfter / 2)
			assert.Nil(t, f.status.Current.Fence)
			f.pass(time.Hour)
			assert.Equal(t, row.replaced, f.status.Current.Fence != nil)
		})
	}
}
