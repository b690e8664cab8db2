package watch

// Report is the result of watching a program.
type Report struct {
	// Watched is false if the layer did not see the program's OpenCL calls. A lack of findings then means nothing.
	Watched   bool      `json:"watched"`
	Findings  []Finding `json:"findings"`
	Unchecked []Gap     `json:"not_checked"`
	Emulated  bool      `json:"emulated"`
	Devices   []string  `json:"devices"`
	Status    int       `json:"status"`           // the exit status, or 128 plus the number of the signal that ended it
	Signal    string    `json:"signal,omitempty"` // such as SIGSEGV
}

// Passed reports whether the program was watched, exited with status 0 and gave no finding.
func (r Report) Passed() bool { return r.Watched && r.Status == 0 && len(r.Findings) == 0 }

// Finding is one fault. Its Kind is one of those in docs/watch.md, and does not change between versions.
type Finding struct {
	Kind    string `json:"kind"`
	Call    string `json:"call"`
	Object  string `json:"object"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Count   int    `json:"count"`
}

// Gap is something that could not be checked.
type Gap struct {
	What string `json:"what"`
	Why  string `json:"why"`
}
