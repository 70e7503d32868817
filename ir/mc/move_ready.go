package mc

import "slices"

// readyMove declares a move of some parameters, named after its kind and the first of them.
func (m *Model) readyMove(kind string, params []Expr, write func(mv *Move)) {
	m.with(appendEach(nil, params)...).do(func(*Model, []Expr) Expr {
		if len(params) == 0 {
			fail("the %s move has nothing to change", kind).try("give it a parameter")
		}
		for _, x := range params {
			x.movable()
		}
		m.Move(kind+"_"+params[0].param.Name, write)
		return Expr{}
	})
}

// anywhere draws a position of d.
func (mv *Move) anywhere(name string, d Dim) Expr {
	return mv.Aux(name, DiscreteUniform(0, d.Size().Sub(1)))
}

// oneElement is a single number, or an element of a vector chosen at random. It
// returns a way to read that position of anything, and a way to set the element.
func (mv *Move) oneElement(x Expr) (read func(Expr) Expr, set func(Expr)) {
	if len(x.dims) == 0 {
		return func(y Expr) Expr { return y }, func(v Expr) { mv.Set(x, v) }
	}
	if len(x.dims) > 1 {
		fail("this move changes a number or one element of a vector, but %s", x.shape()).try("write the move with m.Move")
	}
	d := Dim{x.model, x.dims[0]}
	i := mv.anywhere("position", d)
	return func(y Expr) Expr { return Broadcast(y, d).Pick(d, i) }, func(v Expr) { mv.Set(x, x.Replace(i, v)) }
}

// RandomWalk adds the move walk_x: a normal step, of a size that warm-up adapts, of
// x or of one of its elements. The step of an integer is rounded.
func (m *Model) RandomWalk(x Expr) {
	m.readyMove("walk", []Expr{x}, func(mv *Move) {
		read, set := mv.oneElement(x)
		step := mv.Aux("step", Normal(0, mv.Tuned()))
		mv.SetAux("step", step.Neg())
		if x.integer {
			step = Where(Lt(step, 0), -1, 1).Mul(Floor(Abs(step)).Add(1))
		}
		set(read(x).Add(step))
	})
}

// Rescale adds the move scale_x, which multiplies all the parameters given by
// one factor, whose spread warm-up adapts.
func (m *Model) Rescale(x ...Expr) {
	m.readyMove("scale", x, func(mv *Move) {
		logFactor := mv.Aux("log_factor", Normal(0, mv.Tuned()))
		mv.SetAux("log_factor", logFactor.Neg())
		for _, p := range x {
			mv.Set(p, p.Mul(Exp(logFactor)))
		}
	})
}

// sharedDim is the first dim of the parameters, which must all have the same.
func sharedDim(params []Expr) Dim {
	for _, x := range params {
		if len(x.dims) == 0 || x.leadingDim() != params[0].leadingDim() {
			fail("this move needs vectors with the same first dim, but %s", x.shape()).try("write the move with m.Move")
		}
	}
	return Dim{params[0].model, params[0].leadingDim()}
}

// Swap adds the move swap_x, which exchanges two random positions along the first dim of all the parameters given.
func (m *Model) Swap(x ...Expr) {
	m.readyMove("swap", x, func(mv *Move) {
		d := sharedDim(x)
		i, j := mv.anywhere("first", d), mv.anywhere("second", d)
		for _, p := range x {
			mv.Set(p, p.Replace(i, p.Pick(d, j)).Replace(j, p.Pick(d, i)))
		}
	})
}

// Propose adds the move propose_x, which draws a new value for x, or for one of
// its elements, from dist. That may depend on the data and on the state, and vary over x's dim.
func (m *Model) Propose(x Expr, dist Dist) {
	m.readyMove("propose", []Expr{x}, func(mv *Move) {
		read, set := mv.oneElement(x)
		set(mv.do(m.with(dist.operands...), func([]Expr) Expr {
			l := m.lawOf(variable{name: x.param.Name, dims: x.dims, cond: num(1)}, dist)
			if len(l.event) > 0 {
				fail("Propose draws one number, and %s is multivariate", l.name).try("use a univariate distribution")
			}
			return mv.aux("proposed", l, dist.String(), x.dims, read)
		}))
		mv.SetAux("proposed", read(x))
	})
}

// BirthDeath adds the move birth_death_size. It adds 1 to the discrete parameter
// size and inserts a draw from its prior into each vector x, or does the reverse.
// The position is random, or the one that keeps an Ordered vector in order. A
// Dirichlet vector gets a Beta(1, K) share.
func (m *Model) BirthDeath(size Expr, x ...Expr) {
	m.readyMove("birth_death", append([]Expr{size}, x...), func(mv *Move) {
		if len(x) == 0 || !sharedDim(x).dim.Resizes() {
			fail("BirthDeath needs vectors over a dim that %s sizes", size).try("make the dim with m.DimOf, and pass the vectors over it")
		}
		d, birth := sharedDim(x), mv.Aux("birth", Bernoulli(0.5))
		mv.SetAux("birth", Not(birth))
		mv.If(birth, func() {
			mv.Set(size, size.Add(1))
			mv.birth(d, x)
		}, func() {
			mv.Set(size, size.Sub(1))
			i := mv.anywhere("position", d)
			for _, p := range x {
				rest := p.Delete(i)
				if p.param.Simplex {
					rest = rest.Div(Sub(1, p.Pick(d, i)))
				}
				mv.Set(p, rest)
				mv.SetAux("new_"+p.param.Name, p.Pick(d, i))
			}
		})
	})
}

func (mv *Move) birth(d Dim, params []Expr) {
	fresh := make([]Expr, len(params))
	for k, p := range params {
		name, l := "new_"+p.param.Name, p.param.prior
		if l.element != nil {
			l = *l.element
		}
		switch varies := func(a argument) bool { return a.value.dims.Has(d.dim) }; {
		case p.param.Simplex:
			fresh[k] = mv.Aux(name, Beta(1, d.Size()))
		case len(p.dims) > 1 || slices.ContainsFunc(l.args, varies):
			fail("BirthDeath needs vectors whose elements share one prior, and %s is not one", p).
				try("write the move with m.Move; with none, a dim grows and shrinks at its end")
		default:
			fresh[k] = mv.aux(name, l, "its prior", nil, func(x Expr) Expr { return x })
		}
	}
	var i Expr
	if k := slices.IndexFunc(params, func(p Expr) bool { return p.param.prior.element != nil }); k >= 0 {
		i = Sum(Lt(params[k], fresh[k]))
		mv.SetAux("position", i)
	} else {
		i = mv.Aux("position", DiscreteUniform(0, d.Size()))
	}
	for k, p := range params {
		rest := p
		if p.param.Simplex {
			rest = p.Mul(Sub(1, fresh[k]))
		}
		mv.Set(p, rest.Insert(i, fresh[k]))
	}
}
