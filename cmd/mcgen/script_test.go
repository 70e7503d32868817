package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata/script and testdata/contract")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mcgen": main})
}

func checkout(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// TestScripts runs the command as users do, offline and with Go's usual caches.
func TestScripts(t *testing.T) {
	root := checkout(t)
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	command, err := exec.LookPath("mcgen")
	if err != nil {
		t.Fatal(err)
	}
	settings := map[string]string{"CHECKOUT": root, "MCGEN": command, "GOFLAGS": "-mod=mod", "GOPROXY": "off", "GOSUMDB": "off", "GOTOOLCHAIN": "local"}
	if err := json.Unmarshal(out, &settings); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(root, "testdata", "script"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range settings {
				env.Setenv(name, value)
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "long" {
				return false, fmt.Errorf("there is no condition %q", name)
			}
			return os.Getenv("MCGEN_LONG") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module":  makeModule,
			"status":  expectStatus,
			"holds":   expectEntries,
			"await":   awaitPath,
			"manual":  runManual,
			"replace": replaceText,
			"release": release,
			"signal":  signalProcess,
			"ended":   awaitEnd,
		},
	})
}

// `module PATH` makes the current folder a module that has the checkout as a tool.
func makeModule(ts *testscript.TestScript, _ bool, args []string) {
	root := ts.Getenv("CHECKOUT")
	goMod, err := modfile.Parse("go.mod", []byte(ts.ReadFile(filepath.Join(root, "go.mod"))), nil)
	ts.Check(err)
	ts.Check(goMod.AddModuleStmt(args[0]))
	ts.Check(goMod.AddRequire(toolchain.ModulePath, "v0.0.0"))
	ts.Check(goMod.AddReplace(toolchain.ModulePath, "", root, ""))
	ts.Check(goMod.AddTool(toolchain.ModulePath + "/cmd/mcgen"))
	text, err := goMod.Format()
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("go.mod"), text, 0o666))
	ts.Check(os.WriteFile(ts.MkAbs("go.sum"), []byte(ts.ReadFile(filepath.Join(root, "go.sum"))), 0o666))
}

// `status N COMMAND...` is exec for a command that must exit with status N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// `holds DIR NAME...` checks that a folder has exactly these entries.
func expectEntries(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got, want := strings.Join(names, " "), strings.Join(args[1:], " "); got != want {
		ts.Fatalf("%s holds %s, want %s", args[0], got, want)
	}
}

// `await PATH` waits for a background command to create a file or folder.
func awaitPath(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}

// `manual FILE` runs each line of the shell snippets in a Markdown file.
func runManual(ts *testscript.TestScript, _ bool, args []string) {
	snippets := strings.Split(strings.ReplaceAll(ts.ReadFile(args[0]), "\r", ""), "```sh\n")[1:]
	if len(snippets) == 0 {
		ts.Fatalf("%s has no shell snippets", args[0])
	}
	for _, snippet := range snippets {
		commands, _, _ := strings.Cut(snippet, "```")
		for line := range strings.Lines(commands) {
			words := strings.Fields(line)
			if strings.HasPrefix(words[0], "./") {
				words[0] = ts.MkAbs(words[0])
			}
			ts.Logf("> %s", line)
			ts.Check(ts.Exec(words[0], words[1:]...))
		}
	}
}
