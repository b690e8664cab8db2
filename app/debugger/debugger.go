// Package debugger shows the user what the kernels and the drivers are doing while the window runs.
//
// The [Session] is the step debugger. Its [Stepper], [Probe], [Breakpoints] and [Watches] ask their questions of a [Target].
// The [Console] collects what kernels print, for all pixels or for one. The [BufferTable] reads the elements of geometry and
// state, [Intermediates] shows the arguments of any launch, and the [VertexPicker] finds the vertex at a pixel.
// The [InteropMonitor] lists the shared objects and the events of recent frames. The [Lab] runs the classic mistakes
// of GL sharing.
package debugger

import (
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
)

// Dependencies are the parts of the window that the debugger's tools work with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Document *workspace.Document
	Engine   *engine.Engine
	Player   *playback.Player
}
