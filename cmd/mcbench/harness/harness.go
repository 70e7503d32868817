// Package harness generates and compiles corpus models, and runs the results.
package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/probe"
	"github.com/mcgen-dev/mcgen/gen/toolchain"
)

// overlayDir is where in the checkout the go command is told that the generated
// code is. Nothing is written there, but a fixed place lets its cache work.
const overlayDir = "cmd/mcbench/generated"

// A Harness holds the mcgen command and a probe program with the models linked in.
type Harness struct {
	root, dir string
}

// Build compiles the posteriors with the checkout at root, into the scratch
// folder dir. Both paths are absolute.
func Build(ctx context.Context, root, dir string, posteriors []corpus.Posterior) (*Harness, error) {
	h := &Harness{root, dir}
	if err := h.goBuild(ctx, "-o", h.program("mcgen"), "./cmd/mcgen"); err != nil {
		return nil, err
	}
	sources, servers := []string{"main.go"}, jen.Dict{}
	for _, p := range posteriors {
		function, err := h.generate(ctx, p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		sources = append(sources, filepath.Join(p.Name, "model.go"), filepath.Join(p.Name, "model_gen.go"))
		constructor := jen.Qual(path.Join(toolchain.ModulePath, overlayDir, p.Name), "New"+function)
		servers[jen.Lit(p.Name)] = jen.Qual(probePath, "For").Call(constructor)
	}
	main := jen.NewFile("main")
	main.Func().Id("main").Params().Block(
		jen.Qual(probePath, "Main").Call(jen.Map(jen.String()).Qual(probePath, "Server").Values(servers)))
	if err := main.Save(filepath.Join(dir, "main.go")); err != nil {
		return nil, err
	}
	return h, h.link(ctx, sources)
}

const probePath = toolchain.ModulePath + "/cmd/mcbench/probe"

var modelFunction = regexp.MustCompile(`(?m)^func ([A-Z]\w*)\(\w+ \*mc\.Model\) \{`)

// generate runs mcgen on a copy of the posterior's model, and returns the name of its function.
func (h *Harness) generate(ctx context.Context, p corpus.Posterior) (string, error) {
	source, err := os.ReadFile(filepath.Join(p.ModelDir, "model.go"))
	if err != nil {
		return "", err
	}
	functions := modelFunction.FindAllSubmatch(source, -1)
	if len(functions) != 1 {
		return "", fmt.Errorf("model.go declares %d models, want 1", len(functions))
	}
	if err := os.Mkdir(filepath.Join(h.dir, p.Name), 0o755); err != nil {
		return "", err
	}
	if err := os.WriteFile(h.modelFile(p), source, 0o644); err != nil {
		return "", err
	}
	_, err = Output(h.Mcgen(ctx, h.modelFile(p)))
	return string(functions[0][1]), err
}

// link builds the probe from sources, which are relative to the scratch folder.
func (h *Harness) link(ctx context.Context, sources []string) error {
	replace := map[string]string{}
	for _, source := range sources {
		replace[filepath.Join(h.root, overlayDir, source)] = filepath.Join(h.dir, source)
	}
	overlay := filepath.Join(h.dir, "overlay.json")
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return err
	}
	if err := os.WriteFile(overlay, text, 0o644); err != nil {
		return err
	}
	return h.goBuild(ctx, "-overlay", overlay, "-o", h.program("probe"), "./"+overlayDir)
}

// Ask puts a request to the probe, with env added to its environment.
func (h *Harness) Ask(ctx context.Context, request probe.Request, env ...string) (reply probe.Reply, err error) {
	text, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	cmd := exec.CommandContext(ctx, h.program("probe"))
	cmd.Stdin, cmd.Env = bytes.NewReader(text), append(os.Environ(), env...)
	if text, err = Output(cmd); err != nil {
		return reply, fmt.Errorf("%s: %s: %w", request.Posterior.Name, request.Task, err)
	}
	err = json.Unmarshal(text, &reply)
	return reply, err
}

// BuildSampler runs mcgen build on one of the posteriors, and returns the binary's path.
func (h *Harness) BuildSampler(ctx context.Context, p corpus.Posterior) (string, error) {
	binary := h.program(p.Name + "-sampler")
	_, err := Output(h.Mcgen(ctx, "build", h.modelFile(p), "-o", binary))
	return binary, err
}

func (h *Harness) modelFile(p corpus.Posterior) string {
	return filepath.Join(h.dir, p.Name, "model.go")
}

// program is the path of a binary. Windows needs the extension, and others do not mind it.
func (h *Harness) program(name string) string { return filepath.Join(h.dir, name+".exe") }

// Mcgen returns a call of the mcgen command.
func (h *Harness) Mcgen(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, h.program("mcgen"), args...)
}

func (h *Harness) goBuild(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w"}, args...)...)
	cmd.Dir = h.root
	_, err := Output(cmd)
	return err
}

// Output runs cmd and returns its standard output. An error quotes its standard error.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}
