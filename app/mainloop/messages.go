package mainloop

import "time"

// Notice is the message that a command has left for the user.
type Notice struct {
	Text    string
	IsError bool
	At      time.Time
}

// Messages holds the latest notice, and copies errors to a log. Its methods run on the window's thread.
type Messages struct {
	// Log prints an error to the terminal, and does not show it in the window. It is safe on any goroutine.
	Log func(error)

	loop   *Loop
	latest Notice
}

// NewMessages returns Messages that redraw the loop's window for each notice.
func NewMessages(loop *Loop, log func(error)) *Messages { return &Messages{Log: log, loop: loop} }

// Latest returns the most recent notice, or a zero one.
func (m *Messages) Latest() Notice { return m.latest }

// Inform shows a notice.
func (m *Messages) Inform(text string) {
	m.latest = Notice{Text: text, At: time.Now()}
	m.loop.Redraw()
}

// Warn shows an error as a notice, and logs the error.
func (m *Messages) Warn(err error) {
	m.Inform(err.Error())
	m.latest.IsError = true
	m.Log(err)
}

// ShowOutcome shows the error if there is one, and otherwise the text.
func (m *Messages) ShowOutcome(err error, success string) {
	if err != nil {
		m.Warn(err)
	} else {
		m.Inform(success)
	}
}
