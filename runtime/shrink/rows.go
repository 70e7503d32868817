// Package shrink shortens a model's table of data when it is bound, without changing the log density.
//
// Every array holds one or more columns of n rows, end to end, with n below 2³¹. Arrays are never
// modified, and may be kept and returned as they are. Keys are equal when their bits are.
package shrink

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// Rows describes the rows that replace a table's.
type Rows struct {
	before, after int
	source        []int32 // the old row that Take reads for each new one; nil if the rows are as they were

	merged groups // of Merge

	intercept []float64 // of Collapse
	columns   [][]float64
}

// Merge merges the rows that are equal in every key column, in order of first occurrence.
// With no keys all rows are equal. If that would save less than about a third of the rows, they stay as they are.
func Merge(n int, keys ...[]float64) *Rows {
	r := &Rows{before: n, after: n}
	table := newKeyTable(n, keys)
	if !table.mayShrink(1) {
		return r
	}
	if g := table.group(nil); pays(len(g.first), n) {
		r.after, r.source, r.merged = len(g.first), g.first, g
	}
	return r
}

// Len returns the number of new rows.
func (r *Rows) Len() int { return r.after }

// Take returns each column of x at the first old row of each new row's group, or x itself if the rows are as they were.
func (r *Rows) Take(x []float64) []float64 {
	return r.byColumn(x, func(dst, column []float64) { gather(dst, column, r.source) })
}

// Add returns each column of w added up over the rows that [Merge] merged, or w itself if it merged none.
func (r *Rows) Add(w []float64) []float64 {
	return r.byColumn(w, func(dst, column []float64) {
		if r.after == 1 {
			for block := range slices.Chunk(column, vec.Block) {
				dst[0] += vec.Sum(block)
			}
			return
		}
		for i, g := range r.merged.of {
			dst[g] += column[i]
		}
	})
}

// Counts returns how many old rows each row of [Merge] stands for.
func (r *Rows) Counts() []float64 {
	counts := vec.Make(r.after)
	if r.source == nil {
		return fill(counts, 1)
	}
	for g, size := range r.merged.size {
		counts[g] = float64(size)
	}
	return counts
}

// Intercept returns what [Collapse] made of a column of ones.
func (r *Rows) Intercept() []float64 { return r.intercept }

// Column returns what [Collapse] made of its jth array of columns.
func (r *Rows) Column(j int) []float64 { return r.columns[j] }

// byColumn returns the new form of x, each column of which f writes over zeros.
func (r *Rows) byColumn(x []float64, f func(dst, column []float64)) []float64 {
	if r.source == nil {
		return x
	}
	out := vec.Make(len(x) / r.before * r.after)
	for j, column := range split(r.before, x) {
		f(out[j*r.after:][:r.after], column)
	}
	return out
}

// split lists the columns of arrays of n rows.
func split(n int, arrays ...[]float64) (columns [][]float64) {
	for _, array := range arrays {
		columns = slices.AppendSeq(columns, slices.Chunk(array, max(n, 1)))
	}
	return columns
}

func gather(dst, column []float64, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = column[row]
	}
}

func fill(dst []float64, k float64) []float64 {
	for block := range slices.Chunk(dst, vec.Block) {
		vec.Fill(block, k)
	}
	return dst
}
