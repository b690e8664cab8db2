// Package isolation runs drivers and users' code in child processes, where a crash or a hang cannot end the viewer.
//
// [TryRoute] proves an interop route, and [BuildShader] compiles a shader, each in a short-lived child. A [WorkerSupervisor]
// keeps a long-lived worker that builds and runs kernels. [ServeChild] is the children's side of all three.
package isolation

import (
	"context"
	"runtime"
	"time"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor"
	"example.com/kernelscope/interop/lab"
	"example.com/kernelscope/render"
	"example.com/kernelscope/render/window"
)

// childDeadline is long enough for a compiler with a cold cache on a busy machine.
const childDeadline = 60 * time.Second

// ServeChild must be the first call of main. If this process was started as a child, it does the child's job and exits.
func ServeChild() {
	routeJob.Serve()
	shaderJob.Serve()
	worker.Serve()
	doctor.Serve(OpenHiddenGL)
	lab.Serve(OpenHiddenGL)
}

// OpenHiddenGL makes a GL context that shows nothing. With GLX that takes a hidden window.
func OpenHiddenGL(binding render.Binding) (*render.Context, error) {
	if binding == render.EGL {
		return render.NewHeadless()
	}
	w, err := window.Open("Kernelscope", true)
	if err != nil {
		return nil, err
	}
	return w.GL, nil
}

var routeJob = child.Job[interop.Trial, string]{Name: "trial", Do: child.SingleReply(tryRouteHere)}

// TryRoute sends pixels over a route and back in a child. failure says what went wrong, and is empty if the route works.
// err is set if the child has died or hung.
func TryRoute(ctx context.Context, trial interop.Trial) (failure string, err error) {
	return routeJob.Run(ctx, trial, childDeadline)
}

func tryRouteHere(trial interop.Trial) (failure string) {
	runtime.LockOSThread()
	gl, err := OpenHiddenGL(trial.Binding)
	if err == nil {
		err = interop.Try(gl, trial)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}
