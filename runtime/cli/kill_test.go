//go:build linux || darwin

package cli

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcgen-dev/mcgen/examples/polynomial"
	"github.com/mcgen-dev/mcgen/examples/schools"
	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

const modelVariable, sizeVariable = "MCGEN_TEST_SAMPLER", "MCGEN_TEST_FILE_SIZE"

var examples, _ = filepath.Abs("../../examples")

// TestMain lets the test binary serve as a sampler, which can be killed.
func TestMain(m *testing.M) {
	bind := map[string]binder{
		"schools": binderFor(schools.NewSchools), "streamed schools": streaming(binderFor(schools.NewSchools)), "polynomial": binderFor(polynomial.NewPolynomial),
	}[os.Getenv(modelVariable)]
	if bind == nil {
		os.Exit(m.Run())
	}
	if size, err := strconv.ParseUint(os.Getenv(sizeVariable), 10, 64); err == nil {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}); err != nil {
			panic(err)
		}
	}
	os.Exit(Report(os.Stderr, "sampler", command{stdout: os.Stdout, stderr: os.Stderr}.run(context.Background(), "sampler", os.Args[1:], bind)))
}

type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

func launch(t *testing.T, model, args string, env ...string) *process {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	data := filepath.Join(examples, strings.TrimPrefix(model, "streamed "), "data.json")
	p := &process{Cmd: exec.CommandContext(t.Context(), self, append(strings.Fields(args), "--data", data)...)}
	p.Env, p.Stderr = append(append(os.Environ(), modelVariable+"="+model), env...), &p.stderr
	check(t, p.Start())
	return p
}

// wait gives the status -1 to a process that a signal ended.
func (p *process) wait() result {
	_ = p.Wait() // the status says it all
	return result{status: p.ProcessState.ExitCode(), stderr: p.stderr.String()}
}

func await(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	t.Fatalf("%s never appeared", path)
}

func TestKillsLoseNothing(t *testing.T) {
	kills := 1
	if os.Getenv("MCGEN_LONG") != "" {
		kills = 20
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name, model, before, args string
		shares                    []string
	}{
		{name: "nuts", model: "schools", args: "--warmup 4000 --draws 2000 --thin 2 --keep mu,tau"},
		{name: "streamed hmc, extended", model: "streamed schools", before: "--sampler hmc --seed 1 --chains 2 --draws 50", args: "--sampler hmc --draws 6000"},
		{name: "moves", model: "polynomial", args: "--draws 1500"},
		{name: "replacing a run", model: "schools", before: "--seed 9 --draws 10", args: "--draws 5000"},
		{name: "a process for each chain", model: "schools", args: "--draws 8000", shares: []string{" --chain-id 1", " --chain-id 2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			args := c.args + " --seed 1 --chains 2 --checkpoint-every "
			launch(t, c.model, args+"1h --out whole").wait().expect(t, 0, "")
			began := time.Now()
			launch(t, c.model, args+"5ms --out timed").wait().expect(t, 0, "")
			longest, killed, resumed := time.Since(began)/2, 0, 0
			for run := 0; killed < kills || resumed == 0; run++ {
				if run == 300 {
					t.Fatalf("only %d kills and %d starts from a checkpoint", killed, resumed)
				}
				dir := strconv.Itoa(run)
				if c.before != "" {
					launch(t, c.model, c.before+" --out "+dir).wait().expect(t, 0, "")
				}
				for patience, done := longest, false; !done; patience += patience / 8 {
					mode := " --resume"
					if c.before != "" && !holdsSeed1(dir) {
						mode = " --force" // the replacement has not begun
					}
					var processes []*process
					for i := range max(1, len(c.shares)) {
						p := launch(t, c.model, args+"5ms --out "+dir+mode+append(c.shares, "")[i])
						time.AfterFunc(time.Duration(random.Int64N(int64(patience))), func() { _ = p.Process.Kill() }) // fails if it has ended
						processes = append(processes, p)
					}
					done = true
					for _, p := range processes {
						r := p.wait()
						if strings.HasPrefix(r.stderr, "Resuming") {
							resumed++
						}
						if r.status == -1 {
							killed, done = killed+1, false
						} else {
							r.expect(t, 0, "")
						}
					}
					expectWholeFiles(t, dir)
				}
				expectSameFolders(t, dir, "whole")
				check(t, os.RemoveAll(dir))
			}
			t.Logf("%d kills, and %d starts from a checkpoint", killed, resumed)
		})
	}
}

func holdsSeed1(dir string) bool {
	return slices.ContainsFunc([]string{".", stancsv.NextFolder, stancsv.ReadyFolder}, func(place string) bool {
		run, err := inputs.ReadManifest(filepath.Join(dir, place))
		return err == nil && run.Options["seed"] == "1"
	})
}

// expectWholeFiles checks that whatever a reader would find in a folder is whole, and of one run.
func expectWholeFiles(t *testing.T, dir string) {
	t.Helper()
	if names, _ := stancsv.ChainFiles(dir); len(names) > 0 {
		saved, err := stancsv.Read(dir)
		check(t, err)
		if warnings := fmt.Sprint(saved.Gaps); strings.Contains(warnings, "runs with different") {
			t.Fatal(warnings)
		}
	}
}

// A limit on the size of files fails a write partway, as a full disk does.
func TestFullDiskLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const args = "--seed 1 --chains 2 --warmup 40 --draws 60 --resume --out "
	launch(t, "schools", args+"whole").wait().expect(t, 0, "")
	size := len(read(t, "whole/chain-1.csv"))
	for _, every := range []string{"0", "1h"} {
		// These stop the inputs, a checkpoint of warm-up, the draws and the closing comments.
		for _, limit := range []int{20, 3000, size / 2, size - 10} {
			launch(t, "schools", args+every+" --checkpoint-every "+every, fmt.Sprint(sizeVariable, "=", limit)).wait().
				expect(t, 1, "cannot write draws to "+every+": .*file too large")
			expectWholeFiles(t, every)
		}
		launch(t, "schools", args+every).wait().expect(t, 0, map[string]string{"0": "^Resuming"}[every])
		expectSameFolders(t, every, "whole")
	}
}

func TestFailedSimulationLeavesTheEarlierFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const args = "--prior --draws 10 --out out --force --seed "
	launch(t, "schools", args+"1").wait().expect(t, 0, "")
	earlier := read(t, "out/prior.csv")
	launch(t, "schools", args+"2", sizeVariable+"=1000").wait().expect(t, 1, "file too large")
	kept := read(t, "out/prior.csv")
	launch(t, "schools", args+"2").wait().expect(t, 0, "")
	if expectFiles(t, "out/*", "prior.csv"); kept != earlier || read(t, "out/prior.csv") == earlier {
		t.Error("the file must be replaced by a whole one, and by no other")
	}
}

func TestTwoRunsCannotShareAChain(t *testing.T) {
	t.Chdir(t.TempDir())
	const args = "--seed 1 --chains 2 --warmup 1000000000 --checkpoint-every 20ms --out out "
	first := launch(t, "schools", args+"--chain-id 2")
	await(t, "out/chain-2.checkpoint")
	for _, rival := range []string{"", "--force", "--resume", "--resume --chain-id 2"} {
		launch(t, "schools", args+rival).wait().expect(t, 1, "^another run is writing (to|chain 2 of) out")
	}
	second := launch(t, "schools", args+"--chain-id 1")
	await(t, "out/chain-1.checkpoint")
	check(t, first.Process.Kill())
	check(t, second.Process.Signal(syscall.SIGTERM))
	first.wait().expect(t, -1, "")
	second.wait().expect(t, 1, "interrupted in warm-up")
	launch(t, "schools", "--draws 5 --out out --force").wait().expect(t, 0, "")
}
