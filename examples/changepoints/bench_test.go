package changepoints_test

import (
	"testing"

	"github.com/mcgen-dev/mcgen/examples/changepoints"
	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

// BenchmarkBirthDeath times one proposal on the coal data, by each route. After
// each batch the heights are updated, which the move alone cannot do.
func BenchmarkBirthDeath(b *testing.B) {
	const batch = 500
	data := coal(b).data
	model := judge.Must(changepoints.NewChangePoints(data))
	b.Run("by hand", func(b *testing.B) {
		c := newByHand(data)
		for i := 0; b.Loop(); i++ {
			if c.step(); i%batch == 0 {
				c.refresh()
			}
		}
	})
	by := func(move schedule.Schedule) func(*testing.B) {
		return func(b *testing.B) {
			judge.Time(b, model, schedule.Sequence(schedule.Repeat(batch, move), schedule.Sites("h")), "k", 1+b.N/batch)
		}
	}
	b.Run("generated", by(schedule.Moves()))
	b.Run("plain Go", by(schedule.Go(inPlainGo(data.L))))
}
