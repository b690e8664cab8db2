package video

import (
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// probeReport is ffprobe's JSON description of a file. The untagged fields in this file are named after its keys.
type probeReport struct {
	Streams  []stream
	Frames   []probedFrame
	Chapters []chapter
	Format   struct {
		Name string `json:"format_name"`
		Tags tagSet
	}
	PixelFormats []pixelFormat `json:"pixel_formats"`
}

// stream is ffprobe's description of a stream of any kind. Start and Length count ticks of TimeBase.
type stream struct {
	Index, Width, Height, Channels int

	Kind         string `json:"codec_type"`
	Codec        string `json:"codec_name"`
	CodecTag     string `json:"codec_tag_string"`
	Profile      string
	PixelFormat  string `json:"pix_fmt"`
	SampleFormat string `json:"sample_fmt"`
	Aspect       string `json:"sample_aspect_ratio"`
	Matrix       string `json:"color_space"`
	Levels       string `json:"color_range"`
	Primaries    string `json:"color_primaries"`
	Transfer     string `json:"color_transfer"`
	Siting       string `json:"chroma_location"`
	FieldOrder   string `json:"field_order"`
	BaseRate     string `json:"r_frame_rate"`
	MeanRate     string `json:"avg_frame_rate"`
	TimeBase     string `json:"time_base"`
	Start        int64  `json:"start_pts"`
	Length       int64  `json:"duration_ts"`
	Captions     int    `json:"closed_captions"`
	Disposition  map[string]int
	Tags         tagSet
	SideData     []sideData `json:"side_data_list"`
}

// isCoverArt reports whether the stream holds cover art or thumbnails.
func (s stream) isCoverArt() bool {
	picture := s.Kind == "attachment" &&
		(strings.HasPrefix(s.Tags.get("mimetype"), "image/") || pictureName.MatchString(s.Tags.get("filename")))
	return picture || s.Disposition["attached_pic"] == 1 || s.Disposition["timed_thumbnails"] == 1
}

func (s stream) isVideo() bool { return s.Kind == "video" && !s.isCoverArt() }

type probedFrame struct {
	Matrix     string     `json:"color_space"`
	Primaries  string     `json:"color_primaries"`
	Transfer   string     `json:"color_transfer"`
	Interlaced int        `json:"interlaced_frame"`
	TopFirst   int        `json:"top_field_first"`
	SideData   []sideData `json:"side_data_list"`
}

// sideData is an item of side data of a stream or a frame. Its Kind decides which other fields are set.
type sideData struct {
	Kind   string `json:"side_data_type"`
	Matrix string `json:"displaymatrix"`

	RedX         fraction `json:"red_x"`
	RedY         fraction `json:"red_y"`
	GreenX       fraction `json:"green_x"`
	GreenY       fraction `json:"green_y"`
	BlueX        fraction `json:"blue_x"`
	BlueY        fraction `json:"blue_y"`
	WhiteX       fraction `json:"white_point_x"`
	WhiteY       fraction `json:"white_point_y"`
	MinLuminance fraction `json:"min_luminance"`
	MaxLuminance fraction `json:"max_luminance"`
	MaxCLL       int      `json:"max_content"`
	MaxFALL      int      `json:"max_average"`

	Packing      string `json:"type"`
	DolbyProfile int    `json:"dv_profile"`
}

// fraction is a number that ffprobe prints as 34000/50000.
type fraction float64

// UnmarshalText reads a positive fraction. Any other text leaves the value at zero.
func (f *fraction) UnmarshalText(text []byte) error {
	if r := parseRatio(string(text)); r != nil {
		*f = fraction(toFloat(r))
	}
	return nil
}

type chapter struct {
	TimeBase   string `json:"time_base"`
	Start, End int64
	Tags       tagSet
}

// pixelFormat is ffprobe's description of one of ffmpeg's pixel formats.
type pixelFormat struct {
	Name       string
	ShiftX     int `json:"log2_chroma_w"`
	ShiftY     int `json:"log2_chroma_h"`
	Flags      struct{ RGB, Alpha, Palette int }
	Components []struct {
		Depth int `json:"bit_depth"`
	}
}

func (f pixelFormat) grey() bool { return f.Flags.Palette == 0 && len(f.Components) < 3 }

// layout returns the nearest layout that can be converted and written.
func (f pixelFormat) layout() yuv.Layout {
	l := yuv.Layout{
		YUV:    f.Flags.RGB == 0 && len(f.Components) >= 3,
		Alpha:  f.Flags.Alpha != 0,
		Depth:  8,
		Chroma: yuv.Chroma444,
	}
	for _, c := range f.Components {
		l.Depth = max(l.Depth, roundDepth(c.Depth))
	}
	switch {
	case f.ShiftX > 0 && f.ShiftY > 0:
		l.Chroma = yuv.Chroma420
	case f.ShiftX > 0:
		l.Chroma = yuv.Chroma422
	}
	return l
}

// roundDepth rounds a depth up to one for which ffmpeg has YUV formats both with and without alpha.
func roundDepth(bits int) int {
	for _, depth := range []int{8, 10, 12} {
		if bits <= depth {
			return depth
		}
	}
	return 16
}

// frameBytes returns the size of a frame in which each component has its own plane.
func (f pixelFormat) frameBytes(size pixel.Size) (total int64) {
	for i, c := range f.Components {
		plane := size
		if len(f.Components) >= 3 && (i == 1 || i == 2) {
			plane = pixel.Size{W: -(-size.W >> f.ShiftX), H: -(-size.H >> f.ShiftY)} // rounded up
		}
		total += int64(plane.Pixels() * ((c.Depth + 7) / 8))
	}
	return total
}
