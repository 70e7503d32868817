package stancsv_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

func TestJoiningChains(t *testing.T) {
	type chain struct {
		run, definition string
		id, draws       int
		seed            uint64
	}
	first := chain{"r", "m", 1, 3, 1}
	for want, chains := range map[string][]chain{
		"":                                   {first, {"r", "m", 3, 3, 3}, {"r", "m", 2, 3, 2}},
		"3 chains, but these are missing: 2": {first, {"r", "m", 3, 3, 3}},
		"from 2 runs with different seeds":   {first, {"s", "m", 1, 3, 2}},
		"chains have from 2 to 3 draws":      {first, {"r", "m", 2, 2, 2}},
		"both chain 1 of one run":            {first, {"r", "m", 1, 3, 2}},
		"hold the same draws":                {first, {"s", "m", 1, 2, 1}},
		"different versions of the model":    {first, {"s", "n", 2, 3, 2}},
	} {
		dir := t.TempDir()
		for i, c := range chains {
			h := labelled()
			h.Run, h.Definition, h.Chain, h.Draws, h.Chains = c.run, c.definition, c.id, c.draws, 3
			_, text := randomChain(t, h, c.seed)
			save(t, dir, strconv.Itoa(i)+".csv", text)
		}
		var got string
		if saved, err := stancsv.Read(dir); err != nil {
			got = err.Error()
		} else if len(saved.Gaps) > 0 {
			got = fmt.Sprint(saved.Gaps)
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnfinishedFileIsReadUpToAMark(t *testing.T) {
	chain, text := randomChain(t, labelled(), 1)
	lines := strings.SplitAfter(text, "\n")
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "lp__") }) + 1
	whole := strings.Join(lines[:start+2], "")
	mark := stancsv.Mark{Draws: 2, CRC32: crc32.ChecksumIEEE([]byte(lines[start] + lines[start+1]))}
	path := save(t, t.TempDir(), "part", whole+"0.25,0.")
	if end, planned, err := stancsv.Locate(path, mark); end != int64(len(whole)) || planned != 3 || err != nil {
		t.Errorf("got %d, %d, %v; want %d and 3", end, planned, err, len(whole))
	}
	var rows []float64
	err := stancsv.Replay(path, 2, func(row []float64, _ mcmc.Stats) error { rows = append(rows, row...); return nil })
	if err != nil || !slices.Equal(rows, chain.Rows[:len(chain.Rows)*2/3]) {
		t.Errorf("replayed %v, %v", rows, err)
	}
	for _, spoilt := range []string{whole[:len(whole)-1], strings.Replace(whole, ",0.5,", ",0.6,", 1), ""} {
		if _, _, err := stancsv.Locate(save(t, t.TempDir(), "part", spoilt), mark); err == nil {
			t.Errorf("%q was accepted", spoilt)
		}
	}
	if got, err := stancsv.Checkpoint(save(t, t.TempDir(), "whole", text)); !bytes.Equal(got, []byte("state")) || err != nil {
		t.Errorf("the checkpoint is %q, %v", got, err)
	}
}

func TestDrawsBeyondTheMemoryLimitAreRefused(t *testing.T) {
	// Each file's draws take 40,000 × (1 + 7) × 8 bytes, or 2.4 MiB.
	chain := func(declared, value string) string {
		return save(t, t.TempDir(), "a.csv", "# model = m\n# method = sample\n# num_samples = "+declared+"\nlp__,x\n"+strings.Repeat("0,"+value+"\n", 40000))
	}
	first, second, understated := chain("40000", "1"), chain("40000", "2"), chain("1", "3")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(4 << 20))
	if _, err := stancsv.Read(first); err != nil {
		t.Error(err)
	}
	for _, other := range []string{second, understated} {
		if _, err := stancsv.Read(first, other); err == nil || !strings.Contains(err.Error(), "the limit is 4 MiB") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzRead(f *testing.F) {
	h := labelled()
	h.Run, h.Chains = "r", 2
	_, own := randomChain(f, h, 1)
	f.Add(own)
	f.Add(cmdStanFile)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		path := save(t, dir, "a.csv", text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _ = stancsv.Checkpoint(path)
		_, _, _ = stancsv.Locate(path, stancsv.Mark{Draws: 2})
		_ = stancsv.Replay(path, 2, func([]float64, mcmc.Stats) error { return nil })
		if saved, err := stancsv.Read(path); err == nil {
			if trace, err := saved.Trace(); err == nil {
				_, _ = trace.Probabilities()
				_, _ = trace.Summary().String(), trace.Problems()
			}
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20+4000*uint64(len(text)) {
			t.Errorf("%d bytes of text took %d of memory", len(text), used)
		}
	})
}
