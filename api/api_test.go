// Package api holds the record of what is released, and the tests that keep the code to it.
package api

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

const module = "example.com/kernelscope/"

// listed is a package as go list tells of it.
type listed struct {
	ImportPath, Name, Dir, Export string
	GoFiles, CgoFiles             []string
}

func list(t *testing.T, flags ...string) (packages []listed) {
	out := json.NewDecoder(testkit.Run(t, testkit.Root(t), "go", append(append([]string{"list", "-json"}, flags...), "./...")...))
	for out.More() {
		var p listed
		testkit.Must(t, out.Decode(&p))
		packages = append(packages, p)
	}
	return packages
}

func TestGoAPI(t *testing.T) {
	packages := list(t, "-export", "-deps")
	compiled := map[string]string{}
	for _, p := range packages {
		compiled[p.ImportPath] = p.Export
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var lines []string
	for _, p := range packages {
		short, ours := strings.CutPrefix(p.ImportPath, module)
		if !ours || p.Name == "main" || p.Export == "" || strings.Contains(p.ImportPath, "/internal/") {
			continue
		}
		imported, err := from.Import(p.ImportPath)
		testkit.Must(t, err)
		for _, name := range imported.Scope().Names() {
			if token.IsExported(name) {
				for _, feature := range features(imported.Scope().Lookup(name)) {
					lines = append(lines, short+"."+name+feature)
				}
			}
		}
	}
	testkit.CheckAPIRecord(t, "go.txt", lines)
}

// features has a line for each thing that a program may rely on, so that an addition changes no other line.
func features(o types.Object) (lines []string) {
	switch o := o.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", spell(o.Type()), o.Val().ExactString())}
	case *types.Func:
		return []string{" " + spell(o.Type())}
	case *types.Var:
		return []string{" var " + spell(o.Type())}
	}
	fields, isStruct := o.Type().Underlying().(*types.Struct)
	if !isStruct {
		lines = append(lines, " type "+spell(o.Type().Underlying())) // a method added to an interface is a break too
	} else {
		lines = append(lines, " type struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf(".%s field %s", field.Name(), spell(field.Type())))
			}
		}
		if types.Comparable(o.Type()) {
			lines = append(lines, " is comparable")
		}
	}
	byValue := types.NewMethodSet(o.Type())
	for method := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
		if m := method.Obj(); m.Exported() && byValue.Lookup(m.Pkg(), m.Name()) != nil {
			lines = append(lines, fmt.Sprintf(".%s method %s", m.Name(), spell(m.Type())))
		} else if m.Exported() {
			lines = append(lines, fmt.Sprintf(".%s pointer method %s", m.Name(), spell(m.Type())))
		}
	}
	return lines
}

var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

// spell leaves out the names of parameters, which are free to change.
func spell(t types.Type) string {
	return parameterName.ReplaceAllStringFunc(types.TypeString(t, (*types.Package).Name), func(found string) string {
		if strings.HasSuffix(found, "chan ") {
			return found
		}
		return parameterName.ReplaceAllString(found, "$1")
	})
}

// TestJSON covers every tagged field in the source: reports, and the files that the window keeps.
func TestJSON(t *testing.T) {
	var lines []string
	for _, p := range list(t) {
		if strings.HasSuffix(p.ImportPath, "/video") { // its tags are ffprobe's
			continue
		}
		for _, name := range append(p.GoFiles, p.CgoFiles...) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			testkit.Must(t, err)
			var owner string
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.TypeSpec:
					owner = node.Name.Name
				case *ast.FuncDecl:
					owner = node.Name.Name
				case *ast.Field:
					if key := jsonKey(node); key != "" && key != "-" {
						lines = append(lines, fmt.Sprintf("%s.%s %s %s", strings.TrimPrefix(p.ImportPath, module), owner, key, types.ExprString(node.Type)))
					}
				}
			}
		}
	}
	testkit.CheckAPIRecord(t, "json.txt", lines)
}

func jsonKey(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
}
