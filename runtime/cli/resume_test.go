package cli

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/internal/checkpoint"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree returns the content of every file under a folder.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if files[path] = ""; err == nil && !entry.IsDir() {
			files[path] = read(t, filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

func expectSameFolders(t *testing.T, got, want string) {
	t.Helper()
	have, need := tree(t, got), tree(t, want)
	if a, b := slices.Sorted(maps.Keys(have)), slices.Sorted(maps.Keys(need)); !slices.Equal(a, b) {
		t.Fatalf("%s holds %q, want %q", got, a, b)
	}
	for name, text := range have {
		if text != need[name] {
			t.Fatalf("%s differs between %s and %s", name, got, want)
		}
	}
}

// streaming makes a run hold too few draws in memory to write them from there.
func streaming(bind binder) binder {
	return func(files []dataset.File, forPrior bool) (posterior, error) {
		model, err := bind(files, forPrior)
		sample := model.sample
		model.sample = func(ctx context.Context, options mcmc.Options) (*mcmc.Trace, error) {
			options.Store = 7
			return sample(ctx, options)
		}
		return model, err
	}
}

// interruptAfter interrupts a run at a gradient, which then takes so long. It returns how many there were in all.
func interruptAfter(t *testing.T, gradient int64, stall time.Duration, args string) (result, int64) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var gradients atomic.Int64
	r := runWithHook(ctx, func() {
		if gradients.Add(1) == gradient {
			cancel()
			time.Sleep(stall)
		} else if ctx.Err() != nil {
			time.Sleep(time.Millisecond) // so that the pause arrives before the run ends
		}
	}, args)
	return r, gradients.Load()
}

func TestInterruptedRunRepeatsNoWork(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --chains 1 --warmup 500 --draws 2000 --out "
	whole, needed := interruptAfter(t, 0, 0, args+"whole")

	r, inWarmup := interruptAfter(t, 600, 0, args+"cut")
	r.expect(t, 1, "interrupted in warm-up, before any draw; --resume finishes")
	expect(t, args+"cut", 1, "^cut holds an unfinished run; add --resume")
	r, inSampling := interruptAfter(t, 2000, 0, args+"cut --resume")
	r.expect(t, 0, `^Resuming Normal.*\nwarning: interrupted after \d+ of 2000 draws`)
	cut, all := readColumns(t, "cut/chain-1.csv")["x.1"], readColumns(t, "whole/chain-1.csv")["x.1"]
	if len(cut) == 0 || len(cut) == len(all) || !slices.Equal(cut, all[:len(cut)]) {
		t.Errorf("the %d draws kept are not the start of the whole run", len(cut))
	}
	r, rest := interruptAfter(t, 0, 0, "--data data.json --out cut --resume")
	expectSameFolders(t, "cut", "whole")
	// Each resumption checks the density once.
	if used := inWarmup + inSampling + rest; used != needed+2 || r.stdout != whole.stdout {
		t.Errorf("it took %d gradients for %d, and printed\n%s\nfor\n%s", used, needed, r.stdout, whole.stdout)
	}
}

func TestIterationThatOutlastsTheGraceIsDropped(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --chains 1 --warmup 50 --draws 500 --out "
	expect(t, args+"whole", 0, "")
	r, _ := interruptAfter(t, 600, pauseGrace+200*time.Millisecond, args+"cut")
	r.expect(t, 0, "interrupted after")
	expect(t, args+"cut --resume", 0, "")
	expectSameFolders(t, "cut", "whole")
}

func TestExtendedRunIsThatOfMoreDraws(t *testing.T) {
	enterFolder(t)
	write(t, "init.json", `{"x": 1}`)
	for name, options := range map[string]string{"nuts": "--thin 2 --keep x", "hmc": "--sampler hmc --steps 3 --warmup 0", "metropolis": "--sampler metropolis --chains 2"} {
		const data = "--data data.json --init init.json "
		whole := expect(t, data+options+" --seed 3 --draws 1000 --out whole-"+name, 0, "")
		for dir, bind := range map[string]binder{"stored-" + name: bindNormal(nil), "streamed-" + name: streaming(bindNormal(nil))} {
			runBound(t.Context(), bind, "", data+options+" --seed 3 --draws 9 --resume --out "+dir).expect(t, 0, "^Sampling")
			for _, more := range []string{" --draws 30", " --draws 1000", ""} {
				runBound(t.Context(), bind, "", data+"--resume --out "+dir+more).expect(t, 0, "^Resuming .* seed 3")
			}
			expectSameFolders(t, dir, "whole-"+name)
			if again := expect(t, data+"--resume --out "+dir, 0, ""); again.stdout != whole.stdout {
				t.Errorf("%s: the summary is\n%s\nwant\n%s", dir, again.stdout, whole.stdout)
			}
		}
	}
}

// crashAfter leaves a folder as a killed run would: with checkpoints, and no whole file.
func crashAfter(t *testing.T, gradient int64, args string) {
	t.Helper()
	var gradients atomic.Int64
	runWithHook(t.Context(), func() {
		if gradients.Add(1) == gradient {
			panic("crash")
		}
	}, args+" --checkpoint-every 0").expect(t, 1, "crash")
}

func TestUnfinishedFileIsContinuedOrCopied(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --chains 1 --warmup 0 "
	expect(t, args+"--draws 100 --out whole", 0, "")
	for _, first := range []string{"100", "99", "1000"} {
		crashAfter(t, 40, args+"--out "+first+" --draws "+first)
		part := first + "/chain-1.csv.part"
		write(t, part, read(t, part)+strings.Repeat("1,2,3\n", 10000)+"4,") // longer than all that is still to come
		crashAfter(t, 30, args+"--resume --draws 100 --out "+first)
		expect(t, args+"--resume --out "+first, 0, "^Resuming")
		expectSameFolders(t, first, "whole")
	}
}

func TestResumeSaysWhatChanged(t *testing.T) {
	enterFolder(t)
	write(t, "other.json", `{"mean": [3, -21]}`)
	write(t, "same.csv", "unused,mean\n1,3.0\n1,-20\n")
	write(t, "init.json", `{"x": 1}`)
	const model = `{"Pos":{"File":"model.go","Line":9},"Value":1}`
	resume := func(modelJSON, args string) result {
		return runBound(t.Context(), bindNormal(nil), modelJSON, "--out out --resume "+args)
	}
	resume(model, "--data data.json --seed 1 --draws 20 --thin 2").expect(t, 0, "")
	before := tree(t, "out")
	resume(strings.Replace(model, ":1}", ":2}", 1), "--data data.json").expect(t, 1, "^cannot resume the run in out: the model has changed\nto go on .*out.mcgen-inputs.model.json")
	for args, want := range map[string]string{
		"--data other.json":                        "out: the data have changed\n$",
		"--data data.json --seed 2 --thin 1":       "--seed was 1, and is now 2; --thin was 2, and is now the default\n$",
		"--data data.json --warmup 0":              "--warmup was the default, and is now 0",
		"--data data.json --chains 5 --inexact":    "--chains was the default, and is now 5",
		"--data data.json --init init.json":        "--init have changed",
		"--data data.json --draws 19":              "chain 1 has 20 draws already, and --draws is 19",
		"--data data.json --metric dense --keep x": "--keep was the default, and is now x; --metric was",
	} {
		resume(model, args).expect(t, 1, want)
	}
	resume(`{"Pos":{"File":"moved.go","Line":12},"Value":1}`, "--data same.csv --chains 4").expect(t, 0, "^Resuming")
	if !maps.Equal(tree(t, "out"), before) {
		t.Error("the folder was changed")
	}
}

func rewriteCheckpoint(t *testing.T, path string, change func(*checkpoint.Checkpoint)) {
	t.Helper()
	saved, err := checkpoint.Parse([]byte(read(t, path)))
	check(t, err)
	change(saved)
	write(t, path, string(saved.Head())+string(saved.State))
}

func TestResumeRefusesWhatWouldGiveOtherDraws(t *testing.T) {
	enterFolder(t)
	const args, saved, part = "--data data.json --seed 1 --chains 1 --warmup 0 --draws 50 --out ", "/chain-1.checkpoint", "/chain-1.csv.part"
	expect(t, args+"whole", 0, "")
	crashAfter(t, 40, args+"cut")
	changed := func(change func(*checkpoint.Checkpoint)) func(string) {
		return func(dir string) { rewriteCheckpoint(t, dir+saved, change) }
	}
	for want, spoil := range map[string]func(dir string){
		"vector path.* was other, and is now .*\nadd --inexact": changed(func(c *checkpoint.Checkpoint) { c.Engine.VectorPath = "other" }),
		"mcgen was v0.0.1, and is now .*\nadd --inexact":        changed(func(c *checkpoint.Checkpoint) { c.Engine.Mcgen = "v0.0.1" }),
		"belongs to another run or chain":                       changed(func(c *checkpoint.Checkpoint) { c.Chain = 2 }),
		"checkpoint is damaged\nremove .*chain-1.* to draw":     func(dir string) { write(t, dir+saved, read(t, dir+saved)[:90]) },
		"has been changed or cut short":                         func(dir string) { write(t, dir+part, strings.Replace(read(t, dir+part), ",0,", ",1,", 1)) },
	} {
		check(t, os.CopyFS("out", os.DirFS("cut")))
		spoil("out")
		expect(t, args+"out --resume", 1, want)
		if strings.Contains(want, "inexact") {
			expect(t, args+"out --resume --inexact", 0, "^Resuming")
			expectSameFolders(t, "out", "whole")
		}
		check(t, os.RemoveAll("out"))
	}
}

func TestReplacementWaitsUntilItIsWhole(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 2 --chains 2 --draws 3000 --out "
	expect(t, args+"new", 0, "")
	expect(t, "--data data.json --seed 1 --draws 20 --out out", 0, "")
	earlier := read(t, "out/chain-1.csv")
	const remedy = ".*then replaces the draws that out still holds; to keep those instead, remove out.mcgen-next"
	r, _ := interruptAfter(t, 1, 0, args+"out --force --warmup 100000")
	r.expect(t, 1, "in warm-up"+remedy)
	r, _ = interruptAfter(t, 9000, 0, args+"out --force")
	r.expect(t, 0, "interrupted after"+remedy)
	expect(t, args+"out", 1, "unfinished run that is to replace its draws")
	if read(t, "out/chain-1.csv") != earlier {
		t.Error("an interrupted run replaced a whole one")
	}
	expect(t, "--data data.json --out out --resume", 0, "^Resuming.*seed 2\nWrote the draws to out\n")
	expectSameFolders(t, "out", "new")

	// As after a kill while the new files were being moved into place.
	check(t, os.Mkdir("out/"+stancsv.ReadyFolder, 0o777))
	for _, name := range []string{"chain-2.csv", "mcgen-inputs"} {
		check(t, os.Rename("out/"+name, "out/"+stancsv.ReadyFolder+"/"+name))
	}
	expect(t, "--data data.json --out out --resume", 0, "^Resuming")
	expectSameFolders(t, "out", "new")
}

func TestChainsRunApartAreThoseRunTogether(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --chains 3 --warmup 100 --out "
	expect(t, args+"together", 0, "")
	expect(t, args+"apart --chain-id 3", 0, "^Sampling Normal: chain 3 of 3, 1000 draws")
	expect(t, args+"apart --chain-id 3", 1, "already holds draws; add --resume to extend them, or")
	expect(t, args+"apart --chain-id 1 --thin 2", 1, "^cannot add a chain to the run in apart: --thin was")
	r, _ := interruptAfter(t, 1000, 0, args+"apart --chain-id 1")
	r.expect(t, 1, "\ninterrupted after")
	expect(t, args+"apart --resume", 0, "^Resuming")
	expectSameFolders(t, "apart", "together")
}
