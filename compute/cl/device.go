package cl

// #include "loader.h"
import "C"

import (
	"slices"
	"strings"
	"unsafe"
)

// Device is a cl_device_id, together with the properties that the driver reports for it.
type Device struct {
	id            C.cl_device_id
	Platform      Platform
	Name          string
	Vendor        string
	Driver        string // the platform's name, and the versions of the driver and the device
	GPU, CPU      bool
	Images        bool     // the device supports images
	HostMemory    bool     // the device works in the host's memory, so pinned memory gains nothing
	UUID          [16]byte // zero without cl_khr_device_uuid
	MaxImage      Size     // the largest 2D image
	MaxVolume     Size     // the largest 3D image
	MaxBytes      int      // the largest single allocation
	Memory        int      // the global memory, in bytes
	MaxItems      [3]int   // the most work-items along each side of a work-group
	LocalBytes    int
	ConstantBytes int
	extensions    []string
}

// Devices lists the platform's devices. A platform whose driver fails to start has none.
func (p Platform) Devices() []Device {
	defer C.ks_restore_signals()
	var n C.cl_uint
	if C.ks_clGetDeviceIDs(p.id, C.CL_DEVICE_TYPE_ALL, 0, nil, &n) != C.CL_SUCCESS || n == 0 {
		return nil
	}
	ids := make([]C.cl_device_id, n)
	if C.ks_clGetDeviceIDs(p.id, C.CL_DEVICE_TYPE_ALL, n, &ids[0], nil) != C.CL_SUCCESS {
		return nil
	}
	devices := make([]Device, n)
	for i, id := range ids {
		devices[i] = describe(p, id)
	}
	return devices
}

func (d Device) query(key C.cl_uint) query {
	return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
		return C.ks_clGetDeviceInfo(d.id, key, size, value, got)
	}
}

func describe(p Platform, id C.cl_device_id) Device {
	ask := Device{id: id}.query
	kind := info[C.cl_device_type](ask(C.CL_DEVICE_TYPE))
	items := info[[16]C.size_t](ask(C.CL_DEVICE_MAX_WORK_ITEM_SIZES)) // one for each dimension; a device may have more than three
	d := Device{
		id:         id,
		Platform:   p,
		Name:       infoString(ask(C.CL_DEVICE_NAME)),
		Vendor:     infoString(ask(C.CL_DEVICE_VENDOR)),
		Driver:     p.Name() + " " + infoString(ask(C.CL_DRIVER_VERSION)) + ", " + infoString(ask(C.CL_DEVICE_VERSION)),
		GPU:        kind&C.CL_DEVICE_TYPE_GPU != 0,
		CPU:        kind&C.CL_DEVICE_TYPE_CPU != 0,
		Images:     info[C.cl_bool](ask(C.CL_DEVICE_IMAGE_SUPPORT)) != 0,
		HostMemory: info[C.cl_bool](ask(C.CL_DEVICE_HOST_UNIFIED_MEMORY)) != 0,
		MaxImage: Size{
			W: int(info[C.size_t](ask(C.CL_DEVICE_IMAGE2D_MAX_WIDTH))),
			H: int(info[C.size_t](ask(C.CL_DEVICE_IMAGE2D_MAX_HEIGHT))),
		},
		MaxVolume: Size{
			W: int(info[C.size_t](ask(C.CL_DEVICE_IMAGE3D_MAX_WIDTH))),
			H: int(info[C.size_t](ask(C.CL_DEVICE_IMAGE3D_MAX_HEIGHT))),
			D: int(info[C.size_t](ask(C.CL_DEVICE_IMAGE3D_MAX_DEPTH))),
		},
		MaxBytes:      int(info[C.cl_ulong](ask(C.CL_DEVICE_MAX_MEM_ALLOC_SIZE))),
		Memory:        int(info[C.cl_ulong](ask(C.CL_DEVICE_GLOBAL_MEM_SIZE))),
		MaxItems:      [3]int{int(items[0]), int(items[1]), int(items[2])},
		LocalBytes:    int(info[C.cl_ulong](ask(C.CL_DEVICE_LOCAL_MEM_SIZE))),
		ConstantBytes: int(info[C.cl_ulong](ask(C.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE))),
		extensions:    strings.Fields(infoString(ask(C.CL_DEVICE_EXTENSIONS))),
	}
	if d.HasExtension("cl_khr_device_uuid") {
		d.UUID = info[[16]byte](ask(C.CL_DEVICE_UUID_KHR))
	}
	return d
}

// HasExtension reports whether the device's extension string has the name. Drivers both omit extensions that work and
// list extensions that do not.
func (d Device) HasExtension(extension string) bool { return slices.Contains(d.extensions, extension) }

// Extensions returns the names in the device's extension string.
func (d Device) Extensions() []string { return slices.Clone(d.extensions) }

// Is reports whether two values describe the same device.
func (d Device) Is(other Device) bool { return d.id == other.id }

// IsPoCL reports whether the device's driver is PoCL, the Portable Computing Language.
func (d Device) IsPoCL() bool { return strings.HasPrefix(d.Driver, "Portable Computing Language") }
