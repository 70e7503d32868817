package load

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/templates"
)

// Run compiles and runs some of the package's models, in its folder, and returns
// their IR in the same order. Whatever their code prints goes to prints. The
// error lists compile errors, or else every model's mistakes, at the user's lines.
func (p *Package) Run(ctx context.Context, models []Model, prints io.Writer) ([]*ir.Model, error) {
	if p.loaded != nil {
		return []*ir.Model{p.loaded}, nil
	}
	imports, err := p.resolveImports(ctx)
	if err != nil {
		return nil, err
	}
	selection, err := p.choose(models, imports)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(models))
	for i, model := range models {
		names[i] = model.Name
	}
	main, err := templates.Loader(names)
	if err != nil {
		return nil, err
	}
	binary, err := p.Toolchain.Build(ctx, toolchain.Program{Dir: p.Dir, Sources: append([][]byte{main}, selection.sources()...)})
	if err != nil {
		return nil, err
	}
	encoded, err := p.execute(ctx, binary, prints)
	if err != nil {
		return nil, err
	}
	var result struct {
		Models   []*ir.Model
		Mistakes []string
	}
	if err := json.Unmarshal(encoded, &result); err != nil {
		return nil, fmt.Errorf("this mcgen cannot read a model built with the version that go.mod requires; run it as `go tool mcgen`: %w", err)
	}
	if len(result.Mistakes) > 0 {
		return nil, errors.New(strings.Join(result.Mistakes, "\n"))
	}
	return result.Models, nil
}

// execute takes the result from a file, where nothing that the user prints can get into it.
func (p *Package) execute(ctx context.Context, binary string, prints io.Writer) ([]byte, error) {
	// The file is made only when the models have returned, so a kill leaves nothing behind.
	resultPath, err := filepath.Abs(filepath.Join(os.TempDir(), "mcgen-"+rand.Text()))
	if err != nil {
		return nil, err
	}
	defer os.Remove(resultPath) //nolint:errcheck // it may never have been made

	output := &crashFilter{prints: prints}
	cmd := exec.CommandContext(ctx, binary)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, output, output
	cmd.Env = append(cmd.Environ(), "MCGEN_RESULT="+resultPath, "GOTRACEBACK=single")
	cmd.WaitDelay = time.Second
	if _, err := cmd.StdinPipe(); err != nil { // the program ends if this closes
		return nil, err
	}
	runErr := cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if cmd.ProcessState == nil {
		return nil, runErr
	}
	if runErr != nil {
		if err := crashAt(p.Dir, output.held.String()); err != nil {
			return nil, err
		}
	}
	_, _ = output.held.WriteTo(prints) // it only looked like a crash
	if !cmd.ProcessState.Exited() {
		return nil, fmt.Errorf("the model's code was ended from outside (%s) before the model was complete; the machine may be short of memory", cmd.ProcessState)
	}
	encoded, err := os.ReadFile(resultPath)
	if err != nil {
		return nil, fmt.Errorf("the model's code ended the program (%s) before the model was complete; look for os.Exit or log.Fatal", cmd.ProcessState)
	}
	return encoded, nil
}

const longestCrashReport = 1 << 20

// A crashFilter passes output on until the Go runtime seems to begin a crash report.
type crashFilter struct {
	prints io.Writer
	held   bytes.Buffer
}

func (f *crashFilter) Write(chunk []byte) (int, error) {
	for line := range bytes.Lines(chunk) {
		crashing := f.held.Len() > 0
		for _, opening := range []string{"panic: ", "fatal error: ", "runtime: "} {
			crashing = crashing || bytes.HasPrefix(line, []byte(opening))
		}
		if crashing {
			f.held.Write(line)
		} else if _, err := f.prints.Write(line); err != nil {
			return 0, err
		}
	}
	if f.held.Len() > longestCrashReport {
		_, err := f.held.WriteTo(f.prints)
		return len(chunk), err
	}
	return len(chunk), nil
}

// crashAt reduces a crash report to its cause and the innermost line in dir, or
// returns nil. It covers what the builder cannot recover from: a panic at
// start-up or on another goroutine, and runaway recursion.
func crashAt(dir, report string) error {
	cause := regexp.MustCompile(`(?m)^(?:panic|fatal error): .*`).FindString(report)
	frame := regexp.MustCompile(`(?m)^\t` + regexp.QuoteMeta(filepath.ToSlash(dir)) + `/([^/\n]+\.go:\d+)`).FindStringSubmatch(report)
	if cause == "" || frame == nil {
		return nil
	}
	return fmt.Errorf("%s: %s", frame[1], cause)
}
