package headless

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/media/batch"
)

// claimOutputs refuses outputs that cannot be written, or that would overwrite an input or each other. It notes which outputs
// exist already, and makes the folders.
func (s *jobState) claimOutputs(w *workspace.Workspace, eachFiles []string) error {
	claims := batch.NewOutputChecker(len(s.job.Each) > 0)
	claims.Protect(eachFiles...)
	claims.Protect(w.FilesRead()...)
	for i, t := range s.tasks {
		for input, source := range t.sources {
			isShared := i > 0 && input > 0 // The first task has protected it.
			if source != nil && !isShared {
				claims.Protect(source.Files()...)
			}
		}
	}

	if s.job.Trace != "" {
		if _, err := claims.Claim(s.job.Trace, "the trace"); err != nil {
			return ClashAsUsageError(err)
		}
	}
	for _, t := range s.tasks {
		if t.outcome != nil {
			continue
		}
		if err := t.claimOutputs(claims, s.job.SkipExisting); err != nil {
			return ClashAsUsageError(err)
		}
	}
	s.claims = claims
	return claims.MakeFolders()
}

// ClashAsUsageError marks an output that would overwrite an input or another output as the user's mistake.
func ClashAsUsageError(err error) error {
	if _, isClash := errors.AsType[batch.OverwriteError](err); isClash {
		return workspace.UsageError{Err: err}
	}
	return err
}

func (t *task) claimOutputs(claims *batch.OutputChecker, skipExisting bool) error {
	failed := t.failed()
	t.existing = map[string]bool{}
	for n, o := range t.outputs {
		owner := cmp.Or(t.file, fmt.Sprintf("output %d", n+1))
		last := t.frames.First
		if o.Numbered() {
			if failed { // The task's frames are not known.
				continue
			}
			last = t.frames.Last
		}

		for frame := t.frames.First; frame <= min(last, t.frames.Last); frame++ {
			exists, err := claims.Claim(o.Name(frame), owner)
			if err != nil {
				return err
			}
			if exists && skipExisting && !t.earlier.wrote[writtenFile{n, frame}] {
				t.existing[o.Name(frame)] = true
			}
		}
	}

	if !failed {
		t.countFrames()
	}
	return nil
}
