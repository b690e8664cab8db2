package plan

import "slices"

// recorder collects steps, in the order in which they run, into tasks and stages.
type recorder struct {
	stages    []Stage // the last stage is open for further steps
	tasks     []Task  // new steps belong to the last task
	stepCount int
}

func newRecorder() *recorder { return &recorder{stages: []Stage{{}}} }

// finishedStages returns the stages that have any work.
func (r *recorder) finishedStages() []Stage {
	return slices.DeleteFunc(r.stages, func(s Stage) bool { return len(s.Steps)+len(s.Shaders) == 0 })
}

// addDraw ends the stage with a draw, because GL needs the buffers back from OpenCL.
func (r *recorder) addDraw(draw *Draw) {
	r.stage().Draw = draw
	r.stages = append(r.stages, Stage{})
}

// taskIndex returns the index of the current task.
func (r *recorder) taskIndex() int { return len(r.tasks) - 1 }

// stage returns the stage that is open for steps.
func (r *recorder) stage() *Stage { return &r.stages[len(r.stages)-1] }

// beginTask starts a task. The steps that are added from here on belong to it.
func (r *recorder) beginTask(t Task) { r.tasks = append(r.tasks, t) }

// task returns the current task.
func (r *recorder) task() *Task { return &r.tasks[len(r.tasks)-1] }

func (r *recorder) addStep(s Step) {
	s.Task = r.taskIndex()
	r.stage().Steps = append(r.stage().Steps, s)
	r.stepCount++
}

// addDispatch ends the stage with a shader, because GL needs the textures back from OpenCL. Shaders that follow each
// other join the same stage, and need no handover between them.
func (r *recorder) addDispatch(d Dispatch) {
	if len(r.stage().Steps) > 0 || len(r.stages) == 1 {
		r.stages = append(r.stages, Stage{})
	}
	ended := &r.stages[len(r.stages)-2]
	d.Task = r.taskIndex()
	ended.Shaders = append(ended.Shaders, d)
	r.stepCount++
}
