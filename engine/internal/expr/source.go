package expr

import "slices"

// IsParenthesized reports whether n was enclosed in parentheses in its source text.
func (n *Node) IsParenthesized() bool { return n.parenthesized }

// PathsInSourceOrder returns the paths of a parsed projection in the order in which they were written.
func (p *Projection) PathsInSourceOrder() []Path {
	nodes := p.root.appendLeafOrigins(nil)
	slices.SortFunc(nodes, func(a, b *Node) int { return a.Span.Start - b.Span.Start })
	paths := make([]Path, len(nodes))
	for i, n := range nodes {
		paths[i] = n.Path
	}
	return paths
}

func (tree *pathTree) appendLeafOrigins(nodes []*Node) []*Node {
	if tree.isLeaf() {
		return append(nodes, tree.origin)
	}
	for i := range tree.children {
		nodes = tree.children[i].appendLeafOrigins(nodes)
	}
	return nodes
}
