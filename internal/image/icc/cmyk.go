package icc

// #include <lcms2.h>
import "C"

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// IsCMYK reports whether a profile describes CMYK.
func IsCMYK(data []byte) bool { return colorModel(data) == "CMYK" }

// CMYKToSRGB converts a picture in place, using the profile in data. The picture's four channels must hold cyan, magenta,
// yellow and black, with 0 for no ink. The result is opaque.
func CMYKToSRGB(data []byte, m *pixel.Image) error {
	var from, to C.cmsUInt32Number
	switch m.Format {
	case pixel.RGBA8:
		from = cmyk8
		to = rgba8
	case pixel.RGBA16:
		from = cmyk16
		to = rgba16
	default:
		return fmt.Errorf("CMYK cannot be converted as %v", m.Format)
	}

	source, err := openProfile(data)
	if err != nil {
		return err
	}
	defer source.close()
	target := profile{C.cmsCreate_sRGBProfile()}
	defer target.close()
	t, err := newTransform(source, from, target, to, C.INTENT_PERCEPTUAL)
	if err != nil {
		return err
	}
	defer t.close()

	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		workers.Go(func() {
			for y := first; y < m.Size.H; y += count {
				row := unsafe.Pointer(&m.Row(y)[0])
				C.cmsDoTransform(t.handle, row, row, C.cmsUInt32Number(m.Size.W))
			}
		})
	}
	workers.Wait()
	m.MakeOpaque()
	return nil
}
