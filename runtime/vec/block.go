package vec

// End is where the block that starts at lo ends, in a dim of the given size.
func End(lo, size int) int { return min(lo+Block, size) }

// Copy sets dst = x.
func Copy(dst, x []float64) { copy(dst, x[:len(dst)]) }
