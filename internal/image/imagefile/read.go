package imagefile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

const maxFileBytes = 2 << 30

var errTruncated = errors.New("the file is cut short")

// Reader reads pictures. The zero value has the default options.
type Reader struct {
	// Data reads the values as data and not as colours. It leaves premultiplied alpha alone, converts CMYK without its
	// profile, and sets SourceInfo.Data.
	Data bool
	// KeepPremultiplied leaves premultiplied alpha alone, and changes nothing else.
	KeepPremultiplied bool
	// Layer picks what the picture holds. It is one of the names that Layers returns, or a comma-separated list of up to
	// four channels, by name or by number from 1. A file with one layer ignores a Layer that it does not have.
	Layer string
	// Volume takes the three axes of a NumPy array for depth, height and width, even if the last could count channels.
	Volume bool
	// Alloc, if it is not nil, supplies the memory for pictures. Their contents do not matter. It is called at most once
	// for each frame.
	Alloc func(pixel.Size, pixel.Format) *pixel.Image
}

// FrameInfo describes a file's frames.
type FrameInfo struct {
	Frames    int             // 1 for a still
	Durations []time.Duration // one for each frame, and possibly zero; nil if the format has no timing
	HasDepth  bool            // the frames lie along an axis of an array, even if there is only one
	Plays     int             // how many times the animation is played, or 0 to loop for ever
}

// frameDecoder decodes one of a file's frames. It is safe for concurrent use.
type frameDecoder func(frame int) (*pixel.Image, error)

// openStill turns the decoder of a format that holds one picture into a codec's open function.
func openStill(decode func(Reader, []byte) (*pixel.Image, error)) func(Reader, []byte) (FrameInfo, frameDecoder, error) {
	return func(r Reader, data []byte) (FrameInfo, frameDecoder, error) {
		return FrameInfo{Frames: 1}, func(int) (*pixel.Image, error) { return decode(r, data) }, nil
	}
}

// File is a picture file that has been loaded into memory. It does not need to be closed.
type File struct {
	FrameInfo
	path   string // empty for bytes that came from no file
	reader Reader
	codec  *codec
	decode frameDecoder
}

// Read loads a file's first frame with the default options.
func Read(path string) (*pixel.Image, error) { return Reader{}.Read(path) }

// Decode is like Read, for a file that is already in memory.
func Decode(data []byte) (*pixel.Image, error) { return Reader{}.decode(data) }

// Read loads a file's first frame.
func (r Reader) Read(path string) (*pixel.Image, error) {
	f, err := r.Open(path)
	if err != nil {
		return nil, err
	}
	return f.Frame(0)
}

func (r Reader) decode(data []byte) (*pixel.Image, error) {
	f, err := r.open("", data)
	if err != nil {
		return nil, err
	}
	return f.Frame(0)
}

// Open loads a file, and recognises its format by its content. The frames are decoded on demand.
func (r Reader) Open(path string) (*File, error) {
	data, err := files.ReadIf(path, maxFileBytes, Sniff)
	if err != nil {
		return nil, err
	}
	return r.open(path, data)
}

func (r Reader) open(path string, data []byte) (*File, error) {
	f := &File{path: path, reader: r, codec: codecByContent(data)}
	if f.codec == nil {
		return nil, f.wrapError(unknownFormat(data))
	}
	var err error
	f.FrameInfo, f.decode, err = f.codec.open(r, slices.Clip(data))
	if err != nil {
		return nil, f.wrapError(err)
	}
	return f, nil
}

func unknownFormat(head []byte) error {
	if len(head) == 0 {
		return errors.New("it is empty")
	}
	var names []string
	for _, c := range codecs {
		if c.sniff != nil {
			names = append(names, c.Name)
		}
	}
	return fmt.Errorf("its format is unknown; convert it to %s", joinWithOr(names))
}

// wrapError adds the format and the path to an error.
func (f *File) wrapError(err error) error {
	if _, valid := errors.AsType[notCorruptError](err); f.codec != nil && !valid {
		err = fmt.Errorf("bad %s: %w", f.codec.Name, err)
	}
	if f.path == "" {
		return err
	}
	return fmt.Errorf("cannot read %s: %w", f.path, err)
}

// Frame decodes frame n, counted from 0. The picture is upright, is in RGBA8, RGBA16, RGBA16F or RGBA32F, and has the file's
// own values with straight alpha. Reading all frames in roughly rising order takes linear time, from any number of goroutines.
func (f *File) Frame(n int) (*pixel.Image, error) {
	if n < 0 || n >= f.Frames {
		return nil, f.wrapError(notCorruptError{fmt.Errorf("it has no frame %d; its last is %d", n, f.Frames-1)})
	}
	m, err := f.decode(n)
	if err != nil && f.Frames > 1 {
		err = fmt.Errorf("in frame %d: %w", n, err)
	}
	if err != nil {
		return nil, f.wrapError(err)
	}

	m.SourceInfo.Data = m.SourceInfo.Data || f.reader.Data
	finishExtras(m, f.codec.Name, f.Frames)
	return m, nil
}

// Probe counts a file's frames by reading only its headers. A pipe counts as a still, since it can be read only once.
func Probe(path string) (FrameInfo, error) {
	if stat, err := os.Stat(path); err == nil && stat.Mode()&os.ModeNamedPipe != 0 {
		return FrameInfo{Frames: 1}, nil
	}
	head, err := files.Head(path, files.HeadBytes)
	if err != nil {
		return FrameInfo{}, err
	}
	f := &File{path: path, codec: codecByContent(head)}
	if f.codec == nil {
		return FrameInfo{}, f.wrapError(unknownFormat(head))
	}
	if f.codec.probe == nil {
		return FrameInfo{Frames: 1}, nil
	}

	file, err := os.Open(path)
	if err != nil {
		return FrameInfo{}, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return FrameInfo{}, err
	}
	info, err := f.codec.probe(io.NewSectionReader(file, 0, size))
	if err != nil {
		return FrameInfo{}, f.wrapError(err)
	}
	return info, nil
}

// alloc returns a picture with undefined contents, so the decoder must write every byte. The size must have been checked.
func (r Reader) alloc(size pixel.Size, format pixel.Format) *pixel.Image {
	if r.Alloc == nil {
		return pixel.NewImage(size, format)
	}
	m := r.Alloc(size, format)
	m.SourceInfo = pixel.SourceInfo{}
	return m
}

// unpremultiplies reports whether the reader divides premultiplied colours by their alpha.
func (r Reader) unpremultiplies() bool { return !r.Data && !r.KeepPremultiplied }
