package headless

import (
	"fmt"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/internal/sys/child"
)

// watchKernels gives the engine a status page, on which it names the running kernel. inherited is the supervisor's page, or
// nil. onTimeout is called on another goroutine if the kernels of a frame take longer than a timeout other than zero.
func watchKernels(e *engine.Engine, inherited *child.StatusPage, timeout time.Duration, onTimeout func(frame int, err error)) (stop func(), err error) {
	page := inherited
	if page == nil && timeout > 0 {
		page, err = child.NewStatusPage()
		if err != nil {
			return nil, err
		}
	}
	e.StatusPage = page

	stopTimer := page.WatchTimeout(timeout, func() {
		onTimeout(page.Frame(), fmt.Errorf("frame %d: %w", page.Frame(), engine.TimeoutError(page, timeout)))
	})
	return func() {
		stopTimer()
		if page != inherited {
			page.Close()
		}
		e.StatusPage = nil
	}, nil
}
