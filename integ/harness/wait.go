package harness

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Patience is how long a wait lasts. It is generous, because it bounds a failure and measures nothing.
const Patience = 4 * time.Minute

// Poll waits until check returns no error, and otherwise returns its last one.
func Poll(ctx context.Context, what string, check func() error) error {
	var last error
	if err := wait.PollUntilContextTimeout(ctx, 300*time.Millisecond, Patience, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	}); err != nil {
		return fmt.Errorf("gave up waiting for %s: %w", what, last)
	}
	return nil
}
