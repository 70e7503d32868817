package simplify

import "github.com/mcgen-dev/mcgen/ir"

// BoundStates marks the states of scans that can never be negative, by
// induction: they start so, and a step keeps them so. A variance that is known
// to be one needs no square root.
func BoundStates(roots []*ir.Node) []*ir.Node {
	var r *ir.Rewriter
	r = ir.NewRewriter(func(n *ir.Node) *ir.Node {
		if n = r.Rebuild(n); n.Op != ir.Scan && n.Op != ir.ReverseScan || n.Static() {
			return n
		}
		scan := n.Recurrence()
		hopeful := make([]bool, len(scan.Carries))
		for k, init := range scan.Inits {
			hopeful[k] = nonNegative(init)
		}
		for {
			trial, holds := assuming(scan, hopeful), true
			for k, step := range trial.Steps {
				if hopeful[k] && !nonNegative(step) {
					hopeful[k], holds = false, false
				}
			}
			if holds {
				return trial.Node()
			}
		}
	})
	return r.All(roots)
}

// assuming returns the scan with the chosen states taken to be non-negative.
func assuming(scan ir.Recurrence, chosen []bool) ir.Recurrence {
	carries := make([]*ir.Node, len(chosen))
	for k, carry := range scan.Carries {
		if carries[k] = carry; chosen[k] {
			carries[k] = carry.NonNegativeCarry()
		}
	}
	scan.Steps, scan.Carries = ir.Substitution(scan.Carries, carries).All(scan.Steps), carries
	return scan
}
