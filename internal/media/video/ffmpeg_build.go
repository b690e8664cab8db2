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

// Releases of ffmpeg are identified by their libavcodec version, because builds from git have no release number.
const (
	ffmpeg51 = 59_037
	ffmpeg60 = 60_003
	ffmpeg71 = 61_019
)

const buildCache = "ffmpeg"

// ffmpegBuild describes what the installed ffmpeg can do.
type ffmpegBuild struct {
	version  int             // of libavcodec, as major*1000 + minor
	encoders map[string]bool // by encoder name
	decodes  map[string]bool // by codec name
}

// builds caches the description of each ffmpeg executable.
var builds = struct {
	sync.Mutex
	byPath map[string]*ffmpegBuild
}{byPath: map[string]*ffmpegBuild{}}

// These patterns match the output of ffmpeg -codecs.
var (
	codecLine   = regexp.MustCompile(`^([D.])([E.])[VA]\S{3} (\w+)`)
	encoderList = regexp.MustCompile(`\(encoders: ([^)]*)\)`)
)

// installedBuild describes the ffmpeg on the PATH.
func installedBuild(ctx context.Context) (*ffmpegBuild, error) {
	path, err := findProgram("ffmpeg")
	if err != nil {
		return nil, err
	}

	builds.Lock()
	defer builds.Unlock()
	if b := builds.byPath[path]; b != nil {
		return b, nil
	}

	lines, err := queryBuild(ctx, path)
	if err != nil {
		return nil, err
	}
	b := &ffmpegBuild{encoders: map[string]bool{}, decodes: map[string]bool{}}
	for _, line := range lines {
		b.parseLine(line)
	}
	builds.byPath[path] = b
	return b, nil
}

// queryBuild returns the lines that ffmpeg prints for -version and -codecs. They are cached on disk, because each
// start of ffmpeg takes a tenth of a second.
func queryBuild(ctx context.Context, path string) ([]string, error) {
	key := buildCacheKey(path)
	lines, cached := diskcache.Get[[]string](buildCache, key)
	if cached {
		return lines, nil
	}

	collect := func(line []byte) { lines = append(lines, string(line)) }
	for _, option := range []string{"-version", "-codecs"} {
		if err := eachLine(ctx, "ffmpeg", []string{option}, collect); err != nil {
			return nil, err
		}
	}
	if key != "" {
		diskcache.Put(buildCache, key, lines)
	}
	return lines, nil
}

// buildCacheKey returns a key that changes whenever the executable changes or any library is installed.
// It returns "" for a script or a link to a launcher, which may start any ffmpeg.
func buildCacheKey(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	magic, _ := files.Head(path, 4)
	if string(magic) != "\x7fELF" || filepath.Base(target) != "ffmpeg" {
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

// parseLine records what one line of ffmpeg -version or ffmpeg -codecs says.
func (b *ffmpegBuild) parseLine(line string) {
	var major, minor int
	if _, err := fmt.Sscanf(line, "libavcodec %d.%d", &major, &minor); err == nil {
		b.version = major*1000 + minor
	}

	match := codecLine.FindStringSubmatch(line)
	if match == nil {
		return
	}
	codec := match[3]
	b.decodes[codec] = match[1] == "D"
	if list := encoderList.FindStringSubmatch(line); list != nil {
		for name := range strings.FieldsSeq(list[1]) {
			b.encoders[name] = true
		}
	} else if match[2] == "E" {
		b.encoders[codec] = true
	}
}

// passthroughOptions returns the options that stop ffmpeg from repeating and dropping frames to suit a rate.
func (b *ffmpegBuild) passthroughOptions() []string {
	if b.version >= ffmpeg51 {
		return []string{"-fps_mode", "passthrough"}
	}
	return []string{"-vsync", "passthrough"}
}

func (b *ffmpegBuild) requireEncoder(encoder string) error {
	if !b.encoders[encoder] {
		return fmt.Errorf("this ffmpeg has no %s encoder; install a fuller build, or choose another ending or --codec", encoder)
	}
	return nil
}
