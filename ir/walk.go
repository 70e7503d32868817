package ir

import "slices"

// Walk returns the nodes reached from roots through next, each after those it leads to.
func Walk(roots []*Node, next func(*Node) []*Node) []*Node {
	var order []*Node
	seen := map[*Node]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, a := range next(n) {
			visit(a)
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// Reach returns roots and everything under them, arguments first.
func Reach(roots ...*Node) []*Node { return Walk(roots, func(n *Node) []*Node { return n.Args }) }

// Uses counts how often each node is a root or an argument of something under roots.
func Uses(roots ...*Node) map[*Node]int {
	uses := map[*Node]int{}
	for _, root := range roots {
		uses[root]++
	}
	for _, n := range Reach(roots...) {
		for _, a := range n.Args {
			uses[a]++
		}
	}
	return uses
}

// A Rewriter maps nodes to new ones, visiting each once.
type Rewriter struct {
	rule func(n *Node) *Node
	done map[*Node]*Node
}

// NewRewriter returns a rewriter that replaces each node n by rule(n). The rule
// recurses as it sees fit, usually through Rebuild. A nil rule only rebuilds.
func NewRewriter(rule func(n *Node) *Node) *Rewriter {
	r := &Rewriter{rule: rule, done: map[*Node]*Node{}}
	if rule == nil {
		r.rule = r.Rebuild
	}
	return r
}

// Set makes the rewriter replace old by replacement, as it is.
func (r *Rewriter) Set(old, replacement *Node) { r.done[old] = replacement }

// Rewrite returns what n becomes, which inherits n's name.
func (r *Rewriter) Rewrite(n *Node) *Node {
	result, ok := r.done[n]
	if !ok {
		result = r.rule(n).Named(n.Name)
		r.done[n] = result
	}
	return result
}

// All rewrites each of nodes.
func (r *Rewriter) All(nodes []*Node) []*Node {
	results := make([]*Node, len(nodes))
	for i, n := range nodes {
		results[i] = r.Rewrite(n)
	}
	return results
}

// Rebuild returns n with its arguments rewritten.
func (r *Rewriter) Rebuild(n *Node) *Node { return n.WithArgs(r.All(n.Args)...) }

// WithArgs returns n's op applied to other arguments.
func (n *Node) WithArgs(args ...*Node) *Node {
	if slices.Equal(args, n.Args) {
		return n
	}
	form := n.Form
	form.Args = args
	return n.graph.Make(form)
}

// Substitution returns a rewriter that replaces each of old by the node in the same place of replacements.
func Substitution(old, replacements []*Node) *Rewriter {
	r := NewRewriter(nil)
	for i, n := range old {
		r.Set(n, replacements[i])
	}
	return r
}
