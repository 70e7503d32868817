package shrink

import (
	"iter"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// Collapse groups the rows by the keys, and replaces those of each group by the R factor of the
// QR decomposition of √w·[1, columns…]. So for any coefficients, a group's Σ w·(c₀ + Σ cⱼ·xⱼ)² is
// the plain sum of squares of the same combination of [Rows.Intercept] and [Rows.Column].
//
// Nil weights are ones. Rows of weight 0 are dropped, whatever they hold. A group's new rows are
// adjacent; if it has no more rows than columns, they are its old ones times √w. If collapsing would
// save less than about a third of the rows, all are only multiplied by √w, and keep their order.
func Collapse(n int, weights []float64, keys, columns [][]float64) *Rows {
	r := &Rows{before: n, after: n}
	in := split(n, columns...)
	width := 1 + len(in)
	if table := newKeyTable(n, keys); table.mayShrink(width) {
		c := collapser{groups: table.group(weights), n: n, weights: weights, in: in, width: width}
		if c.layOut(); pays(c.height, n) {
			c.factorise()
			r.source = c.dropZeroRows()
			r.after = len(r.source)
			r.share(c.out, columns)
			return r
		}
	}
	r.weigh(weights, columns)
	return r
}

// share cuts a table of the new rows into the intercept and arrays like the old ones.
func (r *Rows) share(table []float64, old [][]float64) {
	take := func(columns int) []float64 {
		size := columns * r.after
		array := table[:size:size]
		table = table[size:]
		return array
	}
	r.intercept = take(1)
	for _, array := range old {
		r.columns = append(r.columns, take(len(array)/r.before))
	}
}

// weigh makes each row a group of its own.
func (r *Rows) weigh(weights []float64, columns [][]float64) {
	if weights == nil {
		r.intercept, r.columns = fill(vec.Make(r.before), 1), slices.Clone(columns)
		return
	}
	if slices.Contains(weights, 0) {
		r.source = make([]int32, 0, r.before)
		for row, w := range weights {
			if w != 0 {
				r.source = append(r.source, int32(row))
			}
		}
		r.after = len(r.source)
	}
	copyOf := func(x []float64) []float64 {
		if r.source == nil {
			return append(vec.Make(len(x))[:0], x...)
		}
		return r.Take(x)
	}
	r.intercept = copyOf(weights)
	for block := range slices.Chunk(r.intercept, vec.Block) {
		vec.Sqrt(block, block)
	}
	for _, array := range columns {
		array = copyOf(array)
		for _, column := range split(r.after, array) {
			for i, root := range r.intercept {
				column[i] *= root
			}
		}
		r.columns = append(r.columns, array)
	}
}

// A collapser builds each group's factor where it belongs in the new table.
type collapser struct {
	groups
	n       int
	weights []float64
	in      [][]float64

	out           []float64 // column-major, the intercept first
	height, width int
	start         []int // each group's first row in out, and then the height
}

func (c *collapser) layOut() {
	c.start = make([]int, 1, len(c.size)+1)
	for _, size := range c.size {
		c.height += min(int(size), c.width)
		c.start = append(c.start, c.height)
	}
}

func (c *collapser) factorise() {
	c.out = vec.Make(c.height * c.width)
	b := newBlock(c.width)
	origin, next := c.origins(), slices.Clone(c.start)
	for g, rows := range c.batches() {
		if int(c.size[g]) <= c.width {
			for _, row := range rows {
				c.keep(next[g], row)
				next[g]++
			}
			continue
		}
		for rows := range slices.Chunk(rows, b.stride) {
			b.load(c.in, c.weights, rows, origin[g])
			b.absorbInto(c.out[c.start[g]:], c.height)
		}
	}
	// Adding the origin times the intercept undoes the shift, and the intercept has only its first row left.
	for g, size := range c.size {
		if int(size) > c.width {
			top := c.out[c.start[g]:]
			for j, column := range c.in {
				top[(1+j)*c.height] += top[0] * column[origin[g]]
			}
		}
	}
}

// origins returns the row that is subtracted from each group's, so that a large mean
// costs no digits. It is the first of the heaviest, as a light one may lie far from the rest.
func (c *collapser) origins() []int32 {
	origin := slices.Clone(c.first)
	for row, w := range c.weights {
		if g := c.of[row]; g != ignored && w > c.weights[origin[g]] {
			origin[g] = int32(row)
		}
	}
	return origin
}

// keep copies an old row to a row of out.
func (c *collapser) keep(to int, row int32) {
	root := 1.0
	if c.weights != nil {
		root = math.Sqrt(c.weights[row])
	}
	c.out[to] = root
	for j, column := range c.in {
		c.out[(1+j)*c.height+to] = root * column[row]
	}
}

// batches yields groups with some of their rows, in increasing order, until all are covered. It sorts one
// window of the table at a time: short, so that it stays in cache, but with many rows for each group.
func (c *collapser) batches() iter.Seq2[int, []int32] {
	const leastWindow, rowsPerGroup = 4096, 128
	return func(yield func(int, []int32) bool) {
		window := min(c.n, max(leastWindow, rowsPerGroup*len(c.size)))
		sorted, ends := make([]int32, window), make([]int32, len(c.size))
		for from := 0; from < c.n; from += window {
			c.sortWindow(sorted, ends, from, min(c.n, from+window))
			start := int32(0)
			for g, end := range ends {
				if end > start && !yield(g, sorted[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// sortWindow lists the rows in [from, to) by group, and where each group's rows end.
func (g groups) sortWindow(sorted, ends []int32, from, to int) {
	if g.of == nil {
		for i := range to - from {
			sorted[i] = int32(from + i)
		}
		ends[0] = int32(to - from)
		return
	}
	clear(ends)
	for _, group := range g.of[from:to] {
		if group != ignored {
			ends[group]++
		}
	}
	total := int32(0)
	for group, size := range ends {
		ends[group], total = total, total+size
	}
	for i, group := range g.of[from:to] {
		if group != ignored {
			sorted[ends[group]] = int32(from + i)
			ends[group]++
		}
	}
}

// dropZeroRows packs out without the rows left by columns that are constant within
// a group. It returns the first old row of each remaining row's group.
func (c *collapser) dropZeroRows() []int32 {
	used := make([]bool, c.height)
	for _, column := range split(c.height, c.out) {
		for i, v := range column {
			used[i] = used[i] || v != 0
		}
	}
	source := make([]int32, 0, c.height)
	for g, first := range c.first {
		for _, isUsed := range used[c.start[g]:c.start[g+1]] {
			if isUsed {
				source = append(source, first)
			}
		}
	}
	packed := c.out[:0]
	for _, column := range split(c.height, c.out) {
		for i, v := range column {
			if used[i] {
				packed = append(packed, v)
			}
		}
	}
	return source
}
