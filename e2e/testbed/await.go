package testbed

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// Patience is how long a wait may see no progress, on a clock that slows down under load.
	Patience = 20 * time.Second
	// changesPerObject is how many changes to one object count as progress, so that a loop ends too.
	changesPerObject = 40
	// shortDeadline is the longest deadline of a Job that a wait sits out.
	shortDeadline = time.Minute
)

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

// Clock returns the time on the clock of [Patience].
func (p *Progress) Clock() time.Duration { return p.clock.now() }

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
// It returns a [*StuckError] once neither the namespace nor check has shown progress for [Patience],
// and Jobs' short deadlines have passed.
func (b *Bed) Await(ctx context.Context, namespace string, check func(*Progress) (done bool, err error)) error {
	progress := &Progress{clock: idleClock(), seen: map[string]int{}, advanced: idleClock().now()}
	defer b.activity.subscribe(progress, namespace)()
	deadlines := sync.OnceValue(func() time.Time { return b.afterShortDeadlines(ctx, namespace) })
	for {
		done, err := check(progress)
		switch {
		case b.life.Err() != nil:
			return context.Cause(b.life)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case done || err != nil:
			return err
		case progress.Idle() > Patience && time.Now().After(deadlines()):
			return b.Stuck(namespace, "no progress: "+progress.state)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// afterShortDeadlines returns when the unfinished Jobs that have one will have failed, which may end a hang.
func (b *Bed) afterShortDeadlines(ctx context.Context, namespace string) (end time.Time) {
	jobs, err := b.Client.BatchV1().Jobs(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return end
	}
	for _, job := range jobs.Items {
		seconds, start := job.Spec.ActiveDeadlineSeconds, job.Status.StartTime
		if seconds == nil || start == nil || job.Status.CompletionTime != nil ||
			*seconds > int64(shortDeadline/time.Second) {
			continue
		}
		if failed := start.Add(time.Duration(*seconds)*time.Second + Patience); failed.After(end) {
			end = failed
		}
	}
	return end
}
