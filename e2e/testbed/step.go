package testbed

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"

	"github.com/rehook/rehook/e2e/child"
)

// RunStep runs a command such as helm or kubectl as a step of a release in the namespace, and returns its output.
// It returns a [*StuckError] if the command fails or the namespace stops making progress.
func (b *Bed) RunStep(
	ctx context.Context, namespace string, extra Environment, name string, args ...string,
) (string, error) {
	running, cancel := context.WithCancel(ctx)
	var (
		output string
		failed error
	)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		output, failed = child.Output(b.Command(running, extra, name, args...))
	}()
	err := b.Await(ctx, namespace, func(progress *Progress) (bool, error) {
		progress.Note(filepath.Base(name) + " has not returned")
		select {
		case <-ended:
			if exit := new(exec.ExitError); errors.As(failed, &exit) {
				return true, b.Stuck(namespace, failed.Error())
			}
			return true, failed
		default:
			return false, nil
		}
	})
	cancel()
	<-ended
	return output, err
}
