package shader

import (
	"errors"
	"slices"

	"example.com/kernelscope/internal/lang/loopguard"
)

// NeedsLoopGuard reports whether the loops of any stage may run for long.
func (p *Program) NeedsLoopGuard() bool {
	return slices.ContainsFunc(p.Stages(), func(s *Stage) bool { return p.loopAnalysis(s).NeedsGuard() })
}

// MaxIterations returns how often the loops of any one invocation can iterate on GL. It is infinite if that is not known.
func (p *Program) MaxIterations() (most float64) {
	for _, s := range p.Stages() {
		most = max(most, p.loopAnalysis(s).MaxIterations())
	}
	return most
}

func (p *Program) loopAnalysis(s *Stage) loopguard.LoopAnalysis {
	return loopguard.LoopAnalysis{Module: s.Module, Function: s.Entry.Function, ZeroesArrays: p.ZeroesVariables}
}

// GuardLoops makes the loops of a text for GL end once an invocation has run for the limit. It leaves a text without loops as it is.
func (t *Text) GuardLoops(limit loopguard.ClockCycles) error {
	code := t.String()
	guarded, ok := loopguard.GLSL(code)
	if !ok {
		preprocessed, err := t.preprocessed()
		if err != nil {
			return err
		}
		guarded, ok = loopguard.GLSL(preprocessed)
	}
	if !ok {
		return errors.New("the shader's loops cannot be found in its text")
	}
	if guarded == code {
		return nil
	}

	for i := range t.lines {
		t.lines[i].code = ""
	}
	t.setCode(0, guarded)
	t.insertGenerated(1, loopguard.Extensions)
	t.insertGenerated(t.startOfDeclarations(), loopguard.Declarations(limit))
	return nil
}

// AddLoopSentinel makes a text for GL report whether llvmpipe has cut its loops short.
func (t *Text) AddLoopSentinel() {
	t.rename(map[string]string{"main": loopguard.OwnMain})
	t.insertGenerated(1, loopguard.BufferExtension)
	t.insertGenerated(len(t.lines), loopguard.Sentinel())
}
