package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// notRun lists the commands of the manual that are only parsed. It maps the start of a command to the reason.
var notRun = map[string]string{
	"./run":                               "it installs packages; scripts/bare tries it",
	"./test":                              "this test is a part of it",
	"./install":                           "it installs packages; scripts/bare tries it",
	"sudo apt install":                    "it installs a package; scripts/bare tries it",
	"scripts/":                            "it installs packages, or needs root or a GPU",
	"go test":                             "it fuzzes or measures for minutes",
	"go mod edit":                         "interop/bridge builds its examples as such modules",
	"clang -c -target spir64":             "Debian's PoCL takes no SPIR-V",
	"llvm-spirv":                          "Debian's PoCL takes no SPIR-V",
	"viewer render -i in.png -k blur.spv": "Debian's PoCL takes no SPIR-V",
}

// shrinkingWrapper is a script that stands in for viewer. It makes the job small where no input file sets the size.
const shrinkingWrapper = `#!/bin/sh
case "$*" in
  bench*) exec "$VIEWER" "$@" --size 64x48 --frames 2 --soak 0 ;;
  *" -i "* | *--each*) ;;
  render*) exec "$VIEWER" "$@" --size 64x48 ;;
esac
exec "$VIEWER" "$@"
`

// exampleFolder returns a folder with the files that the manual's commands assume the reader has.
func exampleFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	root := testkit.Root(t)
	for _, folder := range []string{"examples", "assets"} {
		testkit.Must(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(root, folder))))
	}

	testkit.Must(t, os.Mkdir(filepath.Join(dir, "photos"), 0o755))
	for i, name := range []string{
		"in.png", "start.png", "paper.png", "photo.jpg", "depth.exr", "shot0001.exr", "shot0002.exr",
		"photos/a.jpg", "photos/b.jpg",
	} {
		format := pixel.RGBA8
		if filepath.Ext(name) == ".exr" {
			format = pixel.RGBA32F
		}
		testkit.Must(t, imagefile.Write(filepath.Join(dir, name), pixel.Pattern(pixel.Size{W: 64, H: 48}, format, i)))
	}
	runTool(t, dir, "ffmpeg", "-f lavfi -i testsrc=size=64x48 -frames:v 200 -pix_fmt yuv420p in.mp4")

	testkit.Write(t, dir, "my.cl", gainKernel)
	for _, name := range []string{"look.toml", "job.toml"} {
		testkit.Write(t, dir, name, "version = 1\n[inputs]\nphoto = \"photo.jpg\"\n[[nodes]]\nkernel = \"my.cl\"\n")
	}
	program := testkit.Write(t, dir, "app", "#!/bin/sh\nexec viewer render -i in.png -k invert -o app.png\n")
	testkit.Must(t, os.Chmod(program, 0o755))
	return dir
}

func TestDocsCommandsRun(t *testing.T) {
	testkit.Slow(t, "it runs every command in the manual")
	for _, program := range []string{"parallel", "glslangValidator"} {
		testkit.Need(t, program)
	}
	testkit.NeedEmulation(t)

	bin := t.TempDir()
	files := exampleFolder(t)
	testkit.Must(t, os.Chmod(testkit.Write(t, bin, "viewer", shrinkingWrapper), 0o755))
	for name, value := range map[string]string{
		"PATH": bin + ":" + os.Getenv("PATH"), "VIEWER": viewerPath(t), runAsViewer: "1",
		"DISPLAY": "", "SLURM_ARRAY_TASK_ID": "300",
	} {
		t.Setenv(name, value)
	}

	for _, p := range readManual(t) {
		t.Run(p.String(), func(t *testing.T) {
			dir := t.TempDir()
			testkit.Must(t, os.CopyFS(dir, os.DirFS(files)))
			runBlocks(t, dir, p.blocks)
		})
	}
}

// runBlocks does with a page's code blocks what a reader would: it saves the files, runs the commands, compares their
// output with what the page shows, and builds the Go snippets.
func runBlocks(t *testing.T, dir string, blocks []block) {
	var printed string
	for i, b := range blocks {
		switch b.language {
		case "sh":
			lines := strings.Split(b.text, "\n")
			if strings.HasPrefix(b.text, "#!") {
				lines = []string{b.text}
			}
			printed = ""
			for _, line := range lines {
				printed += runDocCommand(t, dir, line)
			}
		case "output":
			spaces := regexp.MustCompile(`\s+`)
			if !strings.Contains(spaces.ReplaceAllString(printed, " "), spaces.ReplaceAllString(b.text, " ")) {
				t.Errorf("the page shows\n%sbut the commands print\n%s", b.text, printed)
			}
		case "c", "glsl", "toml":
			name := captures(regexp.MustCompile(`^(?://|#) (\w+\.\w+)\n`), b.text)
			usesFile := func(other block) bool { return other != b && strings.Contains(other.text, name[0]) }
			if name == nil || !slices.ContainsFunc(blocks, usesFile) {
				t.Fatalf("block %d must start with a comment that names its file, and another block must use that", i+1)
			}
			testkit.Write(t, dir, name[0], b.text)
		case "go":
			snippet := testkit.Write(t, dir, "snippet.go", fmt.Sprintf(snippetTemplate, b.text))
			cache := "XDG_CACHE_HOME=" + os.Getenv("KERNELSCOPE_TEST_CACHE")
			testkit.Run(t, testkit.Root(t), "env", cache, testkit.Need(t, "go"), "build", snippet)
		case "json":
			if !json.Valid([]byte(b.text)) {
				t.Errorf("block %d is not JSON", i+1)
			}
		case "lua": // It configures Neovim, which the tests do not have.
		case "text":
			if regexp.MustCompile(`(?m)^(viewer |\./|scripts/)`).MatchString(b.text) {
				t.Errorf("block %d holds a command, so its language is sh", i+1)
			}
		default:
			t.Errorf("block %d has the language %q, which this test does not know", i+1, b.language)
		}
	}
}

// snippetTemplate makes a Go snippet of the manual into a file that builds.
const snippetTemplate = `package snippet
import ("log"; "example.com/kernelscope/interop/bridge")
func _(name uint32, source string, width, height int, time float32) error {
%s
return err
}`

// runDocCommand runs a command of the manual, and returns what it prints.
func runDocCommand(t *testing.T, dir, line string) string {
	t.Helper()
	opensWindow := false
	var args []string
	if strings.HasPrefix(line, "viewer") && !strings.ContainsAny(line, "|>") {
		// The shell splits the line into words, and the viewer's parser tells whether they open a window.
		args = strings.Split(testkit.Run(t, dir, "bash", "-c", `printf '%s\0' `+line).String(), "\x00")
		args = args[1 : len(args)-1]
		parser := newParser(new(commands))
		exited := false
		parser.Stdout = new(bytes.Buffer)
		parser.Exit = func(int) { exited = true }
		command, err := parser.Parse(args)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		opensWindow = !exited && command.Selected().Name == "view"
	}

	for start, why := range notRun {
		if strings.HasPrefix(line, start) {
			t.Logf("not run, since %s: %s", why, line)
			testkit.Run(t, dir, "bash", "-nc", line)
			if program := strings.Fields(line)[0]; strings.Contains(program, "/") {
				if _, err := exec.LookPath(filepath.Join(testkit.Root(t), program)); err != nil {
					t.Error(err)
				}
			}
			return ""
		}
	}

	if opensWindow {
		t.Run("window", func(t *testing.T) { checkWindowShowsAFrame(t, dir, strings.Join(args, " ")) })
		return ""
	}
	return testkit.Run(t, dir, "bash", "-e", "-o", "pipefail", "-c", line).String()
}

// checkWindowShowsAFrame opens the window, and checks that it shows a colourful picture and no error.
func checkWindowShowsAFrame(t *testing.T, dir, line string) {
	u := openWindow(t, dir, line)
	u.sees("a picture", func() bool {
		colours := map[[3]byte]bool{}
		for i := range 100 * 50 {
			// The interface is grey in this area, so only the picture can be colourful.
			if c := u.at(545+i%100*6, 150+i/100*6); slices.Max(c[:])-slices.Min(c[:]) > 60 {
				colours[c] = true
			}
		}
		return len(colours) > 5
	})
	u.seesAnError(false)
	u.quits()
	if strings.Count(u.stderr.String(), "viewer: ") != 1 {
		t.Errorf("%s said more than its route", line)
	}
}
