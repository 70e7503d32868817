package ir

import (
	"maps"
	"slices"
)

func ElementwiseOps() []Op { return slices.Sorted(maps.Keys(rules)) }
