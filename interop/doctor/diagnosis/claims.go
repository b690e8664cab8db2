package diagnosis

import (
	"fmt"
	"slices"
	"strings"
)

// Claim is a disagreement between a driver's list of extensions and what the checks found.
type Claim struct {
	Extension string `json:"extension"`
	Kind      string `json:"kind"`
	Where     string `json:"where"`
	Detail    string `json:"detail,omitempty"`
}

// The kinds of claim.
const (
	Broken   = "listed but broken"
	Unlisted = "works but unlisted"
)

func (c Claim) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s, on %s: %s", c.Extension, c.Kind, c.Where, c.Detail), ": ")
}

// extensionChecks names, for each extension, a check that needs that extension and nothing else that may be missing.
var extensionChecks = []struct {
	extension, route, sync, name string
}{
	{"cl_khr_gl_sharing", "share", "finish", Trial},
	{"cl_khr_gl_event", "share", "finish", FenceToEvent},
	{"GL_ARB_cl_event", "share", "finish", EventToSync},
	{"cl_khr_gl_depth_images", "share", "finish", "2D depth"},
	{"cl_khr_gl_msaa_sharing", "share", "finish", "2D multisample"},
	{"cl_khr_external_memory_opaque_fd", "external", "finish", Trial},
	{"cl_khr_external_semaphore_opaque_fd", "external", "events", Trial},
}

// contradiction returns one claim if the check's outcome disagrees with the list of extensions, and otherwise none.
func contradiction(extension string, listed []string, c Check, where string) []Claim {
	lists := slices.Contains(listed, extension)
	switch {
	case lists && c.Outcome == Fail:
		return []Claim{{extension, Broken, where, c.Detail}}
	case !lists && c.Outcome == Pass:
		return []Claim{{extension, Unlisted, where, ""}}
	}
	return nil
}

func (r *Report) claims() []Claim {
	claims := []Claim{}
	for _, p := range r.Pairs {
		d := r.Device(p.Device)
		listed := slices.Concat(d.Extensions, r.gl(p.Binding).Extensions)
		where := r.pairTitle(p)
		if d.Emulated {
			where += " (EMULATED)"
		}
		for _, proof := range extensionChecks {
			c := findCheck(p.Checks, proof.route, proof.sync, proof.name)
			base := findCheck(p.Checks, proof.route, "finish", Trial)
			if c != base && base.Outcome != Pass { // the route itself does not work, so the check says nothing
				continue
			}
			if proof.name == FenceToEvent {
				// cl_khr_gl_event also promises implicit sync, and the events trial can stand in for a missing check.
				implicit := findCheck(p.Checks, "share", "implicit", Trial)
				if implicit.Outcome == Fail {
					c = implicit
				} else if c.Outcome == "" {
					c = findCheck(p.Checks, "share", "events", Trial)
				}
			}
			claims = append(claims, contradiction(proof.extension, listed, c, where)...)
		}
	}

	for _, d := range r.OpenCL.Devices {
		if c := findCheck(d.Checks, "", "", IL); c.Outcome == Fail {
			claims = append(claims, Claim{"cl_khr_il_program", Broken, d.Name, c.Detail})
		} else if c.Outcome == Pass && c.Detail == NoILVersion {
			claims = append(claims, contradiction("cl_khr_il_program", d.Extensions, c, d.Name)...)
		}
	}
	return claims
}

// NoILVersion is the Detail of an IL check that passed on a device that names no IL version.
const NoILVersion = "the device names no IL version"
