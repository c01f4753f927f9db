package plugintest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	systemsPath = reflect.TypeFor[systems.Move]().PkgPath()
	ecsPath     = reflect.TypeFor[ecs.App]().PkgPath()
)

// step is a plugin's step, and where its source is.
type step struct {
	name, plugin string
	// function is the runtime's name for it. A method value has no line, and
	// its file is then the one that added it.
	function, file  string
	line, arguments int
}

// newStep also reports whether the step is the framework's own.
func newStep(added *mover.Step) (s *step, isOurs bool) {
	s = stepOf(added.Source)
	s.name = added.Name
	s.plugin = added.Plugin
	if strings.HasSuffix(s.function, "-fm") {
		s.file = added.File
		s.line = 0
	}
	return s, strings.HasPrefix(s.function, systemsPath+".")
}

// stepOf says where a function is.
func stepOf(run reflect.Value) *step {
	function := runtime.FuncForPC(run.Pointer())
	s := &step{function: function.Name(), arguments: run.Type().NumIn()}
	s.file, s.line = function.FileLine(function.Entry())
	return s
}

// library holds the packages that have been read, by directory and name.
type library map[[2]string]*source

// source is one package, type-checked without its imports.
type source struct {
	positions *token.FileSet
	files     []*ast.File
	info      types.Info
	// bodies are the functions that a name stands for.
	bodies map[types.Object]ast.Node
}

// read returns what is suspect in a step's source, or nothing if that is not at hand.
func (l library) read(s *step) []clue {
	file := s.file
	// With -trimpath, only the package under test is at hand, as the working directory.
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(file) && filepath.Base(dir) == path.Base(path.Dir(file)) {
		file = path.Base(file)
	}
	head, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
	if err != nil {
		return nil
	}
	key := [2]string{filepath.Dir(file), head.Name.Name}
	if l[key] == nil {
		l[key] = load(key[0], key[1])
	}
	if function := l[key].find(s); function != nil {
		return l[key].clues(function)
	}
	return nil
}

func load(dir, name string) *source {
	src := &source{positions: token.NewFileSet(), bodies: map[types.Object]ast.Node{}, info: types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		file, err := parser.ParseFile(src.positions, filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name == name {
			src.files = append(src.files, file)
		}
	}
	// Every use of an import is an error, and the rest is still resolved.
	checker := types.Config{Importer: emptyImports{}, Error: func(error) {}}
	_, _ = checker.Check(name, src.positions, src.files, &src.info)
	for _, file := range src.files {
		ast.Inspect(file, src.noteBody)
	}
	return src
}

func (src *source) noteBody(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		src.bodies[src.info.Defs[node.Name]] = node
	case *ast.AssignStmt:
		for i, value := range node.Rhs {
			name, named := node.Lhs[i].(*ast.Ident)
			if literal, ok := value.(*ast.FuncLit); ok && named {
				src.bodies[src.info.Defs[name]] = literal
			}
		}
	}
	delete(src.bodies, nil)
	return true
}

type emptyImports struct{}

func (emptyImports) Import(importPath string) (*types.Package, error) {
	imported := types.NewPackage(importPath, path.Base(strings.TrimSuffix(importPath, "/v2")))
	imported.MarkComplete()
	return imported, nil
}

// find returns a step's function: a method by its name, any other as the
// innermost that takes as many arguments and holds its first line.
func (src *source) find(s *step) (found ast.Node) {
	method := strings.NewReplacer("(*", "", ")", "", "[...]", "", "-fm", "").Replace(s.function)
	for _, file := range src.files {
		inFile := filepath.Base(src.positions.Position(file.Pos()).Filename) == filepath.Base(s.file)
		holds := func(node ast.Node, signature *ast.FuncType) bool {
			return inFile && signature.Params.NumFields() == s.arguments && signature.Results == nil &&
				src.positions.Position(node.Pos()).Line <= s.line && s.line <= src.positions.Position(node.End()).Line
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncLit:
				if holds(node, node.Type) {
					found = node
				}
			case *ast.FuncDecl:
				if holds(node, node.Type) || s.line == 0 && node.Recv != nil && strings.HasSuffix(method, "."+methodName(node)) {
					found = node
				}
			}
			return true
		})
	}
	return found
}

func methodName(method *ast.FuncDecl) string {
	receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*"), "[")
	return receiver + "." + method.Name.Name
}
