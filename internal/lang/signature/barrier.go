package signature

import (
	"maps"
	"slices"
)

// desertion finds the line of a return that depends on a work-item's own place and has a barrier after it, or 0.
func desertion(body []token, definitions map[string][]token) int {
	code := follow(body, nil)
	waits := leadingTo(definitions, "barrier", "work_group_barrier")
	placed := leadingTo(assignments(code), slices.Collect(maps.Keys(leadingTo(definitions, "get_global_id", "get_local_id")))...)
	lastWait := len(code) - 1
	for lastWait >= 0 && !waits[code[lastWait].text] {
		lastWait--
	}
	for i, t := range code[:lastWait+1] {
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
		if leaves >= 0 && placed.in(code[i+1:start]) && end <= lastWait {
			return code[start+leaves].line
		}
	}
	return 0
}
