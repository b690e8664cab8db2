package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/sys/files"
)

// SavePipeline saves the graph, and with it any unsaved source. It reports whether it has.
// If the pipeline's own file has changed on disk, it saves nothing and waits for ResolvePipeline.
func (v *Viewer) SavePipeline(path string) bool {
	w := v.workspace
	if !w.explicit {
		v.warn(errors.New("the pipeline can be saved once its kernels have built"))
		return false
	}
	if w.file != "" && files.Canonical(path) == files.Canonical(w.file) && v.pipelineChangedOnDisk() {
		v.pipelineFile.conflict = true
		v.warn(fmt.Errorf("%s has changed on disk; choose which version to keep", path))
		return false
	}
	return v.writePipeline(path, func(old []byte) (note string, err error) {
		if !handWritten(path, old) {
			return "", nil
		}
		kept, err := files.KeepBeside(path, "before", old)
		return "; the hand-written version is in " + kept, err
	})
}

// writePipeline first gives keepOld what the file holds. Its note ends the message.
func (v *Viewer) writePipeline(path string, keepOld func(old []byte) (note string, err error)) bool {
	if !v.saveSheets(filepath.Dir(path)) {
		return false
	}
	text, err := v.pipelineText(path)
	note := ""
	if err == nil {
		old, _ := readPipelineFile(path)
		note, err = keepOld(old)
	}
	if err == nil {
		err = files.WriteBytes(path, text)
	}
	if err != nil {
		v.warn(err)
		return false
	}

	v.workspace.file = path
	v.opening.origins = origins{Pipeline: Pipeline{File: path}} // the file now holds what the flags gave
	v.journal.saved = v.workspace.fingerprint()
	v.journal.modified = false
	v.followPipelineFile(checksum(text))
	v.changed()
	v.remember(path)
	v.tell("Saved " + path + note)
	return true
}

// pipelineText is the graph as a file at that path would hold it. It writes the samples that the graph uses beside that file.
func (v *Viewer) pipelineText(path string) ([]byte, error) {
	folder := filepath.Dir(path)
	d := v.standpoint(v.workspace.document())
	if err := bringSamples(d, folder); err != nil {
		return nil, err
	}
	text := d.Text(folder)
	if strings.ContainsRune(text, utf8.RuneError) {
		return nil, fmt.Errorf("cannot save %s: the name of a file in it is not UTF-8, which TOML cannot hold; rename that file", path)
	}
	return []byte(text), nil
}

// handWritten reports whether a file has something, such as a comment, that saving would not put back.
func handWritten(path string, data []byte) bool {
	d, err := pipelinefile.Parse(path, data)
	if err != nil {
		return len(data) > 0
	}
	for _, n := range d.Nodes {
		for i, e := range n.Set {
			if file, isFile := strings.CutPrefix(e.Text, "@"); isFile && !filepath.IsAbs(file) {
				n.Set[i].Text = "@" + files.Join(n.Folder, file)
			}
		}
	}
	return d.Text(filepath.Dir(path)) != string(data)
}
