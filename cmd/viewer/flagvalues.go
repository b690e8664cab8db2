package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/interop"
)

// These are the types of flag values. Kong parses each with its UnmarshalText method.
type (
	sizeFlag   struct{ pixel.Size }
	formatFlag struct{ pixel.Format }
	depthFlag  struct{ pixel.SampleType }
	cameraFlag struct{ values []float64 }
	mouseFlag  struct{ values []float64 }
	pixelFlag  struct{ kerneldebug.WorkItem }
	itemFlag   struct{ kerneldebug.WorkItem }
	timeFlag   time.Duration
	countFlag  int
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

func (f *depthFlag) UnmarshalText(text []byte) (err error) {
	f.SampleType, err = pixel.ParseSampleType(string(text))
	return err
}

func (f *cameraFlag) UnmarshalText(text []byte) (err error) {
	f.values, err = pipelinefile.ParseCamera(string(text))
	return err
}

func (f *mouseFlag) UnmarshalText(text []byte) (err error) {
	f.values, err = pipelinefile.ParseMouse(string(text))
	return err
}

func (f *pixelFlag) UnmarshalText(text []byte) (err error) {
	f.WorkItem, err = debugsession.ParsePixel(string(text))
	return err
}

func (f *itemFlag) UnmarshalText(text []byte) (err error) {
	f.WorkItem, err = debugsession.ParseItem(string(text))
	return err
}

// UnmarshalText parses a duration. A number without a unit is in seconds.
func (f *timeFlag) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(strings.ToLower(string(text)))
	if err != nil {
		d, err = time.ParseDuration(string(text) + "s")
	}
	*f = timeFlag(d)
	if err != nil || d < 0 {
		return fmt.Errorf("%q is not a time such as 10s, 500ms or 2m, or 0 for no limit", text)
	}
	return nil
}

func (f *countFlag) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 32)
	*f = countFlag(n)
	if err != nil || n < 1 {
		return fmt.Errorf("%q is not a count from 1 to %d", text, math.MaxInt32)
	}
	return nil
}

// framesFlag is the value of --frames. Its span records whether a count or a range was given.
type framesFlag struct {
	frames.Range
	span headless.Span
}

func (f *framesFlag) UnmarshalText(text []byte) (err error) {
	f.Range, err = frames.ParseRange(string(text))
	f.span = headless.FrameCount
	if strings.Contains(string(text), "-") {
		f.span = headless.FrameRange
	}
	return err
}

func (f *rateFlag) UnmarshalText(text []byte) error {
	rate, err := frames.ParseRate(string(text))
	*f = rateFlag(rate)
	return err
}

func (f *routeFlag) UnmarshalText(text []byte) error {
	routes := slices.Insert(interop.Routes(), 0, interop.Auto)
	return oneOf((*interop.Route)(f), text, routes...)
}

func (f *syncFlag) UnmarshalText(text []byte) error {
	return oneOf((*interop.Sync)(f), text, interop.Events, interop.Implicit, interop.Finish)
}

// oneOf sets value to the choice that text names, in any case.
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
