package compute

import (
	"errors"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/instrument"
)

// checkedProgramKey identifies one instrumented build of a node's program.
type checkedProgramKey struct {
	node int
	mode instrument.Mode
	// widenedTest is as in borderKernelKey, or empty for a launch that reads no border of a widened image.
	widenedTest string
}

// checkedProgram is an instrumented build, or the reason why there is none.
type checkedProgram struct {
	program Program
	table   *instrument.Table
	kernels map[string]cl.Kernel
	refusal error
}

func (p *checkedProgram) close() {
	for _, kernel := range p.kernels {
		kernel.Close()
	}
	p.program.CL.Close()
}

// checkedKernel returns a kernel of step i's program as it is rewritten for a mode, and builds it if need be. The status page's clock is
// stopped for the build. The error says why the kernel cannot be checked.
func (r *Runner) checkedKernel(i int, name string, mode instrument.Mode, memory []*Memory) (cl.Kernel, *instrument.Table, error) {
	step := &r.steps[i]
	key := checkedProgramKey{node: step.Node, mode: mode}
	if r.states[i].mayReadBorder && readsWidened(step, memory) {
		key.widenedTest = widenedTest(step, memory)
	}

	p := r.checkedPrograms[key]
	if p == nil {
		r.Status.SetClockRunning(false)
		p = &checkedProgram{kernels: map[string]cl.Kernel{}}
		p.refusal = r.context.buildChecked(p, r.programs[step.Node], key)
		r.checkedPrograms[key] = p
	}
	if _, made := p.kernels[name]; !made && p.refusal == nil {
		p.kernels[name], p.refusal = p.program.newKernel(name)
	}
	return p.kernels[name], p.table, p.refusal
}

func (c *Context) buildChecked(into *checkedProgram, plain *Program, key checkedProgramKey) error {
	if plain.Source.Module != nil || plain.Source.DriverOnly {
		return errors.New("it has no source in OpenCL C")
	}
	t, err := c.translate(plain.Source)
	if err != nil {
		return err
	}
	text, table, err := t.instrumented(plainBuild, key.mode)
	if err != nil {
		return err
	}
	if key.widenedTest != "" {
		text = withOpaqueBorder(text, key.widenedTest)
	}

	into.table = table
	into.program.CL, err = c.startBuild(text).take(t.whole)
	if err != nil {
		return rewriteRefused(err)
	}
	return nil
}

// rewriteRefused shortens the error of a build that has failed only because its text was instrumented.
func rewriteRefused(buildErr error) error {
	lines := strings.Split(buildErr.Error(), "\n")
	return fmt.Errorf("the driver does not build the rewritten text: %s", lines[min(1, len(lines)-1)])
}
