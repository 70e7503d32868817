// Package inputs keeps a run's model and data beside its draws, so that
// predictions and scores can be worked out later.
package inputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
)

// Folder is the name of the copies' folder inside an output folder.
const Folder = "mcgen-inputs"

const (
	formatVersion = 1
	manifestFile  = "manifest.json"
	modelFile     = "model.json"
	dataFile      = "data.json"
)

// A manifest lists the copies, with checksums that show a later change.
type manifest struct {
	Version int               `json:"version"`
	CRC32   map[string]uint32 `json:"crc32"`
}

// Store writes the copies into an output folder. Both are JSON; model is nil if it has no such form.
func Store(dir string, model, data []byte) error {
	dir = filepath.Join(dir, Folder)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	files := []dataset.File{{Name: dataFile, Content: data}}
	if len(model) > 0 {
		files = append(files, dataset.File{Name: modelFile, Content: model})
	}
	m := manifest{Version: formatVersion, CRC32: map[string]uint32{}}
	for _, file := range files {
		m.CRC32[file.Name] = crc32.ChecksumIEEE(file.Content)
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
	file, err := load(dir, modelFile)
	return file.Content, err
}

// Data returns the stored data.
func Data(dir string) (dataset.File, error) { return load(dir, dataFile) }

func load(outer string, name string) (file dataset.File, err error) {
	info, err := os.Stat(outer)
	if err != nil {
		return file, err
	}
	dir := filepath.Join(outer, Folder)
	encoded, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) || !info.IsDir() {
		return file, fmt.Errorf("%s does not say which model and data were fitted: %w", outer, ErrAbsent)
	}
	var m manifest
	if err == nil {
		err = json.Unmarshal(encoded, &m)
	}
	if err != nil {
		return file, fmt.Errorf("cannot read %s: %w", filepath.Join(dir, manifestFile), err)
	}
	if m.Version != formatVersion {
		return file, fmt.Errorf("%s has format version %d, and this mcgen reads version %d", dir, m.Version, formatVersion)
	}
	sum, stored := m.CRC32[name]
	if !stored {
		return file, nil
	}
	file.Name = filepath.Join(dir, name)
	if file.Content, err = os.ReadFile(file.Name); err != nil {
		return dataset.File{}, fmt.Errorf("an input of the fit is lost: %w", err)
	}
	if crc32.ChecksumIEEE(file.Content) != sum {
		return dataset.File{}, fmt.Errorf("%s has been changed or cut short since the fit; restore it, or fit again", file.Name)
	}
	return file, nil
}
