package stancsv

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strconv"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// Fresh memory costs a short run more than system calls do.
const flushSize = 32 << 10

// A Writer streams one chain. Every number reads back exactly.
type Writer struct {
	out     io.Writer
	buffer  []byte
	columns []column
	stats   []recentText
	mark    Mark
	summed  int // bytes of buffer that are the header, or are in mark already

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
	buffer, err := h.appendComments(make([]byte, 0, flushSize+flushSize/4), described)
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
		summed: len(buffer), planned: h.Draws, thin: h.Thin, plannedAt: int64(bytes.Index(buffer, []byte(key)) + len(key)),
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
	w.mark.Draws++
	if len(w.buffer) < flushSize {
		return nil
	}
	return w.Flush()
}

// Add writes a draw under a header that Describe has set.
func (w *Writer) Add(row []float64, stats mcmc.Stats) error {
	values := valuesOf(stats)
	return w.Draw(values[:], row)
}

// Mark describes the draws so far.
func (w *Writer) Mark() Mark {
	w.mark.CRC32, w.summed = crc32.Update(w.mark.CRC32, crc32.IEEETable, w.buffer[w.summed:]), len(w.buffer)
	return w.mark
}

// Continue makes a new writer go on from a mark, in an output that has all up to there.
func (w *Writer) Continue(from Mark) { w.buffer, w.summed, w.mark = w.buffer[:0], 0, from }

// FinishChain is Finish, but first writes the chain's counts, which Check reads, and a checkpoint, unless that is nil.
func (w *Writer) FinishChain(chain mcmc.Chain, checkpoint []byte) error {
	if len(chain.Steps)+len(chain.Impossible)+len(chain.Frozen) > 0 {
		encoded, err := json.Marshal(counts{chain.Steps, chain.Impossible, chain.Frozen})
		if err != nil {
			return err
		}
		w.buffer = appendSetting(w.buffer, "mcgen_counts", inert(string(encoded)))
	}
	if checkpoint != nil {
		w.buffer = append(base64.StdEncoding.AppendEncode(append(w.buffer, checkpointKey...), checkpoint), '\n')
	}
	return w.Finish()
}

// Finish ends the file with the number of draws, so that a reader can tell a
// whole file from a truncated one. If there are fewer than planned, it says so, and
// corrects the header, provided that the output is an io.WriterAt.
func (w *Writer) Finish() error {
	if w.mark.Draws < w.planned {
		w.buffer = appendSetting(w.buffer, "mcgen_planned", w.planned)
	}
	w.buffer = fmt.Appendf(w.buffer, "# mcgen_draws = %d\n", w.mark.Draws)
	err := w.Flush()
	if file, ok := w.out.(io.WriterAt); ok && err == nil && w.mark.Draws < w.planned {
		_, err = file.WriteAt(fmt.Appendf(nil, "%*d", len(strconv.Itoa(w.planned*w.thin)), w.mark.Draws*w.thin), w.plannedAt)
	}
	return err
}

// Flush writes what is buffered.
func (w *Writer) Flush() error {
	w.Mark()
	_, err := w.out.Write(w.buffer)
	w.buffer, w.summed = w.buffer[:0], 0
	return err
}
