package plan

import "testing"

func TestGLWorkEndsAStageAndShadersInARowShareIt(t *testing.T) {
	r := newRecorder()
	r.beginTask(Task{})
	r.addStep(Step{})
	r.addDispatch(Dispatch{})
	r.addDispatch(Dispatch{})
	r.beginTask(Task{})
	r.addStep(Step{})
	r.addDraw(new(Draw))

	stages := r.finishedStages()
	if len(stages) != 2 || len(stages[0].Shaders) != 2 || stages[1].Draw == nil || stages[1].Steps[0].Task != 1 {
		t.Errorf("%+v", stages)
	}
}
