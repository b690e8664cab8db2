// Package diagnosis holds the doctor's [Report]: what was found, and the [Verdict] and advice that follow from it.
// It writes a report as text, HTML or JSON, and compares a report with an older one. It calls no driver.
package diagnosis

import (
	"slices"
	"strings"
	"time"
)

// Version is the version of the report's JSON format.
const Version = 1

// Outcome is how a check ended.
type Outcome string

// The outcomes. Only Pass means that something works.
const (
	Pass      Outcome = "pass"
	Fail      Outcome = "fail"      // the feature is offered, or promised by the specification, and does not work
	Absent    Outcome = "absent"    // the feature is not offered
	Unchecked Outcome = "unchecked" // nothing is known
)

// Result is an outcome and its cause.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail,omitempty"`
}

// Report is the result of one run of the doctor.
type Report struct {
	Version     int       `json:"version"`
	Time        time.Time `json:"time"`
	System      string    `json:"system"`
	Full        bool      `json:"full"`
	Environment []string  `json:"environment"` // the settings that affect drivers
	GL          []GL      `json:"gl"`
	OpenCL      OpenCL    `json:"opencl"`
	Vulkan      Vulkan    `json:"vulkan"`
	Clang       Result    `json:"clang"`   // the clang that reads kernels; its path is the detail of a pass
	Glslang     Result    `json:"glslang"` // the same for the program that reads GLSL
	Pairs       []Pair    `json:"pairs"`
	Claims      []Claim   `json:"extension_flags"`
	Verdict     Verdict   `json:"verdict"`
	Comparison  *Changes  `json:"comparison,omitempty"`
}

// GL describes the context that one binding (GLX or EGL) gives.
type GL struct {
	Binding string `json:"binding"`
	Result
	Vendor     string   `json:"vendor,omitempty"`
	Renderer   string   `json:"renderer,omitempty"`
	Version    string   `json:"gl_version,omitempty"`
	UUID       string   `json:"uuid,omitempty"`
	Software   bool     `json:"software,omitempty"`
	Extensions []string `json:"extensions,omitempty"` // only those that matter for sharing
	XServer    string   `json:"x_server,omitempty"`
	GLXServer  string   `json:"glx_server,omitempty"`
	GLXClient  string   `json:"glx_client,omitempty"`
	LLVM       []string `json:"llvm,omitempty"` // the copies of LLVM that the driver loads
}

// OpenCL describes the loader and its drivers. The Result is for loading all of the drivers together.
type OpenCL struct {
	Result
	Loader       string   `json:"loader,omitempty"`
	Layers       bool     `json:"loader_knows_layers"`
	Drivers      []Driver `json:"drivers"`
	Devices      []Device `json:"devices"`
	DecimalComma bool     `json:"decimal_comma,omitempty"` // the user's locale has a decimal comma
}

// Driver is one installed OpenCL driver. The Result is for loading it alone.
type Driver struct {
	File    string `json:"file"`
	Library string `json:"library"`
	Result
	Signals []string `json:"replaces_signal_handlers,omitempty"`
	LLVM    []string `json:"llvm,omitempty"`
}

// Device is an OpenCL device.
type Device struct {
	ID         string   `json:"id"`     // its platform and its index there, which survive a change of name
	Number     int      `json:"number"` // for --device; -1 if it has no images
	Name       string   `json:"name"`
	Driver     string   `json:"driver"`
	GPU        bool     `json:"gpu"`
	UUID       string   `json:"uuid,omitempty"`
	Emulated   bool     `json:"emulated,omitempty"` // the emulation layer provides its cl_khr_gl_sharing
	Extensions []string `json:"extensions"`
	Checks     []Check  `json:"checks,omitempty"` // the checks that need no GL
}

// Vulkan describes the Vulkan loader and its devices.
type Vulkan struct {
	Result
	Devices []VulkanDevice `json:"devices"`
}

// VulkanDevice is a device that the Vulkan loader lists.
type VulkanDevice struct {
	Name    string `json:"name"`
	Driver  string `json:"driver"`
	UUID    string `json:"uuid"`
	GPU     bool   `json:"gpu"`
	Exports bool   `json:"exports"` // it can export memory and semaphores
}

// Pair is a GL binding and an OpenCL device in one process.
type Pair struct {
	Binding  string  `json:"binding"`
	Device   string  `json:"device"`           // the device's ID
	Together bool    `json:"together"`         // GL and the device are the same hardware
	Evidence string  `json:"evidence"`         // how Together is known
	Chosen   bool    `json:"chosen"`           // the viewer takes this device under this binding
	Vulkan   string  `json:"vulkan,omitempty"` // the Vulkan device that GL runs on
	Checks   []Check `json:"checks"`
}

// Check is one thing that was tried.
type Check struct {
	Route string `json:"route,omitempty"`
	Sync  string `json:"sync,omitempty"`
	Group string `json:"group"`
	Name  string `json:"name"`
	Result
	Format       string  `json:"cl_format,omitempty"` // the image format that the driver chose
	Milliseconds float64 `json:"milliseconds,omitempty"`
}

// The groups and names of the checks that conclusions are drawn from.
const (
	RouteGroup  = "route"
	TargetGroup = "target"
	FormatGroup = "format"
	SyncGroup   = "sync"
	DriverGroup = "driver"

	Trial        = "round trip"
	Timing       = "1080p frame"
	FenceToEvent = "fence to event"
	EventToSync  = "event to sync"
	IL           = "IL program"
	Literal      = "0.5 in this locale"
)

// Routes lists the routes, best first.
var Routes = []string{"share", "external", "copy"}

func (c Check) mode() string { return c.Route + "/" + c.Sync }

// findCheck returns the check with that route, sync mode and name. If there is none, the result has no Outcome.
func findCheck(checks []Check, route, sync, name string) Check {
	for _, c := range checks {
		if c.Route == route && c.Sync == sync && c.Name == name {
			return c
		}
	}
	return Check{}
}

// Device returns the device with the ID. For an unknown ID it returns a device that is named after the ID.
func (r *Report) Device(id string) Device {
	if i := slices.IndexFunc(r.OpenCL.Devices, func(d Device) bool { return d.ID == id }); i >= 0 {
		return r.OpenCL.Devices[i]
	}
	return Device{ID: id, Name: id}
}

func (r *Report) gl(binding string) GL {
	if i := slices.IndexFunc(r.GL, func(g GL) bool { return g.Binding == binding }); i >= 0 {
		return r.GL[i]
	}
	return GL{Binding: binding}
}

func (r *Report) pairTitle(p Pair) string {
	return strings.ToUpper(p.Binding) + " with " + r.Device(p.Device).Name
}

// Conclude fills in the Claims and the Verdict from what was found.
func (r *Report) Conclude() {
	r.Claims = r.claims()
	r.Verdict = r.verdict()
}
