package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/icc"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// readWithMagick returns the pictures as ImageMagick reads them: upright, in 16 bits, with straight alpha.
func readWithMagick(t *testing.T, paths []string) (pictures []*pixel.Image) {
	t.Helper()
	dir := t.TempDir()
	args := []string{"-quiet", "-respect-parentheses"}
	for i, path := range paths {
		args = append(args, "(", path, "-auto-orient")
		if strings.Contains(path, "cmyk") || filepath.Base(path) == "ycbcr.tif" {
			args = append(args, "-colorspace", "sRGB")
		}
		args = append(args, "-set", "colorspace", "sRGB", "-depth", "16", "-endian", "MSB", "-define", "quantum:format=unsigned",
			"-print", "%w %h\n", "-write", fmt.Sprint("rgba:", i), "+delete", ")")
	}
	sizes := testkit.Run(t, dir, "convert", append(args, "xc:", "null:")...)
	for i := range paths {
		m := &pixel.Image{Format: pixel.RGBA16, Pix: swap16(readBytes(t, dir, fmt.Sprint(i)))}
		_, err := fmt.Fscan(sizes, &m.Size.W, &m.Size.H)
		testkit.Must(t, err)
		pictures = append(pictures, m)
	}
	return pictures
}

// readWithOIIO returns the pictures as oiiotool reads them: in floats, with alpha as it is stored.
func readWithOIIO(t *testing.T, paths []string) (pictures []*pixel.Image) {
	t.Helper()
	dir := t.TempDir()
	args := []string{"--no-autopremult", "-d", "float", "--compression", "none", "--scanline", "--planarconfig", "contig"}
	for i, path := range paths {
		args = append(args, "-i:now=1:type=float", path, "--croptofull", "--origin", "+0+0", "--fullpixels", "--eraseattrib", ".*",
			"--attrib", "tiff:RowsPerStrip", "32768",
			"--echo", "{TOP.width} {TOP.height} {TOP.nchannels}", "-o", fmt.Sprint(i, ".tif"), "--pop")
	}
	sizes := testkit.Run(t, dir, "oiiotool", args...)
	for i := range paths {
		var size pixel.Size
		var channels int
		_, err := fmt.Fscan(sizes, &size.W, &size.H, &channels)
		testkit.Must(t, err)
		m := pixel.NewImage(size, pixel.RGBA32F)
		raw := onlyStrip(t, readBytes(t, dir, fmt.Sprint(i, ".tif")))
		for p := range size.Pixels() {
			rgba := [4]float32{3: 1}
			for c, from := range [][]int{1: {0, 0, 0}, 2: {0, 0, 0, 1}, 3: {0, 1, 2}, 4: {0, 1, 2, 3}}[channels] {
				rgba[c] = math.Float32frombits(binary.NativeEndian.Uint32(raw[4*(p*channels+from):]))
			}
			m.Set(p%size.W, p/size.W, rgba)
		}
		pictures = append(pictures, m)
	}
	return pictures
}

// onlyStrip returns the samples of an uncompressed TIFF with one strip, without using the reader that is being tested.
func onlyStrip(t *testing.T, tiff []byte) []byte {
	t.Helper()
	const stripOffsets = 273
	order := binary.NativeEndian
	tags := tiff[order.Uint32(tiff[4:]):]
	for tag := range slices.Chunk(tags[2:][:12*order.Uint16(tags)], 12) {
		if order.Uint16(tag) == stripOffsets && order.Uint32(tag[4:]) == 1 {
			return tiff[order.Uint32(tag[8:]):]
		}
	}
	t.Fatal("oiiotool did not write a single strip")
	return nil
}

func divideByAlpha(p [4]float32) [4]float32 {
	if a := float64(p[3]); a == 0 || math.IsInf(a, 0) || math.IsNaN(a) {
		return p
	}
	return [4]float32{p[0] / p[3], p[1] / p[3], p[2] / p[3], p[3]}
}

func TestEverySharedFile(t *testing.T) {
	testkit.Slow(t, "it decodes every shared picture")
	var integers, floats, tables, chromas []string
	for _, path := range slices.Concat(testkit.SharedImages(t, "*/*"), testkit.SharedImages(t, "*/*/*")) {
		name := filepath.Base(path)
		extension := filepath.Ext(path)
		switch {
		case extension == "" || extension == ".md":
		case extension == ".cube":
			tables = append(tables, path)
		case name == "minisblack-2c-8b-alpha.tiff": // ImageMagick 6 mistakes this file's alpha for green.
			floats = append(floats, path)
		case isLumaChroma(name): // oiiotool 2.4 refuses these files.
			chromas = append(chromas, path)
		case extension == ".exr" || extension == ".hdr" || strings.HasPrefix(extension, ".tif") && read(t, path).Format.Type >= pixel.Half:
			floats = append(floats, path)
		default:
			integers = append(integers, path)
		}
		if extension != "" && extension != ".md" {
			if data := readBytes(t, path); !Sniff(data[:min(len(data), 4096)]) || HasPictureExtension(path) == (extension == ".cube") {
				t.Errorf("%s is not recognised", path)
			}
		}
	}
	t.Logf("%d pictures for ImageMagick, %d for oiiotool, and %d tables", len(integers)+len(chromas), len(floats), len(tables))

	againstMagick := func(t *testing.T, paths []string) {
		given := slices.Clone(paths)
		for i, path := range given {
			if filepath.Base(path) == "yellow_rose-small.bmp" { // ImageMagick mistakes this file's padding for alpha.
				given[i] = strings.TrimSuffix(path, "bmp") + "png"
			}
		}
		for i, want := range readWithMagick(t, given) {
			path := paths[i]
			tolerance := float32(0)
			got, err := Reader{Data: isLumaChroma(path)}.Read(path)
			testkit.Must(t, err)
			switch {
			case got.Format.Type >= pixel.Half: // ImageMagick clamps, and rounds to 16 bits
				got = mapPixels(got, func(p [4]float32) [4]float32 {
					return [4]float32{min(max(p[0], 0), 1), min(max(p[1], 0), 1), min(max(p[2], 0), 1), min(max(p[3], 0), 1)}
				})
				tolerance = step16
			case strings.Contains(path, ".lossy"): // libwebp rounds at each stage
				tolerance = step8
			case strings.Contains(path, "cmyk"), strings.Contains(path, "8b-rgba-5"):
				tolerance = step8 / 2 // ImageMagick multiplies and divides in 16 bits
			}
			checkPixels(t, path, got, want, tolerance)
		}
	}
	t.Run("ImageMagick", func(t *testing.T) {
		t.Parallel()
		againstMagick(t, integers)
	})
	t.Run("ImageMagick, luminance and chroma", func(t *testing.T) {
		if !strings.Contains(testkit.Run(t, t.TempDir(), "convert", "-list", "format").String(), " EXR ") {
			t.Skip("ImageMagick lacks its OpenEXR coder; ./test installs it")
		}
		againstMagick(t, chromas)
	})

	t.Run("oiiotool", func(t *testing.T) {
		t.Parallel()
		given := slices.Clone(floats)
		if i := slices.IndexFunc(given, func(path string) bool { return filepath.Base(path) == "old-rle.hdr" }); i >= 0 {
			given[i] = withoutOldRuns(t, given[i])
		}
		for i, want := range readWithOIIO(t, given) {
			got := read(t, floats[i])
			tolerance := float32(0)
			switch {
			case got.Format == pixel.RGBA8:
				tolerance = step8 / 2
			case filepath.Base(floats[i]) == "scale.hdr": // some of oiiotool's powers of two are one bit off
				for j, bits := range viewAs[uint32](want.Pix) {
					viewAs[uint32](want.Pix)[j] = (bits + 2) &^ 7
				}
			}
			checkPixels(t, floats[i], got, mapPixels(want, divideByAlpha), tolerance)
		}
	})

	// The reference for a table is its own text.
	t.Run("tables", func(t *testing.T) {
		for _, path := range tables {
			var entries [][4]float32
			n := 0
			for line := range strings.Lines(string(readBytes(t, path))) {
				entry := [4]float32{3: 1}
				if _, err := fmt.Sscan(line, &entry[0], &entry[1], &entry[2]); err == nil {
					entries = append(entries, entry)
				} else if size, ok := strings.CutPrefix(line, "LUT_3D_SIZE"); ok {
					n, _ = strconv.Atoi(strings.TrimSpace(size))
				}
			}
			got := read(t, path)
			size := pixel.Size{W: len(entries), H: 1}
			want := func(x, _ int) [4]float32 { return entries[x] }
			if n > 0 {
				size = pixel.Size{W: n * n, H: n}
				want = func(x, y int) [4]float32 { return entries[len(entries)-n*n*n+x%n+n*y+n*n*(x/n)] }
			}
			if got.Size != size || !got.SourceInfo.Data || got.Format != pixel.RGBA32F {
				t.Fatalf("%s is %v %v, want data of %v", path, got.Size, got.Format, size)
			}
			if err := testkit.Compare(got, 0, want); err != nil {
				t.Error(path, err)
			}
		}
	})
}

func isLumaChroma(path string) bool {
	return strings.HasSuffix(path, "_YC.exr") || strings.HasSuffix(path, "comp_b44.exr")
}

// withoutOldRuns copies a Radiance file with its old-style runs expanded, since neither reference program reads them.
func withoutOldRuns(t *testing.T, path string) string {
	_, rest, _ := bytes.Cut(readBytes(t, path), []byte("\n\n"))
	size, body, _ := bytes.Cut(rest, []byte("\n"))
	flat := fmt.Appendf(nil, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n%s\n", size)
	weight := 1
	for p := range slices.Chunk(body, 4) {
		if string(p[:3]) == "\x01\x01\x01" {
			flat = append(flat, bytes.Repeat(flat[len(flat)-4:], weight*int(p[3]))...)
			weight = 256 * weight
		} else {
			flat = append(flat, p...)
			weight = 1
		}
	}
	return testkit.Write(t, t.TempDir(), "flat.hdr", string(flat))
}

func TestOtherProgramsReadWrittenFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	embedded := paddedProfile(t, false, 150_000)
	space, err := icc.Parse(embedded)
	testkit.Must(t, err)
	var integers, floats []string
	wanted := map[string]*pixel.Image{}
	tolerances := map[string]float32{}
	for _, c := range codecs {
		for _, format := range formatsOf(c) {
			for _, opaque := range []bool{false, true} {
				// The picture is tall enough for more than one strip.
				m := pixel.Pattern(pixel.Size{W: 301, H: 450}, format, 0)
				extension := c.extensions[0]
				if c.Tags&colorspace.TagProfile != 0 {
					m.SourceInfo.Space = space
				}
				if c.Name == nameNumPy || c.Name == "PGM" { // Other tests cover these formats.
					continue
				}
				if opaque {
					m.MakeOpaque()
				}
				path := filepath.Join(dir, fmt.Sprint(format, opaque, extension))
				testkit.Must(t, Write(path, m))
				switch extension {
				case ".jpg": // JPEG is lossy, so here the two decoders must agree. TestJPEGStaysClose checks the loss.
					m = read(t, path)
				case ".ppm", ".pnm":
					m.MakeOpaque()
				case ".hdr":
					m.MakeOpaque()
					tolerances[path] = 1.0 / 256
				case ".pfm":
					m.MakeOpaque()
					tolerances[path] = step16
				case ".exr":
					m = mapPixels(m, func(p [4]float32) [4]float32 { return [4]float32{p[0] * p[3], p[1] * p[3], p[2] * p[3], p[3]} })
					if format == pixel.RGBA16F {
						tolerances[path] = 1.0 / 4096
					}
				}
				wanted[path] = m
				if format.Type >= pixel.Half && extension != ".pfm" {
					floats = append(floats, path)
				} else {
					integers = append(integers, path)
				}
			}
		}
	}

	all := slices.Concat(integers, floats)
	for i, got := range slices.Concat(readWithMagick(t, integers), readWithOIIO(t, floats)) {
		checkPixels(t, all[i], got, wanted[all[i]], tolerances[all[i]])
		if slices.Contains([]string{".png", ".jpg", ".tif", ".webp"}, filepath.Ext(all[i])) && !bytes.Equal(testkit.Run(t, dir, "convert", all[i], "icc:-").Bytes(), embedded) {
			t.Errorf("%s lost its profile", all[i])
		}
	}
}

// magickVariants has ImageMagick save a test picture once for each line. A line is a list of options and then a file name.
func magickVariants(t *testing.T, embedded []byte, lines ...string) (paths []string) {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, dir, "a.icc", string(embedded))
	testkit.Must(t, Write(dir+"/in.png", pixel.Pattern(pixel.Size{W: 37, H: 21}, pixel.RGBA16, 0)))
	args := []string{"-respect-parentheses"}
	for _, line := range lines {
		words := strings.Fields(line)
		name := words[len(words)-1]
		args = slices.Concat(args, []string{"(", "in.png"}, words[:len(words)-1], []string{"-write", name, "+delete", ")"})
		paths = append(paths, filepath.Join(dir, name[strings.IndexByte(name, ':')+1:]))
	}
	testkit.Run(t, dir, "convert", append(args, "xc:", "null:")...)
	return paths
}

func TestVariantsFromImageMagick(t *testing.T) {
	t.Parallel()
	var lines []string
	var tolerances []float32
	for tolerance, group := range map[float32][]string{
		0: {
			"-alpha off -monochrome BMP3:1.bmp", "-alpha off -colors 16 -compress none BMP3:4.bmp", "-alpha off -colors 200 -compress none BMP3:8.bmp",
			"-alpha off -colors 200 -compress RLE BMP3:rle8.bmp", "-alpha off BMP2:core.bmp", "-alpha off -colors 16 BMP2:core4.bmp", "-alpha off 24.bmp", "32.bmp",
			"-interlace plane planes.tif", "-interlace plane -define tiff:tile-geometry=16x16 planar-tiles.tif", "-endian MSB -define tiff:endian=msb TIFF64:big.tif",
			"-alpha off -colors 200 -type palette palette.tif", "-alpha off -depth 8 -colors 4 -type palette palette2.tif", "-colorspace gray grey-alpha.tif",
			"-alpha off -colorspace gray -depth 4 grey4.tif", "-alpha off -monochrome -compress group4 fax.tif", "-alpha off -depth 8 -compress jpeg jpeg.tif",
			"-depth 8 -compress zstd zstd.tif", "-define webp:lossless=true lossless.webp", "-alpha off -interlace plane progressive.jpg",
			"-orient right-top 6.tif", "-orient left-bottom -depth 8 8.tif", "-orient bottom-left 4.tif",
		},
		step16: {"-depth 12 12.tif", "-depth 32 32.tif", "-colorspace cmyk cmyk-alpha.tif", "-define tiff:alpha=associated associated.tif",
			"-define quantum:format=floating-point -depth 64 -compress zip double.tif"},
		step8: {"-define bmp:subtype=RGB565 565.bmp", "-define bmp:subtype=RGB555 555.bmp", "lossy.webp"},
		// ImageMagick centres chroma on 127.5, and libtiff on 128.
		1.5 * step8: {"-alpha off -colorspace YCbCr -depth 8 -orient bottom-right ycbcr.tif"},
	} {
		lines = append(lines, group...)
		tolerances = append(tolerances, slices.Repeat([]float32{tolerance}, len(group))...)
	}
	paths := magickVariants(t, nil, lines...)
	for i, want := range readWithMagick(t, paths) {
		checkPixels(t, lines[i], read(t, paths[i]), want, tolerances[i])
		checkTruncationsAreRefused(t, lines[i], readBytes(t, paths[i]))
	}
}

func TestProfilesEmbeddedByImageMagick(t *testing.T) {
	t.Parallel()
	for grey, lines := range map[bool][]string{
		false: {"-profile a.icc a.png", "-profile a.icc a.jpg", "-profile a.icc a.tif", "-profile a.icc a.webp", "-profile a.icc a.bmp"},
		true:  {"-colorspace gray -profile a.icc a.png", "-colorspace gray -profile a.icc a.jpg", "-colorspace gray -profile a.icc a.tif"},
	} {
		embedded := paddedProfile(t, grey, 150_000)
		for _, path := range magickVariants(t, embedded, lines...) {
			source := read(t, path).SourceInfo
			if got := source.Space.Profile; got == nil || !bytes.Equal(got.Data, embedded) || source.Grey != grey {
				t.Errorf("%s, grey %v, has lost its profile or is grey %v", path, grey, source.Grey)
			}
		}
	}
}

func TestEXRChannels(t *testing.T) {
	t.Parallel()
	const a, b, c, d, e = 0.125, 0.25, 0.375, 0.5, 0.75
	cases := map[string][4]float32{
		"depth": {a, a, a, 1}, "A": {a, a, a, 1}, "Y,A": {a / b, a / b, a / b, b}, "Y,Z": {a, a, a, 1}, "R,G": {a, b, 0, 1},
		"N.X,N.Y,N.Z": {a, b, c, 1}, "Z,left.R,left.G,left.B": {b, c, d, 1}, "ao.R,ao.G,R,G,B": {c, d, e, 1},
		"View.AO.R,View.AO.G,View.Combined.R,View.Combined.G,View.Combined.B": {c, d, e, 1}, "diffuse.red,diffuse.green,diffuse.blue": {a, b, c, 1},
	}
	dir := t.TempDir()
	args := []string{"--tile", "16", "16"}
	for names := range cases {
		args = append(args, "--pattern", fmt.Sprintf("constant:color=%v,%v,%v,%v,%v", a, b, c, d, e), "20x18", fmt.Sprint(strings.Count(names, ",")+1),
			"--chnames", names, "-o:type=half", names+".exr")
	}
	testkit.Run(t, dir, "oiiotool", append(args, "R,G.exr", "depth.exr", "--siappend", "-o", "parts.exr", "depth.exr", "--deepen", "-o", "deep.exr")...)
	cases["parts"] = cases["R,G"]
	for names, want := range cases {
		m := read(t, filepath.Join(dir, names+".exr"))
		if err := testkit.Compare(m, 0, func(_, _ int) [4]float32 { return want }); err != nil || m.Format != pixel.RGBA16F || m.Samples() != pixel.SamplesHalf {
			t.Error(names, m.Format, err)
		}
	}
	_, err := Read(dir + "/deep.exr")
	testkit.WantError(t, err, "deep.exr", "deep pixels")
}
