//go:build !amd64 || purego

package vec

func supported() isa { return portable }
