package difference

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// FrameLayer names one layer of one frame.
type FrameLayer struct {
	Frame int
	Layer string // empty for the picture of a file that has one layer
}

// LayerDifference is the result for one layer that differs.
type LayerDifference struct {
	FrameLayer
	Result
}

// Report describes how two files differ.
type Report struct {
	Result                // the errors over everything that both files have
	Worst      FrameLayer // the layer with the largest error
	Frames     int        // the number of frames that were compared
	Findings   []LayerDifference
	Mismatches []string // a sentence for each frame count, channel or size that only one file has

	// A and B are the frames whose pictures differ most, or the first frames if none differ.
	A, B         *pixel.Image
	pictureError float64 // the largest error between A and B
}

// Files compares every frame, part, layer and band of two files, in their exact samples. Metadata does not count.
func Files(pathA, pathB string) (*Report, error) {
	// Two files with premultiplied alpha are compared as they are stored. Otherwise both sides need straight alpha.
	paths := [2]string{pathA, pathB}
	r := &Report{Result: Result{Channel: "r"}}
	files, err := openBoth(imagefile.Reader{KeepPremultiplied: true}, paths)
	if err != nil {
		return nil, err
	}

	r.Frames = min(files[0].Frames, files[1].Frames)
	if files[0].Frames != files[1].Frames {
		r.addMismatch("the number of frames is %d in %s, and %d in %s", files[0].Frames, pathA, files[1].Frames, pathB)
	}

	for frame := range r.Frames {
		a, errA := files[0].Frame(frame)
		b, errB := files[1].Frame(frame)
		if err := cmp.Or(errA, errB); err != nil {
			return nil, err
		}
		if imagefile.Premultiplied(a) != imagefile.Premultiplied(b) {
			a = imagefile.Unpremultiplied(a)
			b = imagefile.Unpremultiplied(b)
		}

		if a.Size != b.Size && frame > 0 {
			r.addMismatch("frame %d is %v in %s, and %v in %s", frame, a.Size, pathA, b.Size, pathB)
			continue
		}
		if err := r.addPicture(frame, a, b); err != nil {
			return nil, fmt.Errorf("cannot compare %s and %s: %w", pathA, pathB, err)
		}
		r.addOtherLayers(frame, a, b, paths)
	}
	return r, nil
}

func openBoth(reader imagefile.Reader, paths [2]string) (files [2]*imagefile.File, err error) {
	for i, path := range paths {
		files[i], err = reader.Open(path)
		if err != nil {
			return files, err
		}
	}
	return files, nil
}

func (r *Report) addMismatch(format string, values ...any) {
	r.Mismatches = remark.Add(r.Mismatches, fmt.Sprintf(format, values...))
}

func (r *Report) addLayer(place FrameLayer, result Result) {
	if r.add(result) {
		r.Worst = place
	}
	if result.Differing > 0 {
		r.Findings = append(r.Findings, LayerDifference{place, result})
	}
}

func (r *Report) addPicture(frame int, a, b *pixel.Image) error {
	result, err := Measure(a, b)
	if err != nil {
		return err
	}
	if r.A == nil || result.Max > r.pictureError {
		r.A = a
		r.B = b
		r.pictureError = result.Max
	}

	_, nameA := imagefile.Layers(a)
	_, nameB := imagefile.Layers(b)
	r.addLayer(FrameLayer{frame, cmp.Or(nameA, nameB)}, result)
	return nil
}

// addOtherLayers compares the channels that are not part of the pictures, pairing them by name.
func (r *Report) addOtherLayers(frame int, a, b *pixel.Image, paths [2]string) {
	_, layersA := imagefile.Channels(a)
	_, layersB := imagefile.Channels(b)
	unpaired := map[string][]*imagefile.Channel{} // Channels of different parts may still share a name.
	for _, l := range layersB {
		for i, c := range l.Channels {
			unpaired[c.Name] = append(unpaired[c.Name], &l.Channels[i])
		}
	}

	var only [2][]string
	for _, l := range layersA {
		var pairs []channelPair
		for i, c := range l.Channels {
			if len(unpaired[c.Name]) == 0 {
				only[0] = append(only[0], c.Name)
				continue
			}
			pairs = append(pairs, channelPair{c.Name, &l.Channels[i], unpaired[c.Name][0]})
			unpaired[c.Name] = unpaired[c.Name][1:]
		}
		if pairs != nil {
			r.addLayer(FrameLayer{frame, l.Name}, measure(pairs, windows(pairs)))
		}
	}

	for _, l := range layersB {
		for _, c := range l.Channels {
			if len(unpaired[c.Name]) > 0 {
				only[1] = append(only[1], c.Name)
			}
		}
	}
	for i, names := range only {
		if len(names) > 0 {
			r.addMismatch("only %s has %s", paths[i], strings.Join(names, ", "))
		}
	}
}
