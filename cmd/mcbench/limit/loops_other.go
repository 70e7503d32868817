//go:build !amd64

package limit

var paths map[string]loops
