package shrink

import (
	"iter"
	"math"
	"math/bits"
)

// A keyTable holds the columns by which rows are grouped.
type keyTable struct {
	n       int
	columns [][]float64
}

func newKeyTable(n int, keys [][]float64) keyTable { return keyTable{n, split(n, keys...)} }

// mix folds one more key into a row's hash.
func mix(hash uint64, key float64) uint64 {
	hi, lo := bits.Mul64(hash^math.Float64bits(key), 0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xd6e8feb86659fd93
}

const hashSeed = 0x243f6a8885a308d3

// hashes yields the first row of each block, and the hashes of its rows.
func (t keyTable) hashes() iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		var buffer [512]uint64
		for start := 0; start < t.n; start += len(buffer) {
			block := buffer[:min(len(buffer), t.n-start)]
			for i := range block {
				block[i] = hashSeed
			}
			for _, column := range t.columns {
				for i, key := range column[start:][:len(block)] {
					block[i] = mix(block[i], key)
				}
			}
			if !yield(start, block) {
				return
			}
		}
	}
}

func (t keyTable) equal(i, j int32) bool {
	for _, column := range t.columns {
		if math.Float64bits(column[i]) != math.Float64bits(column[j]) {
			return false
		}
	}
	return true
}

// groups are numbered in order of first occurrence.
type groups struct {
	of          []int32 // each row's group, or ignored; nil if there are no keys and no weights
	first, size []int32 // of each group
}

const ignored = -1

// group finds the groups of equal rows, of which there must be some. It ignores rows whose weight, if given, is 0.
func (t keyTable) group(weights []float64) groups {
	if len(t.columns) == 0 && weights == nil {
		return groups{first: []int32{0}, size: []int32{int32(t.n)}}
	}
	g, index := groups{of: make([]int32, t.n)}, newHashIndex(10)
	for start, block := range t.hashes() {
		for i, hash := range block {
			row := int32(start + i)
			if weights != nil && weights[row] == 0 {
				g.of[row] = ignored
				continue
			}
			tag := uint32(hash >> 32)
			at := index.home(tag)
			for s := index.slots[at]; s.number != 0 && (s.tag != tag || !t.equal(row, g.first[s.number-1])); s = index.slots[at] {
				at = index.after(at)
			}
			number := index.slots[at].number
			if number == 0 {
				g.first, g.size = append(g.first, row), append(g.size, 0)
				number = int32(len(g.first))
				index.slots[at] = slot{tag, number}
				if 2*len(g.first) > len(index.slots) {
					index = index.doubled()
				}
			}
			g.of[row] = number - 1
			g.size[number-1]++
		}
	}
	return g
}

// A hashIndex finds groups by linear probing. A Go map would need each row's keys copied into a string.
type hashIndex struct {
	slots []slot
	bits  uint
}

type slot struct {
	tag    uint32 // the top of the hash
	number int32  // the group, counted from 1; 0 marks a free slot
}

func newHashIndex(bits uint) hashIndex { return hashIndex{make([]slot, 1<<bits), bits} }

func (h hashIndex) home(tag uint32) int { return int(tag >> (32 - h.bits)) }

func (h hashIndex) after(at int) int { return (at + 1) & (len(h.slots) - 1) }

func (h hashIndex) doubled() hashIndex {
	larger := newHashIndex(h.bits + 1)
	for _, s := range h.slots {
		if s.number == 0 {
			continue
		}
		at := larger.home(s.tag)
		for larger.slots[at].number != 0 {
			at = larger.after(at)
		}
		larger.slots[at] = s
	}
	return larger
}
