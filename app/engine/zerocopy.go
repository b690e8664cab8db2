package engine

import "slices"

// UseHostMemory makes the kernels read or write a resource directly in host memory, which a CPU device can do. It reports
// false, and changes nothing, if GL needs the resource's pixels or the device cannot use that memory. The resource's texture
// is out of date until StopUsingHostMemory.
func (e *Engine) UseHostMemory(resource int, pixels []byte) bool {
	return e.CanUseHostMemory(resource) && e.Bridge.UseHostMemory(e.slots[resource].shared, pixels)
}

// CanUseHostMemory reports whether a resource is a shared object that no shader or draw call touches.
func (e *Engine) CanUseHostMemory(resource int) bool {
	drawnInto := slices.ContainsFunc(e.stages, func(s stage) bool { return s.Draw != nil && s.Draw.Target == resource })
	return e.slots[resource].shared != nil && !e.Plan.Resources[resource].UsedByShader && !drawnInto
}

// StopUsingHostMemory gives a resource its own memory back.
func (e *Engine) StopUsingHostMemory(resource int) {
	if shared := e.slots[resource].shared; shared != nil {
		shared.ReleaseHostMemory()
	}
}
