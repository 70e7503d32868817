package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/limit"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

func (b *bench) kernels(context.Context) error {
	const title = "Kernels beside the processor's limit"
	peak, ok := limit.Measure()
	if !ok {
		printHeading(b.out, title, "The limit is measured only for the avx2 and avx512 paths.")
		return nil
	}
	method := fmt.Sprintf("One call on a block of %d rows in the first-level cache, on the %s path. Assembly loops that do nothing else "+
		"give the limit in the same run: %s for a multiply-add and %s for a load, per number. A kernel's limit is the time for "+
		"the loads that it needs or, for the exponential, for the multiplications counted in its assembly.",
		vec.Block, vec.Path(), duration(peak.MultiplyAdd), duration(peak.Load))
	return b.report(title, method, func() ([]score, error) {
		assembly, err := os.ReadFile(filepath.Join(b.root, "runtime", "vec", vec.Path()+"_amd64.s"))
		if err != nil {
			return nil, err
		}
		multiplies, err := multipliesInExp(assembly)
		if err != nil {
			return nil, err
		}
		const columns = 10
		dst, x, coef := vec.Make(vec.Block), vec.Make(columns*vec.Block), vec.Make(columns)
		for i := range x {
			x[i] = math.Sin(float64(i))
		}
		y := x[vec.Block:][:vec.Block]
		times := stopwatch.Best(stopwatch.Thread,
			func() { vec.Dot(y, x) }, func() { vec.MatVec(dst, x, vec.Block, coef) }, func() { vec.Exp(dst, x) })
		return []score{
			ratioOf("`Dot`: 2 loads a row", times[0], 2*vec.Block*peak.Load, duration, target{}),
			ratioOf("`MatVec` of 10 columns: 11 loads a row", times[1], (columns+1)*vec.Block*peak.Load, duration, target{}),
			ratioOf(fmt.Sprintf("`Exp`: %v multiplications a row", multiplies), times[2], multiplies*vec.Block*peak.MultiplyAdd, duration, target{}),
		}, nil
	})
}

var (
	expLoop     = regexp.MustCompile(`(?s)TEXT ·exp(?:AVX2)?\(SB\).*?\nloop\d*:\n(.*?)\n\tJ`)
	multiply    = regexp.MustCompile(`\tV(FN?M(ADD|SUB)\d+|MUL)PD`)
	vectorStore = regexp.MustCompile(`\tVMOVUPD +[YZ]\d+, \d*\(`)
)

// multipliesInExp counts the multiplications, fused or not, for each result in the main loop of the exponential.
func multipliesInExp(assembly []byte) (float64, error) {
	loop := expLoop.FindSubmatch(assembly)
	if loop == nil || !vectorStore.Match(loop[1]) {
		return 0, errors.New("the assembly has no loop for the exponential")
	}
	return float64(len(multiply.FindAll(loop[1], -1))) / float64(len(vectorStore.FindAll(loop[1], -1))), nil
}
