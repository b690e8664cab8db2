package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// ImportShadertoy writes an export of Shadertoy's into a folder, as a pipeline file with a source file for each pass. It
// writes nothing if one of those files is there already.
func ImportShadertoy(export, folder string) (pipeline string, notes []string, err error) {
	t, err := readShadertoyPipeline(export, source.Options{})
	if err != nil {
		return "", nil, err
	}

	texts := map[string]string{}
	for i, pass := range t.export.Passes {
		node := &t.Nodes[i]
		node.Kernel.Text = filepath.Join(folder, pass.File())
		texts[node.Kernel.Text] = pass.Code
		if node.Build.Common != "" {
			node.Build.Common = filepath.Join(folder, shadertoy.CommonFile)
			texts[node.Build.Common] = t.export.Common
		}
	}
	pipeline = filepath.Join(folder, "pipeline.toml")
	texts[pipeline] = t.Text(folder)

	for i, picture := range t.missingPictures() {
		t.notes = append(t.notes, fmt.Sprintf("%s; give the input %s a file in %s, or with -i", picture, t.Inputs[i].Name, pipeline))
	}
	return pipeline, t.notes, writeNewFiles(folder, texts)
}

// writeNewFiles makes a folder, and writes texts into it by their paths.
func writeNewFiles(folder string, texts map[string]string) error {
	paths := slices.Sorted(maps.Keys(texts))
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s is there already, so nothing was written; choose another folder", path)
		}
	}

	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", folder, err)
	}
	for _, path := range paths {
		if err := files.WriteBytes(path, []byte(texts[path])); err != nil {
			return err
		}
	}
	return nil
}
