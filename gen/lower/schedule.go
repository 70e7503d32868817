package lower

import (
	"slices"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// finish nests the selected steps in loops, and gives their values storage.
func (l *lowerer) finish() []*Item {
	items := l.nest(l.steps, nil)
	l.allocate(items)
	return items
}

// maxFused is the most steps that share a loop. It bounds the size of a Go function.
const maxFused = 200

// A task is a step at one depth of the nest.
type task struct {
	step    *Step
	rank    int     // among the steps, in the order in which they are needed
	dim     *ir.Dim // the next loop that it needs, or nil
	before  []*task
	after   []edge
	waiting int  // edges into it that are not yet met
	fused   bool // it has met its fusable edges
	group   *group
}

// An edge leads to a task that needs this one's result. It is fusable if both can be in one loop.
type edge struct {
	to      *task
	fusable bool
}

// A group is one step that needs no further loop, or the steps that share a loop.
type group struct {
	tasks  []*task
	placed bool
}

// nest arranges steps inside the loops over the dims entered.
func (l *lowerer) nest(steps []*Step, entered ir.Dims) []*Item {
	tasks := l.tasks(steps, entered)
	l.formGroups(tasks)
	// Each group goes just before it is first needed, which keeps a term's steps together.
	var items []*Item
	var place func(g *group)
	place = func(g *group) {
		if g.placed {
			return
		}
		g.placed = true
		for _, t := range g.tasks {
			for _, earlier := range t.before {
				place(earlier.group)
			}
		}
		items = append(items, l.item(g, entered))
	}
	for _, t := range tasks {
		place(t.group)
	}
	return shareDots(items)
}

func (l *lowerer) tasks(steps []*Step, entered ir.Dims) []*task {
	tasks, of := make([]*task, len(steps)), map[*Step]*task{}
	for i, step := range steps {
		tasks[i] = &task{step: step, rank: i, dim: l.order.Lead(step.loops.Without(entered...))}
		of[step] = tasks[i]
	}
	for _, t := range tasks {
		for _, need := range t.step.needs {
			for _, writer := range need.array.writers {
				if from := of[writer]; from != nil {
					fusable := t.dim != nil && from.dim == t.dim && need.array.complete.Has(t.dim) && !need.moved.Has(t.dim)
					from.after, t.before = append(from.after, edge{t, fusable}), append(t.before, from)
					t.waiting++
				}
			}
		}
	}
	return tasks
}

// formGroups takes the tasks that need no loop first, then the shortest loop that
// can start. A long loop thus waits until as much as possible can share it.
func (l *lowerer) formGroups(tasks []*task) {
	ready, idle := map[*ir.Dim][]*task{}, map[*ir.Dim][]*task{}
	var dims []*ir.Dim // those with tasks ready
	release := func(t *task) {
		if len(ready[t.dim]) == 0 && t.dim != nil {
			dims = append(dims, t.dim)
		}
		ready[t.dim] = append(ready[t.dim], t)
	}
	for _, t := range tasks {
		if t.waiting == 0 {
			release(t)
		}
	}
	for len(ready[nil]) > 0 || len(dims) > 0 {
		var d *ir.Dim
		if len(ready[nil]) == 0 {
			d = slices.MaxFunc(dims, l.order.Compare)
			dims = slices.DeleteFunc(dims, func(other *ir.Dim) bool { return other == d })
		}
		var batch []*task
		batch, idle[d] = fuse(append(ready[d], idle[d]...))
		ready[d] = nil
		for _, t := range batch {
			for _, e := range t.after {
				if !e.fusable {
					if e.to.waiting--; e.to.waiting == 0 {
						release(e.to)
					}
				}
			}
		}
	}
}

// fuse adds to the ready tasks all that can follow them in the same loop, and
// groups those that pass values to each other or serve the same term.
func fuse(batch []*task) (now, later []*task) {
	for i := 0; i < len(batch); i++ {
		for _, e := range batch[i].after {
			if e.fusable && !batch[i].fused {
				if e.to.waiting--; e.to.waiting == 0 {
					batch = append(batch, e.to)
				}
			}
		}
		batch[i].fused = true
	}
	slices.SortFunc(batch, func(a, b *task) int { return a.rank - b.rank })
	batch, later = postpone(batch)
	// A batch that is too large is cut into runs; each needs only the runs before it.
	for run := range slices.Chunk(batch, maxFused) {
		inRun := map[*task]bool{}
		for i, t := range run {
			inRun[t], t.group = true, &group{tasks: []*task{t}}
			if i > 0 && t.dim != nil && run[i-1].step.Label == t.step.Label {
				run[i-1].group.absorb(t.group)
			}
			for _, earlier := range t.before {
				if inRun[earlier] {
					earlier.group.absorb(t.group)
				}
			}
		}
	}
	return batch, later
}

// postpone sets aside the tasks that serve only a later loop over the same dim and take nothing from this one.
// There they need no more than a block of memory.
func postpone(batch []*task) (now, later []*task) {
	waits := map[*task]bool{}
	for _, t := range batch {
		waits[t] = len(t.after) > 0
	}
	goesNow := func(t *task) bool {
		wait, inBatch := waits[t]
		return inBatch && !wait
	}
	for changed := true; changed; {
		changed = false
		for _, t := range slices.Backward(batch) {
			needed := slices.ContainsFunc(t.after, func(e edge) bool { return !e.fusable || goesNow(e.to) })
			if waits[t] && (needed || slices.ContainsFunc(t.before, goesNow)) {
				waits[t], changed = false, true
			}
		}
	}
	for _, t := range batch {
		if waits[t] {
			later = append(later, t)
		} else {
			now = append(now, t)
		}
	}
	return now, later
}

func (g *group) absorb(other *group) {
	if g != other {
		for _, t := range other.tasks {
			t.group = g
		}
		g.tasks = append(g.tasks, other.tasks...)
	}
}

func (l *lowerer) item(g *group, entered ir.Dims) *Item {
	d := g.tasks[0].dim
	if d == nil {
		return &Item{Step: g.tasks[0].step}
	}
	slices.SortFunc(g.tasks, func(a, b *task) int { return a.rank - b.rank })
	steps := make([]*Step, len(g.tasks))
	loop := &Loop{Dim: d}
	for i, t := range g.tasks {
		steps[i] = t.step
		loop.Blocked = loop.Blocked || len(entered) == 0 && t.step.Kind == Kernel && !plan.Short(d)
	}
	loop.Body = l.nest(steps, entered.With(d))
	return &Item{Loop: loop}
}
