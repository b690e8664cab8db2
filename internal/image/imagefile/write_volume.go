package imagefile

import (
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/remark"
)

// splitVolume returns a volume's slices, and a writer that gives them all the same channels.
func (w Writer) splitVolume(volume *pixel.Image) (Writer, []*pixel.Image) {
	whole := *volume
	whole.SourceInfo = withoutLayers(volume)
	whole.SourceInfo.Grey = whole.SourceInfo.Grey && isGrey(volume)
	w.keepsAlpha = w.keepsAlpha || !volume.Opaque()

	stored := w.fittingChannels(&whole)
	var pictures []*pixel.Image
	for z := range volume.Size.D {
		picture := whole.Slice(z)
		if stored != nil {
			e := *extrasOf(picture)
			e.channels = stored[min(z, len(stored)-1)]
			picture.SourceInfo.Extras = &e
		}
		pictures = append(pictures, picture)
	}
	return w, pictures
}

// fittingChannels returns the channels of each slice that was read, from which unchanged doubles and wide integers come back
// exactly. It returns nil if any slice of the volume no longer fits those channels.
func (w Writer) fittingChannels(volume *pixel.Image) []*fileChannels {
	stored := extrasOf(volume).sliceChannels
	if stored == nil {
		return nil
	}
	job := encodeJob{picture: volume, source: &extras{channels: stored[0]}, grey: volume.SourceInfo.Grey, opaque: !w.keepsAlpha}
	if !job.fitsLayer() {
		return nil
	}
	return stored
}

// writeVolume is Write for a volume.
func (w Writer) writeVolume(c *codec, path string, volume *pixel.Image) (notes []string, err error) {
	switch {
	case c.Name == nameNumPy:
		return w.writeVolumeAsArray(c, path, volume)
	case c.Volumes:
		w.Frames = volume.Size.D
		pages, err := w.Create(path, 0)
		if err != nil {
			return nil, err
		}
		defer pages.Abort()
		if err := pages.Add(volume, 0); err != nil {
			return nil, err
		}
		return pages.Close()
	}

	mosaic, err := volume.Mosaic()
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; %s", path, err, volumeAdvice)
	}
	notes, err = w.Write(path, mosaic)
	return remark.Add(notes, MosaicNote(c.Name, volume.Size)...), err
}

const volumeAdvice = "a .npy or a .tif keeps it a volume, and so does a name such as slice%04d.png"

// MosaicNote tells the user that an output has got a mosaic in place of a volume. It is empty for a single slice.
func MosaicNote(output string, size pixel.Size) []string {
	if size.D < 2 {
		return nil
	}
	return []string{fmt.Sprintf("%s holds no volume, so it has the %d slices side by side, row after row; %s", output, size.D, volumeAdvice)}
}

func (w Writer) writeVolumeAsArray(c *codec, path string, volume *pixel.Image) (notes []string, err error) {
	w, pictures := w.splitVolume(volume)
	var jobs []*encodeJob
	for _, picture := range pictures {
		job, err := w.prepare(c, picture, 1)
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}
		jobs = append(jobs, job)
	}
	if err := files.Write(path, func(file io.Writer) error { return encodeNPYSlices(file, jobs, []int{len(jobs)}) }); err != nil {
		return nil, err
	}
	for _, job := range jobs {
		notes = remark.Add(notes, job.notes...)
	}
	return notes, nil
}

// WriteSlices saves each slice of a volume in a file of its own. It writes the first slice last, so a sequence that has its
// first file is whole.
func (w Writer) WriteSlices(pathOf func(z int) string, volume *pixel.Image) (notes []string, err error) {
	w, pictures := w.splitVolume(volume)
	for z, picture := range slices.Backward(pictures) {
		more, err := w.Write(pathOf(z), picture)
		if err != nil {
			return nil, err
		}
		notes = remark.Add(notes, more...)
	}
	return notes, nil
}

// addVolume appends a page for each slice, or in a format without pages one frame with a mosaic.
func (a *AnimationWriter) addVolume(volume *pixel.Image, duration time.Duration) error {
	if !a.codec.Volumes {
		mosaic, err := volume.Mosaic()
		if err != nil {
			return a.wrapError(err)
		}
		a.notes = remark.Add(a.notes, MosaicNote(a.codec.Name, volume.Size)...)
		return a.Add(mosaic, duration)
	}

	var pictures []*pixel.Image
	a.writer, pictures = a.writer.splitVolume(volume)
	for _, picture := range pictures {
		if err := a.Add(picture, duration); err != nil {
			return err
		}
	}
	return nil
}
