package signature

import "slices"

// branch is the lines of the two directives around one branch of an #if.
type branch struct{ start, end int }

// branchesOf lists inner branches before those that hold them.
func branchesOf(directives [][]token) (branches []branch) {
	var open []int
	for _, d := range directives {
		word := textAt(d, 0)
		if last := len(open) - 1; last >= 0 && slices.Contains([]string{"elif", "else", "endif"}, word) {
			branches = append(branches, branch{open[last], d[0].line})
			open = open[:last]
		}
		if slices.Contains([]string{"if", "ifdef", "ifndef", "elif", "else"}, word) {
			open = append(open, d[0].line)
		}
	}
	return branches
}

// place notes how the main file's branches lie to a function whose body starts on that line.
func (f *Function) place(branches []branch, body int) {
	for _, b := range slices.Backward(branches) {
		if b.start < f.Line && f.Line < b.end {
			f.Until = b.end
		}
		f.Split = f.Split || f.Line < b.start && b.start < body
	}
}
