package imagefile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/memory"
)

// StackSlices decodes that many pictures on all cores, and stacks them into a volume. The volume takes its description from
// the first picture. name is the file or the sequence, for errors.
func StackSlices(name string, depth int, decode func(z int) (*pixel.Image, error)) (*pixel.Image, error) {
	first, err := decode(0)
	if err != nil {
		return nil, err
	}
	size := pixel.Size{W: first.Size.W, H: first.Size.H, D: depth}
	if err := checkVolumeFits(size, first.Format); err != nil {
		return nil, fmt.Errorf("cannot read %s as a volume: %w", name, err)
	}

	volume := pixel.NewImage(size, first.Format)
	volume.SourceInfo = withoutLayers(first)

	grey := make([]bool, depth)
	channels := make([]*fileChannels, depth)
	errs := make([]error, depth)
	strips{height: depth, rows: 1}.each(func(z, _, _ int) {
		slice := first
		if z > 0 {
			slice, errs[z] = decode(z)
		}
		switch {
		case errs[z] != nil:
		case slice.Size != first.Size || slice.Samples() != first.Samples() || slice.Format != first.Format:
			errs[z] = fmt.Errorf("cannot read %s as a volume: slice %d is %s, and slice 0 is %s; give all slices one size and one type",
				name, z, describeSlice(slice), describeSlice(first))
		default:
			grey[z] = withoutLayers(slice).Grey
			channels[z] = onlyLayer(slice)
			copy(volume.Slice(z).Pix, slice.Pix)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	volume.SourceInfo.Grey = !slices.Contains(grey, false)

	differs := func(c *fileChannels) bool { return c == nil || c.chosen != channels[0].chosen }
	if !slices.ContainsFunc(channels, differs) {
		ensureExtras(volume).sliceChannels = channels
	}
	return volume, nil
}

// onlyLayer returns the channels of a picture's file, or nil if the file has more layers or more pixels than the picture.
func onlyLayer(m *pixel.Image) *fileChannels {
	c := extrasOf(m).channels
	if c == nil || c.hasOtherChannels() || c.chosen != c.primary || c.window() != bounds(c.size) {
		return nil
	}
	return c
}

// checkVolumeFits refuses a volume that is past the limits, or that would leave no room for its copy on the way to the device.
func checkVolumeFits(size pixel.Size, format pixel.Format) error {
	if err := size.Check(); err != nil {
		return err
	}
	bytes := size.Pixels() * format.Bytes()
	if host := memory.HostBytes(); bytes > host/2 {
		return fmt.Errorf("at %v it takes %d MiB, which is more than half of this machine's %d MiB; crop it", size, bytes>>20, host>>20)
	}
	return memory.Check(bytes)
}

func describeSlice(m *pixel.Image) string {
	return fmt.Sprintf("%v in %s", m.Size, sampleTypes[m.Samples()].words)
}

// withoutLayers returns a picture's description without the samples of its file, which are not those of any other slice.
func withoutLayers(m *pixel.Image) pixel.SourceInfo {
	info := m.SourceInfo
	e := *extrasOf(m)
	if e.channels == nil {
		return info
	}
	if e.channels.hasOtherChannels() {
		e.omitted = append(slices.Clip(e.omitted), "the other layers and bands of a volume")
	}
	info.Grey = info.Grey || e.channels.chosen.grey()
	e.channels = nil
	info.Extras = &e
	return info
}
