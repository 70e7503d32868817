package main

// `go mod vendor` copies only the packages that something imports, and a module
// may be vendored before any code is generated. So the command imports all that
// a model or its caller can need.
import (
	_ "github.com/mcgen-dev/mcgen/ir/mc"
	_ "github.com/mcgen-dev/mcgen/runtime/bind"
	_ "github.com/mcgen-dev/mcgen/runtime/dataset"
	_ "github.com/mcgen-dev/mcgen/runtime/density"
	_ "github.com/mcgen-dev/mcgen/runtime/dist"
	_ "github.com/mcgen-dev/mcgen/runtime/external"
	_ "github.com/mcgen-dev/mcgen/runtime/hmc"
	_ "github.com/mcgen-dev/mcgen/runtime/imh"
	_ "github.com/mcgen-dev/mcgen/runtime/jump"
	_ "github.com/mcgen-dev/mcgen/runtime/linalg"
	_ "github.com/mcgen-dev/mcgen/runtime/mode"
	_ "github.com/mcgen-dev/mcgen/runtime/ode"
	_ "github.com/mcgen-dev/mcgen/runtime/predict"
	_ "github.com/mcgen-dev/mcgen/runtime/random"
	_ "github.com/mcgen-dev/mcgen/runtime/schedule"
	_ "github.com/mcgen-dev/mcgen/runtime/shrink"
	_ "github.com/mcgen-dev/mcgen/runtime/special"
	_ "github.com/mcgen-dev/mcgen/runtime/vec"
)
