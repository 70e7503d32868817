package accept

import (
	"math"
	"slices"
)

// sparse is the scratch memory of a large determinant. Its slices go by node:
// the rows, and after them the columns.
type sparse struct {
	first, incident []int32 // the entries of node v are incident[first[v]:first[v+1]]
	queue           []int32
	seen            []bool
	block           []entry
}

// sparseLogDet expands along every row and column that has a single entry, and then
// factors each independent block of the rest. So the usual large cases take
// linear time: diagonal, triangular, and a small map applied to each element.
func (j *Jacobian) sparseLogDet() float64 {
	j.index()
	det := product{mantissa: 1}
	j.peel(&det)
	j.seen = zeroed(j.seen, len(j.rows)+len(j.columns))
	for v := range int32(len(j.seen)) {
		if j.node(v).gone || j.seen[v] {
			continue
		}
		rows, columns := j.gatherBlock(v)
		if rows != columns {
			return math.Inf(-1)
		}
		j.factor(&det, j.block, int(rows))
	}
	return det.log()
}

func (j *Jacobian) node(v int32) *line {
	if int(v) < len(j.rows) {
		return &j.rows[v]
	}
	return &j.columns[int(v)-len(j.rows)]
}

// across returns the node at the other end of one of v's entries.
func (j *Jacobian) across(v, entry int32) int32 {
	e := j.entries[entry]
	return e.row + e.column + int32(len(j.rows)) - v
}

func (j *Jacobian) entriesOf(v int32) []int32 { return j.incident[j.first[v]:j.first[v+1]] }

func (j *Jacobian) index() {
	j.entries = slices.DeleteFunc(j.entries, func(e entry) bool { return j.rows[e.row].gone || j.columns[e.column].gone })
	rows := int32(len(j.rows))
	nodes := rows + int32(len(j.columns))
	j.first, j.incident = zeroed(j.first, int(nodes)+1), zeroed(j.incident, 2*len(j.entries))
	for _, e := range j.entries {
		j.first[e.row]++
		j.first[rows+e.column]++
	}
	for v := range nodes {
		j.node(v).count = j.first[v]
	}
	for v := range nodes {
		j.first[v+1] += j.first[v]
	}
	for i, e := range j.entries {
		for _, v := range [...]int32{e.row, rows + e.column} {
			j.first[v]--
			j.incident[j.first[v]] = int32(i)
		}
	}
}

func (j *Jacobian) peel(det *product) {
	j.queue = j.queue[:0]
	for v := range int32(len(j.rows) + len(j.columns)) {
		if j.node(v).count == 1 {
			j.queue = append(j.queue, v)
		}
	}
	for next := 0; next < len(j.queue); next++ {
		v := j.queue[next]
		if j.node(v).gone || j.node(v).count != 1 {
			continue
		}
		entries := j.entriesOf(v)
		only := entries[slices.IndexFunc(entries, func(e int32) bool { return !j.node(j.across(v, e)).gone })]
		partner := j.across(v, only)
		det.times(j.entries[only].value)
		j.node(v).gone, j.node(partner).gone = true, true
		for _, e := range j.entriesOf(partner) {
			other := j.across(partner, e)
			if j.node(other).count--; j.node(other).count == 1 {
				j.queue = append(j.queue, other)
			}
		}
	}
}

// gatherBlock places the lines connected to a node, and puts their entries in j.block.
func (j *Jacobian) gatherBlock(start int32) (rows, columns int32) {
	j.queue, j.block, j.seen[start] = append(j.queue[:0], start), j.block[:0], true
	for next := 0; next < len(j.queue); next++ {
		v := j.queue[next]
		isRow, placed := int(v) < len(j.rows), &columns
		if isRow {
			placed = &rows
		}
		j.node(v).place = *placed
		*placed++
		for _, e := range j.entriesOf(v) {
			if other := j.across(v, e); !j.node(other).gone && !j.seen[other] {
				j.queue, j.seen[other] = append(j.queue, other), true
			}
			if isRow {
				j.block = append(j.block, j.entries[e])
			}
		}
	}
	return rows, columns
}
