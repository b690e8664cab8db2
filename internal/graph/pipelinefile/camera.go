package pipelinefile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/keyframe"
)

// ParseCamera reads YAW,PITCH,DISTANCE, with the angles in radians.
func ParseCamera(text string) ([]float64, error) {
	v := finiteNumbers(text)
	if len(v) != 3 || v[2] <= 0 {
		return nil, fmt.Errorf("%q is not a yaw and a pitch in radians and a distance above 0, as in 0.5,0.62,3.7", text)
	}
	return v, nil
}

// ParseMouse reads X,Y in pixels, optionally followed by 1 for a button that is down. It returns three numbers.
func ParseMouse(text string) ([]float64, error) {
	v := finiteNumbers(text)
	if len(v) == 2 {
		v = append(v, 0)
	}
	if len(v) != 3 || v[2] != 0 && v[2] != 1 {
		return nil, fmt.Errorf("%q is not X,Y in pixels, or X,Y,1 with the button down", text)
	}
	return v, nil
}

// finiteNumbers reads numbers that are separated by commas. It returns nil if any is not a finite number.
func finiteNumbers(text string) (values []float64) {
	for part := range strings.SplitSeq(text, ",") {
		v, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
		values = append(values, v)
	}
	return values
}

func (r *reader) numbers(v *value, parse func(string) ([]float64, error)) []float64 {
	values, err := parse(r.flagText(v))
	r.check(v, err)
	return values
}

func (r *reader) cameraKeys(list *value) (track keyframe.Track) {
	for i, key := range r.keys(list) {
		values, err := ParseCamera(key.Value.Text)
		r.check(list.children[i], err)
		track = append(track, keyframe.Key{Frame: key.Frame, Value: values, Ease: key.Ease})
	}
	return track
}

func (w *writer) cameraKeys(track keyframe.Track) {
	w.line("camera_keys", formatList(track, func(k keyframe.Key) string {
		return w.key(Key{Frame: k.Frame, Value: Entry{Text: FormatNumbers(k.Value)}, Ease: k.Ease})
	}), track != nil)
}
