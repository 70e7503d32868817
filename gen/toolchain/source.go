package toolchain

import (
	"context"
	"os"
)

// OwnSource returns the folder that holds the source of this program's mcgen.
func OwnSource(ctx context.Context) (string, error) {
	t := &Toolchain{workDir: os.TempDir(), env: []string{"GO111MODULE=on", "GOWORK=off"}}
	return t.ownSource(ctx)
}
