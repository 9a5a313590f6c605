package testbed

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rehook/rehook/e2e/child"
)

const (
	// Patience is how long a wait may see no progress, on a clock that slows down under load.
	Patience = 20 * time.Second
	// changesPerObject is how many changes to one object count as progress, so that a loop ends too.
	changesPerObject = 40
)

// StuckError says that a step hung or failed, as opposed to the test bed itself failing.
type StuckError struct {
	Reason string
}

func (e *StuckError) Error() string { return e.Reason }

// Progress is what one wait has seen.
type Progress struct {
	clock *clock

	mu         sync.Mutex
	seen       map[string]int
	advanced   time.Duration
	lastChange time.Time
	state      string
}

// Note tells the wait what state its subject is in. A state not seen before is
// progress, and the last one is the reason given if the wait ends as stuck.
func (p *Progress) Note(state string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = state
	if p.seen[state] == 0 {
		p.seen[state]++
		p.advanced = p.clock.now()
	}
}

// Idle returns for how long there has been no progress, on the clock of [Patience].
func (p *Progress) Idle() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.clock.now() - p.advanced
}

// Hold keeps the idle time from passing limit, for a subject that has yet to be heard from.
func (p *Progress) Hold(limit time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advanced = max(p.advanced, p.clock.now()-limit)
}

// LastChange returns when an object in the namespace last changed.
func (p *Progress) LastChange() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastChange
}

func (p *Progress) changed(object string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastChange = time.Now()
	if p.seen[object]++; p.seen[object] <= changesPerObject {
		p.advanced = p.clock.now()
	}
}

// Await calls check ten times a second until it is done, so check should read caches where it can.
// It returns a [*StuckError] once neither the namespace nor check has shown progress for [Patience].
func (b *Bed) Await(ctx context.Context, namespace string, check func(*Progress) (done bool, err error)) error {
	progress := &Progress{clock: &b.clock, seen: map[string]int{}, advanced: b.clock.now()}
	defer b.activity.subscribe(progress, namespace)()
	for {
		done, err := check(progress)
		switch {
		case b.life.Err() != nil:
			return context.Cause(b.life)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case done || err != nil:
			return err
		case progress.Idle() > Patience:
			return b.Stuck(namespace, "no progress: "+progress.state)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Stuck returns the error for a step that hung or failed, with what the namespace shows about the cause.
func (b *Bed) Stuck(namespace, reason string) *StuckError {
	lines := append([]string{strings.TrimSpace(reason)}, b.Kubelet.Pending(namespace)...)
	lines = append(lines, b.refusedPods(namespace)...)
	outputs := map[string]string{}
	for _, run := range b.Kubelet.Runs(namespace) {
		if outputs[run.Workload.Name] = ""; run.Helper && !run.Succeeded {
			outputs[run.Workload.Name] = run.Output
		}
	}
	for helper, output := range outputs {
		if output != "" {
			lines = append(lines, fmt.Sprintf("helper %s:\n%s", helper, strings.TrimSpace(output)))
		}
	}
	return &StuckError{Reason: strings.Join(lines, "\n")}
}

// refusedPods says why controllers could not create pods, which is how a missing account shows.
func (b *Bed) refusedPods(namespace string) []string {
	events, err := b.Client.CoreV1().Events(namespace).List(b.life, metav1.ListOptions{FieldSelector: "reason=FailedCreate"})
	if err != nil {
		return nil
	}
	var lines []string
	for _, event := range events.Items {
		lines = append(lines, event.InvolvedObject.Kind+"/"+event.InvolvedObject.Name+": "+event.Message)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// RunStep runs a command such as helm or kubectl as a step of a release in the namespace, and returns its output.
// It returns a [*StuckError] if the command fails or the namespace stops making progress.
func (b *Bed) RunStep(ctx context.Context, namespace string, extra Environment, name string, args ...string) (string, error) {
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
