package session

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"example.com/kernelscope/app/reload"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/sys/files"
)

// maxPipelineFileBytes is far more than a pipeline may have, so that a file which has outgrown the real limit can still be
// backed up.
const maxPipelineFileBytes = 256 << 20

// pipelineFileState follows the workspace's file on disk, so that neither the window's changes nor the disk's overwrite the
// other's.
type pipelineFileState struct {
	watched       []string // The names under which the watcher reports the file.
	conflict      bool     // Both the file and the graph have changed, and the user is being asked which to keep.
	reloadAttempt int      // The Opener's attempt that last reloaded the file.
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// readPipelineFile returns an empty checksum for a file that cannot be read. It does not read a pipe, which might block.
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

// trackPipelineFile records that the workspace agrees with a file of that checksum, and watches the file.
func (o *Opener) trackPipelineFile(sum string) {
	doc := o.deps.Document
	doc.FileSum = sum
	o.file = pipelineFileState{}
	if doc.File == "" {
		return
	}

	var err error
	o.file.watched, err = o.deps.Watcher.Add(doc.File)
	if err != nil {
		o.deps.Messages.Log(err)
	}
}

// changedOnDisk reports whether another program has written the pipeline file. A deleted file does not count, since
// saving then overwrites nothing.
func (o *Opener) changedOnDisk() bool {
	_, sum := readPipelineFile(o.deps.Document.File)
	return sum != "" && sum != o.deps.Document.FileSum
}

// reloadIfChanged reloads the pipeline file if it is among the changed paths, unless the graph has unsaved changes.
// Then the user is asked which version to keep.
func (o *Opener) reloadIfChanged(changed []string) {
	doc := o.deps.Document
	if !reload.Overlaps(o.file.watched, changed) || !doc.Bound() || !o.changedOnDisk() {
		return
	}
	if doc.GraphChanged() {
		o.file.conflict = true
		o.deps.Messages.Warn(fmt.Errorf("%s has changed on disk too; choose which version to keep", doc.File))
		return
	}
	openingAnother := o.busy && o.attempt != o.file.reloadAttempt
	if !openingAnother {
		o.reloadPipelineFile("Loaded " + doc.File + ", which had changed on disk.")
	}
}

// reloadPipelineFile reads the file again, with the flags that it was opened with. If that fails, the workspace stays.
func (o *Opener) reloadPipelineFile(success string) {
	doc := o.deps.Document
	before := doc.PipelineText()
	pipeline := o.origin.Pipeline
	pipeline.File = doc.File
	var old *workspace.Workspace

	o.open(openRequest{
		origin:      workspace.LoadRequest{Pipeline: pipeline},
		invalid:     workspace.ClampToLimits,
		knownInputs: doc.Inputs,
		beforeInstall: func(result openResult) {
			if result.workspace == nil {
				return
			}
			old = doc.Workspace
			o.deps.Messages.Inform(success)
			editedMeanwhile := doc.Bound() && doc.PipelineText() != before
			if editedMeanwhile {
				o.setAside()
			}
		},
		afterInstall: func() { o.keepView(old) },
	})
	o.file.reloadAttempt = o.attempt
}

// keepView goes on showing the frame and the node that the workspace showed before its file was read again. A graph with state
// starts from frame 0.
func (o *Opener) keepView(old *workspace.Workspace) {
	doc := o.deps.Document
	if !old.Bound() {
		return
	}
	viewed := old.Viewed()
	stillExists := doc.NodeNamed(viewed.Name) != nil || slices.Contains(doc.InputNames, viewed.Name)
	if stillExists && viewed.String() != old.Output().String() {
		doc.View(viewed)
	}
	if !slices.ContainsFunc(doc.Chain(), (*workspace.Node).HasState) {
		o.deps.Player.Seek(old.Frame)
	}
}
