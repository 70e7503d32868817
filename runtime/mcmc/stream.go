package mcmc

import "github.com/mcgen-dev/mcgen/runtime/target"

// A Sink takes each draw of one chain as it is made, on that chain's goroutine.
// The row lasts only for the call. An error ends the whole fit.
type Sink func(row []float64, stats Stats) error

// A Start describes a chain whose first draw is made.
type Start struct {
	Chain     int // its number, from 0
	Warmup    int
	Variables []target.Variable // the layout of its rows
	Options   Options           // with defaults filled in
	Scheduled bool              // moves or single-site steps take part
}

// Stride is the number of draws for each one that stays in memory: 1 unless Store is below Draws.
func (o Options) Stride() int {
	if o.Store <= 0 || o.Store >= o.Draws {
		return 1
	}
	return (o.Draws + o.Store - 1) / o.Store
}

// stored is the number of draws that a whole chain holds in memory.
func (o Options) stored() int { return (o.Draws + o.Stride() - 1) / o.Stride() }

// A recorder hands the kept part of each draw to a chain's sink and its record.
type recorder struct {
	chain  *Chain
	spans  []target.Span
	start  Start
	stride int
	rowLen int // of what is kept
	meter  *meter
	sink   Sink
	row    []float64
}

func (r *runner) newRecorder(scheduled bool) *recorder {
	o, chain := r.options, r.record
	start := Start{Chain: r.id, Warmup: chain.Warmup, Variables: o.kept(r.model), Options: o, Scheduled: scheduled}
	chain.Rows = make([]float64, 0, o.stored()*target.RowLen(start.Variables))
	chain.Stats = make([]Stats, 0, o.stored())
	return &recorder{chain: chain, spans: o.keptSpans(r.model), start: start, stride: o.Stride(), rowLen: target.RowLen(start.Variables), meter: r.meter()}
}

func (r *recorder) add(row []float64, stats Stats) error {
	if len(r.spans) == 1 {
		return r.addKept(r.spans[0].Of(row), stats)
	}
	r.row = r.row[:0]
	for _, span := range r.spans {
		r.row = append(r.row, span.Of(row)...)
	}
	return r.addKept(r.row, stats)
}

func (r *recorder) addKept(row []float64, stats Stats) (err error) {
	chain := r.chain
	if stream := r.start.Options.Stream; stream != nil && chain.Made == 0 {
		if r.sink, err = stream(r.start); err != nil {
			return err
		}
	}
	if r.stride == 1 || chain.Made%r.stride == 0 {
		chain.Rows, chain.Stats = append(chain.Rows, row...), append(chain.Stats, stats)
	} else if stats.Divergent { // so that Check misses none
		chain.Stats[len(chain.Stats)-1].Divergent = true
	}
	chain.Made++
	r.meter.countDraw(stats)
	if r.sink == nil {
		return nil
	}
	return r.sink(row, stats)
}
