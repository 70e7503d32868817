package accept

import (
	"math"
	"slices"
)

// Free is the simplex of a value that belongs to none.
const Free = -1

// A Jacobian is a sparse matrix of the derivatives of what a move sets, its rows, in what
// it overwrites or uses up, its columns. Once it has grown it does not allocate.
type Jacobian struct {
	rows, columns []line
	entries       []entry
	constrained   bool // some line belongs to a simplex

	dense []float64
	sparse
}

// A line is a row or a column.
type line struct {
	simplex int32
	count   int32 // of its entries
	place   int32 // in a dense matrix; before that, the next column of its simplex
	gone    bool
}

type entry struct {
	row, column int32
	value       float64
}

// Reset empties the matrix.
func (j *Jacobian) Reset() {
	j.rows, j.columns, j.entries, j.constrained = j.rows[:0], j.columns[:0], j.entries[:0], false
}

// AddRow returns a new row. Values that add up to a constant share a number as their simplex.
func (j *Jacobian) AddRow(simplex int) int {
	j.rows, j.constrained = append(j.rows, line{simplex: int32(simplex)}), j.constrained || simplex != Free
	return len(j.rows) - 1
}

// AddColumn is AddRow for columns.
func (j *Jacobian) AddColumn(simplex int) int {
	j.columns, j.constrained = append(j.columns, line{simplex: int32(simplex)}), j.constrained || simplex != Free
	return len(j.columns) - 1
}

// Add adds to an entry.
func (j *Jacobian) Add(row, column int, value float64) {
	if value != 0 {
		j.entries = append(j.entries, entry{int32(row), int32(column), value})
		j.columns[column].count++
	}
}

// Flows reports whether a column has an entry that is not 0.
func (j *Jacobian) Flows(column int) bool { return j.columns[column].count > 0 }

// Drop takes out a column that does not flow.
func (j *Jacobian) Drop(column int) { j.columns[column].gone = true }

// LogDet returns log |det|, which is -Inf for a singular matrix, and whether the matrix
// is square. A simplex counts all its entries but one. It can be called only once.
func (j *Jacobian) LogDet() (logDet float64, square bool) {
	const small = 8
	if j.constrained {
		j.eliminateSimplexes()
	}
	n := number(j.rows)
	switch {
	case n != number(j.columns):
		return math.NaN(), false
	case n > small:
		return j.sparseLogDet(), true
	}
	det := product{mantissa: 1}
	j.factor(&det, j.entries, n)
	return det.log(), true
}

// number gives the lines that are left their places, and counts them.
func number(lines []line) (n int) {
	for i := range lines {
		if !lines[i].gone {
			lines[i].place = int32(n)
			n++
		}
	}
	return n
}

// eliminateSimplexes takes one column and one row from each simplex. That
// column's value is the constant less the others, whose derivatives so lose its own.
// Any choice gives the same determinant; this one keeps the matrix sparse.
func (j *Jacobian) eliminateSimplexes() {
	j.eachSimplex(j.columns, func(members []int32) {
		pivot := slices.MinFunc(members, func(a, b int32) int { return int(j.columns[a].count - j.columns[b].count) })
		j.columns[pivot].gone = true
		for i, column := range members {
			j.columns[column].place = members[(i+1)%len(members)]
		}
	})
	for i := range j.rows {
		j.rows[i].count = 0
	}
	for _, e := range j.entries {
		if j.columns[e.column].gone {
			j.rows[e.row].count++
		}
	}
	j.eachSimplex(j.rows, func(members []int32) {
		j.rows[slices.MaxFunc(members, func(a, b int32) int { return int(j.rows[a].count - j.rows[b].count) })].gone = true
	})
	for _, e := range j.entries { // not over those that it appends
		if pivot := j.columns[e.column]; pivot.gone && !j.rows[e.row].gone {
			for other := pivot.place; other != e.column; other = j.columns[other].place {
				j.Add(int(e.row), int(other), -e.value)
			}
		}
	}
}

func (j *Jacobian) eachSimplex(lines []line, visit func(members []int32)) {
	members := j.queue[:0]
	for i, l := range lines {
		if l.simplex != Free && !l.gone {
			members = append(members, int32(i))
		}
	}
	j.queue = members
	slices.SortFunc(members, func(a, b int32) int { return int(lines[a].simplex - lines[b].simplex) })
	for start, end := 0, 1; start < len(members); end++ {
		if end == len(members) || lines[members[end]].simplex != lines[members[start]].simplex {
			visit(members[start:end])
			start = end
		}
	}
}

// factor multiplies det by the determinant of n rows and columns that have their places, by
// Gaussian elimination. What cancels to rounding error is 0, whatever the scales of the lines.
func (j *Jacobian) factor(det *product, entries []entry, n int) {
	const cancelled = 1e-14
	j.dense = zeroed(j.dense, n*n)
	a := j.dense
	for _, e := range entries {
		if row, column := &j.rows[e.row], &j.columns[e.column]; !row.gone && !column.gone {
			a[int(row.place)*n+int(column.place)] += e.value
		}
	}
	for k := range n {
		best := k
		for i := k + 1; i < n; i++ {
			if math.Abs(a[i*n+k]) > math.Abs(a[best*n+k]) {
				best = i
			}
		}
		pivot := a[k*n+k : (k+1)*n]
		if best != k {
			for c, value := range a[best*n+k : (best+1)*n] {
				a[best*n+k+c], pivot[c] = pivot[c], value
			}
		}
		if det.times(pivot[0]); pivot[0] == 0 {
			return
		}
		for i := k + 1; i < n; i++ {
			row := a[i*n+k:][:len(pivot)]
			if row[0] == 0 {
				continue
			}
			multiple := row[0] / pivot[0]
			for c := 1; c < len(row); c++ {
				rest := row[c] - multiple*pivot[c]
				if math.Abs(rest) < cancelled*math.Abs(row[c]) {
					rest = 0
				}
				row[c] = rest
			}
		}
	}
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// A product takes one logarithm for many factors.
type product struct{ mantissa, logScale float64 }

func (p *product) times(factor float64) {
	if next := math.Abs(p.mantissa * factor); next > 1e-200 && next < 1e200 {
		p.mantissa = next
	} else {
		p.logScale += math.Log(math.Abs(factor))
	}
}

func (p *product) log() float64 {
	if p.mantissa == 1 {
		return p.logScale
	}
	return p.logScale + math.Log(p.mantissa)
}
