// Command asm writes package vec's assembly. It is a module of its own so that
// users of mcgen never download avo. Run "go generate" in this folder.
//
// Each kernel is described once and written for every target. The versions form
// a chain: add (AVX-512) jumps to addAVX2, and that to addGo, whenever the
// processor or the arguments do not suit it. So a call costs no Go dispatch, and
// a slice that is too short panics in Go.
package main

//go:generate go run .

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// A target is an instruction set.
type target struct {
	name   string // the constant of vec's type isa
	suffix string // of its functions' names
	next   string // suffix of the functions that it falls back on
	width  int    // float64s in a register
	evex   bool   // has mask registers, 32 vector registers and broadcast operands
}

var targets = []target{
	{name: "avx512", suffix: "", next: "AVX2", width: 8, evex: true},
	{name: "avx2", suffix: "AVX2", next: "Go", width: 4},
}

// A kernel is a function of package vec. Its length is that of its first slice.
type kernel struct {
	name      string
	signature string
	write     func(g *gen)
}

var kernels = slices.Concat(arithmeticKernels, mathKernels, normalKernels, waveKernels, reductionKernels, matrixKernels, indexKernels)

var printerConfig = printer.Config{Name: "runtime/vec/asm", Pkg: "vec"}

func main() {
	if err := writeFiles(".."); err != nil {
		log.Fatal(err)
	}
}

func writeFiles(dir string) error {
	var errs []error
	save := func(name string, src []byte, err error) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), src, 0o644)
		}
		errs = append(errs, err)
	}

	stubs := ir.NewFile()
	for _, t := range targets {
		file, err := compile(t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		stubs.Constraints = file.Constraints
		stubs.Sections = append(stubs.Sections, file.Sections...)
		src, err := printer.NewGoAsm(printerConfig).Print(file)
		save(t.name+"_amd64.s", src, err)
	}
	src, err := printer.NewStubs(printerConfig).Print(stubs)
	save("stubs_amd64.go", append(src, fallbackChecks()...), err)
	src, err = portableStubs()
	save("stubs_other.go", src, err)
	return errors.Join(errs...)
}

func compile(t target) (*ir.File, error) {
	g := newGen(t)
	for _, k := range kernels {
		g.function(k)
	}
	g.writeConstants()
	file, err := g.Result()
	if err != nil {
		return nil, err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	return file, pass.Concat(pass.Compile, pass.FunctionPass(t.verify)).Execute(file)
}

// verify refuses what would assemble and then crash.
func (t target) verify(fn *ir.Function) error {
	if fn.FrameBytes() != 0 {
		return fmt.Errorf("%s has a frame, so it cannot jump to its fallback", fn.Name)
	}
	if t.evex {
		return nil
	}
	isEVEX := func(extension string) bool { return strings.HasPrefix(extension, "AVX512") }
	if slices.ContainsFunc(fn.ISA, isEVEX) {
		return fmt.Errorf("%s uses an AVX-512 instruction", fn.Name)
	}
	for _, id := range fn.Allocation {
		if id.Kind() == reg.KindVector && id.Index() >= 16 {
			return fmt.Errorf("%s needs more than 16 vector registers", fn.Name)
		}
	}
	return nil
}

// fallbackChecks has the compiler confirm that each jump into Go finds the arguments it brings.
func fallbackChecks() []byte {
	src := []byte("\n// The assembly jumps to these, so they must have its signatures.\n")
	for _, k := range kernels {
		src = fmt.Appendf(src, "var _ func%s = %sGo\n", k.signature, k.name)
	}
	return src
}

// portableStubs binds each kernel to its Go version, for builds without assembly.
func portableStubs() ([]byte, error) {
	var src bytes.Buffer
	fmt.Fprintf(&src, "// %s\n\n//go:build !amd64 || purego\n\npackage vec\n", printerConfig.GeneratedWarning())
	for _, k := range kernels {
		var args []string
		for p := range k.types().Params().Variables() {
			args = append(args, p.Name())
		}
		call := fmt.Sprintf("%sGo(%s)", k.name, strings.Join(args, ", "))
		if k.types().Results().Len() > 0 {
			call = "return " + call
		}
		fmt.Fprintf(&src, "\nfunc %s%s { %s }\n", k.name, k.signature, call)
	}
	return format.Source(src.Bytes())
}
