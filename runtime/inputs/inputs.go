// Package inputs keeps a run's model, data and options beside its draws, so that
// it can be resumed, and predictions and scores can be worked out later.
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
	"github.com/mcgen-dev/mcgen/runtime/internal/durable"
)

// Folder is the name of the copies' folder inside an output folder.
const Folder = "mcgen-inputs"

const (
	formatVersion = 1
	manifestFile  = "manifest.json"
	modelFile     = "model.json"
	dataFile      = "data.json"
)

// A Manifest describes a run, and lists the copies with checksums that show a later change.
type Manifest struct {
	Version int               `json:"version"` // of the format
	CRC32   map[string]uint32 `json:"crc32"`

	Mcgen   string            `json:"mcgen"`   // the version that began the run
	Model   string            `json:"model"`   // a digest
	Data    string            `json:"data"`    // likewise
	Options map[string]string `json:"options"` // by flag
}

// Store writes the copies into an output folder, and then the manifest, whose version and
// checksums it sets. Both are JSON; model is nil if it has no such form.
func Store(dir string, m *Manifest, model, data []byte) error {
	dir = filepath.Join(dir, Folder)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	files := []dataset.File{{Name: dataFile, Content: data}}
	if len(model) > 0 {
		files = append(files, dataset.File{Name: modelFile, Content: model})
	}
	m.Version, m.CRC32 = formatVersion, map[string]uint32{}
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

// Update replaces the manifest atomically.
func (m *Manifest) Update(dir string) error {
	encoded, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(dir, Folder, manifestFile), encoded)
}

// Sync returns once all that Store wrote is on the disk.
func (m *Manifest) Sync(dir string) error {
	dir = filepath.Join(dir, Folder)
	for _, name := range []string{dataFile, modelFile, manifestFile} {
		if _, stored := m.CRC32[name]; stored || name == manifestFile {
			if err := durable.SyncFile(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return durable.SyncDir(dir)
}

// Remove takes the manifest away first, so that it never describes copies that are gone.
func Remove(dir string) error {
	dir = filepath.Join(dir, Folder)
	if err := os.Remove(filepath.Join(dir, manifestFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(dir)
}

// ErrAbsent is returned for a folder that mcgen's samplers did not write, or that lacks the copies.
var ErrAbsent = errors.New("it has no " + Folder + "; name the folder that was given to mcgen run --out")

// ReadManifest returns the manifest of an output folder.
func ReadManifest(dir string) (*Manifest, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, Folder, manifestFile)
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || !info.IsDir() {
		return nil, fmt.Errorf("%s does not say which model and data were fitted: %w", dir, ErrAbsent)
	}
	m := new(Manifest)
	if err == nil {
		err = json.Unmarshal(encoded, m) // which fills in the version even if other fields have changed their types
	}
	switch {
	case m.Version > formatVersion:
		return nil, fmt.Errorf("%s has format %d, which needs a newer mcgen", path, m.Version)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	case m.Version < 1 || m.Options == nil:
		return nil, fmt.Errorf("cannot read %s: it has no version or no options", path)
	}
	return m, nil
}

// Model returns the stored JSON form of the model, or nil if the sampler had none to store.
func Model(dir string) ([]byte, error) {
	file, err := load(dir, modelFile)
	return file.Content, err
}

// ModelPath returns where an output folder keeps that form, or "" if it has none.
func (m *Manifest) ModelPath(dir string) string {
	if _, stored := m.CRC32[modelFile]; !stored {
		return ""
	}
	return filepath.Join(dir, Folder, modelFile)
}

// Data returns the stored data.
func Data(dir string) (dataset.File, error) { return load(dir, dataFile) }

func load(dir string, name string) (file dataset.File, err error) {
	m, err := ReadManifest(dir)
	if err != nil {
		return file, err
	}
	sum, stored := m.CRC32[name]
	if !stored {
		return file, nil
	}
	file.Name = filepath.Join(dir, Folder, name)
	if file.Content, err = os.ReadFile(file.Name); err != nil {
		return dataset.File{}, fmt.Errorf("an input of the fit is lost: %w", err)
	}
	if crc32.ChecksumIEEE(file.Content) != sum {
		return dataset.File{}, fmt.Errorf("%s has been changed or cut short since the fit; restore it, or fit again", file.Name)
	}
	return file, nil
}
