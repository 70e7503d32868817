package stats

import (
	"runtime"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// EachColumn passes the first columns of some chains of rows to use, from
// several goroutines. use may overwrite draws[chain][draw], and must not keep it.
func EachColumn(chains [][]float64, rowLen, columns int, use func(column int, draws [][]float64)) {
	const leastShare, narrow = 16, 64
	block := vec.PerLine
	if rowLen < narrow { // such rows stay in the cache, and a short run would feel the memory for a block
		block = 1
	}
	workers := runtime.GOMAXPROCS(0)
	share := max(leastShare, (columns+workers-1)/workers)
	var group sync.WaitGroup
	for start := 0; start < columns; start += share {
		group.Go(func() {
			draws := make([][][]float64, block)
			for k := range draws {
				for _, chain := range chains {
					draws[k] = append(draws[k], make([]float64, len(chain)/rowLen))
				}
			}
			for first, end := start, min(start+share, columns); first < end; first += block {
				taken := draws[:min(block, end-first)]
				for c, chain := range chains {
					transpose(taken, c, chain[min(first, len(chain)):], rowLen)
				}
				for k, column := range taken {
					use(first+k, column)
				}
			}
		})
	}
	group.Wait()
}

// transpose goes down all the columns a few rows at a time, so that each row is fetched once.
func transpose(columns [][][]float64, chain int, rows []float64, rowLen int) {
	const stretch = 64
	for start, length := 0, len(columns[0][chain]); start < length; start += stretch {
		for k, column := range columns {
			out, at := column[chain][start:min(start+stretch, length)], start*rowLen+k
			for i := range out {
				out[i] = rows[at+i*rowLen]
			}
		}
	}
}
