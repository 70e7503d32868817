package corpus

import (
	"encoding/json"
	"os"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/simulate"
)

// Simulated returns the posterior of the model in dir, with data that the named recipe makes.
func Simulated(recipe, dir string) Posterior {
	return Posterior{Name: recipe, Class: "simulated", ModelDir: dir}
}

// Sized returns a simulated posterior with this much data.
func (p Posterior) Sized(rows, columns int) Posterior {
	p.Size = simulate.Size{Rows: rows, Columns: columns}
	return p
}

func (p Posterior) isSimulated() bool { return p.DataDir == "" }

// Load sets a model's data struct, and returns the point at which gradients are timed.
func Load[Data any](p Posterior, data *Data) (Point, error) {
	if !p.isSimulated() {
		if err := ReadJSON(p.DataFile(), data); err != nil {
			return Point{}, err
		}
		return p.TimingPoint()
	}
	values, point, err := p.simulate()
	values.Fill(data)
	return point, err
}

// JSON returns the data as a file holds them, and the point at which gradients are timed.
func (p Posterior) JSON() (data []byte, point Point, err error) {
	if !p.isSimulated() {
		if point, err = p.TimingPoint(); err == nil {
			data, err = os.ReadFile(p.DataFile())
		}
		return data, point, err
	}
	values, point, err := p.simulate()
	if err == nil {
		data, err = json.Marshal(values)
	}
	return data, point, err
}

func (p Posterior) simulate() (data simulate.Values, point Point, err error) {
	data, truth, err := simulate.For(p.Name, p.Size)
	if err == nil {
		point.Params, err = json.Marshal(truth)
	}
	return data, point, err
}
