package shrink

import (
	"iter"
	"math"
	"math/bits"
	"slices"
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

const (
	hashSeed  = 0x243f6a8885a308d3
	hashBlock = 512 // rows
)

// hashes yields the first row of each block, and the hashes of its rows.
func (t keyTable) hashes() iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		var buffer [hashBlock]uint64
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
	f := finder{keyTable: t, groups: groups{of: make([]int32, t.n)}, index: newHashIndex(8)}
	var likely [hashBlock]slot
	for start, block := range t.hashes() {
		for i, hash := range block { // a loop of its own lets the cache misses overlap
			likely[i] = f.index.slots[f.index.home(tagOf(hash))]
		}
		for i, hash := range block {
			row, g := int32(start+i), likely[i].number-1
			if weights != nil && weights[row] == 0 {
				f.of[row] = ignored
				continue
			}
			if g < 0 || likely[i].tag != tagOf(hash) || !t.equal(row, f.first[g]) {
				g = f.find(row, tagOf(hash))
			}
			f.of[row] = g
			f.size[g]++
		}
	}
	return f.groups
}

// A finder holds the groups of the rows seen so far.
type finder struct {
	keyTable
	groups
	index hashIndex
}

// find returns the row's group, which is new and empty if no earlier row equals it.
func (f *finder) find(row int32, tag uint32) int32 {
	at := f.index.home(tag)
	for ; f.index.slots[at].number != 0; at = f.index.after(at) {
		if s := f.index.slots[at]; s.tag == tag && f.equal(row, f.first[s.number-1]) {
			return s.number - 1
		}
	}
	f.first, f.size = append(f.first, row), append(f.size, 0)
	count := len(f.first)
	f.index.slots[at] = slot{tag, int32(count)}
	if f.index.crowdedBy(count) {
		f.index = f.index.doubled()
		f.first, f.size = slices.Grow(f.first, count+1), slices.Grow(f.size, count+1)
	}
	return int32(count - 1)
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

func tagOf(hash uint64) uint32 { return uint32(hash >> 32) }

func newHashIndex(bits uint) hashIndex { return hashIndex{make([]slot, 1<<bits), bits} }

func (h hashIndex) home(tag uint32) int { return int(tag >> (32 - h.bits)) }

func (h hashIndex) after(at int) int { return (at + 1) & (len(h.slots) - 1) }

// crowdedBy keeps an index sparse while it fits in cache, since every collision is a mispredicted branch.
func (h hashIndex) crowdedBy(count int) bool {
	return 2*count > len(h.slots) || h.bits < 16 && 16*count > len(h.slots)
}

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
