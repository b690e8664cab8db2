package signature

import (
	"maps"
	"slices"
)

// returnBeforeBarrier returns the line of a return statement that depends on the work-item's ID and has a barrier
// after it, or 0.
func returnBeforeBarrier(body []token, definitions map[string][]token) int {
	code := withDefinitions(body, nil)
	barriers := dependingOn(definitions, "barrier", "work_group_barrier")
	dependsOnID := dependingOn(assignments(code), slices.Collect(maps.Keys(dependingOn(definitions, "get_global_id", "get_local_id")))...)
	lastBarrier := len(code) - 1
	for lastBarrier >= 0 && !barriers[code[lastBarrier].text] {
		lastBarrier--
	}

	for i, t := range code[:lastBarrier+1] {
		if t.text != "if" || textAt(code, i+1) != "(" {
			continue
		}
		start := closing(code, i+1) + 1
		if start >= len(code) {
			break
		}
		end := start + max(slices.IndexFunc(code[start:], func(t token) bool { return t.text == ";" }), 0)
		if code[start].text == "{" {
			end = min(closing(code, start), len(code))
		}
		leaves := slices.IndexFunc(code[start:end], func(t token) bool { return t.text == "return" })
		if leaves >= 0 && dependsOnID.anyIn(code[i+1:start]) && end <= lastBarrier {
			return code[start+leaves].line
		}
	}
	return 0
}
