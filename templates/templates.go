// Package templates holds the fixed programs that mcgen compiles around a model.
package templates

import (
	"bytes"
	"embed"
	"fmt"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// Loader returns a main function for the package that declares the named
// models. It runs them, and writes a JSON object with the fields Models and
// Mistakes to the file named by the environment variable MCGEN_RESULT.
// As the package's first file, it also ends the program when its standard input
// closes or it has taken 4 GiB of memory.
func Loader(models []string) ([]byte, error) {
	return render("loader.go.tmpl", models)
}

// Sampler returns a main function for the generated code of the named model, given its JSON form
// and any digest of mcgen's checkout.
func Sampler(model string, encoded []byte, checkout string) ([]byte, error) {
	return render("sampler.go.tmpl", struct{ Name, JSON, Checkout, Marker string }{model, string(encoded), checkout, Marker})
}

// Marker is a function in every sampler.
const Marker = "builtByMcgen"

// SamplerMark returns the bytes that name Marker in a sampler's table of
// functions. They are no constant, which would put them in mcgen's binary too.
func SamplerMark() string { return fmt.Sprintf("\x00main.%s\x00", Marker) }

func render[T any](name string, data T) ([]byte, error) {
	parsed, err := template.ParseFS(files, name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, data); err != nil {
		return nil, fmt.Errorf("rendering %s: %w", name, err)
	}
	return out.Bytes(), nil
}
