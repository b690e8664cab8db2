package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/imagefile"
)

const maxOutputs = 1_000_000

// check refuses, before any work, a job whose outputs cannot all be written.
func (job RenderJob) check() error {
	name := job.Output.Name(job.Frames.First)
	if _, err := imagefile.Depth(name, depth(nil)); err != nil {
		return UsageError{err}
	}
	if job.Frames.Count() > 1 && !job.Output.Numbered() {
		ending := filepath.Ext(name)
		return UsageError{fmt.Errorf("%d frames need a number in the output's name, as in -o %s%%04d%s",
			job.Frames.Count(), name[:len(name)-len(ending)], ending)}
	}
	if len(job.Pipeline.Inputs)+len(job.Pipeline.Kernels) == 0 {
		return UsageError{fmt.Errorf("there is nothing to render into %s; give a picture with -i or a kernel with -k", name)}
	}
	if job.Frames.Count() > maxOutputs {
		return UsageError{fmt.Errorf("%d frames are past the limit of %d a run; split them with --frames A-B", job.Frames.Count(), maxOutputs)}
	}
	var inputs []os.FileInfo
	for _, input := range job.Pipeline.Inputs {
		info, _ := os.Stat(input) // reading it will report a failure
		inputs = append(inputs, info)
	}
	folder := ""
	for frame := job.Frames.First; frame <= job.Frames.Last; frame++ {
		name := job.Output.Name(frame)
		if filepath.Dir(name) != folder {
			folder = filepath.Dir(name)
			if info, err := os.Stat(folder); err != nil || !info.IsDir() {
				return fmt.Errorf("cannot write %s: there is no folder %s; make it first", name, folder)
			}
			if err := unix.Access(folder, unix.W_OK); err != nil {
				return fmt.Errorf("cannot write %s: %w; choose another folder", name, err)
			}
		}
		old, err := os.Stat(name)
		if err != nil {
			continue
		}
		if !old.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is a folder or a device; choose another name", name)
		}
		if i := slices.IndexFunc(inputs, func(in os.FileInfo) bool { return os.SameFile(in, old) }); i >= 0 {
			return UsageError{fmt.Errorf("writing %s would replace the input %s; choose another name", name, job.Pipeline.Inputs[i])}
		}
	}
	return nil
}
