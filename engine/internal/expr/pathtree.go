package expr

import (
	"cmp"
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

// pathTree is a prefix tree of document paths, which lets one traversal of an item process all of them. The children of
// a node are either all names or all list indexes, in ascending order. Each leaf is the end of a path.
type pathTree struct {
	step     Step
	children []pathTree
	// origin is the expression node whose path ends here or, for an inner node, the first whose path passes through.
	origin *Node
}

func (tree *pathTree) isLeaf() bool { return tree.children == nil }
func (tree *pathTree) isList() bool { return tree.children[0].step.Name == "" }

// buildPathTree returns the tree of the paths of nodes. It panics with a compileError if two paths overlap, or if they
// conflict by treating the same value as a map and as a list.
func buildPathTree(nodes []*Node) pathTree {
	var root pathTree
	for _, n := range nodes {
		root.insertPath(n)
	}
	return root
}

func (tree *pathTree) insertPath(n *Node) {
	for depth, step := range n.Path {
		if !tree.isLeaf() && tree.isList() != (step.Name == "") {
			rejectPathPair("conflict", tree.children[0].origin, n)
		}
		position, found := slices.BinarySearchFunc(tree.children, step, func(child pathTree, step Step) int {
			return cmp.Or(cmp.Compare(child.step.Name, step.Name), child.step.Index-step.Index)
		})
		if !found {
			tree.children = slices.Insert(tree.children, position, pathTree{step: step, origin: n})
		}
		tree = &tree.children[position]
		if found && (tree.isLeaf() || depth == len(n.Path)-1) {
			rejectPathPair("overlap", tree.origin, n)
		}
	}
}

// rejectPathPair panics with the error for two incompatible paths. relation is "overlap" or "conflict".
func rejectPathPair(relation string, first, second *Node) {
	second.reject("Two document paths "+relation+" with each other; must remove or rewrite one of these paths; path one: "+
		first.Path.String()+", path two: "+second.Path.String(), apierror.HintOther)
}

// childNames returns the names of the node's children. For the root, they are the top-level attributes.
func (tree *pathTree) childNames() []string {
	names := make([]string, len(tree.children))
	for i, child := range tree.children {
		names[i] = child.step.Name
	}
	return names
}

// appendPaths appends the path of every leaf to paths, in sorted order.
func (tree *pathTree) appendPaths(paths []Path) []Path {
	if tree.isLeaf() {
		return append(paths, tree.origin.Path)
	}
	for i := range tree.children {
		paths = tree.children[i].appendPaths(paths)
	}
	return paths
}
