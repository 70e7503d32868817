package probe

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
)

// weighGradient times a gradient, and then takes the process's peak resident memory
// from Linux. The figure of getrusage would not do: it starts at the parent's.
func weighGradient(model subject, point corpus.Point) (Reply, error) {
	reply, err := timeGradient(model, point)
	if err != nil {
		return reply, err
	}
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return reply, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscanf(peak, "%g kB", &reply.PeakBytes)
	reply.PeakBytes *= 1024
	return reply, err
}

// copyColumns copies the slices of a data struct, and holds all the copies at once, as a model would.
func copyColumns[Data any](data Data) {
	var copies []reflect.Value
	for _, column := range reflect.ValueOf(data).Fields() {
		if column.Kind() == reflect.Slice {
			copies = append(copies, reflect.AppendSlice(reflect.Zero(column.Type()), column))
		}
	}
	runtime.KeepAlive(copies)
}
