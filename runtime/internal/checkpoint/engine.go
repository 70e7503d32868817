package checkpoint

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// An Engine is what draws depend on besides the model, the data and the options.
type Engine struct{ Mcgen, Go, Processor, VectorPath string }

// ThisEngine describes the running program. A digest of mcgen's checkout, if it has one, tells apart builds that have no version.
func ThisEngine(checkout string) Engine {
	const module, unreleased = "github.com/mcgen-dev/mcgen", "(devel)"
	e := Engine{Mcgen: unreleased, Go: runtime.Version(), Processor: runtime.GOARCH, VectorPath: vec.Path()}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return e
	}
	for _, setting := range info.Settings {
		if setting.Key == "GOAMD64" { // from v3 on, the compiler fuses multiplications and additions
			e.Processor += " " + setting.Value
		}
	}
	for _, m := range info.Deps {
		if m.Path != module {
			continue
		}
		if m.Replace == nil {
			e.Mcgen = m.Version
		} else if _, cached, ok := strings.Cut(m.Replace.Path, "mcgen@"); ok { // as for a model in no module
			e.Mcgen = cached
		} else if m.Replace.Version != "" {
			e.Mcgen = m.Replace.Version
		}
	}
	if e.Mcgen == unreleased && checkout != "" {
		e.Mcgen += " " + checkout
	}
	return e
}

// Changes lists how a later engine differs.
func (e Engine) Changes(later Engine) (changes []string) {
	for _, part := range [][3]string{
		{"mcgen", e.Mcgen, later.Mcgen}, {"Go", e.Go, later.Go},
		{"the processor", e.Processor, later.Processor}, {"the vector path, which MCGEN_VEC can cap,", e.VectorPath, later.VectorPath},
	} {
		if part[1] != part[2] {
			changes = append(changes, fmt.Sprintf("%s was %s, and is now %s", part[0], part[1], part[2]))
		}
	}
	return changes
}
