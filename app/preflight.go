package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/sys/files"
)

const maxOutputs = 1_000_000

// outputsFor lists the outputs of one run: the pictures and videos, and then the buffers. file is empty outside a folder job.
func (job *RenderJob) outputsFor(file string) (outputs []*output) {
	for _, pattern := range job.Outputs {
		outputs = append(outputs, newOutput(pattern, file))
	}
	for i, buffer := range job.Buffers {
		o := newOutput(buffer.File, file)
		o.buffer = &job.Buffers[i]
		outputs = append(outputs, o)
	}
	return outputs
}

// check refuses what is wrong whatever the inputs hold.
func (job *RenderJob) check() error {
	outputs := job.outputsFor("")
	if len(outputs) == 0 {
		return UsageError{errors.New("there is nothing to write; name a picture or a video with --output, or a buffer's file with --buffer")}
	}
	for _, o := range outputs {
		if !o.followsInput(job) {
			if err := job.checkEnding(o); err != nil {
				return UsageError{err}
			}
		}
	}
	if p := job.Pipeline; len(p.Inputs)+len(p.Kernels)+len(job.Each) == 0 && p.File == "" {
		return UsageError{fmt.Errorf("there is nothing to render into %s; give a picture with -i, a kernel with -k, or a pipeline file", outputs[0].Name(job.Frames.First))}
	}
	return job.checkOptionsApply(outputs)
}

// followsInput reports whether each file of a folder job gives the output its own ending.
func (o *output) followsInput(job *RenderJob) bool {
	return len(job.Each) > 0 && strings.Contains(string(o.Pattern), "{ext}")
}

// checkOptionsApply refuses a codec or a quality that would do nothing.
func (job *RenderJob) checkOptionsApply(outputs []*output) error {
	takesCodec := false
	takesQuality := false
	for _, o := range outputs {
		format, _ := imagefile.Describe(o.Name(0))
		takesCodec = takesCodec || o.Video() || o.followsInput(job)
		takesQuality = takesQuality || takesCodec || format.Quality
	}
	switch {
	case job.Options.Codec != "" && !takesCodec:
		return UsageError{errors.New("--codec is for a video, and no output is one")}
	case job.Options.Quality != 0 && !takesQuality:
		return UsageError{errors.New("--quality is for JPEG, WebP and video, and no output is one of those")}
	}
	return nil
}

func (job *RenderJob) checkEnding(o *output) error {
	name := o.Name(0)
	if o.buffer == nil {
		return job.Options.check(name)
	}
	if ending := strings.ToLower(filepath.Ext(name)); ending != ".npy" && ending != ".csv" {
		return fmt.Errorf("cannot tell the format in which to write a buffer to %s; end its name in .npy or .csv", name)
	}
	return nil
}

// protect notes the files that a pipeline reads, but for its pictures.
func protect(claims *batch.Claims, p Pipeline, w *Workspace) {
	claims.Protect(p.File)
	for _, n := range w.Nodes {
		claims.Protect(n.source.Depends...)
		for _, entry := range slices.Concat(n.spec.Set, n.tables) { // any value may name a list's file
			claims.Protect(strings.TrimPrefix(entry.Text, "@"), files.Join(n.spec.Folder, strings.TrimPrefix(entry.Text, "@")))
		}
	}
	for _, setting := range p.Flags.Sets {
		claims.Protect(strings.TrimPrefix(setting.Value, "@"))
	}
}

// claim refuses, before any work, outputs that cannot be written or would harm a file, and notes those that are there.
func (e *errand) claim(w *Workspace, each []string) error {
	claims := batch.NewClaims(len(e.job.Each) > 0)
	claims.Protect(each...)
	protect(claims, e.job.Pipeline, w)
	for i, r := range e.runs {
		for n, s := range r.sources {
			if s != nil && (i == 0 || n == 0) {
				claims.Protect(s.Files()...)
			}
		}
	}
	if e.job.Trace != "" {
		if _, err := claims.Claim(e.job.Trace, "the trace"); err != nil {
			return clashAsMisuse(err)
		}
	}
	for _, r := range e.runs {
		if r.outcome != nil {
			continue
		}
		if err := r.claim(claims, e.job.SkipExisting); err != nil {
			return clashAsMisuse(err)
		}
	}
	e.claims = claims
	return claims.MakeFolders()
}

func clashAsMisuse(err error) error {
	if _, clash := errors.AsType[batch.Clash](err); clash {
		return UsageError{err}
	}
	return err
}

func (r *run) claim(claims *batch.Claims, skipping bool) error {
	failed := r.failed()
	existing := map[string]bool{}
	for n, o := range r.outputs {
		owner := cmp.Or(r.file, fmt.Sprintf("output %d", n+1))
		for frame := r.frames.First; frame <= r.frames.Last && (!failed || !o.Numbered()); frame++ {
			done, err := claims.Claim(o.Name(frame), owner)
			if err != nil {
				return err
			}
			if done && skipping && !r.earlier.wrote[writtenFile{n, frame}] {
				existing[o.Name(frame)] = true
			}
			if !o.Numbered() {
				break
			}
		}
	}
	r.existing = existing
	if !failed {
		r.countFrames()
	}
	return nil
}
