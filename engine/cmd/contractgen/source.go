package main

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// goSource is the type-checked Go code that the contract describes.
type goSource struct {
	// bridge is the package that declares the methods.
	bridge   *packages.Package
	packages map[string]*packages.Package
	// comments has the doc comment of each declaration, by the position of its name.
	comments map[token.Pos]string
}

// loadSource type-checks, for js/wasm, the package at bridgePath and the packages that match patterns.
func loadSource(bridgePath string, patterns ...string) (*goSource, error) {
	// The hash file is an output, so generation must work when it is missing or has merge conflicts.
	hashPath, err := filepath.Abs(filepath.Join("jsbridge", hashFileName))
	if err != nil {
		return nil, err
	}
	loaded, err := packages.Load(&packages.Config{
		Mode:    packages.LoadSyntax,
		Env:     append(os.Environ(), "GOOS=js", "GOARCH=wasm"),
		Overlay: map[string][]byte{hashPath: []byte(renderHashFile(""))},
	}, append(patterns, bridgePath)...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the Go packages do not compile for js/wasm")
	}
	source := &goSource{packages: map[string]*packages.Package{}, comments: map[token.Pos]string{}}
	for _, pkg := range loaded {
		source.packages[pkg.PkgPath] = pkg
		for _, file := range pkg.Syntax {
			ast.Inspect(file, source.indexComments)
		}
	}
	source.bridge = source.packages[bridgePath]
	return source, nil
}

// indexComments is an ast.Inspect visitor that records the doc comments of functions, types, constants and fields.
func (s *goSource) indexComments(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		s.comments[node.Name.Pos()] = node.Doc.Text()
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			if typeSpec, ok := spec.(*ast.TypeSpec); ok {
				s.comments[typeSpec.Name.Pos()] = cmp.Or(typeSpec.Doc, node.Doc).Text()
			}
		}
	case *ast.ValueSpec:
		s.comments[node.Names[0].Pos()] = node.Doc.Text()
	case *ast.Field:
		if len(node.Names) > 0 {
			s.comments[node.Names[0].Pos()] = node.Doc.Text()
		}
	}
	return true
}

func (s *goSource) position(pos token.Pos) token.Position { return s.bridge.Fset.Position(pos) }

// compareSourceOrder orders objects by file and offset. A token.Pos alone depends on the order in which files loaded.
func (s *goSource) compareSourceOrder(a, b types.Object) int {
	first, second := s.position(a.Pos()), s.position(b.Pos())
	return cmp.Or(cmp.Compare(first.Filename, second.Filename), cmp.Compare(first.Offset, second.Offset))
}

// findConstants returns, in source order, the constants of the given type that its own package declares.
func (s *goSource) findConstants(typeName *types.TypeName) []types.Object {
	var constants []types.Object
	scope := typeName.Pkg().Scope()
	for _, name := range scope.Names() {
		if constant, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(constant.Type(), typeName.Type()) {
			constants = append(constants, constant)
		}
	}
	slices.SortFunc(constants, s.compareSourceOrder)
	return constants
}

// abiVersion returns the value of the bridge's constant of that name.
func (s *goSource) abiVersion() string {
	return s.bridge.Types.Scope().Lookup("abiVersion").(*types.Const).Val().String()
}
