package imagefile

// #include "format_exr_shim.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// exrReader reads an OpenEXR file. It skips deep parts.
type exrReader struct {
	*exrFile
	fileChannels
	partNumbers    []int       // the number that each entry of parts has in the file
	headers        []exrHeader // the header of each entry of parts
	omitted        []string    // what the file holds that is not read, such as deep parts and mipmap levels
	minStoredBytes int         // the bytes that the pixels would take even if they were flat
}

func decodeEXR(r Reader, data []byte) (*pixel.Image, error) {
	headers, err := readEXRHeaders(data)
	if err != nil {
		return nil, err
	}
	f := &exrReader{exrFile: newEXRFile()}
	defer f.close()
	if err := f.open(data, headers); err != nil {
		return nil, err
	}

	f.findLayers()
	if err := f.choose(r.Layer); err != nil {
		return nil, err
	}
	chromaPrefix, chroma := f.renameChroma()
	if chroma && f.partNumbers[f.chosen.part] != 0 {
		return nil, notCorruptError{errors.New("luminance and chroma can be read only from the first part; pick another with --layer")}
	}
	f.premultiplied = f.parts[0].channels[f.primary.channels()[0]].Samples.Floating()
	if err := f.cost(r, len(data)).check(); err != nil {
		return nil, err
	}

	var m *pixel.Image
	switch {
	case chroma:
		m = f.readChroma(chromaPrefix)
	case f.fitsPicture():
		m = f.readIntoPicture()
	}
	if !f.fitsPicture() {
		f.readChannels()
	}
	if err := f.err("pixels"); err != nil {
		return nil, err
	}
	if !f.fitsPicture() {
		m = f.compose()
	}
	return f.finishPicture(r, m), nil
}

// finishPicture gives the picture the file's metadata, primaries and channels.
func (f *exrReader) finishPicture(r Reader, m *pixel.Image) *pixel.Image {
	c := f.fileChannels
	e := ensureExtras(m)
	e.metadata = c.parts[c.chosen.part].metadata
	e.omitted = f.omitted

	// All parts share the chromaticities of the first part.
	for _, header := range []exrHeader{f.headers[c.chosen.part], f.headers[0]} {
		if a := header.get("chromaticities"); a.Type == "chromaticities" {
			if setPrimaries(m, a.Floats()) {
				m.SourceInfo.Space.Transfer = colorspace.Linear
			}
			break
		}
	}
	m.SourceInfo.Data = !c.samples().Floating()
	return r.finishLayer(m, &c)
}

// open opens the file in the library, and lists its parts and their channels. It reads no samples yet.
func (f *exrReader) open(data []byte, headers []exrHeader) error {
	count := int(C.ks_exr_open(f.handle, (*C.char)(f.pin(data)), C.size_t(len(data))))
	if err := f.err("header"); err != nil {
		return err
	}
	if count != len(headers) {
		return errors.New("in the header: an attribute's size does not suit its type")
	}

	names := partNames(headers)
	for number, header := range headers {
		described := C.ks_exr_describe(f.handle, C.int(number))
		name := names[number]
		if described.deep != 0 {
			f.omitted = append(f.omitted, "the deep part "+name)
			continue
		}
		if described.levels != 0 {
			f.omitted = remark.Add(f.omitted, "the smaller levels of the mipmap")
		}
		if err := f.addPart(number, described); err != nil {
			return err
		}
		f.parts[len(f.parts)-1].name = name
		f.parts[len(f.parts)-1].metadata = header.metadata()
		f.headers = append(f.headers, header)
	}
	if len(f.parts) == 0 {
		return errDeep
	}
	return f.err("header")
}

// addPart checks a part's windows, and lists its channels. The first part's display window gives the picture's size.
func (f *exrReader) addPart(number int, described C.ks_exr_part) error {
	if len(f.parts) == 0 {
		display := fromEXRWindow(described.display)
		f.origin = display.Min
		f.size = sizeOf(display)
	}
	p := part{window: fromEXRWindow(described.data).Sub(f.origin)}
	if err := f.size.Check(); err != nil {
		return fmt.Errorf("display window: %w", err)
	}
	if err := sizeOf(p.window).Check(); err != nil {
		return fmt.Errorf("data window: %w", err)
	}
	if described.channels == 0 {
		return errors.New("it has no channels")
	}

	samples := 0
	for i := range described.channels {
		var layout C.ks_exr_layout
		name := C.GoString(C.ks_exr_channel(f.handle, C.int(number), i, &layout))
		if layout._type < 0 || int(layout._type) >= len(exrTypes) {
			return fmt.Errorf("channel %.40q has the unknown type %d", name, layout._type)
		}
		channel := Channel{Name: name, Samples: exrTypes[layout._type], Window: p.window}
		if sampling := image.Pt(int(layout.x_sampling), int(layout.y_sampling)); sampling != image.Pt(1, 1) {
			channel.sampling = sampling
		}
		p.channels = append(p.channels, channel)
		samples += channel.storedSize().Pixels()
	}
	slices.SortStableFunc(p.channels, compareChannels)
	if described.unbounded_ratio == 0 {
		f.minStoredBytes += samples / deflateRatio // This is half of the least that halves take with ZIP compression.
	}
	f.parts = append(f.parts, p)
	f.partNumbers = append(f.partNumbers, number)
	return nil
}

// compareChannels orders channels so that a layer's red, green, blue and alpha come first, and band2 comes before band10.
// The file itself has them in alphabetical order.
func compareChannels(a, b Channel) int {
	split := func(name string) (prefix string, rank int, stem string) {
		dot := strings.LastIndexByte(name, '.') + 1
		rank = slices.Index([]string{"R", "G", "B", "A"}, strings.ToUpper(name[dot:]))
		if rank < 0 {
			rank = 4
		}
		return name[:dot], rank, strings.TrimRight(name[dot:], "0123456789")
	}
	prefixA, rankA, stemA := split(a.Name)
	prefixB, rankB, stemB := split(b.Name)
	return cmp.Or(cmp.Compare(prefixA, prefixB), rankA-rankB, cmp.Compare(stemA, stemB), len(a.Name)-len(b.Name))
}

// renameChroma checks whether the chosen layer is stored as luminance and chroma. If so, it relabels the layer's channels
// as the red, green and blue that the library converts them to, and returns the layer's prefix.
func (f *exrReader) renameChroma() (prefix string, chroma bool) {
	if f.chosen.kind != luminanceChroma {
		return "", false
	}
	for slot, i := range f.chosen.channels() {
		channel := &f.parts[f.chosen.part].channels[i]
		prefix = channel.Name[:strings.LastIndexByte(channel.Name, '.')+1]
		*channel = Channel{Name: prefix + "RGBA"[slot:slot+1], Samples: pixel.SamplesHalf, Window: channel.Window}
	}
	if f.primary == f.chosen {
		f.primary.kind = colour
	}
	f.layers[slices.Index(f.layers, f.chosen)].kind = colour
	f.chosen.kind = colour
	return strings.TrimSuffix(prefix, "."), true
}

// cost returns the cost of decoding a file of stored bytes.
func (f *exrReader) cost(r Reader, stored int) decodeCost {
	format := f.samples().Format()
	c := decodeCost{
		size:           sizeOf(f.window()),
		memoryBytes:    f.size.Pixels() * format.Bytes(),
		storedBytes:    stored,
		minStoredBytes: f.minStoredBytes,
	}
	if f.chosen.hasAlpha() && r.unpremultiplies() {
		c.memoryBytes += f.size.Pixels() * halfWidening * pixel.RGBA16F.Bytes()
	}
	if f.fitsPicture() {
		return c
	}
	for _, p := range f.parts {
		for _, channel := range p.channels {
			c.memoryBytes += channel.bytes()
		}
	}
	return c
}

// readIntoPicture reads the samples straight into a new picture. It is for when fitsPicture is true.
func (f *exrReader) readIntoPicture() *pixel.Image {
	m := pixel.NewImage(f.size, f.samples().Format())
	number := C.int(f.partNumbers[0])
	for slot, view := range pictureChannels(m) {
		if i := f.chosen.rgba[slot]; i != absent {
			C.ks_exr_request(f.handle, number, cString(f.parts[0].channels[i].Name), exrLayout(&view), f.pin(view.data), 0)
		} else if slot == 3 {
			C.ks_exr_request(f.handle, number, nil, exrLayout(&view), f.pin(view.data), 1)
		}
	}
	C.ks_exr_read(f.handle, number)

	switch {
	case f.chosen.grey() && m.Format == pixel.RGBA16F:
		copyRedToGreenAndBlue(viewAs[uint16](m.Pix))
	case f.chosen.grey():
		copyRedToGreenAndBlue(viewAs[uint32](m.Pix))
	}
	return m
}

// copyRedToGreenAndBlue makes grey pixels out of pixels that have only red.
func copyRedToGreenAndBlue[T sample](rgba []T) {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		rgba[1] = rgba[0]
		rgba[2] = rgba[0]
	}
}

// readChroma reads a luminance-chroma layer as an RGBA picture of its data window. Unless fitsPicture is true, the layer's
// channels become views of that picture.
func (f *exrReader) readChroma(prefix string) *pixel.Image {
	m := pixel.NewImage(sizeOf(f.window()), pixel.RGBA16F)
	C.ks_exr_read_chroma(f.handle, cString(prefix), f.pin(m.Pix))
	if f.fitsPicture() {
		return m
	}
	views := pictureChannels(m)
	for slot, i := range f.chosen.channels() {
		channel := &f.parts[f.chosen.part].channels[i]
		views[slot].Name = channel.Name
		views[slot].Window = channel.Window
		*channel = views[slot]
	}
	return m
}

// readChannels reads the samples of every channel that has none yet.
func (f *exrReader) readChannels() {
	for i, p := range f.parts {
		number := C.int(f.partNumbers[i])
		wanted := false
		for j := range p.channels {
			if channel := &p.channels[j]; channel.data == nil {
				channel.allocate()
				C.ks_exr_request(f.handle, number, cString(channel.Name), exrLayout(channel), f.pin(channel.data), 0)
				wanted = true
			}
		}
		if wanted {
			C.ks_exr_read(f.handle, number)
		}
	}
}
