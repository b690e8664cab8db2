package main

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/kernelscope/app"
	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/interop"
)

// Lists have sep:"none", since file names and vectors hold commas.
type pipelineFlags struct {
	Kernel []string   `short:"k" sep:"none" placeholder:"NAME|FILE.cl[:KERNEL]" help:"A kernel; repeat to chain."`
	Input  []string   `short:"i" sep:"none" placeholder:"FILE" help:"A PNG or JPEG picture; repeat for a kernel's further inputs."`
	Set    []string   `sep:"none" placeholder:"[NODE.]ARG=VALUE" help:"Set a control. Vectors take commas: tint=1,0.5,0,1."`
	Size   sizeFlag   `placeholder:"WxH" help:"The output's size (default: the first input's, or 1280x720)."`
	Format formatFlag `placeholder:"F" help:"The format between kernels, such as rgba8 or rgba16f (default: rgba32f)."`
}

func (f pipelineFlags) pipeline(fps rateFlag) app.Pipeline {
	return app.Pipeline{Inputs: f.Input, Kernels: f.Kernel, Settings: f.Set, Size: f.Size.Size, Format: f.Format.Format, FPS: float64(fps)}
}

type routeFlags struct {
	Device  string    `placeholder:"N|NAME|cpu|gpu" help:"The OpenCL device (default: the one that GL runs on)."`
	Route   routeFlag `default:"auto" placeholder:"R" help:"auto, share, external or copy. A forced route never falls back."`
	Sync    syncFlag  `placeholder:"S" help:"events, implicit or finish (default: the route's fastest)."`
	Emulate bool      `help:"With --route share: emulate cl_khr_gl_sharing, strictly, on a driver that lacks it."`
}

func (f routeFlags) options() interop.Options {
	return interop.Options{Route: interop.Route(f.Route), Sync: interop.Sync(f.Sync), Device: f.Device, Emulate: f.Emulate}
}

func (f routeFlags) Validate() error { return f.options().Check() }

type (
	sizeFlag   struct{ pixel.Size }
	formatFlag struct{ pixel.Format }
	framesFlag struct{ frames.Range }
	rateFlag   float64
	routeFlag  interop.Route
	syncFlag   interop.Sync
)

func (f *sizeFlag) UnmarshalText(text []byte) (err error) {
	f.Size, err = pixel.ParseSize(string(text))
	return err
}

func (f *formatFlag) UnmarshalText(text []byte) (err error) {
	f.Format, err = pixel.ParseFormat(string(text))
	return err
}

func (f *framesFlag) UnmarshalText(text []byte) (err error) {
	f.Range, err = frames.ParseRange(string(text))
	return err
}

func (f *rateFlag) UnmarshalText(text []byte) error {
	const slowest, fastest = 0.001, 100000
	over, under, isRatio := strings.Cut(string(text), "/")
	rate, err := strconv.ParseFloat(strings.TrimSpace(over), 64)
	if err == nil && isRatio {
		var divisor float64
		divisor, err = strconv.ParseFloat(strings.TrimSpace(under), 64)
		rate /= divisor
	}
	if inRange := rate >= slowest && rate <= fastest; err != nil || !inRange {
		return fmt.Errorf("%q is not a rate from %g to %d, such as 30 or 30000/1001", text, slowest, fastest)
	}
	*f = rateFlag(rate)
	return nil
}

func (f *routeFlag) UnmarshalText(text []byte) error {
	return oneOf((*interop.Route)(f), text, interop.Auto, interop.Share, interop.External, interop.Copy)
}

func (f *syncFlag) UnmarshalText(text []byte) error {
	return oneOf((*interop.Sync)(f), text, interop.Events, interop.Implicit, interop.Finish)
}

func oneOf[T ~string](value *T, text []byte, choices ...T) error {
	var names []string
	for _, choice := range choices {
		if strings.EqualFold(string(choice), string(text)) {
			*value = choice
			return nil
		}
		names = append(names, string(choice))
	}
	return fmt.Errorf("%q is not one of: %s", text, strings.Join(names, ", "))
}
