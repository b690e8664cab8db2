package bridge

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// goTool runs the go command offline, with the user's build cache.
func goTool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := []string{"GOPROXY=off", "XDG_CACHE_HOME=" + os.Getenv("KERNELSCOPE_TEST_CACHE"), testkit.Need(t, "go")}
	args = append(command, args...)
	return testkit.Run(t, dir, "env", args...).String()
}

// buildOutside builds an example in a module of its own, which cannot import any internal package.
func buildOutside(t *testing.T, example string) string {
	root := testkit.Root(t)
	dir := t.TempDir()
	testkit.Write(t, dir, "main.go", testkit.Read(t, filepath.Join(root, "examples", example, "main.go")))
	for _, name := range []string{"go.mod", "go.sum"} { // these pin the versions that are in the module cache
		testkit.Write(t, dir, name, testkit.Read(t, filepath.Join(root, name)))
	}
	const ours = "example.com/kernelscope"
	goTool(t, dir, "mod", "edit", "-module=example.org/guest", "-require="+ours+"@v0.0.0", "-replace="+ours+"="+root)
	goTool(t, dir, "build", "-ldflags=-s", "-o", "guest", ".")
	return filepath.Join(dir, "guest")
}

func TestTheWindowExampleAsAnotherModule(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), buildOutside(t, "window"))
	screen.Start(t)
	var said bytes.Buffer
	cmd.Stderr = &said
	testkit.Must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	t.Cleanup(func() { t.Log(<-ended, "\n", &said) })

	// Red and green are ramps, with row 0 at the bottom as GL has it. Blue is the rings, which move.
	const w, h = 640, 360
	var rings []float32
	testkit.Until(t, "the window shows the ramps and two states of the rings", func() bool {
		if len(ended) > 0 {
			t.Fatal("the example has ended")
		}
		shot := screen.Grab(t)
		window := pixel.NewImage(pixel.Size{W: w, H: h}, pixel.RGBA8)
		for y := range h {
			copy(window.Row(h-1-y), shot.Row(y))
		}
		wrong := testkit.Compare(window, 1.0/255, func(x, y int) [4]float32 {
			return [4]float32{float32(x) / w, float32(y) / h, window.At(x, y)[2], 1}
		})
		if blue := window.At(w/2, h/2)[2]; wrong == nil && !slices.Contains(rings, blue) {
			rings = append(rings, blue)
		}
		return len(rings) == 2
	})
}

func TestTheHeadlessExampleAsAnotherModule(t *testing.T) {
	dir := t.TempDir()
	step := image.NewGray(image.Rect(0, 0, 6, 1))
	step.Pix = []byte{10, 10, 10, 30, 30, 30}
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, step))
	testkit.Write(t, dir, "step.png", file.String())
	testkit.Run(t, dir, "env", "-u", "DISPLAY", buildOutside(t, "headless"), "step.png", "edges.png")
	edges := must(png.Decode(strings.NewReader(testkit.Read(t, filepath.Join(dir, "edges.png")))))(t)
	for x, want := range []uint32{0, 0, 60, 60, 0, 0} {
		if red, _, _, _ := edges.At(x, 0).RGBA(); red>>8 != want {
			t.Errorf("pixel %d is %d, want %d", x, red>>8, want)
		}
	}
}

func TestTheLibraryLinksNoWindowOrCodec(t *testing.T) {
	imports := goTool(t, testkit.Root(t), "list", "-deps", "./interop/bridge")
	for _, word := range []string{"glfw", "imgui", "imagefile", "image/png", "kernelscope/app"} {
		if strings.Contains(imports, word) {
			t.Errorf("the library imports %s", word)
		}
	}
}
