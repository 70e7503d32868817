package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Widths of figures in CSS pixels, of which three and two fill a line.
const third, half = 360, 546

var (
	ink   = color.NRGBA{0x1d, 0x23, 0x29, 0xff}
	blue  = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	red   = color.NRGBA{0xe0, 0x10, 0x10, 0xff}
	faint = color.NRGBA{0x8b, 0x94, 0x9d, 0xff}
	// Okabe and Ito's colours, without the red that marks divergences.
	chainColours = []color.NRGBA{blue, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, ink}
)

func fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

func keyOf(name string, c color.NRGBA) key {
	return key{name, fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)}
}

// A figure is one plot. It is shown as an image, in which no label can act as markup.
type figure struct {
	Caption, Alt  string
	Width, height int
	Source        template.URL
	plot          *plot.Plot
}

func newFigure(caption, kind string, width, height int) *figure {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans, sans
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = faint, faint, 3, 2
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	return &figure{Caption: caption, Alt: caption + ": " + kind, Width: width, height: height, plot: p}
}

// roundTicks marks the multiples of 1, 2 or 5 times a power of ten. The default
// marker crowds a small plot, and cannot cope with very wide or narrow ranges.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 6
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	step := unit
	for _, factor := range []float64{2, 5, 10} {
		if (high-low)/step > most {
			step = factor * unit
		}
	}
	digits := int(min(17, max(6, 2+math.Log10(max(math.Abs(low), math.Abs(high))/step))))
	for i := range most + 1 {
		if x := (math.Ceil(low/step) + float64(i)) * step; x <= high {
			ticks = append(ticks, plot.Tick{Value: x, Label: strconv.FormatFloat(x, 'g', digits, 64)})
		}
	}
	return ticks
}

// plottable leaves room to subtract any two values.
func plottable(x float64) bool { return math.Abs(x) < 1e300 }

// strokes is a set of lines, drawn as one path to keep the page small. A point
// that cannot be plotted breaks its line, and a line of one point is a dot.
type strokes struct {
	lines []plotter.XYs
	style draw.LineStyle
}

func (f *figure) stroke(c color.NRGBA, width vg.Length, lines ...plotter.XYs) {
	f.plot.Add(strokes{lines, draw.LineStyle{Color: c, Width: width}})
}

func segment(x0, y0, x1, y1 float64) plotter.XYs { return plotter.XYs{{X: x0, Y: y0}, {X: x1, Y: y1}} }

func dot(x, y float64) plotter.XYs { return plotter.XYs{{X: x, Y: y}} }

func shown(p plotter.XY) bool { return plottable(p.X) && plottable(p.Y) }

func (s strokes) DataRange() (left, right, bottom, top float64) {
	left, right, bottom, top = math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, line := range s.lines {
		for _, p := range line {
			if shown(p) {
				left, right, bottom, top = min(left, p.X), max(right, p.X), min(bottom, p.Y), max(top, p.Y)
			}
		}
	}
	return left, right, bottom, top
}

func (s strokes) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	round := func(l vg.Length) vg.Length { return vg.Length(math.Round(10*float64(l)) / 10) }
	var path vg.Path
	for _, line := range s.lines {
		for i, point := range line {
			at := vg.Point{X: round(toX(point.X)), Y: round(toY(point.Y))}
			switch {
			case !shown(point):
			case i > 0 && shown(line[i-1]):
				path.Line(at)
			case i+1 < len(line) && shown(line[i+1]):
				path.Move(at)
			default:
				path.Move(vg.Point{X: at.X - s.style.Width/2, Y: at.Y})
				path.Line(vg.Point{X: at.X + s.style.Width/2, Y: at.Y})
			}
		}
	}
	if len(path) > 0 {
		c.SetLineStyle(s.style)
		c.Stroke(path)
	}
}

func (f *figure) render() error {
	const pointsPerPixel, margin = 0.75, 4
	for _, axis := range []*plot.Axis{&f.plot.X, &f.plot.Y} {
		if axis.Min == axis.Max { // gonum would add 1, which a large value absorbs
			room := max(1, math.Abs(axis.Min)/10)
			axis.Min, axis.Max = axis.Min-room, axis.Max+room
		}
	}
	canvas := vgsvg.New(vg.Length(f.Width)*pointsPerPixel, vg.Length(f.height)*pointsPerPixel)
	f.plot.Draw(draw.Crop(draw.New(canvas), 2*margin, -margin, 0, -margin))
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return fmt.Errorf("drawing %s: %w", f.Alt, err)
	}
	// Arial and Helvetica have the same widths.
	text := bytes.ReplaceAll(svg.Bytes(), []byte("font-family:Liberation Sans;"), []byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif;"))
	f.Source = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(text))
	return nil
}
