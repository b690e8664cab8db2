// Package vulkan allocates memory and semaphores that GL and OpenCL can both import. It submits no work. [Open] returns
// a [Device], which makes each [Memory] and [Semaphore].
package vulkan

// #cgo LDFLAGS: -ldl
// #include "vulkan.h"
import "C"

import (
	"fmt"
	"syscall"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// toError converts a failure from the C code. It returns nil for a success.
func toError(f C.ks_vk_failure) error {
	switch {
	case f.what == nil:
		return nil
	case f.code == 0:
		return fmt.Errorf("cannot use Vulkan: %s", C.GoString(f.what))
	case f.code == C.VK_ERROR_OUT_OF_DEVICE_MEMORY:
		return fmt.Errorf("%s: the GPU is out of memory", C.GoString(f.what))
	case f.code == C.VK_ERROR_OUT_OF_HOST_MEMORY:
		return fmt.Errorf("%s: the machine is out of memory", C.GoString(f.what))
	case f.code == C.VK_ERROR_TOO_MANY_OBJECTS:
		return fmt.Errorf("%s: there are too many allocations or open files", C.GoString(f.what))
	case f.code == C.VK_ERROR_INCOMPATIBLE_DRIVER:
		return fmt.Errorf("%s: no Vulkan driver is installed", C.GoString(f.what))
	}
	return fmt.Errorf("%s: VkResult %d", C.GoString(f.what), f.code)
}

// Description is what a device reports about itself.
type Description struct {
	Name, Driver string
	UUID         [16]byte
	CPU          bool
	Exports      bool // it can export memory and semaphores as file descriptors
}

// List describes every device.
func List() (devices []Description, err error) {
	var d Device
	defer d.Close()
	var native [C.ks_vk_max_devices]C.ks_vk_description
	var count C.uint32_t
	if err := toError(C.ks_vk_list(&d.vk, &native[0], &count)); err != nil {
		return nil, err
	}
	for _, n := range native[:count] {
		devices = append(devices, Description{
			Name:    C.GoString(&n.name[0]),
			Driver:  C.GoString(&n.driver[0]) + " " + C.GoString(&n.version[0]),
			UUID:    *(*[16]byte)(unsafe.Pointer(&n.uuid)),
			CPU:     n.cpu != 0,
			Exports: n.exports != 0,
		})
	}
	return devices, nil
}

// Device is an open GPU. Its memory and semaphores must be closed before it is.
type Device struct {
	Tiling Tiling // of the images that it allocates
	vk     C.ks_vk
}

// Tiling is the way that an image's pixels are laid out in memory.
type Tiling uint32

// The tilings. Optimal is the zero value.
const (
	Optimal Tiling = C.VK_IMAGE_TILING_OPTIMAL
	Linear  Tiling = C.VK_IMAGE_TILING_LINEAR
)

// Open opens the device and driver that have these UUIDs. The driver matters because a GPU may have two, and GL can
// import only from its own.
func Open(uuid, driver [16]byte) (*Device, error) {
	d := new(Device)
	if err := toError(C.ks_vk_open(&d.vk, (*C.uint8_t)(&uuid[0]), (*C.uint8_t)(&driver[0]))); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close frees the device.
func (d *Device) Close() {
	C.ks_vk_close(&d.vk)
	d.vk = C.ks_vk{}
}

// Memory is one allocation in the device's own memory.
type Memory struct {
	device *Device
	native C.ks_vk_memory
}

// Format is a VkFormat.
type Format uint32

// SRGBA8 is the only format here that has no pixel.Format.
const SRGBA8 Format = C.VK_FORMAT_R8G8B8A8_SRGB

// oneChannel has the one-channel format of each type.
var oneChannel = map[pixel.Type]Format{
	pixel.UNorm8:  C.VK_FORMAT_R8_UNORM,
	pixel.SNorm8:  C.VK_FORMAT_R8_SNORM,
	pixel.Uint8:   C.VK_FORMAT_R8_UINT,
	pixel.Int8:    C.VK_FORMAT_R8_SINT,
	pixel.UNorm16: C.VK_FORMAT_R16_UNORM,
	pixel.SNorm16: C.VK_FORMAT_R16_SNORM,
	pixel.Uint16:  C.VK_FORMAT_R16_UINT,
	pixel.Int16:   C.VK_FORMAT_R16_SINT,
	pixel.Half:    C.VK_FORMAT_R16_SFLOAT,
	pixel.Uint32:  C.VK_FORMAT_R32_UINT,
	pixel.Int32:   C.VK_FORMAT_R32_SINT,
	pixel.Float:   C.VK_FORMAT_R32_SFLOAT,
}

// formatOffsets has the distance in VkFormat from a one-channel format to its two- and four-channel forms, which is the
// same for all types of one size. It is indexed by the bytes in a channel, and then by the number of channels.
var formatOffsets = map[int][5]Format{
	1: {2: C.VK_FORMAT_R8G8_UINT - C.VK_FORMAT_R8_UINT, 4: C.VK_FORMAT_R8G8B8A8_UINT - C.VK_FORMAT_R8_UINT},
	2: {2: C.VK_FORMAT_R16G16_UINT - C.VK_FORMAT_R16_UINT, 4: C.VK_FORMAT_R16G16B16A16_UINT - C.VK_FORMAT_R16_UINT},
	4: {2: C.VK_FORMAT_R32G32_UINT - C.VK_FORMAT_R32_UINT, 4: C.VK_FORMAT_R32G32B32A32_UINT - C.VK_FORMAT_R32_UINT},
}

// FormatOf returns the Vulkan equivalent of a format.
func FormatOf(f pixel.Format) Format {
	return oneChannel[f.Type] + formatOffsets[f.Bytes()/f.Channels][f.Channels]
}

// NewImage allocates memory for a 2D or 3D image.
func (d *Device) NewImage(size pixel.Size, format pixel.Format) (*Memory, error) {
	return d.NewShaped(size.Dims(), [3]int{size.W, size.H, size.Slices()}, 1, FormatOf(format))
}

// NewShaped is like NewImage, for images of 1, 2 or 3 dimensions and for arrays.
func (d *Device) NewShaped(dims int, size [3]int, layers int, format Format) (*Memory, error) {
	m := &Memory{device: d}
	extent := C.VkExtent3D{C.uint32_t(size[0]), C.uint32_t(size[1]), C.uint32_t(size[2])}
	imageType := C.VkImageType(C.VK_IMAGE_TYPE_1D + dims - 1)
	tiling := C.VkImageTiling(d.Tiling)
	return m.checkCreated(C.ks_vk_new_image(&d.vk, imageType, extent, C.uint32_t(layers), C.VkFormat(format), tiling, &m.native))
}

// NewBuffer allocates memory for a vertex buffer.
func (d *Device) NewBuffer(bytes int) (*Memory, error) {
	m := &Memory{device: d}
	return m.checkCreated(C.ks_vk_new_buffer(&d.vk, C.VkDeviceSize(bytes), &m.native))
}

// checkCreated returns the memory, or frees it and returns the error if the allocation failed.
func (m *Memory) checkCreated(f C.ks_vk_failure) (*Memory, error) {
	if err := toError(f); err != nil {
		if limit := m.native.max_extent; limit.width > 0 {
			err = fmt.Errorf("%w, which is %dx%d", err, limit.width, limit.height)
		}
		m.Close()
		return nil, err
	}
	return m, nil
}

// Bytes returns the size of the allocation, including padding.
func (m *Memory) Bytes() int { return int(m.native.bytes) }

// RowPitch returns the bytes from one row to the next in an image with linear tiling. It is zero for any other memory.
func (m *Memory) RowPitch() int { return int(m.native.row_pitch) }

// Dedicated reports whether the driver has tied the allocation to its one object.
func (m *Memory) Dedicated() bool { return m.native.dedicated != 0 }

// Export returns a new file descriptor for the memory. The caller owns the descriptor.
func (m *Memory) Export() (int, error) {
	var fd C.int
	err := toError(C.ks_vk_export_memory(&m.device.vk, &m.native, &fd))
	return int(fd), err
}

// Close frees the memory.
func (m *Memory) Close() { C.ks_vk_free(&m.device.vk, &m.native) }

// Semaphore is a binary semaphore.
type Semaphore struct {
	device *Device
	id     C.uint64_t
}

// NewSemaphore makes a semaphore that is not signalled.
func (d *Device) NewSemaphore() (Semaphore, error) {
	var id C.uint64_t
	err := toError(C.ks_vk_new_semaphore(&d.vk, &id))
	return Semaphore{d, id}, err
}

// Export returns a new file descriptor for the semaphore. The caller owns the descriptor.
func (s *Semaphore) Export() (int, error) {
	var fd C.int
	err := toError(C.ks_vk_export_semaphore(&s.device.vk, s.id, &fd))
	return int(fd), err
}

// Close frees the semaphore.
func (s *Semaphore) Close() {
	if s.id != 0 {
		C.ks_vk_destroy_semaphore(&s.device.vk, s.id)
		s.id = 0
	}
}

// ExportTo exports a file descriptor and passes it to importer. A successful import takes the descriptor over; after a
// failure ExportTo closes it.
func ExportTo(export func() (fd int, err error), importer func(fd int) error) error {
	fd, err := export()
	if err != nil {
		return err
	}
	err = importer(fd)
	if err != nil {
		_ = syscall.Close(fd)
	}
	return err
}
