// Package api holds the record of what has been released, and the tests that compare the code with it. go.txt has
// the Go libraries, json.txt the JSON documents, and flags.txt the command line, which a test of cmd/viewer checks.
package api

import (
	"encoding/json"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

const module = "example.com/kernelscope/"

// listedPackage is a package as go list describes it.
type listedPackage struct {
	ImportPath, Dir   string
	Export            string // the file with the compiled package's exported types
	GoFiles, CgoFiles []string
}

// listPackages compiles the module, and returns its packages and all their dependencies by import path.
func listPackages(t *testing.T) map[string]listedPackage {
	t.Helper()
	packages := map[string]listedPackage{}
	out := json.NewDecoder(testkit.Run(t, testkit.Root(t), "go", "list", "-json", "-export", "-deps", "./..."))
	for out.More() {
		var p listedPackage
		testkit.Must(t, out.Decode(&p))
		packages[p.ImportPath] = p
	}
	return packages
}

// newImporter returns an importer that reads the types of the compiled packages.
func newImporter(packages map[string]listedPackage) types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(packages[path].Export)
	})
}
