//go:build unix

package vec

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A fence hands out slices that touch an unreadable page, so that any access past one crashes.
type fence struct {
	regions [][]byte
	next    int
	atEnd   bool // the page follows the slice, or else precedes it
}

func newFence(t *testing.T, atEnd bool) *fence {
	const regions, size = 5, 1 << 18
	f, page := &fence{atEnd: atEnd}, os.Getpagesize()
	for range regions {
		mem, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = unix.Munmap(mem) })
		if err := unix.Mprotect(mem[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
			t.Fatal(err)
		}
		f.regions = append(f.regions, mem[page:page+size])
	}
	return f
}

func fenced[T any](f *fence, n int) []T {
	region := f.regions[f.next%len(f.regions)]
	f.next++
	all := unsafe.Slice((*T)(unsafe.Pointer(&region[0])), len(region)/int(unsafe.Sizeof(*new(T))))
	if f.atEnd {
		return all[len(all)-n:]
	}
	return all[:n:n]
}

func TestGuardPages(t *testing.T) {
	for _, f := range []*fence{newFence(t, true), newFence(t, false)} {
		alloc := func(n int) []float64 { return fenced[float64](f, n) }
		onEveryPath(t, func(t *testing.T) {
			rng := newRand()
			for _, n := range lengths {
				for _, c := range allCases {
					c.check(t, c.arguments(rng, func() []float64 { return alloc(n) }), near)
				}
				for columns := range 8 {
					checkMatrix(t, rng, n, columns, n, alloc)
					checkMatVec4(t, rng, n, columns, n, alloc)
				}
			}
			for size := 1; size <= smallGather+1; size++ {
				for _, p := range patterns {
					for _, n := range []int{40, 47, Block} {
						checkIndex(t, rng, p.fill(rng, fenced[int32](f, n), size), size, alloc)
					}
				}
			}
		})
	}
}
