package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

var twoChains = []mcmc.Progress{
	{Warmup: 150, Draws: 250, Total: 1000, Divergences: 2, Left: 3400 * time.Millisecond},
	{Warmup: 80, Total: 1000, Left: 90 * time.Second},
}

func TestBarsOnATerminal(t *testing.T) {
	var screen strings.Builder
	d, width, height := newDisplay(&screen), 80, 24
	d.size = func() (int, int) { return width, height }
	d.show(twoChains)
	width, height = 31, 2
	d.show(twoChains)
	const want = "chain 1 [#####...............] 250/1000 draws, 2 divergent, 3s left\n" +
		"chain 2 [....................] warm-up, iteration 80, up to 1m30s left\n" +
		"\r\x1b[2A\x1b[Jall [##..................] 250\n"
	if screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}

func TestPlainLinesAreRare(t *testing.T) {
	var log strings.Builder
	d := newDisplay(&log)
	d.due = time.Now().Add(-time.Second)
	d.wait = time.Hour
	d.show(twoChains)
	d.show(twoChains)
	if want := "250/2000 draws, 2 divergent, 1m30s left\n"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}

func TestOnlyLongRunsAreThinnedInMemory(t *testing.T) {
	stride := func(width, draws int, keep ...string) int {
		o := mcmc.Options{Chains: 4, Draws: draws, Keep: keep}
		o.Store = storedDraws([]target.Variable{{Name: "x", Row: target.Span{End: width}}, {Name: "y", Row: target.Span{End: 1}}}, o)
		return o.Stride()
	}
	got := []int{stride(1e6, 1000), stride(1e6, 5000), stride(1e6, 5000, "y"), stride(8, 1e5), stride(8, 1<<20)}
	if want := []int{1, 5, 1, 1, 4}; !slices.Equal(got, want) {
		t.Errorf("got strides %v, want %v", got, want)
	}
}
