//go:build unix && !purego

package vec

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// assembly lists the entry of every kernel, which hands on to its AVX2 version when that is the active set.
var assembly = []any{
	fill, add, sub, mul, div, scale, linear1, linear2, linear3, linear4, addScaled, mulScaled, mulAdd, reciprocal, weigh, weighDiv,
	sqrt, abs, floor, lesser, greater, less, lessEq, equal, notEqual, where,
	exp, expm1, log, log1p, logistic, softplus, tanh, softplusLogistic, logGamma, digamma, logPhi, logPhiSlope, log1mExp, sin, cos,
	sum, dot, dot2, dot3, dot4, maxOf, maxRelativeError, sumLog, sumSoftplus, bitsUnlikeOne, dotLog, dotSoftplus,
	matVec, addScaledMatVec, matVec4, matTVec, gatherSmall, scatterSmall,
}

func nameOf(kernel any) string {
	name := runtime.FuncForPC(reflect.ValueOf(kernel).Pointer()).Name()
	return name[strings.LastIndexByte(name, '.')+1:]
}

func TestEveryKernelIsGuarded(t *testing.T) {
	files, err := filepath.Glob("*.s")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no assembly: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, symbol := range regexp.MustCompile(`(?m)^TEXT\s+·?([^(]+)`).FindAllSubmatch(text, -1) {
			name := strings.TrimSuffix(string(symbol[1]), "AVX2")
			if !slices.ContainsFunc(assembly, func(kernel any) bool { return nameOf(kernel) == name }) {
				t.Errorf("%s: add %s to the list called assembly, in this file", file, name)
			}
		}
	}
}

// A shape has a number for each argument but the float64s: a slice's length, or an int's value.
type shape []int

// guardedLengths goes through every remainder of the widest unrolled loop twice, and then around the longer thresholds.
func guardedLengths() (lengths []int) {
	for n := range 2*32 + 9 {
		lengths = append(lengths, n)
	}
	return append(lengths, 127, 128, 129, Block-1, Block, Block+1, maxFactors-1, maxFactors, maxFactors+1, 2*maxFactors+3)
}

// shapesOf gives each slice the least length that the kernel's contract allows, for n rows.
func shapesOf(t *testing.T, kernel any, n int) (shapes []shape) {
	name := nameOf(kernel)
	switch name {
	case "gatherSmall", "scatterSmall":
		largest := map[string]int{"gatherSmall": smallGather, "scatterSmall": smallScatter}[name]
		for size := 1; size <= largest && n >= leastSmallRows && n <= Block && n%smallRowsStep == 0; size++ {
			shapes = append(shapes, shape{n, n, size})
		}
		return shapes
	case "matVec", "addScaledMatVec", "matVec4", "matTVec":
		for _, columns := range []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 13} {
			stride := n + columns%3
			span := func(runs, length int) int { return min(runs, 1) * ((runs-1)*stride + length) }
			if name == "matVec4" && columns == 0 { // MatVec4 keeps that from it
				continue
			}
			shapes = append(shapes, map[string]shape{
				"matVec":          {n, span(columns, n), stride, columns},
				"addScaledMatVec": {n, n, span(columns, n), stride, columns},
				"matVec4":         {span(4, n), n, span(columns, n), stride, span(columns, 4), columns},
				"matTVec":         {columns, span(columns, n), stride, n},
			}[name])
		}
		return shapes
	}
	var alike shape
	for argument := range reflect.TypeOf(kernel).Ins() {
		if argument == reflect.TypeFor[[]float64]() {
			alike = append(alike, n)
		} else if argument.Kind() != reflect.Float64 {
			t.Fatalf("%s takes a %s, so give it a case in shapesOf", name, argument)
		}
	}
	return []shape{alike}
}

// contents lead kernels down their usual path, and down those for values that need care.
var contents = []func(i, n int) float64{
	func(i, _ int) float64 { return 0.25 + float64(i%7) },
	func(i, _ int) float64 { return -0.25 - float64(i%7) },
	func(i, n int) float64 { return either(i == n-1, math.NaN(), 1) },
	func(i, n int) float64 {
		awkward := [...]float64{0, -3, math.Inf(1), math.Inf(-1), math.NaN(), 5e-324, 1e300, -800, 800}
		return awkward[(i+n)%len(awkward)]
	},
}

// arguments puts every slice against a page of the fence.
func (s shape) arguments(kernel any, f *fence, content func(i, n int) float64) (args []reflect.Value) {
	rest := s
	for argument := range reflect.TypeOf(kernel).Ins() {
		var value any = 0.5
		switch argument {
		case reflect.TypeFor[float64]():
			args = append(args, reflect.ValueOf(value))
			continue
		case reflect.TypeFor[int]():
			value = rest[0]
		case reflect.TypeFor[[]int32]():
			at := fenced[int32](f, rest[0])
			for i := range at {
				at[i] = int32((len(at) - 1 - i) % s[len(s)-1]) // into the table, which comes last
			}
			value = at
		default:
			x := fenced[float64](f, rest[0])
			for i := range x {
				x[i] = content(i, len(x))
			}
			value = x
		}
		args, rest = append(args, reflect.ValueOf(value)), rest[1:]
	}
	return args
}

// attempt returns the panic of a call, if any, and whether that was for touching a guard page.
func attempt(kernel any, args []reflect.Value) (fault any, trespassed bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		fault = recover()
		_, trespassed = fault.(interface{ Addr() uintptr })
	}()
	reflect.ValueOf(kernel).Call(args)
	return nil, false
}

// onAssemblyPaths tries every kernel at every shape, with the slices against the page after them and then the one before.
func onAssemblyPaths(t *testing.T, try func(kernel any, s shape, f *fence) error) {
	fences := []*fence{newFence(t, true), newFence(t, false)}
	onEveryPath(t, func(t *testing.T) {
		if active == portable {
			return
		}
	kernels:
		for _, kernel := range assembly {
			for _, n := range guardedLengths() {
				for _, s := range shapesOf(t, kernel, n) {
					for _, f := range fences {
						if err := try(kernel, s, f); err != nil {
							t.Errorf("%s%v, with a page after it %v: %v", nameOf(kernel), s, f.atEnd, err)
							continue kernels
						}
					}
				}
			}
		}
	})
}

func TestNoKernelTouchesAGuardPage(t *testing.T) {
	onAssemblyPaths(t, func(kernel any, s shape, f *fence) error {
		for _, content := range contents {
			if fault, _ := attempt(kernel, s.arguments(kernel, f, content)); fault != nil {
				return fmt.Errorf("%v", fault)
			}
		}
		return nil
	})
}

// TestAPlantedOverrunIsCaught shifts each slice in turn, so that one number of it lies in the guard page.
func TestAPlantedOverrunIsCaught(t *testing.T) {
	onAssemblyPaths(t, func(kernel any, s shape, f *fence) error {
		if slices.Contains(s, 0) || s[0] > Block || nameOf(kernel) == "gatherSmall" && s[2] > s[0] { // then it need not read all of each
			return nil
		}
		for i := range reflect.TypeOf(kernel).NumIn() {
			args := s.arguments(kernel, f, contents[0])
			x, ok := reflect.TypeAssert[[]float64](args[i])
			if !ok {
				continue
			}
			args[i] = reflect.ValueOf(unsafe.Slice((*float64)(unsafe.Add(unsafe.Pointer(&x[0]), int(either(f.atEnd, 8, -8)))), len(x)))
			if fault, trespassed := attempt(kernel, args); !trespassed {
				return fmt.Errorf("argument %d overran unnoticed: %v", i, fault)
			}
		}
		return nil
	})
}
