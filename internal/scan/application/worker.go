package application

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"syscall"
	"time"

	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// Templates run in other processes: Go can neither stop a goroutine nor outlive a failed allocation.

const mostMemory = 1 << 30

// ErrOutOfMemory is the error for a render whose process has ended without an answer.
var ErrOutOfMemory = errors.New("the chart's render ran out of memory or was killed; it may use 1 GiB")

func whyEnded(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.EPIPE) {
		return ErrOutOfMemory
	}
	return fmt.Errorf("reading the render from its process: %w", err)
}

// job is one render. The first of a chart also says how to render it.
type job struct {
	Request volatile.Request

	IsFirst   bool
	Renderer  *sdk.Renderer
	Root, Dir string
}

// outcome answers a job. Only the first of a chart holds the templates.
type outcome struct {
	Rendered volatile.Rendered
	Error    string
}

// Work renders the jobs that a [Renderer] writes to in. It ends the process when in ends, even during a render.
func Work(in io.Reader, out io.Writer) error {
	debug.SetMemoryLimit(mostMemory * 3 / 4)
	debug.SetGCPercent(400)
	go watchMemory()
	jobs := make(chan job)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			j := job{Renderer: sdk.NewRenderer()}
			if decoder.Decode(&j) != nil {
				os.Exit(0)
			}
			jobs <- j
		}
	}()
	var chart *Chart
	for encoder := gob.NewEncoder(out); ; {
		j := <-jobs
		if j.IsFirst {
			chart = &Chart{Folder: Folder{root: j.Root, source: j.Dir}, renderer: j.Renderer}
			j.Renderer.Vet = chart.vet
		}
		if err := encoder.Encode(chart.answer(j)); err != nil {
			return err
		}
	}
}

func (s *Chart) answer(j job) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o = outcome{Error: fmt.Sprint("Helm fails on this chart: ", cause)}
		}
	}()
	rendered, err := s.renderer.Render(context.Background(), j.Request)
	if len(rendered.Manifests) > yaml.MaxInputBytes {
		err = yaml.InputTooLarge(HelmOutput)
	}
	if err != nil {
		return outcome{Error: err.Error()}
	}
	if !j.IsFirst {
		rendered.Templates = nil
	}
	return outcome{Rendered: rendered}
}

func watchMemory() {
	used := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"},
	}
	for range time.Tick(50 * time.Millisecond) {
		if metrics.Read(used); used[0].Value.Uint64()+used[1].Value.Uint64() > mostMemory {
			os.Exit(1)
		}
	}
}

// worker is a process that runs [Work].
type worker struct {
	jobs     *gob.Encoder
	outcomes *gob.Decoder
	// stop kills the process, and waits for its end.
	stop func()
}

// workers holds a process for each chart that is open, and keeps it for the next.
type workers struct {
	mutex     sync.Mutex
	all, idle []*worker
	isClosed  bool
}

func (p *workers) take(argument string) (*worker, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isClosed {
		return nil, errClosed
	}
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w, nil
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, argument)
	cmd.Args[0] = os.Args[0] // the program's name chooses what it does
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting a process for the render: %w", err)
	}
	w := &worker{gob.NewEncoder(in), gob.NewDecoder(out), sync.OnceFunc(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
	})}
	p.all = append(p.all, w)
	return w, nil
}

func (p *workers) giveBack(w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, w)
}

func (p *workers) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.isClosed = true
	for _, w := range p.all {
		w.stop()
	}
}

// remote is a chart's use of a worker.
type remote struct {
	owner *Renderer

	mutex     sync.Mutex
	worker    *worker
	templates map[string][]byte
	// ended is why the worker is gone.
	ended error
}

func (r *remote) render(ctx context.Context, chart *Chart, request volatile.Request) (volatile.Rendered, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.worker == nil && r.ended == nil {
		r.worker, r.ended = r.owner.workers.take(r.owner.WorkCommand)
	}
	if r.ended != nil {
		return volatile.Rendered{}, r.ended
	}
	j := job{Request: request, IsFirst: r.templates == nil}
	if j.IsFirst {
		j.Renderer, j.Root, j.Dir = chart.renderer, chart.root, chart.source
	}
	keep := context.AfterFunc(ctx, r.worker.stop)
	var o outcome
	err := r.worker.jobs.Encode(j)
	if err == nil {
		err = r.worker.outcomes.Decode(&o)
	}
	if !keep() || err != nil {
		r.worker.stop()
		r.ended = cmp.Or(context.Cause(ctx), whyEnded(err))
		return volatile.Rendered{}, r.ended
	}
	if o.Error != "" {
		return volatile.Rendered{}, errors.New(o.Error)
	}
	if j.IsFirst {
		r.templates = o.Rendered.Templates
	}
	o.Rendered.Templates = r.templates
	return o.Rendered, nil
}

func (r *remote) close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.worker != nil && r.ended == nil {
		r.owner.workers.giveBack(r.worker)
	}
	r.ended = errClosed
}
