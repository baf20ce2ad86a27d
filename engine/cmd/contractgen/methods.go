package main

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// engineMethod is one call of declareMethod in the bridge.
type engineMethod struct {
	name string
	// scope is the value of the bridge's scope constant: "remote", "stateless", "local" or "owner".
	scope    string
	function *types.Func
}

// findMethods returns the bridge's methods, in order of their names.
func (t *translator) findMethods() []engineMethod {
	var methods []engineMethod
	info, declareFunction := t.bridge.TypesInfo, t.bridge.Types.Scope().Lookup("declareMethod")
	for _, file := range t.bridge.Syntax {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || typeutil.Callee(info, call) != declareFunction {
				continue
			}
			name, scope, function := info.Types[call.Args[0]].Value, info.Types[call.Args[1]].Value, findAdaptedFunction(info, call.Args[2])
			if name == nil || scope == nil || function == nil {
				t.reportError(call.Pos(), "declareMethod needs a constant name, a constant scope and an adapter applied to a declared function")
				continue
			}
			method := engineMethod{constant.StringVal(name), constant.StringVal(scope), function}
			if slices.ContainsFunc(methods, func(other engineMethod) bool { return other.name == method.name }) {
				t.reportError(call.Pos(), "method %q is declared twice", method.name)
			}
			methods = append(methods, method)
		}
	}
	slices.SortFunc(methods, func(a, b engineMethod) int { return strings.Compare(a.name, b.name) })
	return methods
}

// findAdaptedFunction returns f if expression has the form adapter(f) and f names a function or a method, or else nil.
func findAdaptedFunction(info *types.Info, expression ast.Expr) *types.Func {
	call, ok := expression.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return nil
	}
	identifier, _ := call.Args[0].(*ast.Ident)
	if selector, ok := call.Args[0].(*ast.SelectorExpr); ok {
		identifier = selector.Sel
	}
	function, _ := info.Uses[identifier].(*types.Func)
	return function
}

// declareMethods returns the declarations of EngineMethods, OwnerMethods, REMOTE_METHODS and STATELESS_METHODS.
func (t *translator) declareMethods() []declaration {
	methods := t.findMethods()
	methodNames := map[string]string{}
	for _, method := range methods {
		methodNames[method.function.Name()] = method.name
	}
	var public, owner string
	for _, method := range methods {
		signature := renderComment(t.translateComment(method.function, methodNames)) + t.renderSignature(method) + "\n"
		if method.scope == "owner" {
			owner += signature
		} else {
			public += signature
		}
	}
	return []declaration{
		{module: "methods", name: "EngineMethods", isType: true, code: renderComment(
			"The engine's methods apart from DynamoDB's operations: `db.ask(name, args)`.") +
			"export interface EngineMethods {\n" + public + "}"},
		{module: "methods", name: "OwnerMethods", isType: true, code: renderComment(
			"The methods that only the owner of a handle may call. Neither `Database.ask` nor an endpoint offers them.") +
			"export interface OwnerMethods {\n" + owner + "}"},
		declareMethodSet("REMOTE_METHODS", methods, "remote",
			"The methods that an endpoint serves, as their work is bounded. Its clients run all others locally."),
		declareMethodSet("STATELESS_METHODS", methods, "stateless",
			"The methods that read no data, so that any database gives the same result."),
	}
}

// declareMethodSet returns the declaration of the constant name, a set of the names of the methods that have scope.
func declareMethodSet(name string, methods []engineMethod, scope, comment string) declaration {
	var members []string
	for _, method := range methods {
		if method.scope == scope {
			members = append(members, strconv.Quote(method.name))
		}
	}
	return declaration{module: "methods", name: name, code: renderComment(comment) + "export const " + name +
		": ReadonlySet<string> = /* @__PURE__ */ new Set<keyof EngineMethods>([" + strings.Join(members, ", ") + "]);"}
}

// renderSignature returns the TypeScript signature of a method. Its function takes the database, as receiver or first
// parameter, and at most one argument. It returns a result and an error.
func (t *translator) renderSignature(method engineMethod) string {
	signature, pos := method.function.Signature(), method.function.Pos()
	parameters := slices.Collect(signature.Params().Variables())
	if signature.Recv() == nil {
		parameters = parameters[1:]
	}
	argument := "Record<string, never>"
	if len(parameters) > 0 {
		argument = t.translateType(parameters[0].Type(), pos)
	}
	resultType := signature.Results().At(0).Type()
	result := t.translateType(resultType, pos)
	if types.Identical(resultType, types.NewPointer(types.NewStruct(nil, nil))) {
		result = "null"
	} else if isPointer(resultType) {
		result += " | null"
	}
	return method.name + "(args: " + argument + "): " + result + ";"
}
