package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// runAsViewer is the environment variable that makes the test binary run main in place of the tests.
const runAsViewer = "KERNELSCOPE_TEST_VIEWER"

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if os.Getenv(runAsViewer) != "" {
		main()
	}
	isolation.ServeChild()
	testkit.Main(m)
}

// viewerPath returns the path of the test binary, which is the viewer when runAsViewer is set.
func viewerPath(t testing.TB) string {
	t.Helper()
	self, err := os.Executable()
	testkit.Must(t, err)
	return self
}

// process is one run of the viewer.
type process struct {
	*exec.Cmd
	stdout, stderr syncBuffer
}

// syncBuffer is a buffer that a test can read while a process writes to it.
type syncBuffer struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.String()
}

// launch starts the viewer in a folder. The line is split at spaces, and any NAME=VALUE words at its start set
// environment variables. The arguments in more are added as they are, so they may contain spaces.
func launch(t testing.TB, dir, line string, more ...string) *process {
	t.Helper()
	args := strings.Fields(line)
	env := append(os.Environ(), runAsViewer+"=1")
	for len(args) > 0 && strings.Contains(args[0], "=") {
		env = append(env, args[0])
		args = args[1:]
	}

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute) // only a guard against a hang
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, viewerPath(t), append(args, more...)...)}
	p.Dir = dir
	p.Env = env
	p.Stdout = &p.stdout
	p.Stderr = &p.stderr
	testkit.Must(t, p.Start())
	return p
}

// exits waits for the process, and fails unless it ends with the status and without a Go stack trace.
func (p *process) exits(t testing.TB, status int) *process {
	t.Helper()
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status || strings.Contains(p.stderr.String(), "goroutine ") {
		t.Fatalf("%v: status %d, want %d:\n%s", p.Args[1:], got, status, &p.stderr)
	}
	return p
}

// said checks that standard error contains each of the words.
func (p *process) said(t testing.TB, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(p.stderr.String(), word) {
			t.Errorf("%v did not say %q:\n%s", p.Args[1:], word, &p.stderr)
		}
	}
}

// decodeJSON decodes the standard output of a process that has ended.
func (p *process) decodeJSON(t testing.TB, document any) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(p.stdout.String()), document))
}

// runTool runs another program with the words of a line, followed by the arguments in more. It returns the output.
func runTool(t testing.TB, dir, program, line string, more ...string) string {
	t.Helper()
	return testkit.Run(t, dir, program, append(strings.Fields(line), more...)...).String()
}

// These statements make a kernel hang, or crash by writing outside its memory. They use the c and p of gainKernel.
const (
	endlessLoop = "for (volatile int i = 0; i >= 0; i = 1) c.x += i;"
	wildWrite   = "*(volatile global int *)(16L * p.x + 8) = 1;"
)

// gainKernel is the my.cl of sampleFolder. Tests edit its text and check its line numbers.
const gainKernel = `kernel void brighten(read_only image2d_t src, write_only image2d_t dst,
    float gain) { // @default 1 @range 0 2
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, (float4)(gain * c.xyz, c.w));
}
`

// generatorKernel returns a kernel with no input that runs body for each pixel p.
func generatorKernel(body string) string {
	return "kernel void make(write_only image2d_t dst, int frame, float time) {\n" +
		"    int2 p = (int2)(get_global_id(0), get_global_id(1));\n    " + body + ";\n}\n"
}

// sampleFolder returns a new folder with in.png and my.cl, and the picture that in.png holds.
func sampleFolder(t testing.TB) (dir string, picture *pixel.Image) {
	t.Helper()
	dir = t.TempDir()
	picture = pixel.Pattern(pixel.Size{W: 37, H: 19}, pixel.RGBA8, 1)
	testkit.Must(t, imagefile.Write(dir+"/in.png", picture))
	testkit.Write(t, dir, "my.cl", gainKernel)
	return dir, picture
}

func readImage(t testing.TB, path string) *pixel.Image {
	t.Helper()
	m, err := imagefile.Read(path)
	testkit.Must(t, err)
	return m
}

func fileNames(t testing.TB, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testkit.Must(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// trailKernel mixes its input with a second picture, which the tests bind to the previous frame.
const trailKernel = `kernel void trail(read_only image2d_t src, read_only image2d_t last, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, mix(read_imagef(src, p), read_imagef(last, (p + 1) % get_image_dim(last)), 0.7f));
}
`
