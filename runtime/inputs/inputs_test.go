package inputs

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// stored returns a folder with copies, and the path of its manifest.
func stored(t testing.TB) (dir, path string, m *Manifest) {
	dir, m = t.TempDir(), &Manifest{Mcgen: "v1.0.0", Model: "m", Data: "d", Options: map[string]string{"seed": "1"}}
	if err := Store(dir, m, []byte("{}"), []byte(`{"N":1}`)); err != nil {
		t.Fatal(err)
	}
	return dir, filepath.Join(dir, Folder, manifestFile), m
}

func TestManifest(t *testing.T) {
	dir, path, want := stored(t)
	if got, err := ReadManifest(dir); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		`{"crc32": [], "version": 2}`:                              "has format 2, which needs a newer mcgen",
		`{"version": 1, "options": `:                               "cannot read",
		`{"options": {}}`:                                          "it has no version",
		`{"version": 1, "options": {}, "crc32": {"data.json": 1}}`: "data.json has been changed",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Data(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzManifest(f *testing.F) {
	dir, path, _ := stored(f)
	seed, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		if data, err := Data(dir); err == nil && data.Content != nil && string(data.Content) != `{"N":1}` {
			t.Errorf("read %q", data.Content)
		}
	})
}
