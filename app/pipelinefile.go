package app

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/sys/files"
)

// maxPipelineFileBytes is far more than a pipeline may have, so that a file which has outgrown that limit is still kept.
const maxPipelineFileBytes = 256 << 20

// pipelineFile follows the workspace's file on disk, so that neither side's changes overwrite the other's.
type pipelineFile struct {
	sum      string   // of the file when the window last read or wrote it
	watched  []string // the names under which the watcher reports it
	conflict bool     // a save has found it changed

	reloadAttempt int // the opening that last read it again
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// readPipelineFile gives an empty checksum for a file that cannot be read, and does not wait for a pipe.
func readPipelineFile(path string) (data []byte, sum string) {
	if path == "" || files.IsSpecial(path) {
		return nil, ""
	}
	data, err := files.Read(path, maxPipelineFileBytes)
	if err != nil {
		return nil, ""
	}
	return data, checksum(data)
}

// followPipelineFile notes that the workspace is in step with a file of that checksum.
func (v *Viewer) followPipelineFile(sum string) {
	v.pipelineFile = pipelineFile{sum: sum}
	if v.workspace.file == "" {
		return
	}
	var err error
	v.pipelineFile.watched, err = v.reloads.watcher.add([]string{v.workspace.file})
	if err != nil {
		v.job.Problem(err)
	}
}

// pipelineChangedOnDisk is false for a file that has gone, since saving then overwrites nothing.
func (v *Viewer) pipelineChangedOnDisk() bool {
	_, sum := readPipelineFile(v.workspace.file)
	return sum != "" && sum != v.pipelineFile.sum
}

// rereadPipeline loads the pipeline's file if it is among the changed paths, unless the graph has changes of its own.
func (v *Viewer) rereadPipeline(changed []string) {
	touched := slices.ContainsFunc(v.pipelineFile.watched, func(name string) bool { return slices.Contains(changed, name) })
	if !touched || !v.workspace.explicit || !v.pipelineChangedOnDisk() {
		return
	}
	if v.graphChanged() {
		v.warn(fmt.Errorf("%s has changed on disk too; saving will ask which version to keep", v.workspace.file))
		return
	}
	if v.opening.busy && v.opening.attempt != v.pipelineFile.reloadAttempt {
		return // another workspace is on its way
	}
	v.reloadPipeline("Loaded " + v.workspace.file + ", which had changed on disk.")
}

// reloadPipeline reads the file again, under the flags that it was opened with. If that fails, the workspace stays.
func (v *Viewer) reloadPipeline(success string) {
	asked := v.opening.origins.Pipeline
	before := v.workspace.fingerprint()
	asked.File = v.workspace.file
	v.attemptOpening(origins{Pipeline: asked}, false, v.workspace.Inputs, func(got opened) {
		if got.workspace == nil {
			return
		}
		v.tell(success)
		if v.workspace.explicit && v.workspace.fingerprint() != before { // it was changed while the file loaded
			v.setAside()
		}
	})
	v.pipelineFile.reloadAttempt = v.opening.attempt
}

// ConflictChoice is the version of a pipeline that the user chooses when the window's and the disk's differ.
type ConflictChoice int

// The choices.
const (
	DecideLater ConflictChoice = iota // as they are; the next save asks again
	KeepWindowVersion
	KeepDiskVersion
)

// ResolvePipeline ends a Status.Conflict. The version that loses is saved beside the file.
func (v *Viewer) ResolvePipeline(keep ConflictChoice) {
	if !v.pipelineFile.conflict {
		return
	}
	v.pipelineFile.conflict = false
	v.redraw()

	path := v.workspace.file
	switch keep {
	case DecideLater:
	case KeepWindowVersion:
		v.writePipeline(path, func(old []byte) (note string, err error) {
			if old == nil {
				return "", nil
			}
			kept, err := files.KeepBeside(path, "disk", old)
			return "; the other version is in " + kept, err
		})
	case KeepDiskVersion:
		text, err := v.pipelineText(path)
		kept := ""
		if err == nil {
			kept, err = files.KeepBeside(path, "editor", text)
		}
		if err != nil {
			v.warn(err)
			return
		}
		v.reloadPipeline("The other version is in " + kept)
	}
}
