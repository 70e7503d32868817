package lower

import (
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// touched lists the arrays that a step writes or reads.
func (s *Step) touched() []*Array {
	arrays := slices.Clone(s.writes)
	for _, need := range s.needs {
		arrays = append(arrays, need.array)
	}
	return arrays
}

// allocate gives each array a home: the innermost loop that holds all its uses.
// It is stored only over the dims that the loops around its home leave free.
func (l *lowerer) allocate(items []*Item) {
	homes := map[*Array][]*Loop{}
	var order []*Array
	firstWrite := map[*Array][]*Item{}
	var visit func(items []*Item, path []*Loop, around []*Item)
	visit = func(items []*Item, path []*Loop, around []*Item) {
		for _, item := range items {
			here := append(slices.Clip(around), item)
			if item.Loop != nil {
				visit(item.Loop.Body, append(slices.Clip(path), item.Loop), here)
				continue
			}
			for _, a := range item.Step.writes {
				if firstWrite[a] == nil {
					firstWrite[a], homes[a], order = here, finishing(a, path), append(order, a)
				}
			}
			for _, a := range item.Step.touched() {
				homes[a] = commonPrefix(homes[a], path)
			}
		}
	}
	visit(items, nil, nil)
	for _, a := range order {
		home := homes[a]
		if a.pinned {
			home = nil
		} else {
			l.settle(a, home)
		}
		start := firstWrite[a][len(home)]
		start.Starts = append(start.Starts, a)
	}
}

// finishing returns the outer loops of path that finish a at each position.
func finishing(a *Array, path []*Loop) []*Loop {
	if i := slices.IndexFunc(path, func(loop *Loop) bool { return !a.complete.Has(loop.Dim) }); i >= 0 {
		return path[:i]
	}
	return path
}

func commonPrefix(a, b []*Loop) []*Loop {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

func (l *lowerer) settle(a *Array, home []*Loop) {
	for _, loop := range home {
		a.Axes = ir.Dims(a.Axes).Without(loop.Dim)
		if loop.Blocked {
			a.InBlock = loop.Dim
		}
	}
	switch {
	case len(a.Axes) > 0:
		a.Place = Scratch
	case a.InBlock != nil:
		a.Place = Temp
	}
}

// assignTemps numbers the block buffers, reusing each as soon as its value is dead
// so that a loop stays in the first-level cache. It returns how many there are.
func assignTemps(items []*Item) int {
	t := &temps{}
	t.assign(items)
	return t.count
}

type temps struct {
	count int
	free  []int
}

func (t *temps) assign(items []*Item) {
	lastUse := map[*Array]int{}
	for i, item := range items {
		Walk([]*Item{item}, func(inner *Item) {
			if inner.Step != nil {
				for _, a := range inner.Step.touched() {
					lastUse[a] = i
				}
			}
		})
	}
	dying := map[int][]*Array{}
	bury := func(i int) {
		for _, a := range dying[i] {
			t.free = append(t.free, a.Number)
		}
		dying[i] = nil
	}
	for i, item := range items {
		// An elementwise kernel may write over an operand that it is the last to read.
		if item.Step != nil && item.Step.Kind == Kernel && !slices.ContainsFunc(item.Starts, func(a *Array) bool { return a.Place == Temp && a.Fold != "" }) {
			bury(i)
		}
		for _, a := range item.Starts {
			if a.Place == Temp {
				a.Number, dying[lastUse[a]] = t.take(), append(dying[lastUse[a]], a)
			}
		}
		if item.Loop != nil {
			t.assign(item.Loop.Body)
		} else if body := item.Step.Body; body != nil {
			t.assign(slices.Concat(body.Init, body.Step))
		}
		bury(i)
	}
}

func (t *temps) take() int {
	if n := len(t.free); n > 0 {
		number := t.free[n-1]
		t.free = t.free[:n-1]
		return number
	}
	t.count++
	return t.count - 1
}

// maxPart is about the most steps in one Go function.
const maxPart = 300

// split cuts a long program into parts, and moves the numbers that cross a cut into the evaluator.
func split(items []*Item) (parts [][]*Item, spills int) {
	parts = [][]*Item{nil}
	born, size := map[*Array]int{}, 0
	for _, item := range items {
		if size >= maxPart {
			parts, size = append(parts, nil), 0
		}
		part := len(parts) - 1
		parts[part] = append(parts[part], item)
		for _, a := range item.Starts {
			born[a] = part
		}
		Walk([]*Item{item}, func(inner *Item) {
			if inner.Step == nil {
				return
			}
			size++
			for _, a := range inner.Step.touched() {
				if first, ok := born[a]; ok && first < part && a.Place == Local {
					a.Place, a.Number = Spill, spills
					spills++
				}
			}
		})
	}
	return parts, spills
}
