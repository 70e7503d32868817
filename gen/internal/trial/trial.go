// Package trial compiles many generated models into one program, so that tests
// can hold what the code computes against what it should.
package trial

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

const driverPath = "github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"

// Paths lists the values of MCGEN_VEC. A path that the processor lacks falls back to a narrower one.
var Paths = []string{"avx512", "avx2", "portable"}

// Model builds a model that has no mistakes.
func Model(t testing.TB, name string, f func(*mc.Model)) *ir.Model {
	t.Helper()
	model, err := mc.Build(name, f)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return model
}

// A Program holds generated models, and can then be built and asked about them.
type Program struct {
	t       testing.TB
	dir     string
	sources map[string][]byte
	built   bool

	expected []expectation
}

// New returns an empty program.
func New(t testing.TB) *Program {
	return &Program{t: t, dir: t.TempDir(), sources: map[string][]byte{}}
}

// Add generates a model without the named passes.
func (p *Program) Add(model *ir.Model, skip ...string) {
	p.t.Helper()
	source, err := gen.SourceWithout(skip, gen.Package{Name: "main", File: "model.go"}, model)
	if err != nil {
		p.t.Fatal(err)
	}
	p.sources[model.Name] = source
}

// goTool runs go on the program, which an overlay puts inside this module.
func (p *Program) goTool(verb string, args ...string) {
	p.t.Helper()
	home := filepath.Join(strings.TrimSpace(string(p.output(exec.Command("go", "list", "-f", "{{.Dir}}", driverPath)))), "main")
	files := map[string][]byte{}
	main := fmt.Sprintf("package main\nimport %q\nfunc main() { driver.Serve(map[string]driver.Binder{\n", driverPath)
	for name, source := range p.sources {
		files[name+"_gen.go"], main = source, main+fmt.Sprintf("%q: driver.Adapt(New%[1]s),\n", name)
	}
	files["main.go"] = []byte(main + "})}\n")
	overlay := map[string]string{}
	for name, source := range files {
		overlay[filepath.Join(home, name)] = p.write(name, source)
	}
	encoded, err := json.Marshal(map[string]any{"Replace": overlay})
	if err != nil {
		p.t.Fatal(err)
	}
	p.output(exec.Command("go", append(append([]string{verb, "-overlay", p.write("overlay.json", encoded)}, args...), driverPath+"/main")...))
}

func (p *Program) write(name string, content []byte) string {
	path := filepath.Join(p.dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		p.t.Fatal(err)
	}
	return path
}

func (p *Program) output(cmd *exec.Cmd) []byte {
	p.t.Helper()
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", cmd, err, &complaints)
	}
	return out
}

// Ask builds the program if need be, and puts the requests to it on one of the Paths.
func (p *Program) Ask(path string, requests ...driver.Request) []driver.Reply {
	p.t.Helper()
	binary := filepath.Join(p.dir, "trial.exe")
	if !p.built {
		// Optimising this much code would take most of the tests' time.
		p.goTool("build", "-gcflags=-N -l -e", "-ldflags=-s -w", "-o", binary)
		p.built = true
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(requests); err != nil {
		p.t.Fatal(err)
	}
	cmd := exec.Command(binary)
	cmd.Stdin, cmd.Env = &encoded, append(os.Environ(), "MCGEN_VEC="+path)
	var replies []driver.Reply
	if err := gob.NewDecoder(bytes.NewReader(p.output(cmd))).Decode(&replies); err != nil {
		p.t.Fatal(err)
	}
	return replies
}
