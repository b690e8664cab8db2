package main

import (
	"bytes"
	"context"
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

const beViewer = "KERNELSCOPE_TEST_VIEWER"

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if os.Getenv(beViewer) != "" {
		main()
	}
	isolation.ServeChild()
	testkit.Main(m)
}

// process is one run of the viewer.
type process struct {
	*exec.Cmd
	stdout, stderr liveBuffer
}

type liveBuffer struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (b *liveBuffer) Write(p []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.Write(p)
}

func (b *liveBuffer) String() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.String()
}

// launch starts the viewer in a folder. Words at the start of the line that hold = are its environment.
func launch(t testing.TB, dir, line string, more ...string) *process {
	t.Helper()
	self, err := os.Executable()
	testkit.Must(t, err)
	args := strings.Fields(line)
	env := append(os.Environ(), beViewer+"=1")
	for len(args) > 0 && strings.Contains(args[0], "=") {
		args, env = args[1:], append(env, args[0])
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute) // only against a hang
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, self, append(args, more...)...)}
	p.Dir = dir
	p.Env = env
	p.Stdout = &p.stdout
	p.Stderr = &p.stderr
	testkit.Must(t, p.Start())
	return p
}

func (p *process) exits(t testing.TB, status int) *process {
	t.Helper()
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status || strings.Contains(p.stderr.String(), "goroutine ") {
		t.Fatalf("%v: status %d, want %d:\n%s", p.Args[1:], got, status, &p.stderr)
	}
	return p
}

func (p *process) said(t testing.TB, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(p.stderr.String(), word) {
			t.Errorf("%v did not say %q:\n%s", p.Args[1:], word, &p.stderr)
		}
	}
}

const gainKernel = `kernel void brighten(read_only image2d_t src, write_only image2d_t dst,
    float gain) { // @default 1 @range 0 2
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, (float4)(gain * c.xyz, c.w));
}
`

func generator(body string) string {
	return "kernel void make(write_only image2d_t dst, int frame, float time) {\n" +
		"    int2 p = (int2)(get_global_id(0), get_global_id(1));\n    " + body + ";\n}\n"
}

// desk returns a folder with in.png and my.cl.
func desk(t testing.TB) (dir string, picture *pixel.Image) {
	t.Helper()
	dir = t.TempDir()
	picture = pixel.Pattern(pixel.Size{W: 37, H: 19}, pixel.RGBA8, 1)
	testkit.Must(t, imagefile.Write(dir+"/in.png", picture))
	testkit.Write(t, dir, "my.cl", gainKernel)
	return dir, picture
}

func read(t testing.TB, path string) *pixel.Image {
	t.Helper()
	m, err := imagefile.Read(path)
	testkit.Must(t, err)
	return m
}

func names(t testing.TB, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testkit.Must(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

const trailKernel = `kernel void trail(read_only image2d_t src, read_only image2d_t last, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, mix(read_imagef(src, p), read_imagef(last, (p + 1) % get_image_dim(last)), 0.7f));
}
`
