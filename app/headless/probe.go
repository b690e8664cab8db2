package headless

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/source"
)

// probeSeparator is what stands between the FILE and the EXPRESSION of FILE:LINE=EXPRESSION.
var probeSeparator = regexp.MustCompile(`:([0-9]{1,9}) *=`)

// probeReadings returns each way to read a text as FILE:LINE=EXPRESSION. There may be several, since both a file's name and
// an expression may hold colons and equals signs.
func probeReadings(text string) (readings []kerneldebug.Expression, err error) {
	for _, at := range probeSeparator.FindAllStringSubmatchIndex(text, -1) {
		line, _ := strconv.Atoi(text[at[2]:at[3]])
		reading := kerneldebug.Expression{Path: text[:at[0]], Line: line, Text: strings.TrimSpace(text[at[1]:])}
		if reading.Path != "" && reading.Text != "" {
			readings = append(readings, reading)
		}
	}
	if readings == nil {
		return nil, fmt.Errorf("--probe %s: write FILE:LINE=EXPRESSION, as in my.cl:12=sum/n", text)
	}
	return readings, nil
}

// nodeProbe is a probe in the source of one node.
type nodeProbe struct {
	place      int // The node's place in the chain.
	expression kerneldebug.Expression
}

// locateProbe returns the probe for each of the nodes at those places whose source holds the probe's file.
func locateProbe(w *workspace.Workspace, places []int, text string) ([]nodeProbe, error) {
	readings, err := probeReadings(text)
	if err != nil {
		return nil, workspace.UsageError{Err: err}
	}
	chain := w.Chain()
	var all []source.File
	for _, place := range places {
		for _, file := range chain[place].Source.Files {
			if file.Path != source.DefinesFile && !slices.ContainsFunc(all, sameFileAs(file)) {
				all = append(all, file)
			}
		}
	}

	for _, reading := range readings {
		matches := filesNamed(all, reading.Path)
		if len(matches) == 0 {
			continue
		}
		if len(matches) > 1 {
			return nil, usageErrorf("--probe: several files are named %s; give the path of one of: %s", reading.Path, joinPaths(matches))
		}
		lines := matches[0].LineCount()
		if reading.Line < 1 || reading.Line > lines {
			return nil, usageErrorf("--probe: there is no line %d in %s, which has lines 1 to %d", reading.Line, matches[0].Path, lines)
		}
		return probesIn(chain, places, matches[0], reading), nil
	}
	return nil, usageErrorf("--probe: there is no file %s among the sources, which are: %s", readings[0].Path, joinPaths(all))
}

// probesIn gives an expression the path by which each node knows the file. It leaves out the nodes without the file.
func probesIn(chain []*workspace.Node, places []int, file source.File, expression kerneldebug.Expression) (probes []nodeProbe) {
	for _, place := range places {
		files := chain[place].Source.Files
		if i := slices.IndexFunc(files, sameFileAs(file)); i >= 0 {
			expression.Path = files[i].Path
			probes = append(probes, nodeProbe{place, expression})
		}
	}
	return probes
}

func sameFileAs(file source.File) func(source.File) bool {
	key := workspace.SourceKey(file.Path)
	return func(other source.File) bool { return workspace.SourceKey(other.Path) == key }
}

// filesNamed returns the file at a path, or else the files whose paths end in that path. A built-in goes by its name, with or
// without .cl.
func filesNamed(all []source.File, path string) (matches []source.File) {
	if i := slices.IndexFunc(all, sameFileAs(source.File{Path: path})); i >= 0 {
		return all[i : i+1]
	}
	for _, file := range all {
		isBuiltIn := file.Path == source.BuiltInPrefix+path || file.Path+".cl" == source.BuiltInPrefix+path
		if isBuiltIn || strings.HasSuffix("/"+file.Path, "/"+filepath.Clean(path)) {
			matches = append(matches, file)
		}
	}
	return matches
}

func joinPaths(files []source.File) string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, ", ")
}
