package imagefile

// #cgo LDFLAGS: -ljpeg
// #include <stdlib.h>
// #include "format_jpeg_shim.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

const jpegQuality = 92

func jpegError(result *C.ks_jpeg) error {
	if result.error[0] == 0 {
		return nil
	}
	return errors.New(C.GoString(&result.error[0]))
}

func decodeJPEG(r Reader, data []byte) (*pixel.Image, error) {
	// The first pass reads only the header and the profile.
	var result C.ks_jpeg
	C.ks_jpeg_decode(&result, (*C.uchar)(&data[0]), C.size_t(len(data)), nil)
	defer C.free(unsafe.Pointer(result.data))
	if err := jpegError(&result); err != nil {
		return nil, fmt.Errorf("in the header: %w", err)
	}
	size := pixel.Size{W: int(result.width), H: int(result.height)}
	if err := size.Check(); err != nil {
		return nil, err
	}

	set := readJPEGMetadata(data)
	orientation := set.Orientation
	c := decodeCost{size: size, memoryBytes: orientationCopies(orientation) * 4 * size.Pixels(), storedBytes: len(data)}
	if result.arithmetic == 0 {
		c.minStoredBytes = size.Pixels() / (8 * 8 * 4) / 8 // Each 8x8 block takes at least a bit, and a plane may be subsampled by 4.
	}
	if err := c.check(); err != nil {
		return nil, err
	}

	m := r.forStored(orientation).alloc(size, pixel.RGBA8)
	C.ks_jpeg_decode(&result, (*C.uchar)(&data[0]), C.size_t(len(data)), (*C.uchar)(&m.Pix[0]))
	if err := jpegError(&result); err != nil {
		return nil, fmt.Errorf("at row %d: %w", result.row, err)
	}

	ensureExtras(m).metadata = set
	ensureExtras(m).lossy = true
	m.SourceInfo.Grey = result.components == 1
	profile := unsafe.Slice((*byte)(result.data), result.size)
	if result.components == 4 {
		r.convertCMYK(m, profile)
	} else {
		setProfileOrEXIF(m, profile)
	}
	return r.upright(m, orientation), nil
}

// encodeJPEG writes a JPEG, which has no alpha.
func encodeJPEG(w io.Writer, job *encodeJob) error {
	profile, err := job.iccProfile(job.grey)
	if err != nil {
		return err
	}
	if len(profile) > maxICCBytes {
		return fmt.Errorf("JPEG cannot hold a colour profile of %d bytes; write a .tif", len(profile))
	}

	m := job.picture
	var result C.ks_jpeg
	C.ks_jpeg_encode(&result, (*C.uchar)(&m.Pix[0]), C.int(m.Size.W), C.int(m.Size.H), cBool(job.grey), C.int(cmp.Or(job.Quality, jpegQuality)),
		(*C.uchar)(unsafe.SliceData(profile)), C.uint(len(profile)))
	defer C.free(unsafe.Pointer(result.data))
	if err := jpegError(&result); err != nil {
		return err
	}

	// The metadata goes in place of libjpeg's start-of-image marker, and begins with a marker of its own.
	const startOfImage = 2
	return writeAll(w, jpegStart(job), unsafe.Slice((*byte)(result.data), result.size)[startOfImage:])
}

func cBool(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
