package lower

import (
	"strconv"

	"github.com/mcgen-dev/mcgen/ir"
)

// A combination is constant + Σ coefficient·vector, where only the vectors vary along the lead.
type combination struct {
	whole    *ir.Node
	constant *ir.Node
	terms    []scaled
}

// A scaled is one term of a combination. Its vector is a node, or a partial sum.
type scaled struct {
	coefficient *ir.Node
	vector      *ir.Node
	partial     *Array
}

// maxTerms is the most that one kernel combines.
const maxTerms = 4

// combination reads n as a linear combination, going through the sums that only it needs.
func (l *lowerer) combination(n *ir.Node, lead *ir.Dim) combination {
	c := combination{whole: n, constant: n.Num(0)}
	var collect func(x, coefficient *ir.Node, mine bool)
	collect = func(x, coefficient *ir.Node, mine bool) {
		mine = x == n || mine && l.absorbs(n, x)
		scales := !l.given(x) && l.arrays[x] == nil
		switch {
		case !x.Dims.Has(lead):
			c.constant = c.constant.Add(coefficient.Mul(x))
		case scales && x.Op == ir.Neg:
			collect(x.Args[0], coefficient.Neg(), mine)
		case scales && x.Op == ir.Mul && !x.Args[0].Dims.Has(lead):
			collect(x.Args[1], coefficient.Mul(x.Args[0]), mine)
		case scales && x.Op == ir.Mul && !x.Args[1].Dims.Has(lead):
			collect(x.Args[0], coefficient.Mul(x.Args[1]), mine)
		case mine && x.Op == ir.Add:
			collect(x.Args[0], coefficient, true)
			collect(x.Args[1], coefficient, true)
		case mine && x.Op == ir.Sub:
			collect(x.Args[0], coefficient, true)
			collect(x.Args[1], coefficient.Neg(), true)
		default:
			c.terms = append(c.terms, scaled{coefficient: coefficient, vector: x})
		}
	}
	collect(n, n.Num(1), true)
	return c
}

// linear makes step the kernel that stores c at out. Terms beyond what one kernel takes get steps of their own.
func (l *lowerer) linear(step *Step, out Arg, c combination) {
	for len(c.terms) > maxTerms {
		first, partial := l.newStep(Kernel, step.loops), l.anonymous("partial_sum", c.whole.Dims)
		l.linear(first, blockOf(Ref{Array: partial}), combination{c.whole, c.constant, c.terms[:maxTerms]})
		l.add(first, partial)
		c.constant, c.terms = c.whole.Num(0), append([]scaled{{coefficient: c.whole.Num(1), partial: partial}}, c.terms[maxTerms:]...)
	}
	if c.constant.Is(0) && l.shortLinear(step, out, c.terms) {
		return
	}
	args := []Arg{out, l.scalarArg(step, c.constant)}
	for _, t := range c.terms {
		args = append(args, l.scalarArg(step, t.coefficient), l.termArg(step, t))
	}
	l.kernel(step, "Linear"+strconv.Itoa(len(c.terms)), args...)
}

func (l *lowerer) termArg(step *Step, t scaled) Arg {
	if t.partial != nil {
		return blockOf(Ref{Array: step.need(t.partial)})
	}
	return l.vector(step, t.vector)
}

// product returns the factors of a term's vector, if it is a product that the step can take in.
func (l *lowerer) product(step *Step, t scaled) (x, y *ir.Node, ok bool) {
	if t.vector == nil || !t.vector.Dims.Equal(step.loops) {
		return nil, nil, false
	}
	x, y, ok = l.asProduct(t.vector, l.lead(step))
	return x, y, ok && !l.freeInverse(x, t.vector) && !l.freeInverse(y, t.vector)
}

// shortLinear uses the kernels for one or two terms and no constant.
func (l *lowerer) shortLinear(step *Step, out Arg, terms []scaled) bool {
	a, b := terms[0], terms[len(terms)-1]
	if len(terms) == 1 {
		if x, y, ok := l.product(step, a); ok {
			l.kernel(step, "MulScaled", out, l.scalarArg(step, a.coefficient), l.vector(step, x), l.vector(step, y))
		} else {
			l.kernel(step, "Scale", out, l.scalarArg(step, a.coefficient), l.termArg(step, a))
		}
		return true
	}
	if _, _, product := l.product(step, a); !a.coefficient.Is(1) || product && b.coefficient.Is(1) {
		a, b = b, a
	}
	if len(terms) > 2 || !a.coefficient.Is(1) {
		return false
	}
	l.addTo(step, out, l.termArg(step, a), b)
	return true
}

// addTo makes step store base + t at out.
func (l *lowerer) addTo(step *Step, out, base Arg, t scaled) {
	switch x, y, product := l.product(step, t); {
	case product:
		l.kernel(step, "MulAdd", out, base, l.scalarArg(step, t.coefficient), l.vector(step, x), l.vector(step, y))
	case t.coefficient.Is(1):
		l.kernel(step, "Add", out, base, l.termArg(step, t))
	case t.coefficient.Is(-1):
		l.kernel(step, "Sub", out, base, l.termArg(step, t))
	default:
		l.kernel(step, "AddScaled", out, base, l.scalarArg(step, t.coefficient), l.termArg(step, t))
	}
}
