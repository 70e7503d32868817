package main

import (
	"bytes"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
)

// `replace FILE PATTERN TEXT` edits a file, in which the pattern must occur.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	text, pattern := ts.ReadFile(args[0]), regexp.MustCompile(args[1])
	if !pattern.MatchString(text) {
		ts.Fatalf("%s has no %s", args[0], pattern)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(pattern.ReplaceAllString(text, args[2])), 0o666))
}

// `release VERSION` zips the checkout as a module, serves it from the folder proxy and unpacks it in the
// folder repo, whose URL is $REPO. GOPROXY becomes that proxy, and then the module cache's downloads.
func release(ts *testscript.TestScript, _ bool, args []string) {
	root, version := ts.Getenv("CHECKOUT"), module.Version{Path: toolchain.ModulePath, Version: args[0]}
	var zipped bytes.Buffer
	ts.Check(zip.CreateFromDir(&zipped, version, root))
	dir := ts.MkAbs(filepath.Join("proxy", version.Path, "@v"))
	ts.Check(os.MkdirAll(dir, 0o777))
	for name, content := range map[string]string{
		"list":            args[0] + "\n",
		args[0] + ".info": `{"Version": "` + args[0] + `"}`,
		args[0] + ".mod":  ts.ReadFile(filepath.Join(root, "go.mod")),
		args[0] + ".zip":  zipped.String(),
	} {
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	ts.Check(zip.Unzip(ts.MkAbs("repo"), version, filepath.Join(dir, args[0]+".zip")))
	ts.Setenv("REPO", fileURL(ts.MkAbs("repo")))
	ts.Setenv("GOPROXY", fileURL(ts.MkAbs("proxy"))+","+fileURL(filepath.Join(ts.Getenv("GOMODCACHE"), "cache", "download")))
}

func fileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(dir))}).String()
}

// processIn returns the id of a process, which it has written to a file.
func processIn(ts *testscript.TestScript, file string) int {
	awaitPath(ts, false, []string{file})
	id, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(file)))
	ts.Check(err)
	return id
}

func send(id int, signal syscall.Signal) error {
	process, err := os.FindProcess(id)
	if err != nil {
		return err
	}
	return process.Signal(signal)
}

// `signal INT|TERM|KILL FILE` signals the process whose id is in the file.
func signalProcess(ts *testscript.TestScript, _ bool, args []string) {
	signals := map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL}
	ts.Check(send(processIn(ts, args[1]), signals[args[0]]))
}

// `ended FILE` waits for the end of the process whose id is in the file.
func awaitEnd(ts *testscript.TestScript, _ bool, args []string) {
	id := processIn(ts, args[0])
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		// In a container, nothing may collect an orphan that has ended.
		status, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/status")
		if send(id, 0) != nil || bytes.Contains(status, []byte("(zombie)")) {
			return
		}
	}
	ts.Check(send(id, syscall.SIGKILL))
	ts.Fatalf("process %d was left running", id)
}
