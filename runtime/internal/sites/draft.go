package sites

import "github.com/mcgen-dev/mcgen/runtime/jump"

// A draft is a move's writes to one site, by which positions are followed through them.
type draft struct {
	epoch   int
	edits   []edit
	length  int  // that the edits leave
	shifted bool // some edit inserts or deletes
	work    []float64
}

type edit struct {
	op       jump.Op
	position int
	value    []float64
}

// apply edits some elements in place, stride of them at each position.
func (e edit) apply(x []float64, stride int) []float64 {
	at := e.position * stride
	switch e.op {
	case jump.Assign:
		stride = len(x)
	case jump.Insert:
		x = append(x, e.value[:stride]...)
		copy(x[at+stride:], x[at:])
	case jump.Delete:
		return append(x[:at], x[at+stride:]...)
	}
	copy(x[at:], e.value[:stride])
	return x
}

// nowhere is the position of what has been deleted, or did not come from the old state.
const nowhere = -1

// draft returns the site's draft if the change has one.
func (c *Change) draft(site *site) *draft {
	if d := &c.drafts[site.id]; d.epoch == c.epoch {
		return d
	}
	return nil
}

// add reports false for a position out of range.
func (d *draft) add(op jump.Op, position float64, value []float64) bool {
	limit := d.length
	switch op {
	case jump.Assign:
		position, limit = 0, 1
	case jump.Insert:
		d.length, d.shifted, limit = d.length+1, true, limit+1
	case jump.Delete:
		d.length, d.shifted = d.length-1, true
	}
	d.edits = append(d.edits, edit{op, int(position), value})
	return position >= 0 && position < float64(limit)
}

// follow takes a position through the edits from the given one on, and says whether they overwrite it.
func (d *draft) follow(position, from int) (final int, overwritten bool) {
	for i := from; i < len(d.edits); i++ {
		switch e := &d.edits[i]; {
		case e.op == jump.Assign, e.op == jump.Replace && position == e.position:
			overwritten = true
		case e.op == jump.Insert && position >= e.position:
			position++
		case e.op == jump.Delete && position == e.position:
			return nowhere, overwritten
		case e.op == jump.Delete && position > e.position:
			position--
		}
	}
	return position, overwritten
}

// origin takes a position back through the edits before the given one, and says whether they wrote it.
func (d *draft) origin(position, before int) (old int, written bool) {
	for i := before - 1; i >= 0; i-- {
		switch e := &d.edits[i]; {
		case e.op == jump.Assign, e.op == jump.Replace && position == e.position:
			written = true
		case e.op == jump.Insert && position == e.position:
			return nowhere, true
		case e.op == jump.Insert && position > e.position:
			position--
		case e.op == jump.Delete && position >= e.position:
			position++
		}
	}
	return position, written
}

// publish makes the edits in the state, and reports false if there is no room.
func (c *Change) publish(site *site, d *draft) bool {
	if d.length > site.capacity {
		return false
	}
	if !d.shifted {
		for _, e := range d.edits {
			count := site.stride
			if e.op == jump.Assign {
				count = site.elements()
			}
			for i, value := range e.value[:count] {
				c.set(site, e.position*site.stride+i, value)
			}
		}
		return true
	}
	work := append(d.work[:0], c.state.x[site.start:][:site.elements()]...)
	for _, e := range d.edits {
		work = e.apply(work, site.stride)
	}
	d.work = work
	for element, value := range work {
		c.store(site, element, value)
	}
	c.reach.touchAll(site)
	return true
}
