package probe

import (
	"reflect"
	"runtime"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
)

// weighGradient times a gradient, and then takes the process's peak resident memory.
func weighGradient(model subject, point corpus.Point) (Reply, error) {
	reply, err := timeGradient(model, point)
	if err != nil {
		return reply, err
	}
	reply.PeakBytes, err = stopwatch.PeakBytes()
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
