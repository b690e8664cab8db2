package video

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// mockFFmpeg puts a shell script in ffmpeg's place, with the real ffmpeg's description. The script can run the real
// ffmpeg as $REAL.
func mockFFmpeg(t *testing.T, script string) {
	t.Helper()
	b := *needFFmpeg(t)
	genuine, _ := exec.LookPath("ffmpeg")
	path := testkit.Write(t, t.TempDir(), "ffmpeg", "#!/bin/sh\n"+script+"\n")
	testkit.Must(t, os.Chmod(path, 0o755))
	builds.byPath[path] = &b
	t.Setenv("REAL", genuine)
	t.Setenv("PATH", filepath.Dir(path)+":"+os.Getenv("PATH"))
}

// protectedOutput creates a file and returns its path. When the test ends, it checks that the file is unchanged and is
// alone in its folder.
func protectedOutput(t *testing.T, name string) string {
	t.Helper()
	path := testkit.Write(t, t.TempDir(), name, "old")
	t.Cleanup(func() {
		left, _ := os.ReadDir(filepath.Dir(path))
		checkEqual(t, "files", len(left), 1)
		checkEqual(t, "the old file is unharmed", string(fileBytes(t, path)) == "old", true)
	})
	return path
}

func tryWriting(ctx context.Context, path string, frames int) error {
	w, err := Create(ctx, path, smallSpec)
	for i := 0; i < frames && err == nil; i++ {
		err = w.Write(pixel.Pattern(smallSpec.Size, smallSpec.Format, i))
	}
	if err != nil {
		return err
	}
	return w.Finish()
}

func readAll(ctx context.Context, c *Clip) error {
	r, err := c.Open(ctx, 0)
	if err != nil {
		return err
	}
	defer r.Close()
	for m := pixel.NewImage(c.Size, c.Format); err == nil; {
		err = r.Read(m)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func TestWriterFailsWithFFmpeg(t *testing.T) {
	for _, c := range []struct {
		name, script, words string
		frames              int
	}{
		{"dies early", "echo farewell >&2; exit 3", "farewell", 200},
		{"leaves early", "exit 0", "ended early", 200},
		{"killed at the end", "cat >/dev/null; kill -9 $$", "killed", 3},
		{"complains with status 0", `"$REAL" "$@"; printf 'No space left on device' >&2`, "No space left", 3},
		{"loses frames in silence", `"$REAL" "$@"; truncate -s -200 /proc/self/fd/3`, "check what ffmpeg wrote", 3},
		{"finds the disk full", `exec "$REAL" "$@" 3>/dev/full`, "No space left", 3},
		{"runs out of room", `trap '' XFSZ; ulimit -f 2; exec "$REAL" "$@"`, "File too large", 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			mockFFmpeg(t, c.script)
			testkit.WantError(t, tryWriting(t.Context(), protectedOutput(t, "b.mkv"), c.frames), "b.mkv", c.words)
		})
	}
}

func TestReaderFailsWithFFmpeg(t *testing.T) {
	clip := probe(t, makeFile(t, "a.mp4", movingPattern))
	for script, words := range map[string][]string{
		"head -c 11000 /dev/zero; kill -9 $$": {"frame 2 of", "a.mp4", "killed"},
		"head -c 11000 /dev/zero":             {"frame 2 of", "ended early"},
		"echo farewell >&2; exit 1":           {"frame 0 of", "farewell"},
		"head -c 46080 /dev/zero; exit 1":     {"frame 9 of", "exit status 1"},
		"head -c 50000 /dev/zero":             {"more frames"},
	} {
		t.Run(script, func(t *testing.T) {
			mockFFmpeg(t, script)
			testkit.WantError(t, readAll(t.Context(), clip), words...)
		})
	}
}

func TestCancelEndsAStuckFFmpeg(t *testing.T) {
	note := filepath.Join(t.TempDir(), "pid")
	t.Setenv("NOTE", note)
	mockFFmpeg(t, `echo $$ >"$NOTE.new"; mv "$NOTE.new" "$NOTE"; sleep 600`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	path := protectedOutput(t, "b.mp4")
	result := make(chan error)
	go func() { result <- tryWriting(ctx, path, 200) }()
	testkit.Until(t, "ffmpeg starts", func() bool {
		_, err := os.Stat(note)
		return err == nil
	})

	pid, _ := strconv.Atoi(strings.TrimSpace(string(fileBytes(t, note))))
	group, _ := syscall.Getpgid(pid)
	checkEqual(t, "process group", group, pid)
	cancel()
	checkEqual(t, "cancelled", errors.Is(<-result, context.Canceled), true)
	checkEqual(t, "gone", syscall.Kill(pid, 0), error(syscall.ESRCH))
}

func TestMissingPrograms(t *testing.T) {
	mockFFmpeg(t, "exit 1")
	path, _ := exec.LookPath("ffmpeg")
	builds.byPath[path].encoders = nil
	out := protectedOutput(t, "b.mp4")
	testkit.WantError(t, tryWriting(t.Context(), out, 1), "no libx264 encoder")

	t.Setenv("PATH", t.TempDir())
	_, err := Probe(t.Context(), out)
	checkEqual(t, "Probe", errors.Is(err, ErrNoFFmpeg), true)
	checkEqual(t, "Create", errors.Is(tryWriting(t.Context(), out, 1), ErrNoFFmpeg), true)
}

func TestMisuseLeavesNothing(t *testing.T) {
	t.Parallel()
	needFFmpeg(t)
	path := protectedOutput(t, "b.mp4")
	two := smallSpec
	two.Count = 2
	create := func() *Writer {
		w, err := Create(t.Context(), path, two)
		testkit.Must(t, err)
		testkit.Must(t, w.Write(pixel.NewImage(smallSpec.Size, smallSpec.Format)))
		return w
	}

	testkit.WantError(t, create().Finish(), "1 of its 2")
	testkit.WantError(t, create().Write(pixel.NewImage(smallSpec.Size, pixel.RGBA16)), "rgba16")
	aborted := create()
	aborted.Abort()
	testkit.WantError(t, aborted.Finish(), "closed")
	testkit.WantError(t, tryWriting(t.Context(), path+".txt", 1), ".mkv")
	_, err := Create(t.Context(), path, OutputSpec{Size: smallSpec.Size, Format: smallSpec.Format})
	testkit.WantError(t, err, "frames a second")
}

func TestDamageIsAnError(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]string{
		"cut.mp4": "-movflags faststart", "cut.mkv": "", "cut.avi": "-g 1", "cut.gif": "", "cut.ts": "", "holed.mp4": "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := makeFile(t, name, ntsc+options)
			data := fileBytes(t, path)
			if name == "holed.mp4" {
				clear(data[len(data)/3 : len(data)/2])
			} else {
				data = data[:len(data)*3/4|1]
			}
			testkit.Must(t, os.WriteFile(path, data, 0o644))
			clip, err := Probe(t.Context(), path)
			if err == nil {
				err = readAll(t.Context(), clip)
			}
			testkit.WantError(t, err, name)
		})
	}
}

func TestWhatIsNotVideo(t *testing.T) {
	t.Parallel()
	dir := filepath.Dir(makeFile(t, "a.mp4", movingPattern))
	pipe := filepath.Join(dir, "pipe.mp4")
	testkit.Must(t, syscall.Mkfifo(pipe, 0o600))
	for _, path := range []string{
		dir, pipe,
		testkit.Write(t, dir, "notes.txt", strings.Repeat("some words\n", 500)),
		testkit.Write(t, dir, "list.mp4", "ffconcat version 1.0\nfile a.mp4\n"),
		makeFile(t, "song.mp4", tone+movingPattern+"-frames:v 1 -c:v png -disposition:v attached_pic"),
	} {
		if _, err := Probe(t.Context(), path); !errors.Is(err, ErrNotVideo) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestFileNamesAreTakenLiterally(t *testing.T) {
	in := makeFile(t, "a.mp4", movingPattern+tone)
	t.Chdir(t.TempDir())
	const name = "-pipe:0 %03d\n'*.mp4"
	testkit.Must(t, os.Rename(in, name))
	clip := probe(t, name)
	w, err := Create(t.Context(), name, partSpec(clip, 0, 1))
	testkit.Must(t, err)
	testkit.Must(t, w.Write(readFrames(t, clip, 0, 1)[0]))
	testkit.Must(t, w.Finish())
	w.Abort()
	got := inspect(t, name)
	checkEqual(t, "frames", len(got.times(0)), 1)
	checkEqual(t, "streams", len(got.Streams), 2)
}
