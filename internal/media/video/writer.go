package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
	"example.com/kernelscope/internal/sys/files"
)

// Writer encodes a video file, which appears either complete or not at all. Any error discards the file.
type Writer struct {
	path      string
	ctx       context.Context
	job       *encodeJob
	file      *files.PendingFile
	ffmpeg    *process // nil for Y4M
	written   int      // how many frames have been written
	end       int64    // the end of the last frame written, in the schedule's ticks
	alphaLost bool     // the frames or their source have alpha, and the file does not
	err       error    // why the Writer is closed; nil while it is open
}

// Create starts a video file in the format that its extension names.
func Create(ctx context.Context, path string, s OutputSpec) (*Writer, error) {
	w := &Writer{path: path, ctx: ctx}
	var err error
	w.job, err = newEncodeJob(ctx, path, s)
	if err != nil {
		return nil, w.failure(err)
	}
	w.file, err = files.NewPendingFile(path)
	if err != nil {
		return nil, err
	}
	if err := w.start(); err != nil {
		w.file.Discard()
		return nil, w.failure(err)
	}

	// A GIF always decodes with alpha, even if it uses none, so only its frames can tell whether alpha is lost.
	sourceHasAlpha := s.Source != nil && s.Source.layout.Alpha && s.Source.demuxer != "gif"
	w.alphaLost = w.job.opaque && s.Alpha != AlphaDrop && sourceHasAlpha
	return w, nil
}

// start starts ffmpeg, unless the format needs none, and gives it the files that its command line names.
func (w *Writer) start() (err error) {
	if w.job.isY4M() {
		return nil
	}

	inherited := make([]*os.File, firstTextFile)
	inherited[outputFile] = w.file.File
	if w.job.readsSource {
		source, err := w.job.Source.openFile()
		if err != nil {
			return fmt.Errorf("cannot read the other streams of %s: %w", w.job.Source.Path, err)
		}
		defer source.Close()
		inherited[sourceFile] = source
	}
	for _, text := range w.job.texts {
		f, err := memoryFile(text)
		if err != nil {
			return err
		}
		defer f.Close()
		inherited = append(inherited, f)
	}

	w.ffmpeg, err = startProcess(w.ctx, "ffmpeg", w.job.arguments(), toChild, inherited...)
	return err
}

func (w *Writer) failure(err error) error { return fmt.Errorf("cannot write %s: %w", w.path, err) }

// Warnings returns what the file does not keep. Call it after the frames have been written, since only Write notices
// alpha that the source did not have.
func (w *Writer) Warnings() []string {
	warnings := slices.Clone(w.job.warnings)
	switch {
	case !w.alphaLost:
	case w.job.container.muxer == "mp4" || w.job.isY4M():
		warnings = append(warnings, "alpha is lost, as this video has no place for it")
	case w.job.Alpha == AlphaKeep || w.job.Codec != "" || w.job.Quality != 0:
		warnings = append(warnings, "alpha is lost; it needs --alpha keep, and --codec ffv1, png, prores or vp9")
	default:
		warnings = append(warnings, "alpha is lost; add --alpha keep")
	}
	return warnings
}

// KeepsAlpha reports whether the file stores alpha. If it does not, Write ignores alpha and leaves the colours unchanged.
func (w *Writer) KeepsAlpha() bool { return !w.job.opaque }

// Write adds a frame. The caller may reuse the picture as soon as Write returns.
func (w *Writer) Write(m *pixel.Image) error {
	if w.err == nil {
		if err := w.write(m); err != nil {
			w.close(fmt.Errorf("cannot write frame %d of %s: %w", w.job.First+w.written, w.path, err))
		}
	}
	return w.err
}

func (w *Writer) write(m *pixel.Image) error {
	j := w.job
	if err := cmp.Or(w.ctx.Err(), checkPicture(m, j.Size, j.Format)); err != nil {
		return err
	}
	if j.Count > 0 && w.written == j.Count {
		return fmt.Errorf("only %d frames were planned", j.Count)
	}

	data := w.convert(m)
	if j.isY4M() {
		return w.writeY4M(data)
	}
	if err := w.ffmpeg.loggedError(); err != nil {
		return err
	}

	var header []byte
	if w.written == 0 {
		header = streamHeader(j.Size, j.fourCC, ticks(inverse(j.schedule.rate), nanosecond), j.pipedColour)
	}
	from, to := j.schedule.span(w.written, w.end)
	header = append(header, frameHeader(j.schedule.nanoseconds(from), j.schedule.nanoseconds(to-from), len(data))...)

	for _, part := range [][]byte{header, data} {
		if _, err := w.ffmpeg.pipe.Write(part); err != nil {
			return cmp.Or(w.ffmpeg.wait(), errors.New("ffmpeg ended early"))
		}
	}
	w.written++
	w.end = to
	return nil
}

// convert returns a frame in the format of the pipe, and records whether alpha is lost.
func (w *Writer) convert(m *pixel.Image) []byte {
	j := w.job
	if j.planes != nil {
		hasAlpha := j.planes.FromRGB(m)
		w.alphaLost = w.alphaLost || j.opaque && hasAlpha
		return j.planes.Data
	}

	if j.quantized != nil {
		yuv.Quantize(j.quantized, m)
		m = j.quantized
	}
	w.alphaLost = w.alphaLost || j.opaque && isTranslucent(m)
	return m.Pix
}

// isTranslucent reports whether any pixel of an RGBA8 or RGBA16 picture is not opaque. It checks only the high byte of
// alpha, which is a pixel's last byte.
func isTranslucent(m *pixel.Image) bool {
	step := m.Format.Bytes()
	for i := step - 1; i < len(m.Pix); i += step {
		if m.Pix[i] != 0xff {
			return true
		}
	}
	return false
}

// Finish waits for ffmpeg, checks its output, and only then gives the file its name.
func (w *Writer) Finish() error {
	if w.err != nil {
		return w.err
	}
	if err := w.finish(); err != nil {
		w.close(w.failure(err))
		return w.err
	}
	defer w.Abort()
	return w.file.Commit()
}

func (w *Writer) finish() error {
	switch {
	case w.ctx.Err() != nil:
		return w.ctx.Err()
	case w.written == 0:
		return errors.New("there are no frames")
	case w.written < w.job.Count:
		return fmt.Errorf("only %d of its %d frames came", w.written, w.job.Count)
	case w.job.isY4M():
		return nil
	}

	_ = w.ffmpeg.pipe.Close()
	if err := w.ffmpeg.wait(); err != nil {
		return err
	}
	if err := appendXMP(w.file.File, w.job.xmp); err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	}
	// Some file systems report a full disk only when the file is synced.
	if err := w.file.Sync(); err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	}
	return w.checkFrameCount()
}

// checkFrameCount has ffprobe count the frames in the finished file.
func (w *Writer) checkFrameCount() error {
	stored := 0
	count := func(e indexEntry) {
		if !e.hidden {
			stored++
		}
	}
	err := listEntries(w.ctx, w.file.File, "0", count, "-show_entries", "packet=flags")
	switch {
	case err != nil:
		return fmt.Errorf("cannot check what ffmpeg wrote: %w", err)
	case stored != w.written:
		return fmt.Errorf("ffmpeg stored %d of the %d frames; the disk may be full", stored, w.written)
	}
	return nil
}

// Abort kills ffmpeg and discards the file. It does nothing after Finish.
func (w *Writer) Abort() { w.close(w.failure(os.ErrClosed)) }

// close kills ffmpeg and discards the file, unless the Writer is already closed. Later calls fail with why.
func (w *Writer) close(why error) {
	if w.err == nil {
		w.err = why
		if w.ffmpeg != nil {
			w.ffmpeg.stop()
		}
		w.file.Discard()
	}
}
