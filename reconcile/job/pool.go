package job

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// State is what is known of a job.
type State struct {
	Done  bool
	Ended time.Time
	// Tries counts the runs before this one. While it runs, the Result is that of the last.
	Tries int
	Result
}

// Pool holds the jobs of one loop, by key.
type Pool struct {
	Wake func() // called when a job ends

	mu   sync.Mutex
	jobs map[string]*running
	// goroutines counts the jobs that have not returned, cancelled ones included.
	goroutines sync.WaitGroup
}

type running struct {
	State
	cancel context.CancelFunc
}

// Start runs work in the background.
func (p *Pool) Start(key string, work func(context.Context) Result) {
	ctx, cancel := context.WithCancel(context.Background())
	job := &running{cancel: cancel}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.jobs == nil {
		p.jobs = map[string]*running{}
	}
	if last := p.jobs[key]; last != nil {
		last.cancel()
		job.Tries, job.Result = last.Tries+1, last.Result
	}
	p.jobs[key] = job
	p.goroutines.Go(func() {
		result := work(ctx)
		p.mu.Lock()
		job.Done, job.Ended, job.Result = true, time.Now(), result
		p.mu.Unlock()
		p.Wake()
	})
}

// States returns every job as it is now.
func (p *Pool) States() map[string]State {
	p.mu.Lock()
	defer p.mu.Unlock()
	states := make(map[string]State, len(p.jobs))
	for key, job := range p.jobs {
		states[key] = job.State
	}
	return states
}

// Keep ends and forgets every job but these.
func (p *Pool) Keep(keys ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, job := range p.jobs {
		if !slices.Contains(keys, key) {
			job.cancel()
			delete(p.jobs, key)
		}
	}
}

// stopTimeout bounds the wait for cancelled jobs.
const stopTimeout = 15 * time.Second

// Stop cancels every job, and waits until each has ended its processes and cleaned up.
func (p *Pool) Stop() {
	p.Keep()
	returned := make(chan struct{})
	go func() {
		p.goroutines.Wait()
		close(returned)
	}()
	select {
	case <-returned:
	case <-time.After(stopTimeout):
	}
}

// Retry forgets the failures that are worth another try, so that this comes at once.
func (p *Pool) Retry() {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.jobs, func(_ string, job *running) bool { return job.Done && job.Transient })
}
