package ir

// Limits on a model, set well above real use.
const (
	// MaxSize is the largest size of a dim, and the most numbers in one array.
	MaxSize = 1 << 30
)
