package doctor

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawgl"
	"example.com/kernelscope/interop/internal/vulkan"
	"example.com/kernelscope/render"
)

// Each API is surveyed in its own process, so that a crash in one API hides nothing about another.

// runSurvey runs a survey in a child. If the child does not answer, lost says why; otherwise lost is zero.
func runSurvey[Request, Reply any](
	s *session, job child.Job[Request, Reply], request Request, env []string,
) (reply Reply, lost diagnosis.Result) {
	answered := false
	err := job.Stream(s.ctx, request, env, s.Timeout, func(r Reply) {
		reply = r
		answered = true
	})
	if !answered {
		lost = lostChildResult(err)
	}
	return reply, lost
}

// lostChildResult returns the result of a step during which the child died or hung. A hang counts as unchecked and
// not as a failure, because the machine may only be slow.
func lostChildResult(err error) diagnosis.Result {
	switch {
	case err == nil:
		return diagnosis.Result{Outcome: diagnosis.Fail, Detail: "the process died: the driver called exit"}
	case errors.Is(err, child.ErrNoReply):
		detail := err.Error() + "; the driver hangs, or needs a longer --timeout"
		return diagnosis.Result{Outcome: diagnosis.Unchecked, Detail: detail}
	}
	return diagnosis.Result{Outcome: diagnosis.Fail, Detail: err.Error()}
}

var passed = diagnosis.Result{Outcome: diagnosis.Pass}

func uuid(id [16]byte) string {
	if id == [16]byte{} {
		return ""
	}
	return hex.EncodeToString(id[:])
}

// loadedLibraries returns the paths of the libraries in this process whose file names have the prefix.
func loadedLibraries(prefix string) (paths []string) {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		_, path, _ := strings.Cut(strings.TrimSpace(line), " /")
		path = "/" + path
		if strings.HasPrefix(filepath.Base(path), prefix) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func loadedLLVM() []string { return loadedLibraries("libLLVM") }

var glSurvey = child.Job[render.Binding, diagnosis.GL]{Name: "doctor's GL", Do: describeGL}

// describeGL runs in a child, and describes the GL context that a binding gives.
func describeGL(binding render.Binding, answer func(diagnosis.GL)) {
	gl, err := openGL(binding)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "; ") // drop the advice, which the verdict gives
		g := diagnosis.GL{Result: diagnosis.Result{Outcome: diagnosis.Absent, Detail: cause}}
		if strings.Contains(cause, "DISPLAY") {
			g.Outcome = diagnosis.Unchecked
		}
		answer(g)
		return
	}

	g := diagnosis.GL{
		Result:   passed,
		Vendor:   gl.Vendor,
		Renderer: gl.Renderer,
		Version:  gl.Version,
		UUID:     uuid(gl.UUID),
		Software: gl.Software(),
		LLVM:     loadedLLVM(),
	}
	relevant := []string{"GL_ARB_cl_event", "GL_EXT_memory_object_fd", "GL_EXT_semaphore_fd"}
	g.Extensions = slices.DeleteFunc(relevant, func(e string) bool { return !gl.HasExtension(e) })
	if binding == render.GLX {
		g.XServer, g.GLXServer, g.GLXClient = rawgl.GLXVendors()
	}
	answer(g)
}

func (s *session) surveyGL(binding render.Binding) diagnosis.GL {
	g, lost := runSurvey(s, glSurvey, binding, nil)
	g.Binding = string(binding)
	if lost.Outcome != "" {
		g.Result = lost
	}
	return g
}

var vulkanSurvey = child.Job[struct{}, diagnosis.Vulkan]{Name: "doctor's Vulkan", Do: listVulkan}

// listVulkan runs in a child, and describes the Vulkan devices.
func listVulkan(_ struct{}, answer func(diagnosis.Vulkan)) {
	devices, err := vulkan.List()
	all := diagnosis.Vulkan{Result: passed}
	if err != nil {
		all.Result = diagnosis.Result{Outcome: diagnosis.Absent, Detail: err.Error()}
	} else if len(devices) == 0 {
		all.Result = diagnosis.Result{Outcome: diagnosis.Absent, Detail: "no Vulkan driver has a device"}
	}
	for _, d := range devices {
		all.Devices = append(all.Devices, diagnosis.VulkanDevice{
			Name: d.Name, Driver: d.Driver, UUID: uuid(d.UUID), GPU: !d.CPU, Exports: d.Exports,
		})
	}
	answer(all)
}

func (s *session) surveyVulkan() diagnosis.Vulkan {
	all, lost := runSurvey(s, vulkanSurvey, struct{}{}, nil)
	all.Devices = append([]diagnosis.VulkanDevice{}, all.Devices...) // so that the JSON has [] and not null
	if lost.Outcome != "" {
		all.Result = lost
	}
	return all
}
