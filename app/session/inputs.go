package session

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/sys/files"
)

// InputLoader loads input pictures in the background, and steps through the files of a folder.
type InputLoader struct {
	deps  Dependencies
	graph *GraphEditor

	loading    int
	latestLoad map[string]int // By the input's name, the number of the last load that was started. Earlier loads are dropped.

	stepping     bool
	pendingSteps int    // Steps that were asked for while a file was loading.
	unreadable   string // The file that the last step could not read. The next step goes on from there.
}

// loadRequest is one picture to load.
type loadRequest struct {
	input   int // An index past the last input adds an input.
	layer   string
	isData  *bool                           // If it is nil, the input stays as it is.
	find    func() (path string, err error) // It runs in the background.
	onEnded func(path string, err error)
}

// NewInputLoader returns the commands for the inputs of the graph's document.
func NewInputLoader(graph *GraphEditor) *InputLoader {
	return &InputLoader{deps: graph.deps, graph: graph, latestLoad: map[string]int{}}
}

// Loading reports whether a picture is being read.
func (in *InputLoader) Loading() bool { return in.loading > 0 }

// Load replaces an input by a file, or by the first picture of a folder. An index past the last input adds an input.
func (in *InputLoader) Load(input int, path string) {
	in.load(loadRequest{
		input: input,
		find:  func() (string, error) { return firstInFolder(path) },
		onEnded: func(path string, err error) {
			in.unreadable = ""
			if err == nil {
				in.deps.addRecent(path)
			}
		},
	})
}

// SetLayer gives the kernels another layer of an input's file.
func (in *InputLoader) SetLayer(input int, layer string) {
	path := in.deps.Document.Inputs[input].Name
	in.load(loadRequest{
		input:   input,
		layer:   layer,
		find:    func() (string, error) { return path, nil },
		onEnded: func(string, error) {},
	})
}

// SetIsData says whether an input holds data and not colours, and reads the input again.
func (in *InputLoader) SetIsData(input int, isData bool) {
	old := in.deps.Document.Inputs[input]
	in.load(loadRequest{
		input:   input,
		layer:   old.Layer,
		isData:  &isData,
		find:    func() (string, error) { return old.Name, nil },
		onEnded: func(string, error) {},
	})
}

func (in *InputLoader) load(request loadRequest) {
	w := in.deps.Document.Workspace
	loaded := workspace.Input{Layer: request.layer}
	name := ""
	if request.input < len(w.InputNames) {
		name = w.InputNames[request.input]
		loaded.IsData = w.Inputs[request.input].IsData
	}
	if request.isData != nil {
		loaded.IsData = *request.isData
	}
	in.latestLoad[name]++
	number := in.latestLoad[name]
	in.loading++
	in.deps.Loop.DrawOnce()

	in.deps.Loop.Background(func() func() {
		var err error
		loaded.Name, err = request.find()
		if err == nil {
			err = loaded.Read(in.deps.Loop.Context)
		}
		return func() {
			in.loading--
			in.deps.Loop.Redraw()
			superseded := name != "" && number != in.latestLoad[name]
			if err != nil {
				in.deps.Messages.Warn(err)
			} else if in.deps.Document.Workspace == w && w.Bound() && !superseded {
				in.install(name, loaded)
			}
			request.onEnded(loaded.Name, err)
		}
	})
}

// install puts a loaded picture in place of the named input, or adds it if there is no such input.
func (in *InputLoader) install(name string, loaded workspace.Input) {
	doc := in.deps.Document
	player := in.deps.Player
	if i := slices.Index(doc.InputNames, name); i >= 0 {
		doc.ReplaceInput(i, loaded)
		doc.NoteEdit()
		player.InvalidatePlan()
	} else {
		in.graph.edit(func() { name = doc.AddInput(loaded).Name })
	}

	if doc.ViewIgnores(name) {
		in.graph.View(pipelinefile.Ref{Name: name})
	}
	player.PauseOnPages()
	if loaded.Moves || player.Stateful() {
		player.Rewind()
	}
}

// StepFolder moves the first input through the pictures and videos of its folder. It wraps round at either end.
func (in *InputLoader) StepFolder(by int) {
	doc := in.deps.Document
	if len(doc.Inputs) == 0 || doc.Inputs[0].Footage == nil || !doc.Bound() {
		in.pendingSteps = 0
		return
	}
	in.pendingSteps += by
	if in.stepping || in.pendingSteps == 0 {
		return
	}

	from := cmp.Or(in.unreadable, doc.Inputs[0].Name)
	steps := in.pendingSteps
	in.pendingSteps = 0
	in.stepping = true
	var position string
	in.load(loadRequest{
		layer: doc.Inputs[0].Layer,
		find: func() (path string, err error) {
			path, position, err = fileAfter(from, steps)
			return path, err
		},
		onEnded: func(path string, err error) {
			in.stepping = false
			in.unreadable = path
			if err == nil {
				in.unreadable = ""
				in.deps.Messages.Inform(position)
			}
			in.StepFolder(0)
		},
	})
}

// fileAfter returns the file that is so many steps from another in its folder, and a text that tells its position.
func fileAfter(from string, steps int) (path, position string, err error) {
	paths, err := footage.InFolder(filepath.Dir(from))
	if err != nil {
		return "", "", err
	}
	i, found := slices.BinarySearchFunc(paths, filepath.Clean(from), files.CompareNatural)
	if !found && steps > 0 { // The file has gone, so i is already one step further.
		i--
	}
	count := len(paths)
	i = ((i+steps)%count + count) % count
	return paths[i], fmt.Sprintf("%s (%d of %d)", filepath.Base(paths[i]), i+1, count), nil
}

// firstInFolder returns the first picture or video of a folder. It returns any other path as it is.
func firstInFolder(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
		return path, nil
	}
	paths, err := footage.InFolder(path)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}
