package predict

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// match finds each element of a parameter, which the fit declares as fitted, among its kept variables.
// It fails if some are not there, and drawing them from the prior would be wrong.
func match(info *target.Info, v, fitted target.Declared, kept []target.Variable) ([]int, error) {
	from := slices.Repeat([]int{unmatched}, v.Row.Len())
	if len(from) > 0 && inherits(info, v) {
		i := slices.IndexFunc(kept, func(k target.Variable) bool { return k.Name == v.Name })
		if i < 0 {
			return nil, fmt.Errorf("the fit did not keep the parameter %s, and every parameter is needed; fit again and keep it", v.Name)
		}
		var err error
		if from, err = matchElements(v, kept[i]); err != nil {
			return nil, err
		}
		for e, place := range from {
			if place != unmatched && fitted.Omits(place-kept[i].Row.Start) {
				from[e] = unmatched
			}
		}
	}
	for e := range from {
		if v.Omits(e) {
			from[e] = omitted
		}
	}
	fresh := slices.Index(from, unmatched)
	if fresh < 0 {
		return from, nil
	}
	if !v.CanDraw {
		return nil, fmt.Errorf("%s: %s was not fitted, and its prior, %s, has no way to draw it", v.Source, v.Element(fresh), v.Definition)
	}
	for _, p := range info.Potentials {
		if slices.Contains(p.Params, v.Name) {
			return nil, fmt.Errorf("%s: %s was not fitted, and a draw from its prior would ignore the potential %q", p.Source, v.Element(fresh), p.Name)
		}
	}
	return from, nil
}

// inherits reports whether any element of v can be one that was fitted. Only labels can say so of a gap or of a row's own effect.
func inherits(info *target.Info, v target.Declared) bool {
	if v.Imputed && info.ForNewData {
		return len(v.Axes) > 0 && !slices.ContainsFunc(v.Axes, func(a target.Axis) bool { return a.Labels == nil })
	}
	return !slices.ContainsFunc(v.Axes, func(a target.Axis) bool { return slices.Contains(info.NewUnits, a.Name) })
}

func matchElements(v target.Declared, fitted target.Variable) ([]int, error) {
	flat := []int{0}
	for k, axis := range v.Axes {
		positions := axis.Match(fitted.Axes[k])
		if err := checkTied(v, axis, fitted.Axes[k], positions); err != nil {
			return nil, err
		}
		longer := make([]int, 0, len(flat)*axis.Size)
		for _, outer := range flat {
			for _, position := range positions {
				if outer == unmatched || position == unmatched {
					longer = append(longer, unmatched)
				} else {
					longer = append(longer, outer*fitted.Axes[k].Size+position)
				}
			}
		}
		flat = longer
	}
	for i := range flat {
		if flat[i] != unmatched {
			flat[i] += fitted.Row.Start
		}
	}
	return flat, nil
}

// checkTied fails if the prior ties the elements along an axis together, and the new data changes it.
// Choosing among fitted elements is harmless, unless their constraint is part of their meaning.
func checkTied(v target.Declared, axis, fitted target.Axis, positions []int) error {
	if !slices.Contains(v.Tied, axis.Name) {
		return nil
	}
	if i := slices.Index(positions, unmatched); i >= 0 {
		return fmt.Errorf("%s: %q is new to %s, and %s cannot be drawn for it alone: its prior, %s, ties the elements along %[3]s together",
			v.Source, axis.Label(i), axis.Name, v.Name, v.Definition)
	}
	if whole := axis.Size == fitted.Size && slices.IsSorted(positions); !whole && v.Constrained && !v.ZeroSum {
		return fmt.Errorf("%s: the support of %s (%s) needs all %d fitted positions of %s, in their order; give the new data the same",
			v.Source, v.Name, v.Support, fitted.Size, axis.Name)
	}
	return nil
}
