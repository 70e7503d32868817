package vec

import "fmt"

// An Index is a column of positions in a table. It is immutable, so goroutines may share it.
type Index struct {
	At []int32 // each row's position; read only
}

// NewIndex keeps at, which must not change afterwards. It panics unless every entry is in [0, size).
func NewIndex(at []int32, size int) *Index {
	for i, j := range at {
		if j < 0 || int(j) >= size {
			panic(fmt.Sprintf("vec: index entry %d is %d, outside [0, %d)", i, j, size))
		}
	}
	return &Index{At: at}
}

// Gather sets dst[i] = table[At[lo+i]] for the block of rows that starts at lo.
func (ix *Index) Gather(dst, table []float64, lo int) {
	for i, j := range first(ix.At[lo:], len(dst)) {
		dst[i] = table[j]
	}
}

// ScatterAdd adds x[i] to table[At[lo+i]] for the block of rows that starts at lo.
func (ix *Index) ScatterAdd(table, x []float64, lo int) {
	for i, j := range first(ix.At[lo:], len(x)) {
		table[j] += x[i]
	}
}
