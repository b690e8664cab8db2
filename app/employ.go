package app

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

// employWorker has a child build the user's kernels, and run them too where their crash would be this process's.
func (v *Viewer) employWorker() error {
	d := v.device
	d.lazy = true
	d.live = true
	d.flown = true
	d.revise = v.revise
	v.keeper = &keeper{device: compute.Number(d.bridge.CL.Device), binding: d.gl.Binding}
	v.console.revisions = map[*source.Source]revision{}
	if d.bridge.CL.Device.GPU || d.bridge.Info().Route != interop.Copy {
		return v.runHere()
	}
	err := v.openConsole(false)
	v.keeper.prints, d.remote = v.console.in, &remote{keeper: v.keeper}
	return err
}

// runHere has the kernels run in this process, and only tried in the child.
func (v *Viewer) runHere() (err error) {
	d := v.device
	if err := v.openConsole(true); err != nil {
		return err
	}
	d.board, err = child.NewStatusPage()
	if err != nil {
		return err
	}
	v.keeper.silence()
	v.sentry = &remote{keeper: v.keeper}
	d.remote = nil
	d.build = func(src *source.Source) (*compute.Program, error) {
		if len(src.Depends) == 0 {
			return d.bridge.CL.Build(src)
		}
		built, err := v.keeper.build(src, true)
		if err != nil {
			return nil, err
		}
		return d.bridge.CL.Adopt(src, built.Binary, built.Kernels)
	}
	return nil
}
