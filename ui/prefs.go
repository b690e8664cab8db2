package ui

import (
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/userdir"
)

const (
	leastZoom, mostZoom = 0.5, 3
	prefsDelay          = time.Second
)

// prefs is how the user has arranged the window. A file that cannot be read gives the first arrangement.
type prefs struct {
	Width  int             `json:"width"`
	Height int             `json:"height"`
	Zoom   float32         `json:"zoom"`
	Closed map[string]bool `json:"closed"` // by panel
	Layout string          `json:"layout"` // in ImGui's own words

	due time.Time
}

func prefsFile() string { return filepath.Join(userdir.Config(), "window.json") }

func (o *overlay) loadPrefs() {
	p := &o.prefs
	if data, err := files.Read(prefsFile(), 1<<20); err != nil || json.Unmarshal(data, p) != nil {
		*p = prefs{}
	}
	o.dock.display = o.window.Scale()
	if p.Zoom < leastZoom || p.Zoom > mostZoom {
		p.Zoom = 1
	}
	if p.Closed == nil {
		p.Closed = map[string]bool{}
	}
	if size := (pixel.Size{W: p.Width, H: p.Height}); size.Check() == nil {
		o.window.Resize(size)
		o.dock.size = imgui.Vec2{X: float32(size.W), Y: float32(size.H)}
	}
	if p.Layout != "" {
		imgui.LoadIniSettingsFromMemory(p.Layout)
	}
	imgui.CurrentIO().SetIniSavingRate(1e-6)
}

// keepPrefs saves a while after a change, since a kernel may end the process.
func (o *overlay) keepPrefs() {
	p := &o.prefs
	io := imgui.CurrentIO()
	if io.WantSaveIniSettings() {
		io.SetWantSaveIniSettings(false)
		p.due = time.Now().Add(prefsDelay)
	}
	if p.due.IsZero() {
		return
	}
	if wait := time.Until(p.due); wait > 0 {
		o.viewer.Loop.DrawIn(wait)
	} else {
		o.savePrefs()
	}
}

func (o *overlay) savePrefs() {
	p := &o.prefs
	p.due = (time.Time{})
	if userdir.Config() == "" || o.viewer == nil {
		return
	}
	p.Width, p.Height, p.Layout = int(o.dock.size.X), int(o.dock.size.Y), imgui.SaveIniSettingsToMemory()
	if data, err := json.MarshalIndent(p, "", "  "); err == nil {
		_ = files.WriteInPrivateFolder(prefsFile(), data) // the next start then has the first arrangement
	}
}

func (o *overlay) zoomInterface(steps float32) {
	o.prefs.Zoom = min(max(o.prefs.Zoom+steps/8, leastZoom), mostZoom)
	o.prefs.due = time.Now()
}
