package icc

// #include <lcms2.h>
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"example.com/kernelscope/internal/image/colorspace"
)

// recent caches the last few parsed profiles, since the files of a folder or sequence mostly share one profile.
// Such files then get equal Spaces, so a change of file needs no new plan.
var recent struct {
	sync.Mutex
	spaces []colorspace.Space
}

const recentLimit = 16

// Parse returns the colour space of an RGB or grey profile. It keeps no reference to data.
func Parse(data []byte) (colorspace.Space, error) {
	recent.Lock()
	defer recent.Unlock()
	for _, space := range recent.spaces {
		if bytes.Equal(space.Profile.Data, data) {
			return space, nil
		}
	}

	space, err := parse(data)
	if err != nil {
		return colorspace.Space{}, err
	}
	recent.spaces = slices.Insert(recent.spaces, 0, space)
	recent.spaces = recent.spaces[:min(len(recent.spaces), recentLimit)]
	return space, nil
}

func parse(data []byte) (colorspace.Space, error) {
	p, err := openProfile(data)
	if err != nil {
		return colorspace.Space{}, err
	}
	defer p.close()

	space := colorspace.Space{Profile: &colorspace.Profile{Data: bytes.Clone(data)}}
	kind := colorModel(data)
	switch {
	case kind == "GRAY":
		err = p.readGrey(&space)
	case kind != "RGB ":
		err = fmt.Errorf("the ICC profile describes %q, which is neither RGB nor grey", strings.TrimSpace(kind))
	case p.hasLookupTable():
		err = p.readGrids(&space)
	default:
		err = p.readMatrix(&space)
	}

	tables := slices.Concat(space.Profile.Curves, space.Profile.ToLight, space.Profile.FromLight)
	if err == nil && slices.ContainsFunc(tables, notFinite) {
		err = errDamaged
	}
	return space, err
}

func notFinite(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) }

// hasLookupTable reports whether lcms would convert through a lookup table. It prefers a table to a matrix in the same profile.
func (p profile) hasLookupTable() bool {
	return C.cmsIsTag(p.handle, C.cmsSigAToB0Tag) != 0 || C.cmsIsTag(p.handle, C.cmsSigAToB1Tag) != 0 || C.cmsIsMatrixShaper(p.handle) == 0
}

func (p profile) readGrey(space *colorspace.Space) error {
	xyz := profile{C.cmsCreateXYZProfile()}
	defer xyz.close()
	colors, err := transformFloats(p, greyFloats, xyz, xyzFloats, curveInputs(), colorspace.CurveSize)
	if err != nil {
		return err
	}
	luminance := make([]float32, colorspace.CurveSize)
	for i := range luminance {
		luminance[i] = colors[3*i+1]
	}
	space.Profile.Grey = true
	return setCurves(space, slices.Repeat(luminance, 3))
}

func (p profile) readMatrix(space *colorspace.Space) error {
	colorantTags := []C.cmsTagSignature{C.cmsSigRedColorantTag, C.cmsSigGreenColorantTag, C.cmsSigBlueColorantTag}
	curveTags := []C.cmsTagSignature{C.cmsSigRedTRCTag, C.cmsSigGreenTRCTag, C.cmsSigBlueTRCTag}
	toD65 := colorspace.Adaptation(d50, colorspace.Rec709.White)
	var colorants [3][3]float64
	var curves []float32
	for channel := range colorants {
		colorant := (*C.cmsCIEXYZ)(C.cmsReadTag(p.handle, colorantTags[channel]))
		curve := (*C.cmsToneCurve)(C.cmsReadTag(p.handle, curveTags[channel]))
		if colorant == nil || curve == nil {
			return errDamaged
		}
		colorants[channel] = toD65.Apply([3]float64{float64(colorant.X), float64(colorant.Y), float64(colorant.Z)})
		for _, value := range curveInputs() {
			curves = append(curves, float32(C.cmsEvalToneCurveFloat(curve, C.cmsFloat32Number(value))))
		}
	}

	space.Primaries = colorspace.Primaries{
		Red: chromaticity(colorants[0]), Green: chromaticity(colorants[1]), Blue: chromaticity(colorants[2]), White: colorspace.Rec709.White,
	}
	if !space.Primaries.Valid() {
		return errors.New("the ICC profile's primaries span no colours")
	}
	return setCurves(space, curves)
}

func chromaticity(xyz [3]float64) colorspace.Chromaticity {
	sum := xyz[0] + xyz[1] + xyz[2]
	return colorspace.Chromaticity{X: xyz[0] / sum, Y: xyz[1] / sum}
}

// readGrids samples a lookup-table profile into grids that convert to and from Rec. 2020, which is wide enough for real colours.
func (p profile) readGrids(space *colorspace.Space) error {
	space.Transfer = colorspace.ProfileGrid
	space.Primaries = colorspace.Rec2020
	wide, err := newProfile(colorspace.Space{Primaries: space.Primaries, Transfer: colorspace.SRGB}, false)
	if err != nil {
		return err
	}
	defer wide.close()

	const side = colorspace.GridSize
	var lattice []float32
	for i := range side * side * side {
		lattice = append(lattice, float32(i%side)/(side-1), float32(i/side%side)/(side-1), float32(i/side/side)/(side-1))
	}
	space.Profile.ToLight, err = transformFloats(p, rgbFloats, wide, rgbFloats, lattice, len(lattice)/3)
	// A camera's or scanner's profile may have no inverse table, which leaves FromLight nil.
	space.Profile.FromLight, _ = transformFloats(wide, rgbFloats, p, rgbFloats, lattice, len(lattice)/3)
	return err
}
