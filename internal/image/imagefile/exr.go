package imagefile

// #include "exr.h"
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

// exrReader reads the parts of a file that are not deep.
type exrReader struct {
	*exrFile
	fileChannels
	numbers []int       // of the parts, in the file
	headers []exrHeader // of the parts
	omitted []string
	fewest  int // the bytes that the flattest pixels would take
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
	if chroma && f.numbers[f.chosen.part] != 0 {
		return nil, notCorruptError{errors.New("luminance and chroma can be read only from the first part; pick another with --layer")}
	}
	f.premultiplied = f.parts[0].channels[f.primary.channels()[0]].Samples.Floating()
	if err := f.claim(r, len(data)).check(); err != nil {
		return nil, err
	}

	var m *pixel.Image
	switch {
	case chroma:
		m = f.readChroma(chromaPrefix)
	case f.isPlain():
		m = f.readPlain()
	}
	if !f.isPlain() {
		f.readChannels()
	}
	if err := f.err("pixels"); err != nil {
		return nil, err
	}
	if !f.isPlain() {
		m = f.compose()
	}
	return f.describe(r, m), nil
}

func (f *exrReader) describe(r Reader, m *pixel.Image) *pixel.Image {
	c := f.fileChannels
	e := extrasOf(m)
	e.metadata = c.parts[c.chosen.part].metadata
	e.omitted = f.omitted
	// All parts share the first one's chromaticities.
	for _, header := range []exrHeader{f.headers[c.chosen.part], f.headers[0]} {
		if a := header.get("chromaticities"); a.Type == "chromaticities" {
			if setPrimaries(m, a.Floats()) {
				m.SourceInfo.Space.Transfer = colorspace.Linear
			}
			break
		}
	}
	m.SourceInfo.Data = !c.samples().Floating()
	return r.describe(m, &c)
}

// open describes the parts and their channels.
func (f *exrReader) open(data []byte, headers []exrHeader) error {
	count := int(C.ks_exr_open(f.handle, (*C.char)(f.lend(data)), C.size_t(len(data))))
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
		samples += channel.stored().Pixels()
	}
	slices.SortStableFunc(p.channels, compareChannels)
	if described.boundless == 0 {
		f.fewest += samples / deflateRatio // half of what halves take in ZIP
	}
	f.parts = append(f.parts, p)
	f.numbers = append(f.numbers, number)
	return nil
}

// compareChannels puts a layer's red, green, blue and alpha first, and band2 before band10. The file has them in alphabetical order.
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

// renameChroma describes a chosen layer of luminance and chroma as the red, green and blue that the library makes of it.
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

func (f *exrReader) claim(r Reader, stored int) claim {
	format := f.samples().Format()
	c := claim{size: sizeOf(f.window()), memory: f.size.Pixels() * format.Bytes(), stored: stored, fewest: f.fewest}
	if f.chosen.hasAlpha() && r.straightens() {
		c.memory += f.size.Pixels() * widening * pixel.RGBA16F.Bytes()
	}
	if f.isPlain() {
		return c
	}
	for _, p := range f.parts {
		for _, channel := range p.channels {
			c.memory += channel.bytes()
		}
	}
	return c
}

// readPlain reads straight into the picture.
func (f *exrReader) readPlain() *pixel.Image {
	m := pixel.NewImage(f.size, f.samples().Format())
	number := C.int(f.numbers[0])
	for slot, view := range pictureChannels(m) {
		if i := f.chosen.rgba[slot]; i != absent {
			C.ks_exr_want(f.handle, number, cString(f.parts[0].channels[i].Name), exrLayout(&view), f.lend(view.data), 0)
		} else if slot == 3 {
			C.ks_exr_want(f.handle, number, nil, exrLayout(&view), f.lend(view.data), 1)
		}
	}
	C.ks_exr_read(f.handle, number)

	switch {
	case f.chosen.grey() && m.Format == pixel.RGBA16F:
		spreadRed(view[uint16](m.Pix))
	case f.chosen.grey():
		spreadRed(view[uint32](m.Pix))
	}
	return m
}

func spreadRed[T sample](rgba []T) {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		rgba[1] = rgba[0]
		rgba[2] = rgba[0]
	}
}

// readChroma returns the chosen layer's data window, which also holds its channels' samples unless the contents are plain.
func (f *exrReader) readChroma(prefix string) *pixel.Image {
	m := pixel.NewImage(sizeOf(f.window()), pixel.RGBA16F)
	C.ks_exr_read_chroma(f.handle, cString(prefix), f.lend(m.Pix))
	if f.isPlain() {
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

// readChannels gives samples to every channel that has none.
func (f *exrReader) readChannels() {
	for i, p := range f.parts {
		number := C.int(f.numbers[i])
		wanted := false
		for j := range p.channels {
			if channel := &p.channels[j]; channel.data == nil {
				channel.allocate()
				C.ks_exr_want(f.handle, number, cString(channel.Name), exrLayout(channel), f.lend(channel.data), 0)
				wanted = true
			}
		}
		if wanted {
			C.ks_exr_read(f.handle, number)
		}
	}
}
