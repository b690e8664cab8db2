package ui

// panel is the content of a dockable window. The dock calls draw in each layout in which the panel is in sight.
type panel interface {
	draw(ctx *drawContext)
}

// countingPanel is a panel whose tab shows a count after the name, unless the count is zero.
type countingPanel interface {
	count(ctx *drawContext) int
}

// panelName is the text of a panel's tab. Saved layouts know a panel by its name, so a name must not change.
type panelName string

// These are the names of the panels that other parts of the interface bring to the front.
const (
	sourcePanelName   panelName = "Source"
	controlsPanelName panelName = "Controls"
	nodePanelName     panelName = "Node"
	routePanelName    panelName = "Route"
	inspectPanelName  panelName = "Inspect"
	comparePanelName  panelName = "Compare"
	graphPanelName    panelName = "Graph"
	problemsPanelName panelName = "Problems"
	debuggerPanelName panelName = "Debugger"
	consolePanelName  panelName = "Console"
)

// panelEntry is a row in the table of panels.
type panelEntry struct {
	name     panelName
	area     dockArea // Where a layout first puts the panel.
	panel    panel
	noMargin bool // The panel draws up to its edges, and does its own scrolling.
}

// newPanels returns the table of panels, in the order of their tabs and of the Window menu.
func newPanels(source *sourcePanel) []panelEntry {
	return []panelEntry{
		{name: sourcePanelName, area: leftArea, panel: source, noMargin: true},

		{name: controlsPanelName, area: upperRightArea, panel: &controlsPanel{}},
		{name: nodePanelName, area: upperRightArea, panel: &nodePanel{}},
		{name: "Pipeline", area: upperRightArea, panel: &pipelinePanel{}},
		{name: routePanelName, area: upperRightArea, panel: routePanel{}},

		{name: inspectPanelName, area: lowerRightArea, panel: &inspectPanel{}},
		{name: comparePanelName, area: lowerRightArea, panel: &comparePanel{}},
		{name: "Profile", area: lowerRightArea, panel: profilePanel{}},

		{name: graphPanelName, area: bottomArea, panel: &graphPanel{}, noMargin: true},
		{name: problemsPanelName, area: bottomArea, panel: &problemsPanel{}},
		{name: consolePanelName, area: bottomArea, panel: &consolePanel{}},
		{name: "Buffers", area: bottomArea, panel: &buffersPanel{}},
		{name: "Interop", area: bottomArea, panel: interopPanel{}},
		{name: debuggerPanelName, area: bottomArea, panel: &debuggerPanel{}},
	}
}
