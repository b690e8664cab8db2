package kernelinfo

import (
	"fmt"
	"slices"
	"sync"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
	"example.com/kernelscope/render"
)

// compiler builds each source once, with no GL in this process. It notes the devices that it uses in the inspection.
type compiler struct {
	lock       sync.Mutex // held during compile
	inspection *Inspection
	context    *compute.Context // nil on a machine without OpenCL
	built      map[*source.Source][]signature.Kernel
}

// newCompiler opens the chosen device. Without a choice it prefers a GPU, and makes do with no device at all.
func newCompiler(choice string, inspection *Inspection) (*compiler, error) {
	c := &compiler{inspection: inspection, built: map[*source.Source][]signature.Kernel{}}
	devices, err := compute.Devices(choice)
	if err != nil && choice != "" {
		return nil, err
	}
	if err != nil {
		warning := fmt.Sprintf("only the source was read, without a device's macros and with no mistake found: %v", err)
		inspection.Warnings = append(inspection.Warnings, warning)
		return c, nil
	}

	firstGPU := slices.IndexFunc(devices, func(d cl.Device) bool { return d.GPU })
	c.context, err = compute.NewContext(devices[max(firstGPU, 0)], cl.GLContext{}, false)
	if err != nil {
		return nil, err
	}
	inspection.Device = c.context.Device.Name
	return c, nil
}

func (c *compiler) close() {
	if c.context != nil {
		c.context.Close()
	}
}

func (c *compiler) compile(src *source.Source) ([]signature.Kernel, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if kernels, known := c.built[src]; known {
		return kernels, nil
	}
	kernels, err := c.build(src)
	if err == nil {
		c.built[src] = kernels
	}
	return kernels, err
}

func (c *compiler) build(src *source.Source) ([]signature.Kernel, error) {
	if src.Language == source.GLSL {
		shader, err := isolation.BuildShader(src, isolation.ShaderBuildOptions{Binding: render.EGL})
		c.inspection.GL = shader.Renderer
		return shader.Kernels, err
	}
	if c.context == nil {
		return signature.Parse(src)
	}

	unguarded := *src
	unguarded.Guards = source.NoGuards // Nothing runs.
	return c.buildOnDevice(&unguarded)
}

// buildOnDevice keeps the signatures on disk, because Context.Build would spend time on a binary that never runs.
func (c *compiler) buildOnDevice(src *source.Source) ([]signature.Kernel, error) {
	const cache = "inspections"
	device := c.context.Device
	parts := []string{device.Name, device.Driver, fmt.Sprint(device.MaxItems), src.Text, src.Function}
	for _, file := range src.Files {
		parts = append(parts, file.Path)
	}
	key := diskcache.Key(parts...)
	if kernels, known := diskcache.Get[[]signature.Kernel](cache, key); known {
		return kernels, nil
	}

	program, err := c.context.Compile(src)
	if err != nil {
		return nil, err
	}
	program.Close()
	if !src.Incomplete {
		diskcache.Put(cache, key, program.Kernels)
	}
	return program.Kernels, nil
}
