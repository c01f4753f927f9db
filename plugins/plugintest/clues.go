package plugintest

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// clue is a line of source that would explain a fault.
type clue struct{ cause, source string }

// search reads a step, and the functions of its package that it names.
type search struct {
	*source
	step  ast.Node
	seen  map[ast.Node]bool
	found []clue
	// sums are the outside variables that it adds to, and resets those that it may set afresh.
	sums, resets []ast.Expr
}

func (src *source) clues(step ast.Node) []clue {
	s := &search{source: src, step: step, seen: map[ast.Node]bool{step: true}}
	ast.Inspect(step, s.visit)
	for _, sum := range s.sums {
		// What a step also resets is scratch space.
		if !slices.ContainsFunc(s.resets, func(reset ast.Expr) bool { return overlap(sum, reset) }) {
			s.note(causeCounter, sum)
		}
	}
	return s.found
}

func overlap(a, b ast.Expr) bool {
	x, _, _ := strings.Cut(types.ExprString(a), "[")
	y, _, _ := strings.Cut(types.ExprString(b), "[")
	return strings.HasPrefix(x+".", y+".")
}

func (s *search) note(cause string, at ast.Expr) {
	position := s.positions.Position(at.Pos())
	s.found = append(s.found, clue{cause, fmt.Sprintf("%s:%d: %s", position.Filename, position.Line, types.ExprString(at))})
}

func (s *search) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.Ident:
		if body := s.bodies[s.info.Uses[node]]; body != nil && !s.seen[body] {
			s.seen[body] = true
			ast.Inspect(body, s.visit)
		}
	case *ast.SelectorExpr:
		if node.Sel.Name == "Authority" || node.Sel.Name == "ServerOf" {
			s.note(causeRole, node)
		}
	case *ast.CallExpr:
		s.visitCall(node)
	case *ast.RangeStmt:
		if t := s.info.TypeOf(node.X); t != nil {
			if _, isMap := t.Underlying().(*types.Map); isMap {
				s.note(causeMapOrder, node.X)
			}
		}
	case *ast.IncDecStmt:
		s.visitWrite(node.X, true)
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			if node.Tok != token.DEFINE {
				s.visitWrite(target, node.Tok != token.ASSIGN || i < len(node.Rhs) && appendsTo(node.Rhs[i], target))
			}
		}
	}
	return true
}

func appendsTo(value, target ast.Expr) bool {
	call, ok := value.(*ast.CallExpr)
	return ok && len(call.Args) > 0 && types.ExprString(call.Fun) == "append" && types.ExprString(call.Args[0]) == types.ExprString(target)
}

func (s *search) visitWrite(target ast.Expr, adds bool) {
	if s.outside(target) {
		s.note(causeHiddenState, target)
	}
	if !adds {
		s.resets = append(s.resets, target)
	} else if s.outside(target) {
		s.sums = append(s.sums, target)
	}
}

func (s *search) visitCall(call *ast.CallExpr) {
	function := call.Fun
	if generic, ok := function.(*ast.IndexExpr); ok {
		function = generic.X
	}
	selector, ok := function.(*ast.SelectorExpr)
	if !ok {
		if types.ExprString(function) == "clear" {
			s.resets = append(s.resets, call.Args...)
		}
		return
	}
	name, _ := selector.X.(*ast.Ident)
	if imported, ok := s.info.Uses[name].(*types.PkgName); ok {
		if cause := causeOfCall(imported.Imported().Path(), selector.Sel.Name); cause != "" {
			s.note(cause, selector)
		}
	} else if strings.Contains(strings.ToLower(selector.Sel.Name), "reset") || strings.Contains(strings.ToLower(selector.Sel.Name), "clear") {
		s.resets = append(s.resets, selector.X)
	}
}

func causeOfCall(importPath, function string) string {
	among := func(names ...string) bool { return slices.Contains(names, function) }
	switch {
	case importPath == "time" && among("Now", "Since", "Until"):
		return causeClock
	case strings.HasPrefix(importPath, "math/rand") && !strings.HasPrefix(function, "New"), importPath == "crypto/rand":
		return causeRandom
	case importPath == "maps" && among("All", "Keys", "Values"):
		return causeMapOrder
	case importPath == ecsPath && among("Emit"):
		return causeEmit
	case importPath == ecsPath && among("Get", "Each", "Resource"):
		return causePlainRead
	}
	return ""
}

// outside reports whether an expression is part of a variable that outlives the
// step: one of the package, one that it has captured, or its receiver.
func (s *search) outside(target ast.Expr) bool {
	switch target := target.(type) {
	case *ast.SelectorExpr:
		return s.outside(target.X)
	case *ast.IndexExpr:
		return s.outside(target.X)
	case *ast.StarExpr:
		return s.outside(target.X)
	case *ast.ParenExpr:
		return s.outside(target.X)
	case *ast.Ident:
		variable, ok := s.info.Uses[target].(*types.Var)
		if !ok {
			return false
		}
		within := func(node ast.Node) bool { return node.Pos() <= variable.Pos() && variable.Pos() < node.End() }
		if method, ok := s.step.(*ast.FuncDecl); ok && method.Recv != nil && within(method.Recv) {
			_, byPointer := method.Recv.List[0].Type.(*ast.StarExpr)
			return byPointer
		}
		for function := range s.seen {
			if within(function) {
				return false
			}
		}
		return true
	}
	return false
}
