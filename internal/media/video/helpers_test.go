package video

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// ffmpeg's options for generated inputs of 0.4 seconds.
const (
	movingPattern = "-f lavfi -i testsrc2=s=64x48:r=25:d=0.4 "
	tone          = "-f lavfi -i sine=d=0.4:r=48000 "
)

var smallSpec = OutputSpec{Size: pixel.Size{W: 64, H: 48}, Format: pixel.RGBA8, FPS: 25}

func needFFmpeg(t *testing.T) *ffmpegBuild {
	t.Helper()
	testkit.Need(t, "ffmpeg")
	testkit.Need(t, "ffprobe")
	b, err := installedBuild(t.Context())
	testkit.Must(t, err)
	return b
}

func needEncoders(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if !needFFmpeg(t).encoders[name] {
			t.Skipf("this ffmpeg has no %s encoder", name)
		}
	}
}

// run runs ffmpeg or ffprobe and returns its output. It splits the options at spaces, replaces each @ by the next path,
// and replaces PASS by the options that pass every frame through.
func run(t *testing.T, program, options string, paths ...string) []byte {
	t.Helper()
	passthrough := strings.Join(needFFmpeg(t).passthroughOptions(), " ")
	args := strings.Fields("-v error " + strings.ReplaceAll(options, "PASS", passthrough))
	for _, path := range paths {
		args[slices.Index(args, "@")] = "file:" + path
	}

	var said bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &said)
	}
	return out
}

// makeFile has ffmpeg make a temporary file, and returns its path. The options and inputs are as for run.
func makeFile(t *testing.T, name, options string, inputs ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	run(t, "ffmpeg", options+" @", append(inputs, path)...)
	return path
}

func probe(t *testing.T, path string) *Clip {
	t.Helper()
	c, err := Probe(t.Context(), path)
	testkit.Must(t, err)
	return c
}

func readFrames(t *testing.T, c *Clip, first, count int) []*pixel.Image {
	t.Helper()
	r, err := c.Open(t.Context(), first)
	testkit.Must(t, err)
	defer r.Close()
	frames := make([]*pixel.Image, count)
	for i := range frames {
		frames[i] = pixel.NewImage(c.Size, c.Format)
		testkit.Must(t, r.Read(frames[i]))
	}
	return frames
}

func joinedPixels(frames []*pixel.Image) (all []byte) {
	for _, m := range frames {
		all = append(all, m.Pix...)
	}
	return all
}

func writeFrames(t *testing.T, name string, s OutputSpec, frames []*pixel.Image) (path string, warnings string) {
	t.Helper()
	needFFmpeg(t)
	path = filepath.Join(t.TempDir(), name)
	w, err := Create(t.Context(), path, s)
	testkit.Must(t, err)
	defer w.Abort()
	for _, m := range frames {
		testkit.Must(t, w.Write(m))
	}
	testkit.Must(t, w.Finish())
	return path, strings.Join(w.Warnings(), "\n")
}

// partSpec describes an output that is like the clip, and has a range of its frames.
func partSpec(c *Clip, first, count int) OutputSpec {
	info := c.SourceInfo()
	return OutputSpec{
		Size: c.Size, Format: c.Format, FPS: c.FPS, Space: info.Space, Samples: info.Samples, Plays: c.Plays,
		Source: c, First: first, Count: count,
	}
}

func copyClip(t *testing.T, c *Clip, name string) (path string, warnings string) {
	t.Helper()
	return writeFrames(t, name, partSpec(c, 0, c.Frames), readFrames(t, c, 0, c.Frames))
}

func flatPicture(size pixel.Size, format pixel.Format, rgba [4]float32) *pixel.Image {
	m := pixel.NewImage(size, format)
	for i := range size.Pixels() {
		m.Set(i%size.W, i/size.W, rgba)
	}
	return m
}

// inspection is what ffprobe finds by decoding a file.
type inspection struct {
	Streams []struct {
		Width, Height int
		Codec         string `json:"codec_name"`
		Format        string `json:"pix_fmt"`
		Aspect        string `json:"sample_aspect_ratio"`
		Rate          string `json:"avg_frame_rate"`
		Space         string `json:"color_space"`
		Levels        string `json:"color_range"`
		Primaries     string `json:"color_primaries"`
		Transfer      string `json:"color_transfer"`
		Siting        string `json:"chroma_location"`
		Profile       string
		Kind          string `json:"codec_type"`
		Tags          tagSet
		Disposition   map[string]int
	}
	Chapters []struct {
		Start float64 `json:"start_time,string"`
		End   float64 `json:"end_time,string"`
		Tags  tagSet
	}
	Frames []struct {
		Stream  int     `json:"stream_index"`
		Time    float64 `json:"best_effort_timestamp_time,string"`
		Samples int     `json:"nb_samples"`
	}
	Format struct {
		Duration float64 `json:",string"`
		Tags     tagSet
	}
}

// inspect has ffprobe describe a file, independently of the code under test.
func inspect(t *testing.T, path string) (v inspection) {
	t.Helper()
	const options = "-of json -show_streams -show_format -show_chapters " +
		"-show_entries frame=stream_index,best_effort_timestamp_time,nb_samples @"
	testkit.Must(t, json.Unmarshal(run(t, "ffprobe", options, path), &v))
	return v
}

func (v inspection) times(stream int) (all []float64) {
	for _, f := range v.Frames {
		if f.Stream == stream {
			all = append(all, f.Time)
		}
	}
	return all
}

func (v inspection) tags() string {
	s := v.Streams[0]
	return strings.Join([]string{s.Format, s.Space, s.Levels, s.Primaries, s.Transfer}, " ")
}

func checkNear(t *testing.T, what string, got, want, slack float64) {
	t.Helper()
	if !(math.Abs(got-want) <= slack) {
		t.Errorf("%s: got %v, want %v within %v", what, got, want, slack)
	}
}

func checkEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func checkTimes(t *testing.T, got, want []float64, origin, slack float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(g, w float64) bool { return math.Abs(g+origin-w) <= slack }) {
		t.Errorf("times from %v: got %v, want %v", origin, got, want)
	}
}

// rawFrames returns a file's frames in the pixel format in which they are stored.
func rawFrames(t *testing.T, path string) []byte {
	t.Helper()
	return run(t, "ffmpeg", "-i @ -map 0:v:0 PASS -f rawvideo -", path)
}

// checkBytes ends the test if any byte differs from the wanted byte by more than so many levels.
func checkBytes(t *testing.T, what string, got, want []byte, levels int) {
	t.Helper()
	checkEqual(t, what+": length", len(got), len(want))
	for i := range min(len(got), len(want)) {
		if off := int(got[i]) - int(want[i]); max(off, -off) > levels {
			t.Fatalf("%s: byte %d is %d, and should be %d", what, i, got[i], want[i])
		}
	}
}

// checkWarning checks that the warnings contain the words, or that there are no warnings if words is "".
func checkWarning(t *testing.T, warnings, words string) {
	t.Helper()
	if !strings.Contains(warnings, words) || words == "" && warnings != "" {
		t.Errorf("the warnings are %q, and should have %q", warnings, words)
	}
}

// transcode copies a clip without clamping, after change has adjusted the OutputSpec. If the size is changed, the
// frames are filled with the colour of the first pixel.
func transcode(t *testing.T, c *Clip, name string, change func(*OutputSpec)) (path string, warnings string) {
	t.Helper()
	c = c.Unclamped()
	s := partSpec(c, 0, c.Frames)
	change(&s)
	frames := readFrames(t, c, s.First, s.Count)
	if s.Size != c.Size {
		frames = slices.Repeat([]*pixel.Image{flatPicture(s.Size, s.Format, frames[0].At(0, 0))}, s.Count)
	}
	return writeFrames(t, name, s, frames)
}

func unchanged(*OutputSpec) {}

func fileBytes(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	return data
}

// rawFile writes data to a temporary file, and returns its path.
func rawFile(t *testing.T, data []byte) string {
	t.Helper()
	return testkit.Write(t, t.TempDir(), "raw", string(data))
}
