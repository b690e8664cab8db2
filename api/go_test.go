package api

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// libraries are the packages that the manual offers to other programs. All other packages are free to change, apart
// from the types that these expose.
var libraries = []string{"interop/bridge", "interop/dlpack", "interop/watch"}

func TestGoAPI(t *testing.T) {
	imports := newImporter(listPackages(t))
	api := goAPI{seen: map[types.Object]bool{}}
	for _, path := range libraries {
		library, err := imports.Import(module + path)
		testkit.Must(t, err)
		for _, name := range library.Scope().Names() {
			if object := library.Scope().Lookup(name); object.Exported() {
				api.add(object)
			}
		}
	}
	testkit.CheckAPIRecord(t, "go.txt", api.lines)
}

// goAPI collects a line for each thing that a program may rely on, so that an addition changes no other line.
type goAPI struct {
	lines []string
	seen  map[types.Object]bool
}

// add describes a package-level declaration, and every type of this module that the declaration exposes.
func (a *goAPI) add(object types.Object) {
	if a.seen[object] || object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), module) {
		return
	}
	a.seen[object] = true

	name := strings.TrimPrefix(object.Pkg().Path(), module) + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		a.addLine(fmt.Sprintf("%s const %s = %s", name, a.expose(object.Type()), object.Val().ExactString()))
	case *types.Func:
		a.addLine(name + " " + a.expose(object.Type()))
	case *types.Var:
		a.addLine(name + " var " + a.expose(object.Type()))
	case *types.TypeName:
		a.addTypesIn(object.Type()) // the target of an alias
		a.addStructure(name, object.Type())
		a.addMethods(name, object.Type())
	}
}

func (a *goAPI) addLine(line string) { a.lines = append(a.lines, line) }

func (a *goAPI) addStructure(name string, t types.Type) {
	structure, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		// An interface is a single line, since adding a method to an interface breaks its implementations.
		a.addLine(name + " type " + a.expose(t.Underlying()))
		return
	}

	a.addLine(name + " type struct")
	if types.Comparable(t) {
		a.addLine(name + " is comparable")
	}
	for field := range structure.Fields() {
		if field.Exported() {
			a.addLine(fmt.Sprintf("%s.%s field %s", name, field.Name(), a.expose(field.Type())))
		}
	}
}

func (a *goAPI) addMethods(name string, t types.Type) {
	valueMethods := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		method := selection.Obj()
		if !method.Exported() {
			continue
		}
		kind := "pointer method"
		if valueMethods.Lookup(method.Pkg(), method.Name()) != nil {
			kind = "method"
		}
		a.addLine(fmt.Sprintf("%s.%s %s %s", name, method.Name(), kind, a.expose(method.Type())))
	}
}

// expose adds the named types that t mentions, and returns t as text.
func (a *goAPI) expose(t types.Type) string {
	a.addTypesIn(t)
	return typeText(t)
}

// addTypesIn adds each named type that a program can reach through a value of type t.
func (a *goAPI) addTypesIn(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		a.add(t.Obj())
		for argument := range t.TypeArgs().Types() {
			a.addTypesIn(argument)
		}
	case *types.Signature:
		a.addTypesIn(t.Params())
		a.addTypesIn(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			a.addTypesIn(variable.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			a.addTypesIn(field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			a.addTypesIn(method.Type())
		}
	case *types.Map:
		a.addTypesIn(t.Key())
		a.addTypesIn(t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		a.addTypesIn(t.Elem())
	}
}

var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

// typeText returns a type as Go text without the names of parameters, which are free to change.
func typeText(t types.Type) string {
	return parameterName.ReplaceAllStringFunc(types.TypeString(t, (*types.Package).Name), func(found string) string {
		if strings.HasSuffix(found, "chan ") {
			return found
		}
		return parameterName.ReplaceAllString(found, "$1")
	})
}
