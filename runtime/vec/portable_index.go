package vec

func gatherRows(dst []float64, at []int32, table []float64) {
	for i, j := range at[:len(dst)] {
		dst[i] = table[j]
	}
}

func gatherBlock(dst *[Block]float64, at *[Block]int32, table []float64) {
	for i := 0; i < Block-3; i += 4 {
		dst[i], dst[i+1], dst[i+2], dst[i+3] = table[at[i]], table[at[i+1]], table[at[i+2]], table[at[i+3]]
	}
}

func gatherSmallGo(dst []float64, at []int32, table []float64) {
	if len(dst) == Block {
		gatherBlock((*[Block]float64)(dst), (*[Block]int32)(at), table)
	} else {
		gatherRows(dst, at, table)
	}
}

func scatterRows(x []float64, at []int32, table []float64) {
	for i, j := range at[:len(x)] {
		table[j] += x[i]
	}
}

// scatterBlock takes rows from the block's four quarters in turn. Rows that are far
// apart seldom share an entry, so fewer additions wait for the last one's store.
func scatterBlock(x *[Block]float64, at *[Block]int32, table []float64) {
	const quarter = Block / 4
	for i := range quarter {
		table[at[i]] += x[i]
		table[at[i+quarter]] += x[i+quarter]
		table[at[i+2*quarter]] += x[i+2*quarter]
		table[at[i+3*quarter]] += x[i+3*quarter]
	}
}

// scatterSmallGo spreads the rows over four copies of the table, for the same reason.
func scatterSmallGo(x []float64, at []int32, table []float64) {
	var sums [smallScatter][4]float64
	at = first(at, len(x))
	for i := 0; i < len(x)-3; i += 4 {
		sums[uint32(at[i])%smallScatter][0] += x[i]
		sums[uint32(at[i+1])%smallScatter][1] += x[i+1]
		sums[uint32(at[i+2])%smallScatter][2] += x[i+2]
		sums[uint32(at[i+3])%smallScatter][3] += x[i+3]
	}
	for j := range table {
		s := &sums[j]
		table[j] += (s[0] + s[1]) + (s[2] + s[3])
	}
}
