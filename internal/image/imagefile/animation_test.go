package imagefile

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// openAndProbe opens a file, and checks that Probe agrees about its frames.
func openAndProbe(t *testing.T, path string) *File {
	t.Helper()
	f, err := Reader{}.Open(path)
	testkit.Must(t, err)
	probed, err := Probe(path)
	if err != nil || fmt.Sprint(probed) != fmt.Sprint(f.FrameInfo) {
		t.Errorf("%s is %v, and was probed as %v: %v", path, f.FrameInfo, probed, err)
	}
	return f
}

func readFrame(t *testing.T, f *File, n int) *pixel.Image {
	t.Helper()
	m, err := f.Frame(n)
	testkit.Must(t, err)
	return m
}

// pillowFrames returns a file's frames as Pillow composites them.
func pillowFrames(t *testing.T, path string) (frames []*pixel.Image) {
	t.Helper()
	dir := t.TempDir()
	python(t, dir, fmt.Sprintf(`
file = Image.open(%q)
for i in range(file.n_frames):
    file.seek(i)
    np.save(f'{i:03}.npy', np.array(file.convert('RGBA')))
`, path))
	for _, name := range glob(t, dir+"/*.npy") {
		frames = append(frames, read(t, name))
	}
	return frames
}

// visibleColours multiplies the colours by alpha, so that a comparison ignores the colour of transparent pixels.
func visibleColours(m *pixel.Image) *pixel.Image {
	return mapPixels(m, func(p [4]float32) [4]float32 { return [4]float32{p[0] * p[3], p[1] * p[3], p[2] * p[3], p[3]} })
}

func TestAnimationsFromOtherPrograms(t *testing.T) {
	testkit.Slow(t, "it runs outside encoders")
	t.Parallel()
	dir := t.TempDir()
	python(t, dir, `
frames = []
for i in range(6):
    a = np.zeros((20, 30, 4), 'u1')
    a[2 + i:9 + i, 3 * i:3 * i + 8] = 40 * i, 255 - 40 * i, 7, 255
    frames.append(Image.fromarray(a))
more = dict(save_all=True, append_images=frames[1:])
frames[0].save('a.png', duration=[10, 20, 30, 40, 50, 60], loop=3, disposal=[0, 1, 2, 0, 2, 1], blend=[0, 1, 1, 0, 1, 1], **more)
frames[0].save('default.png', default_image=True, **more)
frames[0].save('a.webp', duration=[10, 20, 30, 40, 50, 60], loop=3, lossless=True, **more)
frames[0].save('lossy.webp', **more)
frames[0].save('a.tif', **more)
for i, f in enumerate(frames[:2]):
    f.putalpha(100 + 50 * i)
    f.save(f'{i}.webp', lossless=True)
`)
	run(t, dir, "webpmux -frame 0.webp +10+0+0+0+b -frame 1.webp +10+4+2+1+b -frame 0.webp +10+2+6+0-b -frame 1.webp +10+0+0+0+b -o blend.webp")
	for name, tolerance := range map[string]float32{"a.png": 0, "default.png": 0, "a.webp": 0, "lossy.webp": 0, "a.tif": 0, "blend.webp": 2 * step8} {
		f := openAndProbe(t, dir+"/"+name)
		want := pillowFrames(t, dir+"/"+name)
		if name == "default.png" {
			want = want[1:]
		}
		if f.Frames != len(want) {
			t.Fatalf("%s has %d frames, want %d", name, f.Frames, len(want))
		}
		for _, n := range []int{0, 2, 1, 1, 3, f.Frames - 1, 0, f.Frames - 2} {
			checkPixels(t, fmt.Sprint(name, " frame ", n), visibleColours(readFrame(t, f, n)), visibleColours(want[n]), tolerance)
		}
		if name == "a.png" || name == "a.webp" {
			wantText(t, fmt.Sprint(f.FrameInfo), "{6 [10ms 20ms 30ms 40ms 50ms 60ms] false 3}")
		}
		_, err := f.Frame(f.Frames)
		testkit.WantError(t, err, name, "no frame")
		if name != "a.tif" {
			checkTruncationsAreRefused(t, name, readBytes(t, dir, name))
		}
		checkDamageIsSurvived(t, readBytes(t, dir, name))
	}
}

func TestThumbnailsAndMasksAreNotFrames(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, `
with tifffile.TiffWriter('a.tif') as file:
    file.write(np.full((2, 2), 1, 'u1'), subfiletype=1, metadata=None)
    file.write(np.full((8, 8), 2, 'u1'), metadata=None)
    file.write(np.full((8, 8), True), subfiletype=4, photometric='mask', metadata=None)
    file.write(np.full((4, 6), 3, 'u2'), subfiletype=2, metadata=None)
`)
	f := openAndProbe(t, dir+"/a.tif")
	if f.Frames != 2 || f.Durations != nil || readFrame(t, f, 0).Pix[0] != 2 || readFrame(t, f, 1).Size != (pixel.Size{W: 6, H: 4}) {
		t.Error(f.FrameInfo)
	}
	wantText(t, convert(t, dir+"/a.tif", dir+"/b.tif"), "mask page")

	whole := readBytes(t, sharedCase(t, "pages.tif"))
	cut := testkit.Write(t, dir, "cut.tif", string(whole[:len(whole)*3/4]))
	wantText(t, strings.Join(Notes(readFrame(t, openAndProbe(t, cut), 0)), "\n"), "pages after frame 1", "cut short")
}

// writeFrames writes an animation. It clears each frame's pixels after Add, which must keep no reference to them.
func writeFrames(t *testing.T, w Writer, path string, frames ...*pixel.Image) {
	t.Helper()
	a, err := w.Create(path, 2)
	testkit.Must(t, err)
	for _, m := range frames {
		clone := *m
		clone.Pix = slices.Clone(m.Pix)
		testkit.Must(t, a.Add(&clone, time.Second/30))
		clear(clone.Pix)
	}
	notes, err := a.Close()
	testkit.Must(t, err)
	wantText(t, strings.Join(notes, "\n"))
}

func TestOtherProgramsReadWrittenAnimations(t *testing.T) {
	testkit.Slow(t, "it runs outside decoders")
	t.Parallel()
	size := pixel.Size{W: 401, H: 350} // more than one strip
	grey := luma(pixel.Pattern(size, pixel.RGBA8, 0))
	opaque := pixel.Pattern(size, pixel.RGBA8, 1)
	translucent := pixel.Pattern(size, pixel.RGBA8, 2)
	grey.SourceInfo.Grey = true
	opaque.MakeOpaque()
	translucent.Set(0, 0, [4]float32{1, 0.2, 0.4, 0})
	frames := []*pixel.Image{grey, opaque, opaque, translucent}

	for name, info := range map[string]string{
		"a.png": "{4 [33.333333ms 33.333333ms 33.333333ms 33.333333ms] false 2}", "a.webp": "{4 [33ms 34ms 33ms 33ms] false 2}", "a.tif": "{4 [] false 0}",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		writeFrames(t, Writer{}, path, frames...)
		f := openAndProbe(t, path)
		seen := pillowFrames(t, path)
		if fmt.Sprint(f.FrameInfo) != info || len(seen) != len(frames) {
			t.Fatal(name, f.FrameInfo, len(seen))
		}
		for n, want := range frames {
			checkPixels(t, fmt.Sprint(name, " frame ", n), readFrame(t, f, n), want, 0)
			checkPixels(t, fmt.Sprint(name, " frame ", n, " in Pillow"), seen[n], want, 0)
		}
		if name == "a.webp" {
			wantText(t, run(t, dir, "webpinfo -diag a.webp"), "No error detected")
		}

		writeFrames(t, Writer{}, path, opaque)
		if !bytes.Equal(readBytes(t, path), encoded(t, name, opaque)) || len(glob(t, dir+"/*")) != 1 {
			t.Errorf("%s of one frame is no plain still, or files are left: %v", name, glob(t, dir+"/*"))
		}
	}
}

func TestAnimationsThatFail(t *testing.T) {
	dir := t.TempDir()
	small := pixel.Pattern(pixel.Size{W: 2, H: 2}, pixel.RGBA8, 0)
	large := pixel.Pattern(pixel.Size{W: 3, H: 2}, pixel.RGBA8, 0)
	_, err := Writer{}.Create(dir+"/a.jpg", 0)
	testkit.WantError(t, err, "a.jpg", "one picture")

	a, err := Writer{}.Create(dir+"/a.png", 0)
	testkit.Must(t, err)
	testkit.Must(t, a.Add(small, time.Second))
	testkit.Must(t, a.Add(small, time.Second))
	testkit.WantError(t, a.Add(large, time.Second), "a.png", "3x2", "2x2")
	a.Abort()
	_, err = a.Close()
	testkit.WantError(t, err, "a.png", "closed")
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Error("an aborted animation leaves", entries)
	}
}

func TestWebPIsLossyOnlyWithAQualityOrALossyInput(t *testing.T) {
	dir := t.TempDir()
	m := pixel.Pattern(pixel.Size{W: 64, H: 48}, pixel.RGBA8, 0)
	testkit.Must(t, Write(dir+"/in.png", m))
	testkit.Must(t, Write(dir+"/in.jpg", m))
	for _, c := range []struct {
		from    string
		quality int
		want    string
	}{{"in.png", 0, "Lossless"}, {"in.png", 50, "Lossy"}, {"in.jpg", 0, "Lossy"}} {
		conversion{Writer: Writer{Quality: c.quality}}.convert(t, dir+"/"+c.from, dir+"/a.webp")
		wantText(t, run(t, dir, "webpinfo -diag a.webp"), "Format: "+c.want, "No error detected")
	}
	for quality, want := range map[int]string{0: "92", 40: "40"} {
		conversion{Writer: Writer{Quality: quality}}.convert(t, dir+"/in.png", dir+"/a.jpg")
		wantText(t, run(t, dir, "identify -format %Q a.jpg"), want)
	}
	testkit.WantError(t, Write(dir+"/wide.webp", pixel.NewImage(pixel.Size{W: 16384, H: 1}, pixel.RGBA8)), "wide.webp", "16383")
}

func TestAnyOrderGivesTheSameFrames(t *testing.T) {
	size := pixel.Size{W: 3, H: 2}
	rapid.Check(t, func(t *rapid.T) {
		var subframes []subframe
		for i := range rapid.IntRange(1, 12).Draw(t, "frames") {
			area := rapid.SampledFrom([]image.Rectangle{bounds(size), image.Rect(1, 0, 3, 1), image.Rect(0, 0, 2, 2)}).Draw(t, "area")
			subframes = append(subframes, subframe{
				area: area, blend: blending(rapid.IntRange(0, 1).Draw(t, "blend")), dispose: disposal(rapid.IntRange(0, 2).Draw(t, "dispose")),
				decode: func() (*pixel.Image, error) { return pixel.Pattern(sizeOf(area), pixel.RGBA8, 9*i), nil },
			})
		}

		// The reference is a compositor that just draws every frame in order.
		reference := newCompositor(size, pixel.RGBA8, subframes)
		reference.canvas = pixel.NewImage(size, pixel.RGBA8)
		var want []string
		for n := range subframes {
			_ = reference.draw(n)
			want = append(want, string(reference.canvas.Pix))
			reference.dispose()
		}

		c := newCompositor(size, pixel.RGBA8, subframes)
		for _, n := range rapid.SliceOf(rapid.IntRange(0, len(subframes)-1)).Draw(t, "order") {
			if m, err := c.frame(n); err != nil || string(m.Pix) != want[n] {
				t.Fatal("frame", n, err)
			}
		}
	})
}

func TestFramesInAboutRisingOrderAreDecodedOnce(t *testing.T) {
	const frames, together = 400, 8
	var decodings atomic.Int64
	subframes := slices.Repeat([]subframe{{area: image.Rect(0, 0, 1, 1), decode: func() (*pixel.Image, error) {
		decodings.Add(1)
		return pixel.NewImage(pixel.Size{W: 1, H: 1}, pixel.RGBA8), nil
	}}}, frames)
	c := newCompositor(pixel.Size{W: 2, H: 2}, pixel.RGBA8, subframes)
	for first := 0; first < frames; first += together {
		var all sync.WaitGroup
		for i := range together {
			all.Go(func() {
				if _, err := c.frame(first + together - 1 - i); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
	}
	if got := decodings.Load(); got != frames {
		t.Errorf("%d frames took %d decodings", frames, got)
	}
}

func TestProbeReadsOnlyHeaders(t *testing.T) {
	for _, name := range []string{"a.png", "a.jpg", "a.tif", "a.exr", "a.webp"} {
		path := filepath.Join(t.TempDir(), name)
		testkit.Must(t, Write(path, pixel.Pattern(pixel.Size{W: 8, H: 8}, formatsOf(codecByExtension(name))[0], 0)))
		if got := ExtensionOf(readBytes(t, path)); got != filepath.Ext(name) {
			t.Errorf("%s ends in %q", name, got)
		}
		testkit.Must(t, os.Truncate(path, 1<<30))
		var info FrameInfo
		var err error
		if n := testkit.Allocated(func() { info, err = Probe(path) }); n > 1<<20 || err != nil || info.Frames != 1 {
			t.Errorf("%s took %d bytes: %v %v", name, n, info, err)
		}
	}
}
