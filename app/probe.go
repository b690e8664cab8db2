package app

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

// trialDeadline allows for a cold compiler on a busy machine.
const trialDeadline = 60 * time.Second

var trialJob = child.Job[interop.Trial, string]{Name: "trial", Do: child.SingleReply(func(t interop.Trial) string {
	runtime.LockOSThread()
	gl, err := openGL(t.Binding)
	if err == nil {
		err = interop.Try(gl, t)
	}
	if err != nil {
		return err.Error()
	}
	return ""
})}

// ServeChild is the first call of main. If this process was started to try a driver or to run kernels, it does that and exits.
func ServeChild() {
	trialJob.Serve()
	shaderJob.Serve()
	worker.Serve()
	doctor.Serve(openGL)
	lab.Serve(openGL)
}

func probe(ctx context.Context, t interop.Trial) (string, error) {
	return trialJob.Run(ctx, t, trialDeadline)
}

// openGL makes a context that shows nothing.
func openGL(binding render.Binding) (*render.Context, error) {
	if binding == render.EGL {
		return render.NewHeadless()
	}
	w, err := window.Open("Kernelscope", true)
	if err != nil {
		return nil, err
	}
	return w.GL, nil
}
