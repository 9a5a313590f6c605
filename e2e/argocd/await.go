package argocd

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/rehook/rehook/e2e/testbed"
)

const (
	refreshAnnotation = "argocd.argoproj.io/refresh"

	// settleTime gathers a burst of changes into one nudge.
	settleTime = 200 * time.Millisecond
	nudgeEvery = 4 * time.Second
	askAfter   = testbed.Patience / 4
	// answerWithin bounds the wait for a controller that has stopped working altogether, on the test bed's clock.
	answerWithin = 2 * time.Minute
)

// Await waits until the Application exists and meets the condition, and returns it.
func (a *Application) Await(ctx context.Context, condition func(*State) bool) (*State, error) {
	return a.await(ctx, true, func(s *State) bool { return s != nil && condition(s) })
}

// AwaitHealthy waits until a fresh look finds the Application synced and healthy, with no sync running.
func (a *Application) AwaitHealthy(ctx context.Context) error {
	if _, err := a.Refresh(ctx); err != nil {
		return err
	}
	_, err := a.Await(ctx, func(s *State) bool {
		return s.Operation == nil && s.Status.Sync.Status == "Synced" && s.Status.Health.Status == "Healthy"
	})
	return err
}

// AwaitGone waits until the Application no longer exists.
func (a *Application) AwaitGone(ctx context.Context) error {
	_, err := a.await(ctx, true, func(s *State) bool { return s == nil })
	return err
}

// Refresh makes Argo CD compare the latest revision with the cluster, and returns what it found.
func (a *Application) Refresh(ctx context.Context) (*State, error) { return a.refresh(ctx, "normal") }

// HardRefresh is Refresh with a new render, even of a revision that has not changed.
func (a *Application) HardRefresh(ctx context.Context) (*State, error) { return a.refresh(ctx, "hard") }

func (a *Application) refresh(ctx context.Context, kind string) (*State, error) {
	// One annotation holds the request. A second one would replace a hard refresh that is still queued, or be removed
	// along with a refresh that is under way, so it waits its turn.
	if earlier, err := a.Get(ctx); err != nil {
		return nil, err
	} else if earlier != nil && earlier.Annotations[refreshAnnotation] != "" {
		if _, err := a.awaitRefresh(ctx, ""); err != nil {
			return nil, err
		}
	}
	return a.awaitRefresh(ctx, kind)
}

func (a *Application) awaitRefresh(ctx context.Context, kind string) (*State, error) {
	answered, err := a.askForRefresh(ctx, kind)
	if err != nil {
		return nil, err
	}
	return a.await(ctx, false, func(s *State) bool { return s != nil && answered(s) })
}

// askForRefresh without a kind asks for nothing new: it is answered when the refresh that is pending has ended.
func (a *Application) askForRefresh(ctx context.Context, kind string) (answered func(*State) bool, err error) {
	request := rand.Text()
	annotations := fmt.Sprintf("%q: %q", testbed.RequestAnnotation, request)
	if kind != "" {
		annotations += fmt.Sprintf(", %q: %q", refreshAnnotation, kind)
	}
	err = a.Patch(ctx, `{"metadata": {"annotations": {`+annotations+`}}}`)
	return func(s *State) bool {
		return s.Annotations[testbed.RequestAnnotation] == request && s.Annotations[refreshAnnotation] == ""
	}, err
}

// await follows the cached Application. With driving false, the condition is that of a refresh under way.
func (a *Application) await(ctx context.Context, driving bool, condition func(*State) bool) (*State, error) {
	w := waiter{Application: a, nudged: time.Now()}
	err := a.bed.Await(ctx, a.Namespace, func(progress *testbed.Progress) (bool, error) {
		if w.heard == 0 {
			w.heard, w.nudgedOnClock = progress.Clock(), progress.Clock()
		}
		err := w.read()
		switch {
		case err != nil:
		case condition(w.state):
			return true, nil
		case w.state == nil:
			progress.Note("there is no Application " + a.Name)
		case driving:
			progress.Note(w.state.Describe())
			err = errors.Join(w.nudge(ctx, progress), w.confirmSilence(ctx, progress))
		default:
			// The controller can write an older copy over the request in its own cache, and then needs another event.
			err = errors.Join(w.nudge(ctx, progress), w.hold(progress))
		}
		// The next read shows an Application that went just now.
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return false, err
	})
	return w.state, err
}

type waiter struct {
	*Application
	cached               runtime.Object
	state                *State
	nudged               time.Time
	nudgedOnClock, heard time.Duration
	answered             func(*State) bool
}

func (w *waiter) read() error {
	object, err := w.bed.Applications().Get(w.Name)
	if object == nil || object != w.cached {
		w.cached = object
		w.state, err = toState(object, err)
	}
	return err
}

// nudge spares the wait for the controller's own timers.
func (w *waiter) nudge(ctx context.Context, progress *testbed.Progress) error {
	// Argo CD 2 takes up a changed object at once by itself; 3.6 lets five seconds pass.
	changed := progress.LastChange()
	news := w.bed.Options.ArgoCD.AtLeast(3, 0) && changed.After(w.nudged) && time.Since(changed) > settleTime
	// Each nudge costs a full comparison, so they thin out as the machine gets busy.
	if since := progress.Clock() - w.nudgedOnClock; since < nudgeEvery && (!news || since < settleTime) {
		return nil
	}
	w.nudged, w.nudgedOnClock = time.Now(), progress.Clock()
	return w.Patch(ctx, fmt.Sprintf(`{"metadata": {"annotations": {%q: %q}}}`, testbed.NudgeAnnotation, rand.Text()))
}

// confirmSilence lets idle time run out only after the controller has answered a refresh, which shows that it has
// looked.
func (w *waiter) confirmSilence(ctx context.Context, progress *testbed.Progress) (err error) {
	switch {
	case progress.Idle() < askAfter:
		w.answered, w.heard = nil, progress.Clock()
	case w.answered == nil:
		w.answered, err = w.askForRefresh(ctx, "normal")
	case !w.answered(w.state):
		err = w.hold(progress)
	}
	return err
}

func (w *waiter) hold(progress *testbed.Progress) error {
	progress.Hold(askAfter)
	if progress.Clock()-w.heard > answerWithin {
		return errors.New("the application controller does not answer: " + w.state.Describe())
	}
	return nil
}
