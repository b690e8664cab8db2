// Package shadertoy reads the JSON that Shadertoy exports.
//
// [Read] gives an [Export]: the passes in the order in which they run, with what each [Channel] reads. The code of each pass
// has a path as if the export were a folder, such as toy.json/image.frag, and [ReadMember] reads the code at such a path.
package shadertoy

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// Channels is the number of a pass's inputs.
const Channels = 4

// CommonFile is the name of the file that holds the code which all passes share.
const CommonFile = "common.glsl"

const maxBytes = 64 << 20

// Export is one shader of Shadertoy's.
type Export struct {
	Common string // empty if there is none
	Passes []Pass // the buffers from A to D, and then the image
	Notes  []string
}

// Pass is a buffer or the image.
type Pass struct {
	Title    string // as on Shadertoy's tabs: "Buffer A" or "Image"
	Code     string
	Channels [Channels]Channel
}

// Name returns the pass's title as a word, such as buffer_a.
func (p Pass) Name() string { return strings.ToLower(strings.ReplaceAll(p.Title, " ", "_")) }

// File returns the name of the file that holds the pass's code.
func (p Pass) File() string { return p.Name() + ".frag" }

// ChannelKind is what a channel reads, as the export names it. Other kinds than those below are music, mic, cubemap and volume.
type ChannelKind string

// The kinds of channel that are 2D pictures.
const (
	Empty    ChannelKind = ""
	Buffer   ChannelKind = "buffer"
	Texture  ChannelKind = "texture"
	Video    ChannelKind = "video"
	Webcam   ChannelKind = "webcam"
	Keyboard ChannelKind = "keyboard"
)

// Channel is one of a pass's inputs.
type Channel struct {
	Kind ChannelKind
	Pass int    // for a Buffer, its index in Export.Passes
	File string // the name of a picture's file, with no folder; it may be empty

	Nearest    bool // The filter is nearest, and not linear.
	Mipmap     bool
	Repeat     bool // The address mode is repeat, and not clamp to edge.
	UpsideDown bool // The file's top row is at y = 0, because vflip is off.
	DecodeSRGB bool
}

var exportStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"(Shader|shaders|userName|ver|info|renderpass|flags)"\s*:`)

// HasExtension reports whether a path has the usual extension of an export.
func HasExtension(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// IsExport reports whether a path has an export's extension, or is a file that starts as an export does.
func IsExport(path string) bool {
	if files.IsSpecial(path) {
		return false
	}
	if HasExtension(path) {
		return true
	}
	head, _ := files.Head(path, files.HeadBytes)
	text, _ := files.DecodeText(head)
	return exportStart.MatchString(text)
}

// Read loads an export.
func Read(path string) (*Export, error) {
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// MemberPath returns the path that stands for one of an export's files.
func MemberPath(export, file string) string { return filepath.Join(export, file) }

// ExportOf returns the export that a path leads into, and reports whether the path is one that MemberPath makes.
func ExportOf(path string) (export string, isMember bool) {
	export = filepath.Dir(path)
	return export, files.Exists(export) && IsExport(export)
}

// ReadMember returns the code at a path that MemberPath has made.
func ReadMember(path string) (string, error) {
	e, err := Read(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	file := filepath.Base(path)
	if file == CommonFile {
		return e.Common, nil
	}
	i := slices.IndexFunc(e.Passes, func(p Pass) bool { return p.File() == file })
	if i < 0 {
		return "", fmt.Errorf("cannot read %s: the export has no such pass", path)
	}
	return e.Passes[i].Code, nil
}
