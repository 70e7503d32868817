//go:build !race

package serving_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/gp"
	"github.com/mcgen-dev/mcgen/examples/internal/serving"
	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/hmc"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

const mib = 1 << 20

// A refusal is an input past a limit.
type refusal struct {
	name, want string
	try        func() error
	allowance  uint64 // the most bytes that it may allocate, beyond a MiB
}

// TestLimitsUnderACap runs in a process that the system ends at 1 GiB of memory or 20 seconds of processor time.
func TestLimitsUnderACap(t *testing.T) {
	if !inChild() {
		runChild(t)
		return
	}
	for resource, limit := range map[int]uint64{syscall.RLIMIT_DATA: 1024 * mib, syscall.RLIMIT_CPU: 20} {
		if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			t.Fatal(err)
		}
	}
	for _, r := range slices.Concat(fileRefusals(t), dataRefusals(), runRefusals(t.Context()), modelRefusals()) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := r.try()
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), r.want) {
			t.Errorf("%s: got %.300v, want %q", r.name, err, r.want)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > r.allowance+mib {
			t.Errorf("%s: the refusal allocated %d MiB", r.name, allocated/mib)
		}
	}
}

// within runs try as if GOMEMLIMIT were set.
func within(limit int64, try func() error) func() error {
	return func() error {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
		return try()
	}
}

func fileRefusals(t *testing.T) []refusal {
	read := func(path string) func() error {
		return func() error {
			var data gp.GPData
			if err := dataset.Read(&data, path); err != nil {
				return err
			}
			return errorOf(gp.NewGP(data))
		}
	}
	write := func(content string, size int64) string {
		path := filepath.Join(t.TempDir(), "data")
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Truncate(path, max(size, int64(len(content))))); err != nil {
			t.Fatal(err)
		}
		return path
	}
	const columns = 300_000
	return []refusal{
		{"ten bytes", "N is 1000000000000, but a size must be from 0 to 1073741824", read(write(`{"N":1e12}`, 0)), 0},
		{"a size with no data", "x is missing", read(write(`{"N":1e9}`, 0)), 0},
		{"a size that the data belies", "x has 1 value along N", read(write(`{"N":1e9,"x":[1],"y":[1]}`, 0)), 0},
		{"a huge file", "larger than 4 GiB", read(write("", 5<<30)), 0},
		{"an endless file", "larger than 8 MiB", within(64*mib, read("/dev/zero")), 40 * mib},
		{"nesting", "nested more than 10000 deep", read(write(`{"z":`+strings.Repeat("[", 1e6), 0)), 4 * mib},
		{"a repetitive header", `"y" is given twice`, read(write(strings.Repeat("z,", columns/2)+strings.Repeat("Y,", columns/2), 0)), 300 * mib},
	}
}

func declared(a, b, c int) (*serving.DeclaredModel, error) {
	return serving.NewDeclared(serving.DeclaredData{A: a, B: b, C: c, Hook: hook(nothing)})
}

func gaussianProcess(points int) func() error {
	x := make([]float64, points)
	return func() error { return errorOf(gp.NewGP(gp.GPData{X: x, Y: x})) }
}

func dataRefusals() []refusal {
	sized := func(a, b, c int) func() error { return func() error { return errorOf(declared(a, b, c)) } }
	return []refusal{
		{"a product of dims", "an array over A, B, C, of 8e+09 numbers", sized(2000, 2000, 2000), 0},
		{"a product that wraps to 0", "an array over A, B, C, of 1.24e+27 numbers", sized(1<<30, 1<<30, 1<<30), 0},
		{"a product that wraps to a negative number", "an array over A, B, C", sized(1<<21, 1<<21, 1<<21), 0},
		{"a matrix", "an array over N, N', of 1e+10 numbers", gaussianProcess(100_000), 0},
		{"matrices that are each allowed", "the limit is 32 GiB (GOMEMLIMIT sets it); the most goes to arrays over N, N'", gaussianProcess(30_000), 0},
		{"matrices under a lower limit", "the limit is 64 MiB", within(64*mib, gaussianProcess(2000)), 0},
		{"a density", "the limit is 1073741824", func() error {
			return errorOf(density.New(density.Func{Dim: math.MaxInt, LogProb: func([]float64) float64 { return 0 }}))
		}, 0},
	}
}

func runRefusals(ctx context.Context) []refusal {
	small, x := grouped(nothing), make([]float64, 500)
	matrices := must(gp.NewGP(gp.GPData{X: x, Y: x}))
	run := func(options mcmc.Options) func() error {
		return func() error { return errorOf(mcmc.Sample(ctx, small, options)) }
	}
	over := func(params int, options mcmc.Options) func() error {
		return func() error { return errorOf(mcmc.Sample(ctx, must(declared(params, 1, 1)), options)) }
	}
	return []refusal{
		{"chains", "the number of chains is 1025", run(mcmc.Options{Chains: 1025}), 0},
		{"draws", "the number of draws is", run(mcmc.Options{Draws: math.MaxInt}), 0},
		{"tree depth", "the maximum tree depth is 64", run(mcmc.Options{MaxDepth: 64}), 0},
		{"chains × draws", "keep fewer draws", run(mcmc.Options{Chains: 1024, Draws: 1e9}), 0},
		{"draws × variables", "keep fewer draws", over(1e5, mcmc.Options{Draws: 1e5}), 0},
		{"parameters", "each chain works in", over(1e9, mcmc.Options{Draws: 1}), 0},
		{"deep trees", "each chain works in", over(2e7, mcmc.Options{Chains: 1, Draws: 1, Warmup: mcmc.NoWarmup, MaxDepth: 20}), 0},
		{"dense metrics", "each chain works in", over(990, mcmc.Options{Chains: 600, Draws: 1, Metric: mcmc.DenseMetric}), 0},
		{"evaluators", "each chain works in", within(256*mib, func() error { return errorOf(mcmc.Sample(ctx, matrices, mcmc.Options{Chains: 64})) }), 0},
		{"textbook HMC", "of memory", func() error { return errorOf(hmc.New(small).Sample(ctx, hmc.Options{Draws: 1e12})) }, 0},
		{"a plain-Go program", "of memory", func() error { return errorOf(imh.Sample(ctx, program(nothing), imh.Options{Draws: 1e12})) }, 0},
		{"predictions", "of memory", func() error { _, _, err := matrices.PredictPrior(1e12, 1); return err }, 20 * mib},
	}
}

func modelRefusals() []refusal {
	generate := func(write func(*mc.Model)) func() error {
		return func() error {
			model, err := mc.Build("Large", write)
			if err != nil {
				return err
			}
			return errorOf(gen.Source(gen.Package{Name: "large"}, model))
		}
	}
	load := func(src string) func() error {
		return func() error { return json.Unmarshal([]byte(src), new(ir.Model)) }
	}
	return []refusal{
		{"an endless loop", "more than 250000 operations", generate(func(m *mc.Model) {
			for x := m.Param("x", mc.Flat()); ; {
				x = mc.Sin(x)
			}
		}), 400 * mib},
		{"a fixed dim", "must be from 0 to 1073741824", generate(func(m *mc.Model) { m.Param("x", mc.Normal(0, 1), m.DimOf("K", 1<<30+1)) }), 0},
		{"a product of fixed dims", "an array over K, K', K'', of 1e+27 numbers", generate(func(m *mc.Model) {
			k := m.DimOf("K", 1e9)
			m.Param("x", mc.Normal(0, 1), k, k.Twin(), k.Twin().Twin())
		}), 10 * mib},
		{"many dims", "varies over 33 dims", generate(func(m *mc.Model) {
			var dims []mc.Dim
			for i := range 33 {
				dims = append(dims, m.Dim(fmt.Sprint("D", i)))
			}
			m.Param("x", mc.Normal(0, 1), dims...)
		}), 0},
		{"nested scans", "nested more than 12 deep", generate(func(m *mc.Model) { m.Potential("p", nestedScans(m, m.Param("x", mc.Flat()), 13)) }), 0},
		{"nodes in JSON", "more than 250000 operations", load(`{"Version":1,"Nodes":[` + strings.Repeat("{},", ir.MaxNodes) + `{}]}`), 400 * mib},
		{"nesting in JSON", "exceeded max depth", load(strings.Repeat(`{"Model":`, 1e5)), mib},
	}
}

func nestedScans(m *mc.Model, x mc.Expr, depth int) mc.Expr {
	if depth == 0 {
		return mc.Sin(x)
	}
	return mc.Sum(mc.Scan(m.Dim(fmt.Sprint("T", depth)), x, func(state mc.Expr) mc.Expr { return nestedScans(m, state, depth-1) }))
}

// TestMemoryIsEstimatedClosely holds the estimate by which data is refused against what is really allocated.
func TestMemoryIsEstimatedClosely(t *testing.T) {
	x := make([]float64, 300)
	var start, bound, ready runtime.MemStats
	runtime.ReadMemStats(&start)
	model := must(gp.NewGP(gp.GPData{X: x, Y: x}))
	runtime.ReadMemStats(&bound)
	runtime.KeepAlive(model.Evaluator())
	runtime.ReadMemStats(&ready)
	held, perEvaluator := model.Memory()
	for _, pair := range [][2]float64{{held, float64(bound.TotalAlloc - start.TotalAlloc)}, {perEvaluator, float64(ready.TotalAlloc - bound.TotalAlloc)}} {
		if math.Abs(pair[0]/pair[1]-1) > 0.1 {
			t.Errorf("estimated %.0f bytes, and allocated %.0f", pair[0], pair[1])
		}
	}
}
