// Package vulkan allocates memory and semaphores that GL and OpenCL can both import. It submits no work.
package vulkan

// #cgo LDFLAGS: -ldl
// #include "vulkan.h"
import "C"

import (
	"fmt"

	"example.com/kernelscope/internal/pixel"
)

func check(f C.ks_vk_failure) error {
	switch {
	case f.what == nil:
		return nil
	case f.code == 0:
		return fmt.Errorf("cannot use Vulkan: %s", C.GoString(f.what))
	case f.code == C.VK_ERROR_OUT_OF_DEVICE_MEMORY:
		return fmt.Errorf("%s: the GPU is out of memory", C.GoString(f.what))
	case f.code == C.VK_ERROR_INCOMPATIBLE_DRIVER:
		return fmt.Errorf("%s: no Vulkan driver is installed", C.GoString(f.what))
	}
	return fmt.Errorf("%s: VkResult %d", C.GoString(f.what), f.code)
}

// Device is an open GPU. Its memory and semaphores are closed before it.
type Device struct{ vk C.ks_vk }

// Open opens the device that has this UUID.
func Open(uuid [16]byte) (*Device, error) {
	d := new(Device)
	if err := check(C.ks_vk_open(&d.vk, (*C.uint8_t)(&uuid[0]))); err != nil {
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

var formats = map[pixel.Format]C.VkFormat{
	pixel.RGBA8:   C.VK_FORMAT_R8G8B8A8_UNORM,
	pixel.RGBA16:  C.VK_FORMAT_R16G16B16A16_UNORM,
	pixel.RGBA16F: C.VK_FORMAT_R16G16B16A16_SFLOAT,
	pixel.RGBA32F: C.VK_FORMAT_R32G32B32A32_SFLOAT,
}

// NewImage allocates for a 2D image with optimal tiling.
func (d *Device) NewImage(size pixel.Size, format pixel.Format) (*Memory, error) {
	m := &Memory{device: d}
	return m.made(C.ks_vk_new_image(&d.vk, C.uint32_t(size.W), C.uint32_t(size.H), formats[format], &m.native))
}

// NewBuffer allocates for a vertex buffer.
func (d *Device) NewBuffer(bytes int) (*Memory, error) {
	m := &Memory{device: d}
	return m.made(C.ks_vk_new_buffer(&d.vk, C.VkDeviceSize(bytes), &m.native))
}

func (m *Memory) made(f C.ks_vk_failure) (*Memory, error) {
	if err := check(f); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Bytes is the size of the allocation, padding included.
func (m *Memory) Bytes() int { return int(m.native.bytes) }

// Dedicated reports whether the driver has tied the allocation to its one object.
func (m *Memory) Dedicated() bool { return m.native.dedicated != 0 }

// Export makes a new descriptor, which the caller owns.
func (m *Memory) Export() (int, error) {
	var fd C.int
	err := check(C.ks_vk_export_memory(&m.device.vk, &m.native, &fd))
	return int(fd), err
}

// Close frees the memory.
func (m *Memory) Close() { C.ks_vk_free(&m.device.vk, &m.native) }

// Semaphore is a binary semaphore.
type Semaphore struct {
	device *Device
	id     C.uint64_t
}

// NewSemaphore makes one that is not signalled.
func (d *Device) NewSemaphore() (Semaphore, error) {
	var id C.uint64_t
	err := check(C.ks_vk_new_semaphore(&d.vk, &id))
	return Semaphore{d, id}, err
}

// Export makes a new descriptor, which the caller owns.
func (s *Semaphore) Export() (int, error) {
	var fd C.int
	err := check(C.ks_vk_export_semaphore(&s.device.vk, s.id, &fd))
	return int(fd), err
}

// Close frees the semaphore.
func (s *Semaphore) Close() {
	if s.id != 0 {
		C.ks_vk_destroy_semaphore(&s.device.vk, s.id)
		s.id = 0
	}
}
