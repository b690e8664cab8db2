package plan

import (
	"fmt"
	"slices"
)

// none stands for no resource, task or input.
const none = -1

// keptBudget caps the bytes of the outputs that are kept only in case a control changes.
const keptBudget = 1 << 30

// allocator decides which resources a plan has. It counts references: a resource has one for each step, not yet
// planned, that needs its contents. Scratch memory with no references left is used again.
type allocator struct {
	resources  []Resource
	refCounts  []int          // by resource
	forShaders []int          // the scratch resources that were made for shaders
	named      map[string]int // the persistent buffers and lists, by name
	lists      [][]byte       // becomes Plan.Lists
	swaps      [][2]int       // becomes Plan.Swaps
	keptBytes  int            // how much of keptBudget is spent
}

func newAllocator() *allocator { return &allocator{named: map[string]int{}} }

// addList makes a resource with constant contents.
func (a *allocator) addList(name string, layout Layout, contents []byte) int {
	a.lists = append(a.lists, contents)
	return a.add(Resource{Name: name, Lifetime: List, Input: len(a.lists) - 1, Layout: layout})
}

// addSwap makes two resources a double buffer.
func (a *allocator) addSwap(thisFrame, lastFrame int) {
	a.swaps = append(a.swaps, [2]int{thisFrame, lastFrame})
}

// reserveKept takes bytes out of keptBudget, and reports whether enough was left.
func (a *allocator) reserveKept(bytes int) bool {
	if a.keptBytes+bytes > keptBudget {
		return false
	}
	a.keptBytes += bytes
	return true
}

// exclusive reports whether a resource is scratch memory that only one step still needs. That step may overwrite it.
func (a *allocator) exclusive(resource int) bool {
	return a.refCounts[resource] == 1 && a.reusable(resource)
}

// distribute turns the caller's one reference to a resource into one for each of its readers.
func (a *allocator) distribute(resource, readers int) { a.refCounts[resource] += readers - 1 }

// add makes a resource with one reference, and returns its index.
func (a *allocator) add(r Resource) int {
	a.resources = append(a.resources, r)
	a.refCounts = append(a.refCounts, 1)
	return len(a.resources) - 1
}

func (a *allocator) layout(resource int) Layout { return a.resources[resource].Layout }

// reusable reports whether a resource may hold another picture later. GL's own targets may not, so that no other
// picture has to be shared with GL.
func (a *allocator) reusable(resource int) bool {
	r := a.resources[resource]
	return r.Lifetime == Scratch && !r.GL
}

// scratch returns memory for an intermediate picture, with one reference.
func (a *allocator) scratch(layout Layout) int {
	for resource, holders := range a.refCounts {
		if holders == 0 && a.reusable(resource) && a.layout(resource) == layout {
			return a.retain(resource)
		}
	}
	return a.add(Resource{Name: "an intermediate picture", Layout: layout})
}

// retain adds a reference to a resource, which may be none, and returns the resource.
func (a *allocator) retain(resource int) int {
	if resource != none {
		a.refCounts[resource]++
	}
	return resource
}

// release removes one reference from each resource that is not none.
func (a *allocator) release(resources ...int) {
	for _, resource := range resources {
		if resource != none {
			a.refCounts[resource]--
		}
	}
}

// allocate returns memory of its own for a picture that is kept, and scratch memory for any other.
func (a *allocator) allocate(layout Layout, kept bool) int {
	if kept {
		return a.add(Resource{Name: "a node's output", Lifetime: Kept, Layout: layout})
	}
	return a.scratch(layout)
}

// markUses records which resources OpenCL uses and writes, and which shared resources each stage must acquire.
func (a *allocator) markUses(stages []Stage) {
	for s := range stages {
		stage := &stages[s]
		use := func(resource int, writes bool) {
			r := &a.resources[resource]
			r.CL = true
			r.Writes = r.Writes || writes && r.Lifetime != Input
			if r.GL && !slices.Contains(stage.Shared, resource) {
				stage.Shared = append(stage.Shared, resource)
			}
		}

		for _, step := range stage.Steps {
			for _, resource := range step.Clear {
				use(resource, true)
			}
			if step.Copy != nil {
				use(step.Copy[0], false)
				use(step.Copy[1], true)
			}
			for _, arg := range step.Args {
				if arg.Source == FromResource {
					use(arg.Index, arg.Written())
				}
			}
		}
	}
}

// checkLimits refuses resources that the device cannot hold.
func (a *allocator) checkLimits(d Device) error {
	total := 0
	for _, r := range a.resources {
		if !r.CL {
			continue
		}
		size := r.Layout.Size
		total += r.Layout.Bytes()
		switch {
		case size.IsVolume():
			if err := d.checkVolume(r); err != nil {
				return err
			}
		case r.Layout.Storage == Image && (size.W > d.MaxImage.W || size.H > d.MaxImage.H):
			return fmt.Errorf("%s is %v, and the largest image on %s is %v; use a smaller picture or --size", r.Name, size, d.Name, d.MaxImage)
		case r.Layout.Bytes() > d.MaxBytes:
			return fmt.Errorf("%s takes %d MiB, and the largest allocation on %s is %d MiB; use a smaller --size or --format",
				r.Name, r.Layout.Bytes()>>20, d.Name, d.MaxBytes>>20)
		}
	}
	if d.Memory > 0 && total > d.Memory {
		return fmt.Errorf("the pipeline takes %d MiB, and %s has %d MiB of memory; use a smaller --size or --format", total>>20, d.Name, d.Memory>>20)
	}
	return nil
}

// shareWithShaders marks a resource as used by shaders, and reports whether that is possible. Feedback buffers cannot
// be shared, because only OpenCL's side swaps them.
func (a *allocator) shareWithShaders(resource int) bool {
	r := &a.resources[resource]
	if slices.ContainsFunc(a.swaps, func(pair [2]int) bool { return slices.Contains(pair[:], resource) }) {
		return false
	}
	r.GL = true
	r.UsedByShader = true
	return true
}

// scratchForShaders returns a texture or a storage buffer as scratch memory, with one reference.
func (a *allocator) scratchForShaders(layout Layout) int {
	for _, resource := range a.forShaders {
		if a.refCounts[resource] == 0 && a.layout(resource) == layout {
			return a.retain(resource)
		}
	}
	resource := a.add(Resource{Name: "a shader's picture", Layout: layout, GL: true, UsedByShader: true})
	a.forShaders = append(a.forShaders, resource)
	return resource
}
