package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/batch"
	"example.com/kernelscope/internal/difference"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
)

type diffCommand struct {
	A        string     `arg:"" help:"A picture."`
	B        string     `arg:"" help:"Another of the same size."`
	MaxError *errorFlag `placeholder:"E" help:"Exit with status 1 past this error, where white is 1: 0.01 or 1/255."`
	Output   string     `short:"o" placeholder:"FILE" help:"Write a picture of the difference."`
	Gain     float64    `default:"1" placeholder:"G" help:"Multiply that picture's values (default: 1)."`
	JSON     bool       `help:"Print the figures as JSON."`
}

type errorFlag float64

func (f *errorFlag) UnmarshalText(text []byte) error {
	over, under, _ := strings.Cut(string(text), "/")
	a, errA := strconv.ParseFloat(strings.TrimSpace(over), 64)
	b, errB := strconv.ParseFloat(strings.TrimSpace(cmp.Or(under, "1")), 64)
	if *f = errorFlag(a / b); errA != nil || errB != nil || !(a >= 0 && b > 0) {
		return fmt.Errorf("%q is not an error such as 0, 0.01 or 1/255", text)
	}
	return nil
}

func (c *diffCommand) Validate() error {
	if !(c.Gain > 0) || math.IsInf(c.Gain, 0) {
		return errors.New("--gain must be above 0")
	}
	if c.Output == "" {
		return nil
	}
	claims := batch.NewClaims(false)
	claims.Protect(c.A, c.B)
	_, endingErr := imagefile.Depth(c.Output, pixel.RGBA8)
	_, err := claims.Claim(c.Output, "")
	return cmp.Or(endingErr, err)
}

func (c *diffCommand) Run(s *session) error {
	a, errA := imagefile.Read(c.A)
	b, errB := imagefile.Read(c.B)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	r, err := difference.Measure(a, b)
	if err != nil {
		return fmt.Errorf("cannot compare %s and %s: %w", c.A, c.B, err)
	}
	if a.Format.Floating() != b.Format.Floating() {
		say("warning: one file has floats and the other integers; their values are compared as they are, with no sRGB conversion")
	}
	if c.Output != "" {
		have := pixel.RGBA32F
		if a.Format == b.Format && !a.Format.Floating() {
			have = a.Format
		}
		format, _ := imagefile.Depth(c.Output, have)
		if err := imagefile.Write(c.Output, difference.Picture(a, b, c.Gain, format)); err != nil {
			return err
		}
	}
	if err := c.print(s, r, a.Size); err != nil {
		return err
	}
	const rounding = 1 + 1e-9
	if c.MaxError != nil && r.Max > float64(*c.MaxError)*rounding {
		return fmt.Errorf("%s and %s differ by %.6g at (%d, %d), which is past --max-error %.6g", c.A, c.B, r.Max, r.X, r.Y, *c.MaxError)
	}
	return nil
}

// finite is nil for an infinity, which JSON lacks.
func finite(v float64) *float64 {
	if math.IsInf(v, 0) {
		return nil
	}
	return &v
}

func (c *diffCommand) print(s *session, r difference.Result, size pixel.Size) error {
	channel := string("rgba"[r.Channel])
	if c.JSON {
		return printJSON(s, struct {
			Max       *float64 `json:"max_error"`
			X         int      `json:"x"`
			Y         int      `json:"y"`
			Channel   string   `json:"channel"`
			RMSE      float64  `json:"rmse"`
			PSNR      *float64 `json:"psnr"`
			Differing int      `json:"differing_pixels"`
			Width     int      `json:"width"`
			Height    int      `json:"height"`
		}{finite(r.Max), r.X, r.Y, channel, r.RMSE, finite(r.PSNR()), r.Differing, size.W, size.H})
	}
	where := ""
	if r.Max > 0 {
		where = fmt.Sprintf(" (%.4g/255) in %s at (%d, %d)", 255*r.Max, channel, r.X, r.Y)
	}
	return printTable(s, strings.ReplaceAll(fmt.Sprintf("maximum error\t%.6g%s\nRMSE\t%.6g\nPSNR\t%.2f dB\ndiffering pixels\t%d of %d\n",
		r.Max, where, r.RMSE, r.PSNR(), r.Differing, size.Pixels()), "+Inf", "inf"))
}
