package stancsv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Read reads the chains of one run, written by mcgen or by CmdStan, less any
// warm-up. Each path is a file, or a folder of them. Call Trace on the result to
// summarise and check it.
//
// CmdStan's files do not tell parameters from other quantities, so none is
// Deterministic. Their positions are labelled from 1, as in Stan.
func Read(paths ...string) (*mcmc.Saved, error) {
	names, err := Files(paths...)
	if err != nil {
		return nil, err
	}
	files, failures := make([]*file, len(names)), make([]error, len(names))
	var group sync.WaitGroup
	var reserved atomic.Int64
	for i, name := range names {
		group.Go(func() { files[i], failures[i] = readFile(name, &reserved) })
	}
	group.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	first := files[0]
	saved := &mcmc.Saved{Model: first.model(), Variables: first.variables, Options: first.options(), Scheduled: first.settings["mcgen_scheduled"] != ""}
	saved.Data = first.settings["mcgen_data"]
	for i, f := range files {
		if err := f.checkBelongs(files[:i]); err != nil {
			return nil, err
		}
		saved.Chains = append(saved.Chains, f.chain)
	}
	saved.Gaps = slices.Concat(folderGaps(paths), chainGaps(files), lengthGaps(files))
	if !first.isOwn() {
		markIntegers(saved)
	}
	return saved, nil
}

// markIntegers marks the variables that take only whole values, and more than one.
func markIntegers(saved *mcmc.Saved) {
	rowLen := target.RowLen(saved.Variables)
	for i, v := range saved.Variables {
		first, whole, varies := v.Row.Of(saved.Chains[0].Rows), true, false
		for _, chain := range saved.Chains {
			for start := 0; whole && start < len(chain.Rows); start += rowLen {
				values := v.Row.Of(chain.Rows[start:])
				whole = !slices.ContainsFunc(values, func(x float64) bool { return x != float64(int32(x)) })
				varies = varies || !slices.Equal(values, first)
			}
		}
		saved.Variables[i].Integer = whole && varies
	}
}

// ChainFile is the name of a chain's file in an output folder. Chains count from 1.
func ChainFile(chain int) string { return "chain-" + strconv.Itoa(chain) + ".csv" }

// ChainFiles lists, by chain, the names in dir that ChainFile gives.
func ChainFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		chain, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "chain-"), ".csv"))
		if entry.Name() == ChainFile(chain) && !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	return names, err
}

// Files lists what Read would read. A folder stands for its ChainFiles or, if
// no run was begun in it, for its CSV files that begin as Stan CSV does.
func Files(paths ...string) ([]string, error) {
	if len(paths) == 0 {
		return nil, errors.New("no file or folder of draws was given")
	}
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		names, err := ChainFiles(path)
		if err == nil && len(names) == 0 {
			names, err = stanFiles(path)
		}
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			files = append(files, filepath.Join(path, name))
		}
	}
	return files, nil
}

func stanFiles(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// Draws from the prior, or predictions, must not pass for those of the run beside them.
		if isCheckpoint(entry) || slices.Contains([]string{inputs.Folder, NextFolder, ReadyFolder}, entry.Name()) {
			return nil, fmt.Errorf("%s holds no draws yet: its run is still going, or was stopped and can be finished with --resume", dir)
		}
		if filepath.Ext(entry.Name()) == ".csv" && entry.Type().IsRegular() && beginsAsStan(filepath.Join(dir, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	if err != nil || len(names) > 0 {
		return names, err
	}
	return nil, fmt.Errorf("%s holds no draws: there is no %s or other Stan CSV file in it", dir, ChainFile(1))
}

// beginsAsStan is true of a file that cannot be opened, so that reading it reports why.
func beginsAsStan(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close() //nolint:errcheck // it was only read
	start, _ := io.ReadAll(io.LimitReader(file, 16))
	return bytes.HasPrefix(start, []byte("# stan_version")) || bytes.HasPrefix(start, []byte("# mcgen_format"))
}
