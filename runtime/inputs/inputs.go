// Package inputs keeps a copy of a run's model and data files beside its draws,
// so that predictions and scores can be worked out later, at no cost to the run.
package inputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
)

// Folder is the name of the copies' folder inside an output folder.
const Folder = "mcgen-inputs"

const (
	formatVersion = 1
	manifestFile  = "manifest.json"
	modelFile     = "model.json"
)

// A manifest lists the copies, with checksums that show a later change.
type manifest struct {
	Version int     `json:"version"`
	Files   []entry `json:"files"`
}

type entry struct {
	Name  string `json:"name"`
	CRC32 uint32 `json:"crc32"`
}

// Store writes the copies into an output folder. model is the JSON form, or nil if there is none.
func Store(dir string, model []byte, data []dataset.File) error {
	dir = filepath.Join(dir, Folder)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	var files []dataset.File
	if len(model) > 0 {
		files = append(files, dataset.File{Name: modelFile, Content: model})
	}
	for i, file := range data {
		name, ext := fmt.Sprint("data-", i+1), strings.ToLower(filepath.Ext(file.Name))
		if slices.Contains([]string{".json", ".csv", ".tsv"}, ext) {
			name += ext
		}
		files = append(files, dataset.File{Name: name, Content: file.Content})
	}
	m := manifest{Version: formatVersion}
	for _, file := range files {
		m.Files = append(m.Files, entry{file.Name, crc32.ChecksumIEEE(file.Content)})
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.Content, 0o666); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, manifestFile), encoded, 0o666)
}

// ErrAbsent is returned for a folder that mcgen's samplers did not write, or that lacks the copies.
var ErrAbsent = errors.New("it has no " + Folder + "; name the folder that was given to mcgen run --out")

// Model returns the stored JSON form of the model, or nil if the sampler had none to store.
func Model(dir string) ([]byte, error) {
	files, err := load(dir, func(name string) bool { return name == modelFile })
	if len(files) == 0 {
		return nil, err
	}
	return files[0].Content, nil
}

// Data returns the stored data files, in the order given.
func Data(dir string) ([]dataset.File, error) {
	return load(dir, func(name string) bool { return name != modelFile })
}

func load(outer string, wanted func(name string) bool) (files []dataset.File, err error) {
	info, err := os.Stat(outer)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(outer, Folder)
	encoded, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) || !info.IsDir() {
		return nil, fmt.Errorf("%s does not say which model and data were fitted: %w", outer, ErrAbsent)
	}
	var m manifest
	if err == nil {
		err = json.Unmarshal(encoded, &m)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", filepath.Join(dir, manifestFile), err)
	}
	if m.Version != formatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this mcgen reads version %d", dir, m.Version, formatVersion)
	}
	for _, e := range m.Files {
		if !wanted(e.Name) {
			continue
		}
		path := filepath.Join(dir, filepath.Base(e.Name))
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("an input of the fit is lost: %w", err)
		}
		if crc32.ChecksumIEEE(content) != e.CRC32 {
			return nil, fmt.Errorf("%s has been changed or cut short since the fit; restore it, or fit again", path)
		}
		files = append(files, dataset.File{Name: path, Content: content})
	}
	return files, nil
}
