package api

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// documents lists the JSON that users get and that the window stores, with the Go type that is encoded. json.txt holds
// only the document's name, so a type that is renamed or moved needs a change here and none in the record.
var documents = []struct{ name, goPackage, goType string }{
	{"bench", "cmd/viewer", "routesReport"},
	{"bench-against", "app/bench", "Comparison"},
	{"bench-kernels", "app/bench", "Timing"},
	{"debug", "app/debugsession", "Report"},
	{"debug-launch", "app/debugadapter", "launchArguments"},
	{"diff", "cmd/viewer", "diffReport"},
	{"doctor", "interop/doctor/diagnosis", "Report"},
	{"inspect", "app/kernelinfo", "Inspection"},
	{"recovery-file", "app/recovery", "State"},
	{"render", "app/headless", "Report"},
	{"trace-event", "internal/sys/trace", "event"},
	{"watch", "interop/watch", "Report"},
	{"window-prefs", "ui", "prefs"},
}

// TestJSON records each key of each document as a line with its path and its JSON kind, such as
// "render .failures[].input string". In a path, [] stands for any element of an array, and * for any key of a map.
func TestJSON(t *testing.T) {
	packages := listPackages(t)
	imports := newImporter(packages)
	schema := jsonSchema{reached: map[taggedField]bool{}}
	for _, d := range documents {
		root := checkSource(t, packages[module+d.goPackage], imports).Scope().Lookup(d.goType)
		if root == nil {
			t.Fatalf("%s has no type %s; correct the entry for %s in documents", d.goPackage, d.goType, d.name)
		}
		schema.addChildren(d.name+" ", root.Type())
	}
	testkit.CheckAPIRecord(t, "json.txt", schema.lines)

	// A key that belongs to no listed document means that a document is missing from the list.
	for path, p := range packages {
		// These packages read the JSON of ffprobe, clang, ISF and Shadertoy.
		readsOtherPrograms := slices.Contains([]string{"video", "clc", "shader", "shadertoy"}, filepath.Base(path))
		if !strings.HasPrefix(path, module) || readsOtherPrograms {
			continue
		}
		for _, field := range taggedFields(t, p) {
			if !schema.reached[field] {
				t.Errorf("%s: the key %q of field %s is in none of the documents", path, field.key, field.name)
			}
		}
	}
}

func parseSource(t *testing.T, p listedPackage, positions *token.FileSet) (files []*ast.File) {
	t.Helper()
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		testkit.Must(t, err)
		files = append(files, file)
	}
	return files
}

// checkSource returns a package's types from its source, since a compiled package lacks the unexported types.
func checkSource(t *testing.T, p listedPackage, imports types.Importer) *types.Package {
	t.Helper()
	positions := token.NewFileSet()
	config := types.Config{Importer: imports, IgnoreFuncBodies: true, FakeImportC: true}
	checked, err := config.Check(p.ImportPath, positions, parseSource(t, p, positions), nil)
	testkit.Must(t, err)
	return checked
}

// taggedField identifies a struct field whose tag names a JSON key.
type taggedField struct{ goPackage, name, key string }

func taggedFields(t *testing.T, p listedPackage) (fields []taggedField) {
	t.Helper()
	for _, file := range parseSource(t, p, token.NewFileSet()) {
		for node := range ast.Preorder(file) {
			field, isField := node.(*ast.Field)
			if !isField || field.Tag == nil || len(field.Names) == 0 {
				continue
			}
			if key, _ := parseTag(strings.Trim(field.Tag.Value, "`")); key != "" && key != "-" {
				fields = append(fields, taggedField{p.ImportPath, field.Names[0].Name, key})
			}
		}
	}
	return fields
}

// parseTag returns the JSON key of a struct tag, and its options, such as omitempty.
func parseTag(tag string) (key, options string) {
	key, options, _ = strings.Cut(reflect.StructTag(tag).Get("json"), ",")
	return key, options
}

// jsonSchema collects the lines of json.txt. It follows the rules by which encoding/json encodes a Go type.
type jsonSchema struct {
	lines   []string
	reached map[taggedField]bool
}

// addValue adds the line for one value, and the lines for everything within it.
func (s *jsonSchema) addValue(path string, t types.Type, options string) {
	s.lines = append(s.lines, strings.TrimSpace(path+" "+jsonKind(t)+" "+options))
	s.addChildren(path, t)
}

// addChildren adds the members of an object, or the elements of an array.
func (s *jsonSchema) addChildren(path string, t types.Type) {
	if hasMethod(t, "MarshalJSON") || hasMethod(t, "MarshalText") {
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		s.addChildren(path, t.Elem())
	case *types.Slice:
		s.addValue(path+"[]", t.Elem(), "")
	case *types.Array:
		s.addValue(path+"[]", t.Elem(), "")
	case *types.Map:
		s.addValue(path+".*", t.Elem(), "")
	case *types.Struct:
		s.addFields(path, t)
	}
}

func (s *jsonSchema) addFields(path string, structure *types.Struct) {
	for i := range structure.NumFields() {
		field := structure.Field(i)
		key, options := parseTag(structure.Tag(i))
		switch {
		case field.Embedded() && key == "" && strings.HasPrefix(jsonKind(field.Type()), "object"):
			s.addChildren(path, field.Type())
		case field.Exported() && key != "-":
			s.reached[taggedField{field.Pkg().Path(), field.Name(), key}] = true
			s.addValue(path+"."+cmp.Or(key, field.Name()), field.Type(), options)
		}
	}
}

func hasMethod(t types.Type, name string) bool {
	return types.NewMethodSet(t).Lookup(nil, name) != nil
}

// jsonKind returns the kind of JSON value that a Go type is encoded as.
func jsonKind(t types.Type) string {
	if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer {
		return jsonKind(pointer.Elem()) + "|null"
	}
	switch {
	case types.TypeString(t, nil) == "time.Time":
		return "time"
	case hasMethod(t, "MarshalJSON"):
		return "custom"
	case hasMethod(t, "MarshalText"):
		return "string"
	}

	switch t := t.Underlying().(type) {
	case *types.Struct, *types.Map:
		return "object"
	case *types.Slice:
		return "array"
	case *types.Array:
		return fmt.Sprintf("array[%d]", t.Len())
	case *types.Basic:
		info := t.Info()
		switch {
		case info&types.IsBoolean != 0:
			return "boolean"
		case info&types.IsInteger != 0:
			return "integer"
		case info&types.IsFloat != 0:
			return "number"
		case info&types.IsString != 0:
			return "string"
		}
	}
	return "any"
}
