package mc

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
)

// Sum adds x up over dims, or over all its dims if none is named.
func Sum(x any, dims ...Dim) Expr {
	return reduction("Sum", x, dims, func(x Expr, over ir.Dims) Expr { return x.reduce(ir.Sum, over...) })
}

// Mean averages x over dims, or over all its dims if none is named.
func Mean(x any, dims ...Dim) Expr {
	return reduction("Mean", x, dims, func(x Expr, over ir.Dims) Expr {
		count := num(1)
		for _, d := range x.model.dimsOf(over) {
			count = count.Mul(d.Size())
		}
		return x.reduce(ir.Sum, over...).Div(count)
	})
}

// MaxOver is the greatest value of x over dims, or over all its dims if none is named.
func MaxOver(x any, dims ...Dim) Expr {
	return reduction("MaxOver", x, dims, func(x Expr, over ir.Dims) Expr { return x.reduce(ir.MaxOver, over...) })
}

// MinOver is the least value of x over dims, or over all its dims if none is named.
func MinOver(x any, dims ...Dim) Expr {
	return reduction("MinOver", x, dims, func(x Expr, over ir.Dims) Expr { return x.Neg().reduce(ir.MaxOver, over...).Neg() })
}

// LogSumExp is log Σ eˣ over dims, or over all x's dims if none is named, without overflow.
func LogSumExp(x any, dims ...Dim) Expr {
	return reduction("LogSumExp", x, dims, func(x Expr, over ir.Dims) Expr {
		pivot := x.reduce(ir.Pivot, over...)
		return pivot.Add(Log(Exp(x.Sub(pivot)).reduce(ir.Sum, over...)))
	})
}

// logSum is log Σ exp(term(i)) for i from 0 to count − 1, over a dim of the builder's own.
func (at site) logSum(name string, count Expr, term func(i Expr) Expr) Expr {
	m := modelOrScratch(at.model)
	size := count.asIndex(m)
	key := derivedKey{suffix: fmt.Sprint(name, " ", size.ID)}
	if m.derived[key] == nil {
		m.derived[key] = m.ir.Graph.NewDim(key.suffix, size, here())
	}
	d := Dim{m, m.derived[key]}
	sum := LogSumExp(Broadcast(term(d.Pos()), d), d).sound()
	if at.model == nil {
		return num(new(interp.Env).Scalar(sum.node))
	}
	return sum
}

// Dot adds up a · b over dims. With none named, a and b must share exactly one.
func Dot(a, b any, dims ...Dim) Expr {
	return with(a, b).over(dims...).do(func(m *Model, x []Expr) Expr {
		product := x[0].Mul(x[1])
		if len(dims) > 0 {
			for _, factor := range x {
				factor.needDims("Dot", axesOf(dims)...)
			}
			return Sum(product, dims...)
		}
		shared := product.ownDims().Shared(x[0].dims...).Shared(x[1].dims...)
		if len(shared) == 0 {
			fail("Dot has no dim to add over: %s and %s", x[0].shape(), x[1].shape()).try("give both one dim, or use Mul")
		}
		if len(shared) > 1 {
			fail("Dot cannot tell which dim to add over: %s and %s share %s", x[0], x[1], shared).try("name it: mc.Dot(a, b, dim)")
		}
		return Sum(product, Dim{m, shared[0]})
	})
}

func reduction(name string, x any, dims []Dim, build func(x Expr, over ir.Dims) Expr) Expr {
	return with(x).over(dims...).do(func(_ *Model, x []Expr) Expr {
		over := x[0].ownDims()
		if len(dims) > 0 {
			over = ir.SetOf(axesOf(dims)...)
			x[0].needOwnDims(name, over...)
		}
		return build(x[0], over)
	})
}

// reduce folds x over the given dims, whether or not it has them.
func (x Expr) reduce(op ir.Op, over ...*ir.Dim) Expr {
	if len(over) == 0 {
		return x
	}
	result := x.model.expr(x.sound().node.Reduce(op, over...), x)
	result.dims = result.dims.Without(over...)
	return result.asInteger(x.integer)
}

// total is the sum of x over dims, along which it need not vary.
func total(x Expr, dims ...Dim) Expr { return Broadcast(x, dims...).reduce(ir.Sum, axesOf(dims)...) }

// shape says what x varies over, for messages.
func (x Expr) shape() string {
	if len(x.dims) == 0 {
		return x.String() + " is a single number"
	}
	return x.String() + " varies over " + x.dims.String()
}

func (x Expr) needDims(function string, dims ...*ir.Dim) {
	if missing := ir.Dims(dims).Without(x.dims...); len(missing) > 0 {
		mistake := fail("%s needs the dim %s, but %s", function, missing, x.shape()).see(x.declared(), "%q is declared here", x.String())
		if twin := missing[len(missing)-1]; twin.Of != nil {
			mistake.try("%s is the Twin() of %s: declare a square matrix over a dim and its Twin()", twin.Name, twin.Of.Name)
		}
		mistake.try("name a dim that it has, or add this one with mc.Broadcast")
	}
}

func (x Expr) needOwnDims(function string, dims ...*ir.Dim) {
	x.needDims(function, dims...)
	if scanned := x.scans.Shared(dims...); len(scanned) > 0 {
		fail("%s cannot run over %s here: a scan's state is known only at the current position", function, scanned).
			try("carry what you need in another state, with mc.ScanMany")
	}
}
