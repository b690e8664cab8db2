package video

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"example.com/kernelscope/internal/sys/diskcache"
	"example.com/kernelscope/internal/sys/files"
)

// Releases of ffmpeg by their libavcodec version, which builds from git have too.
const (
	ffmpeg51 = 59_037
	ffmpeg60 = 60_003
	ffmpeg71 = 61_019
)

const buildCache = "ffmpeg"

// build is what the installed ffmpeg can do.
type build struct {
	version  int
	encoders map[string]bool
	decodes  map[string]bool // by codec
}

var builds = struct {
	sync.Mutex
	byPath map[string]*build
}{byPath: map[string]*build{}}

var (
	codecLine   = regexp.MustCompile(`^([D.])([E.])[VA]\S{3} (\w+)`)
	encoderList = regexp.MustCompile(`\(encoders: ([^)]*)\)`)
)

func installed(ctx context.Context) (*build, error) {
	path, err := locate("ffmpeg")
	if err != nil {
		return nil, err
	}
	builds.Lock()
	defer builds.Unlock()
	if b := builds.byPath[path]; b != nil {
		return b, nil
	}
	b := &build{encoders: map[string]bool{}, decodes: map[string]bool{}}
	key := buildKey(path)
	lines, known := diskcache.Get[[]string](buildCache, key)
	if !known {
		for _, option := range []string{"-version", "-codecs"} {
			if err := eachLine(ctx, "ffmpeg", []string{option}, func(line []byte) { lines = append(lines, string(line)) }); err != nil {
				return nil, err
			}
		}
		if key != "" {
			diskcache.Put(buildCache, key, lines)
		}
	}
	for _, line := range lines {
		b.learn(line)
	}
	builds.byPath[path] = b
	return b, nil
}

// buildKey changes with the program, or with any library that is installed. Each start of ffmpeg takes a tenth of a second.
// It is empty for a script or a link to a launcher, which may start any ffmpeg.
func buildKey(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	if head, _ := files.Head(path, 4); string(head) != "\x7fELF" || filepath.Base(target) != "ffmpeg" {
		return ""
	}
	parts := []string{target, os.Getenv("LD_LIBRARY_PATH")}
	for _, file := range []string{target, "/etc/ld.so.cache"} {
		if info, err := os.Stat(file); err == nil {
			parts = append(parts, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
		}
	}
	return diskcache.Key(parts...)
}

func (b *build) learn(line string) {
	var major, minor int
	if _, err := fmt.Sscanf(line, "libavcodec %d.%d", &major, &minor); err == nil {
		b.version = major*1000 + minor
	}
	codec := codecLine.FindStringSubmatch(line)
	if codec == nil {
		return
	}
	b.decodes[codec[3]] = codec[1] == "D"
	if list := encoderList.FindStringSubmatch(line); list != nil {
		for name := range strings.FieldsSeq(list[1]) {
			b.encoders[name] = true
		}
	} else if codec[2] == "E" {
		b.encoders[codec[3]] = true
	}
}

// everyFrame stops ffmpeg from repeating and dropping frames to suit a rate.
func (b *build) everyFrame() []string {
	if b.version >= ffmpeg51 {
		return []string{"-fps_mode", "passthrough"}
	}
	return []string{"-vsync", "passthrough"}
}

func (b *build) need(encoder string) error {
	if !b.encoders[encoder] {
		return fmt.Errorf("this ffmpeg has no %s encoder; install a fuller build, or choose another ending or --codec", encoder)
	}
	return nil
}
