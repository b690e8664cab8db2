package ui

import (
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/userdir"
)

const (
	minZoom  = 0.5
	maxZoom  = 3
	zoomStep = 0.125

	prefsSaveDelay = time.Second
	maxPrefsBytes  = 1 << 20
)

// prefs records how the user has arranged the window. It is saved as window.json.
type prefs struct {
	Width  int                `json:"width"`
	Height int                `json:"height"`
	Zoom   float32            `json:"zoom"` // The scale of the interface, not of the picture.
	Closed map[panelName]bool `json:"closed"`
	Layout string             `json:"layout"` // In ImGui's INI format.

	LayoutName   layoutName                 `json:"layout_name"` // The layout that Closed and Layout belong to.
	OtherLayouts map[layoutName]savedLayout `json:"other_layouts"`

	saveAt time.Time // It is zero while there is nothing to save.
}

func prefsFile() string { return filepath.Join(userdir.Config(), "window.json") }

// readPrefs returns the saved preferences, or the defaults if the file cannot be read.
func readPrefs() prefs {
	var p prefs
	data, err := files.Read(prefsFile(), maxPrefsBytes)
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil {
		p = prefs{}
	}

	if p.Zoom < minZoom || p.Zoom > maxZoom {
		p.Zoom = 1
	}
	if p.Closed == nil {
		p.Closed = map[panelName]bool{}
	}
	if p.OtherLayouts == nil {
		p.OtherLayouts = map[layoutName]savedLayout{}
	}
	return p
}

// restoreLayout gives the saved layout to ImGui, and has ImGui report each later change to the layout at once.
func (p *prefs) restoreLayout() {
	if p.Layout != "" {
		imgui.LoadIniSettingsFromMemory(p.Layout)
	}
	imgui.CurrentIO().SetIniSavingRate(1e-6)
}

// saveWhenDue saves the preferences shortly after each change. It does not wait for the exit, since a kernel may end the
// process.
func (p *prefs) saveWhenDue(loop *mainloop.Loop, windowSize imgui.Vec2) {
	io := imgui.CurrentIO()
	if io.WantSaveIniSettings() {
		io.SetWantSaveIniSettings(false)
		p.saveAt = time.Now().Add(prefsSaveDelay)
	}
	if p.saveAt.IsZero() {
		return
	}

	if wait := time.Until(p.saveAt); wait > 0 {
		loop.DrawIn(wait)
	} else {
		p.save(windowSize)
	}
}

func (p *prefs) save(windowSize imgui.Vec2) {
	p.saveAt = time.Time{}
	if userdir.Config() == "" {
		return
	}

	p.Width = int(windowSize.X)
	p.Height = int(windowSize.Y)
	p.Layout = imgui.SaveIniSettingsToMemory()
	if data, err := json.MarshalIndent(p, "", "  "); err == nil {
		_ = files.WriteInPrivateFolder(prefsFile(), data) // A failure costs no more than the arrangement of the window.
	}
}

// changeZoom makes the interface larger by a number of steps, or smaller if the number is negative.
func (p *prefs) changeZoom(steps float32) {
	p.Zoom = min(max(p.Zoom+steps*zoomStep, minZoom), maxZoom)
	p.saveAt = time.Now()
}
