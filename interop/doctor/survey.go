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

// Each API is listed in a process of its own, so that one's crash hides nothing of another.

// ask runs a survey. The result is zero if the child has answered.
func ask[Request, Reply any](v *visit, job child.Job[Request, Reply], request Request, env []string) (reply Reply, lost diagnosis.Result) {
	answered := false
	err := job.Stream(v.ctx, request, env, v.Patience, func(r Reply) {
		reply = r
		answered = true
	})
	if !answered {
		lost = loss(err)
	}
	return reply, lost
}

// loss is the result of a step that its child did not outlive. A hang proves nothing, since the machine may be slow.
func loss(err error) diagnosis.Result {
	switch {
	case err == nil:
		return diagnosis.Result{Outcome: diagnosis.Fail, Detail: "the process died: the driver called exit"}
	case errors.Is(err, child.ErrNoReply):
		return diagnosis.Result{Outcome: diagnosis.Unchecked, Detail: err.Error() + "; the driver hangs, or needs a longer --timeout"}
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

// loaded lists the paths of this process's libraries whose names start so.
func loaded(prefix string) (paths []string) {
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

func loadedLLVM() []string { return loaded("libLLVM") }

var glSurvey = child.Job[render.Binding, diagnosis.GL]{Name: "doctor's GL", Do: func(binding render.Binding, answer func(diagnosis.GL)) {
	gl, err := openGL(binding)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "; ") // the cure is the verdict's to give
		g := diagnosis.GL{Result: diagnosis.Result{Outcome: diagnosis.Absent, Detail: cause}}
		if strings.Contains(cause, "DISPLAY") {
			g.Outcome = diagnosis.Unchecked
		}
		answer(g)
		return
	}
	g := diagnosis.GL{Result: passed, Vendor: gl.Vendor, Renderer: gl.Renderer, Version: gl.Version, UUID: uuid(gl.UUID), Software: gl.Software(), LLVM: loadedLLVM()}
	g.Extensions = slices.DeleteFunc([]string{"GL_ARB_cl_event", "GL_EXT_memory_object_fd", "GL_EXT_semaphore_fd"}, func(e string) bool { return !gl.Has(e) })
	if binding == render.GLX {
		g.XServer, g.GLXServer, g.GLXClient = rawgl.GLXVendors()
	}
	answer(g)
}}

func (v *visit) surveyGL(binding render.Binding) diagnosis.GL {
	g, lost := ask(v, glSurvey, binding, nil)
	g.Binding = string(binding)
	if lost.Outcome != "" {
		g.Result = lost
	}
	return g
}

var vulkanSurvey = child.Job[struct{}, diagnosis.Vulkan]{Name: "doctor's Vulkan", Do: func(_ struct{}, answer func(diagnosis.Vulkan)) {
	devices, err := vulkan.List()
	all := diagnosis.Vulkan{Result: passed}
	if err != nil {
		all.Result = diagnosis.Result{Outcome: diagnosis.Absent, Detail: err.Error()}
	} else if len(devices) == 0 {
		all.Result = diagnosis.Result{Outcome: diagnosis.Absent, Detail: "no Vulkan driver has a device"}
	}
	for _, d := range devices {
		all.Devices = append(all.Devices, diagnosis.VulkanDevice{Name: d.Name, Driver: d.Driver, UUID: uuid(d.UUID), GPU: !d.CPU, Exports: d.Exports})
	}
	answer(all)
}}

func (v *visit) surveyVulkan() diagnosis.Vulkan {
	all, lost := ask(v, vulkanSurvey, struct{}{}, nil)
	all.Devices = append([]diagnosis.VulkanDevice{}, all.Devices...)
	if lost.Outcome != "" {
		all.Result = lost
	}
	return all
}
