package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/batch"
	"example.com/kernelscope/internal/files"
	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/video"
)

const maxOutputs = 1_000_000

func (job *RenderJob) outputs() []frames.Pattern {
	return slices.Concat([]frames.Pattern{job.Output}, job.More)
}

// check refuses what is wrong whatever the inputs hold.
func (job *RenderJob) check() error {
	for _, output := range job.outputs() {
		if !strings.Contains(string(output), "{ext}") || len(job.Each) == 0 {
			if err := job.checkEnding(output.Name(0)); err != nil {
				return UsageError{err}
			}
		}
	}
	if p := job.Pipeline; len(p.Inputs)+len(p.Kernels)+len(job.Each) == 0 && p.File == "" {
		return UsageError{fmt.Errorf("there is nothing to render into %s; give a picture with -i, a kernel with -k, or a pipeline file", job.Output.Name(job.Frames.First))}
	}
	return nil
}

func (job *RenderJob) checkEnding(name string) error {
	held, err := outputFormat(name, cmp.Or(job.Depth, pixel.RGBA8))
	if err != nil {
		return fmt.Errorf("%w, or for a video in %s", err, video.Endings)
	}
	if job.Depth != (pixel.Format{}) && held != job.Depth {
		return fmt.Errorf("%s cannot hold --depth %s", name, strings.TrimPrefix(job.Depth.String(), "rgba"))
	}
	return nil
}

// outputFormat is the format in which a file of that name best keeps pixels that are now in format have.
func outputFormat(name string, have pixel.Format) (pixel.Format, error) {
	if video.Named(name) {
		return integerDepth(have), nil
	}
	return imagefile.Depth(name, have)
}

// checkCount refuses frames that the run's outputs cannot take.
func (r *run) checkCount() error {
	for _, o := range r.outputs {
		name := o.Name(r.frames.First)
		switch count, ending := r.frames.Count(), filepath.Ext(name); {
		case o.Video() && o.Numbered():
			return fmt.Errorf("a video takes all frames, so %s needs no number", o.Pattern)
		case o.Video():
		case count > 1 && !o.Numbered():
			return fmt.Errorf("%d frames need a number in the output's name, as in -o %s%%04d%s, or a video's ending; --frames 1 renders the first alone",
				count, strings.TrimSuffix(string(o.Pattern), ending), ending)
		case count > maxOutputs:
			return fmt.Errorf("%d frames are past the limit of %d a run; split them with --frames A-B", count, maxOutputs)
		}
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
	for _, setting := range p.Settings {
		_, value, _ := strings.Cut(setting, "=")
		claims.Protect(strings.TrimPrefix(value, "@"))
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
	failed, existing := r.failure() != nil, map[string]bool{}
	for n, o := range r.outputs {
		owner := cmp.Or(r.file, fmt.Sprintf("output %d", n+1))
		for frame := r.frames.First; frame <= r.frames.Last && (!failed || !o.Numbered()); frame++ {
			exists, err := claims.Claim(o.Name(frame), owner)
			if err != nil {
				return err
			}
			if exists && skipping {
				existing[o.Name(frame)] = true
			}
			if !o.Numbered() {
				break
			}
		}
	}
	r.existing, r.count = existing, r.frames.Count()
	for frame := r.frames.First; frame <= r.frames.Last && len(existing) > 0; frame++ {
		if !r.shows(frame) {
			r.count--
		}
	}
	return nil
}
