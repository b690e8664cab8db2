package video

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Releases of ffmpeg by their libavcodec version, which builds from git have too.
const (
	ffmpeg51 = 59_037
	ffmpeg60 = 60_003
	ffmpeg71 = 61_019
)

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
	for _, option := range []string{"-version", "-codecs"} {
		if err := eachLine(ctx, "ffmpeg", []string{option}, b.learn); err != nil {
			return nil, err
		}
	}
	builds.byPath[path] = b
	return b, nil
}

func (b *build) learn(text []byte) {
	line := string(text)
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
		return fmt.Errorf("this ffmpeg has no %s encoder; install a fuller build, or choose another ending", encoder)
	}
	return nil
}
