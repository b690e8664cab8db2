package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/difference"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/batch"
)

// diffCommand measures the difference between two picture files.
type diffCommand struct {
	A        string     `arg:"" help:"A picture."`
	B        string     `arg:"" help:"Another of the same size."`
	MaxError *errorFlag `placeholder:"E" help:"Exit with status 1 past this error, where white is 1: 0.01 or 1/255."`
	Output   string     `short:"o" placeholder:"FILE" help:"Write a picture of the difference, from the frame that differs most."`
	Gain     float64    `default:"1" placeholder:"G" help:"Multiply that picture's values (default: 1)."`
	JSON     bool       `help:"Print the figures as JSON."`
}

// errorFlag is a pixel error, written as a decimal number or as a fraction.
type errorFlag float64

func (f *errorFlag) UnmarshalText(text []byte) error {
	numerator, denominator, _ := strings.Cut(string(text), "/")
	a, errA := strconv.ParseFloat(strings.TrimSpace(numerator), 64)
	b, errB := strconv.ParseFloat(strings.TrimSpace(cmp.Or(denominator, "1")), 64)
	*f = errorFlag(a / b)
	if errA != nil || errB != nil || !(a >= 0 && b > 0) {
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

	claims := batch.NewOutputChecker(false)
	claims.Protect(c.A, c.B)
	_, extensionErr := imagefile.OutputFormat(c.Output)
	_, err := claims.Claim(c.Output, "")
	return cmp.Or(extensionErr, err)
}

func (c *diffCommand) Run(s *session) error {
	r, err := difference.Files(c.A, c.B)
	if err != nil {
		return err
	}

	for i, m := range []*pixel.Image{r.A, r.B} {
		for _, note := range imagefile.Notes(m) {
			logf("warning: %s: %s", []string{c.A, c.B}[i], note)
		}
	}
	if r.A.Samples().Floating() != r.B.Samples().Floating() {
		logf("warning: one file has floats and the other integers; their values are compared as they are, with no sRGB conversion")
	}

	if c.Output != "" {
		if err := c.writePicture(r.A, r.B); err != nil {
			return err
		}
	}
	if err := c.print(s, r); err != nil {
		return err
	}

	const rounding = 1 + 1e-9 // keeps a floating-point rounding error from counting as past the limit
	switch {
	case c.MaxError == nil:
	case len(r.Mismatches) > 0:
		return fmt.Errorf("%s and %s differ past any --max-error: %s", c.A, c.B, strings.Join(r.Mismatches, "; "))
	case r.Max > float64(*c.MaxError)*rounding:
		return fmt.Errorf("%s and %s differ by %.6g at (%d, %d)%s, which is past --max-error %.6g",
			c.A, c.B, r.Max, r.X, r.Y, placeSuffix(r, r.Worst), *c.MaxError)
	}
	return nil
}

// writePicture writes the difference of a and b. It has their sample type if both have the same integer format, and
// floats otherwise, as far as the output's file format allows.
func (c *diffCommand) writePicture(a, b *pixel.Image) error {
	format, err := imagefile.OutputFormat(c.Output)
	if err != nil {
		return err
	}
	samples := pixel.SamplesFloat
	if a.Format == b.Format && !a.Format.Floating() {
		samples = a.Samples()
	}
	return imagefile.Write(c.Output, difference.Picture(a, b, c.Gain, format.NearestSamples(samples).Format()))
}

// finiteOrNil returns nil for an infinity, which JSON cannot represent.
func finiteOrNil(v float64) *float64 {
	if math.IsInf(v, 0) {
		return nil
	}
	return &v
}

// placeName names a layer and a frame. It leaves out whichever of the two the files do not have several of.
func placeName(r *difference.Report, place difference.FrameLayer) string {
	var words []string
	if place.Layer != "" {
		words = append(words, "layer "+place.Layer)
	}
	if r.Frames > 1 {
		words = append(words, fmt.Sprint("frame ", place.Frame))
	}
	return strings.Join(words, " of ")
}

// placeSuffix returns the place as the end of a sentence, such as " in frame 2", or "" if the place needs no name.
func placeSuffix(r *difference.Report, place difference.FrameLayer) string {
	if name := placeName(r, place); name != "" {
		return " in " + name
	}
	return ""
}

// diffReport is the document that diff --json prints.
type diffReport struct {
	Max        *float64      `json:"max_error"`
	X          int           `json:"x"`
	Y          int           `json:"y"`
	Channel    string        `json:"channel"`
	Layer      string        `json:"layer"`
	Frame      int           `json:"frame"`
	RMSE       float64       `json:"rmse"`
	PSNR       *float64      `json:"psnr"`
	Differing  int           `json:"differing_pixels"`
	Compared   int           `json:"compared_pixels"`
	Width      int           `json:"width"`
	Height     int           `json:"height"`
	Frames     int           `json:"frames"`
	Findings   []diffFinding `json:"differences"`
	Mismatches []string      `json:"mismatches"`
}

// diffFinding is a layer of a frame that differs.
type diffFinding struct {
	Frame     int      `json:"frame"`
	Layer     string   `json:"layer"`
	Max       *float64 `json:"max_error"`
	X         int      `json:"x"`
	Y         int      `json:"y"`
	Channel   string   `json:"channel"`
	Differing int      `json:"differing_pixels"`
}

func (c *diffCommand) print(s *session, r *difference.Report) error {
	if !c.JSON {
		return printTable(s, diffTable(r))
	}

	findings := []diffFinding{}
	for _, f := range r.Findings {
		findings = append(findings, diffFinding{f.Frame, f.Layer, finiteOrNil(f.Max), f.X, f.Y, f.Channel, f.Differing})
	}
	return printJSON(s, diffReport{
		Max: finiteOrNil(r.Max), X: r.X, Y: r.Y, Channel: r.Channel, Layer: r.Worst.Layer, Frame: r.Worst.Frame,
		RMSE: min(r.RMSE(), math.MaxFloat64), PSNR: finiteOrNil(r.PSNR()), Differing: r.Differing, Compared: r.Pixels,
		Width: r.A.Size.W, Height: r.A.Size.H, Frames: r.Frames,
		Findings: findings, Mismatches: append([]string{}, r.Mismatches...),
	})
}

// diffTable returns the report as text, with tabs between its columns.
func diffTable(r *difference.Report) string {
	const maxFindings = 20
	largest := func(result difference.Result) string {
		if result.Max == 0 {
			return "0"
		}
		return fmt.Sprintf("%.6g (%.4g/255) in %s at (%d, %d)", result.Max, 255*result.Max, result.Channel, result.X, result.Y)
	}

	var table strings.Builder
	fmt.Fprintf(&table, "maximum error\t%s", largest(r.Result))
	if r.Max > 0 {
		table.WriteString(placeSuffix(r, r.Worst))
	}
	fmt.Fprintf(&table, "\nRMSE\t%.6g\nPSNR\t%.2f dB\ndiffering pixels\t%d of %d\n", r.RMSE(), r.PSNR(), r.Differing, r.Pixels)

	for _, f := range r.Findings[:min(len(r.Findings), maxFindings)] {
		if name := placeName(r, f.FrameLayer); name != "" {
			fmt.Fprintf(&table, "%s\t%d of %d differ, by up to %s\n", name, f.Differing, f.Pixels, largest(f.Result))
		}
	}
	if more := len(r.Findings) - maxFindings; more > 0 {
		fmt.Fprintf(&table, "and %d more\t--json lists them all\n", more)
	}
	for _, mismatch := range r.Mismatches {
		fmt.Fprintf(&table, "not compared\t%s\n", mismatch)
	}
	return strings.ReplaceAll(table.String(), "+Inf", "inf")
}
