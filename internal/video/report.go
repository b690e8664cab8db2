package video

import "example.com/kernelscope/internal/pixel"

// report is what ffprobe says of a file.
type report struct {
	Streams []stream
	Format  struct {
		Name string `json:"format_name"`
	}
	PixelFormats []pixelFormat `json:"pixel_formats"`
}

type stream struct {
	Index, Width, Height, Channels int

	Kind        string `json:"codec_type"`
	Codec       string `json:"codec_name"`
	PixelFormat string `json:"pix_fmt"`
	Aspect      string `json:"sample_aspect_ratio"`
	Space       string `json:"color_space"`
	Levels      string `json:"color_range"`
	Primaries   string `json:"color_primaries"`
	Transfer    string `json:"color_transfer"`
	Siting      string `json:"chroma_location"`
	Fields      string `json:"field_order"`
	BaseRate    string `json:"r_frame_rate"`
	MeanRate    string `json:"avg_frame_rate"`
	Tick        string `json:"time_base"`
	Start       int64  `json:"start_pts"`
	Length      int64  `json:"duration_ts"`
	Disposition struct {
		Cover int `json:"attached_pic"`
	}
	Tags struct {
		Alpha string `json:"alpha_mode"`
	}
	SideData []struct {
		Kind   string `json:"side_data_type"`
		Matrix string `json:"displaymatrix"`
	} `json:"side_data_list"`
}

type pixelFormat struct {
	Name       string
	ShiftX     int `json:"log2_chroma_w"`
	ShiftY     int `json:"log2_chroma_h"`
	Flags      struct{ RGB, Alpha int }
	Components []struct {
		Depth int `json:"bit_depth"`
	}
}

func (f pixelFormat) layout() layout {
	l := layout{yuv: f.Flags.RGB == 0 && len(f.Components) >= 3, alpha: f.Flags.Alpha != 0, depth: 8, chroma: "444"}
	for _, c := range f.Components {
		l.depth = max(l.depth, roundDepth(c.Depth))
	}
	switch {
	case f.ShiftX > 0 && f.ShiftY > 0:
		l.chroma = "420"
	case f.ShiftX > 0:
		l.chroma = "422"
	}
	return l
}

// frameBytes is the size of a frame whose components each have a plane.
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
