// Package diagnosis is the doctor's report: what was found, what follows from that, and its three forms. It calls no driver.
package diagnosis

import (
	"slices"
	"strings"
	"time"
)

// Version is that of the JSON form.
const Version = 1

// Outcome is how a check ended.
type Outcome string

// The outcomes. Only Pass means that something works.
const (
	Pass      Outcome = "pass"
	Fail      Outcome = "fail"      // it is offered, or promised by the specification, and does not work
	Absent    Outcome = "absent"    // it is not offered
	Unchecked Outcome = "unchecked" // nothing is known
)

// Result is an outcome and its cause.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail,omitempty"`
}

// Report is one run of the doctor.
type Report struct {
	Version     int       `json:"version"`
	Time        time.Time `json:"time"`
	System      string    `json:"system"`
	Full        bool      `json:"full"`
	Environment []string  `json:"environment"` // the settings that steer drivers
	GL          []GL      `json:"gl"`
	OpenCL      OpenCL    `json:"opencl"`
	Vulkan      Vulkan    `json:"vulkan"`
	Pairs       []Pair    `json:"pairs"`
	Claims      []Claim   `json:"extension_flags"`
	Verdict     Verdict   `json:"verdict"`
	Comparison  *Changes  `json:"comparison,omitempty"`
}

// GL is what one binding gives.
type GL struct {
	Binding string `json:"binding"`
	Result
	Vendor     string   `json:"vendor,omitempty"`
	Renderer   string   `json:"renderer,omitempty"`
	Version    string   `json:"gl_version,omitempty"`
	UUID       string   `json:"uuid,omitempty"`
	Software   bool     `json:"software,omitempty"`
	Extensions []string `json:"extensions,omitempty"` // those that bear on sharing
	XServer    string   `json:"x_server,omitempty"`
	GLXServer  string   `json:"glx_server,omitempty"`
	GLXClient  string   `json:"glx_client,omitempty"`
	LLVM       []string `json:"llvm,omitempty"` // the copies that it loads
}

// OpenCL is what the loader gives. Its result is that of all drivers together.
type OpenCL struct {
	Result
	Loader       string   `json:"loader,omitempty"`
	Layers       bool     `json:"loader_knows_layers"`
	Drivers      []Driver `json:"drivers"`
	Devices      []Device `json:"devices"`
	DecimalComma bool     `json:"decimal_comma,omitempty"` // in the user's locale
}

// Driver is one installed OpenCL driver, loaded alone.
type Driver struct {
	File    string `json:"file"`
	Library string `json:"library"`
	Result
	Signals []string `json:"replaces_signal_handlers,omitempty"`
	LLVM    []string `json:"llvm,omitempty"`
}

// Device is an OpenCL device.
type Device struct {
	ID         string   `json:"id"`     // its platform and its place there, which outlast a new name
	Number     int      `json:"number"` // for --device; -1 if it has no images
	Name       string   `json:"name"`
	Driver     string   `json:"driver"`
	GPU        bool     `json:"gpu"`
	UUID       string   `json:"uuid,omitempty"`
	Emulated   bool     `json:"emulated,omitempty"` // a layer stands in for its cl_khr_gl_sharing
	Extensions []string `json:"extensions"`
	Checks     []Check  `json:"checks,omitempty"` // that need no GL
}

// Vulkan is what that loader gives.
type Vulkan struct {
	Result
	Devices []VulkanDevice `json:"devices"`
}

// VulkanDevice is one of its devices.
type VulkanDevice struct {
	Name    string `json:"name"`
	Driver  string `json:"driver"`
	UUID    string `json:"uuid"`
	GPU     bool   `json:"gpu"`
	Exports bool   `json:"exports"` // memory and semaphores
}

// Pair is a GL binding and an OpenCL device in one process.
type Pair struct {
	Binding  string  `json:"binding"`
	Device   string  `json:"device"`           // its ID
	Together bool    `json:"together"`         // they are the same hardware
	Evidence string  `json:"evidence"`         // for that or against it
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
	Format       string  `json:"cl_format,omitempty"` // that the driver chose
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

// Routes has the best first.
var Routes = []string{"share", "external", "copy"}

func (c Check) mode() string { return c.Route + "/" + c.Sync }

// find returns the check, or one with no outcome.
func find(checks []Check, route, sync, name string) Check {
	if i := slices.IndexFunc(checks, func(c Check) bool { return c.Route == route && c.Sync == sync && c.Name == name }); i >= 0 {
		return checks[i]
	}
	return Check{}
}

// Device returns the device that has the ID.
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

func (r *Report) title(p Pair) string {
	return strings.ToUpper(p.Binding) + " with " + r.Device(p.Device).Name
}

// Conclude draws the flags and the verdict from what was found.
func (r *Report) Conclude() {
	r.Claims = r.claims()
	r.Verdict = r.verdict()
}
