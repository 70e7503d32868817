package ir

import "slices"

// The ops that shrink the table of data when it is bound; runtime/shrink defines
// them. Only the passes make them, so they are not part of a Model.
const (
	// MergeRows is a Table in which rows of Axes[0] that are equal in every argument are one.
	MergeRows Op = "merge_rows"
	// CollapseRows is a Table that keeps the sums of squares, by group, over
	// Axes[0]. Its arguments are Slot keys, Binder weights (0 or 1), and the columns.
	CollapseRows Op = "collapse_rows"
	// SortRows is a Table of the rows of Axes[0] in the order of Args[0], with the weights Args[1] if there are any.
	SortRows Op = "sort_rows"

	// Each of these takes a Table first. Axes holds its old dim and then its new one.
	RowCount        Op = "row_count"        // with no Axes
	TakeRows        Op = "take_rows"        // Args[1] on the first row that each new row stands for
	AddRows         Op = "add_rows"         // Args[1] added up over those rows
	CountRows       Op = "count_rows"       // how many there are
	CollapsedColumn Op = "collapsed_column" // the new form of column Slot, which has the further dims Axes[2:]
	CollapsedOnes   Op = "collapsed_ones"   // the new form of a column of ones
)

// The ops that search Args[0], a SortRows, and add up its weights as far as Args[1].
const (
	Below Op = "below"
	UpTo  Op = "up_to"
)

// Searches reports whether op is one of those.
func (op Op) Searches() bool { return op == Below || op == UpTo }

// Shrinks reports whether op is one of those that shrink the data.
func (op Op) Shrinks() bool {
	return slices.Contains([]Op{MergeRows, CollapseRows, SortRows, RowCount, TakeRows, AddRows, CountRows, CollapsedColumn, CollapsedOnes}, op)
}

func (n *Node) inferShrink() {
	n.Stage, n.Range, n.Grows = Data, Finite, false
	switch n.Op {
	case MergeRows, CollapseRows, SortRows:
		n.Dims, n.Type = nil, Table
		n.Range.Wild = slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Range.Wild })
	case RowCount:
		n.Type, n.Range = Int, NonNegative
	case TakeRows, AddRows:
		x := n.Args[1]
		n.Dims, n.Type, n.Range, n.Grows = x.Dims.Without(n.Axes[0]).With(n.Axes[1]), x.Type, x.Range, x.Grows
		if n.Op == AddRows {
			n.Range = x.Range.mul(Interval{Lo: 1, Hi: inf})
			n.Range.Wild = x.Range.Wild
		}
	case CountRows:
		n.Dims, n.Type, n.Range = SetOf(n.Axes[1]), Int, Interval{Lo: 1, Hi: inf}
	default:
		n.Dims, n.Range = SetOf(n.Axes[1:]...), n.Args[0].Range
	}
}
