package toolchain

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRememberBuildsEachRecipeOnce(t *testing.T) {
	tools, builds := &Toolchain{settings: settings{GOCACHE: t.TempDir()}}, 0
	for _, recipe := range []string{"one", "two", "one"} {
		binary, err := tools.Remember([]byte(recipe), func() (string, error) {
			builds++
			scratch, err := cache(filepath.Join(tools.settings.GOCACHE, "mcgen")).scratch()
			write(t, filepath.Join(scratch, "binary"), recipe)
			return filepath.Join(scratch, "binary"), err
		})
		if got, _ := os.ReadFile(binary); err != nil || string(got) != recipe {
			t.Errorf("the recipe %q gave %q, %v", recipe, got, err)
		}
	}
	if builds != 2 {
		t.Errorf("two recipes took %d builds", builds)
	}
}
