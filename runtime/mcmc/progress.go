package mcmc

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
)

// A Progress says how far one chain has come.
type Progress struct {
	Warmup      int // iterations of warm-up so far
	Draws       int // made so far
	Total       int // draws asked for
	Divergences int // among the draws
	// Left estimates the time still needed, and is 0 until there is an estimate.
	// In warm-up it errs high, since it allows for the longest one.
	Left time.Duration
}

const progressInterval = 100 * time.Millisecond

// A meter is written by its chain, and read by the watcher. A nil one counts nothing.
type meter struct {
	warmup, draws, divergences atomic.Int64
	earlierWarmup, replayed    atomic.Int64 // the work of an earlier run, which says nothing of the pace
	firstDraw                  atomic.Pointer[time.Time]
	_                          [128]byte // a cache line to each chain
}

func (r *runner) meter() *meter {
	if r.options.meters == nil {
		return nil
	}
	return &r.options.meters[r.id-r.options.FirstChain]
}

func (m *meter) countWarmup() {
	if m != nil {
		m.warmup.Add(1)
	}
}

func (m *meter) skip(warmup, draws int) {
	if m != nil {
		m.warmup.Store(int64(warmup))
		m.earlierWarmup.Store(int64(warmup))
		m.replayed.Store(int64(draws))
	}
}

func (m *meter) countDraw(stats Stats) {
	if m == nil {
		return
	}
	if m.draws.Add(1) == m.replayed.Load()+1 {
		m.firstDraw.Store(new(time.Now()))
	}
	if stats.Divergent {
		m.divergences.Add(1)
	}
}

func (m *meter) read(o Options, began time.Time) Progress {
	first := m.firstDraw.Load()
	p := Progress{Warmup: int(m.warmup.Load()), Divergences: int(m.divergences.Load()), Draws: int(m.draws.Load()), Total: o.Draws}
	done, left := float64(p.Draws-1-int(m.replayed.Load())), float64(p.Total-p.Draws)
	if first != nil {
		began = *first
	} else {
		done, left = float64(p.Warmup-int(m.earlierWarmup.Load())), left*float64(o.Thin)+float64(max(0, cmp.Or(o.Warmup, adapt.MaxAutomaticLength)-p.Warmup))
	}
	if done > 0 {
		const longest = 1 << 62
		p.Left = time.Duration(min(float64(time.Since(began))*left/done, longest))
	}
	return p
}

// watch gives the options meters if they ask for progress, and reports it until finish is called.
func (o *Options) watch() (finish func()) {
	if o.Progress == nil {
		return func() {}
	}
	o.meters = make([]meter, o.Chains)
	options, began := *o, time.Now()
	report := func() {
		chains := make([]Progress, options.Chains)
		for i := range chains {
			chains[i] = options.meters[i].read(options, began)
		}
		options.Progress(chains)
	}
	ticker, stop := time.NewTicker(progressInterval), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				report()
			case <-stop:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		stop <- struct{}{}
		report()
	}
}
