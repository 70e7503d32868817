package stancsv

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

const flushSize = 64 << 10

// A Writer streams one chain. Every number reads back exactly.
type Writer struct {
	out     io.Writer
	buffer  []byte
	columns []column
	stats   []recentText
	draws   int

	planned, thin int
	plannedAt     int64 // where in the file num_samples has its value
}

// recentText saves formatting a statistic, such as the step size, that seldom changes.
type recentText struct {
	bits uint64
	text []byte
}

// NewWriter starts a file. The caller must call Finish.
func NewWriter(out io.Writer, h Header) (*Writer, error) {
	columns, described := h.layout()
	buffer, err := h.appendComments(make([]byte, 0, 2*flushSize), described)
	if err != nil {
		return nil, err
	}
	for _, name := range h.Stats {
		buffer = append(append(buffer, name...), ',')
	}
	for _, c := range columns {
		buffer = append(append(buffer, c.name...), ',')
	}
	buffer[len(buffer)-1] = '\n'
	const key = "num_samples = "
	return &Writer{
		out: out, buffer: buffer, columns: columns, stats: make([]recentText, len(h.Stats)),
		planned: h.Draws, thin: h.Thin, plannedAt: int64(bytes.Index(buffer, []byte(key)) + len(key)),
	}, nil
}

// Draw writes one line, from the values of the header's Stats and a row of its Variables.
func (w *Writer) Draw(stats, row []float64) error {
	line := w.buffer
	for i := range w.stats {
		recent := &w.stats[i]
		if bits := math.Float64bits(stats[i]); bits != recent.bits || recent.text == nil {
			recent.bits, recent.text = bits, appendNumber(recent.text[:0], stats[i])
		}
		line = append(append(line, recent.text...), ',')
	}
	for _, c := range w.columns {
		line = append(appendNumber(line, row[c.offset]), ',')
	}
	line[len(line)-1] = '\n'
	w.buffer = line
	w.draws++
	if len(w.buffer) < flushSize {
		return nil
	}
	return w.flush()
}

// Add writes a draw under a header that Describe has set.
func (w *Writer) Add(row []float64, stats mcmc.Stats) error {
	values := valuesOf(stats)
	return w.Draw(values[:], row)
}

// FinishChain is Finish, but first writes the chain's counts, which Check reads.
func (w *Writer) FinishChain(chain mcmc.Chain) error {
	if len(chain.Steps)+len(chain.Impossible)+len(chain.Frozen) > 0 {
		encoded, err := json.Marshal(counts{chain.Steps, chain.Impossible, chain.Frozen})
		if err != nil {
			return err
		}
		w.buffer = appendSetting(w.buffer, "mcgen_counts", inert(string(encoded)))
	}
	return w.Finish()
}

// Finish ends the file with the number of draws, so that a reader can tell a
// whole file from a truncated one. If there are fewer than planned, it also
// corrects the header, provided that the output is an io.WriterAt.
func (w *Writer) Finish() error {
	w.buffer = fmt.Appendf(w.buffer, "# mcgen_draws = %d\n", w.draws)
	err := w.flush()
	if file, ok := w.out.(io.WriterAt); ok && err == nil && w.draws < w.planned {
		_, err = file.WriteAt(fmt.Appendf(nil, "%*d", len(strconv.Itoa(w.planned*w.thin)), w.draws*w.thin), w.plannedAt)
	}
	return err
}

func (w *Writer) flush() error {
	_, err := w.out.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}
