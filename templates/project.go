package templates

import (
	"embed"
	"strings"
)

//go:embed project
var project embed.FS

// Project returns, by name, the files of a new module other than go.mod and go.sum.
func Project() (map[string][]byte, error) {
	entries, err := project.ReadDir("project")
	contents := make(map[string][]byte)
	for i := 0; err == nil && i < len(entries); i++ {
		name := entries[i].Name()
		contents[strings.TrimSuffix(name, ".tmpl")], err = project.ReadFile("project/" + name)
	}
	return contents, err
}
