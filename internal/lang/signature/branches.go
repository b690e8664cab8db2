package signature

import "slices"

// branch is one branch of an #if, given by the lines of the two directives around it.
type branch struct{ start, end int }

// branchesOf returns a file's #if branches. An inner branch comes before the branch that contains it.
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

// locateInBranches records how a function relates to the main file's #if branches. body is the line on which the
// function's body starts.
func (f *Function) locateInBranches(branches []branch, body int) {
	for _, b := range slices.Backward(branches) {
		if b.start < f.Line && f.Line < b.end {
			f.BranchEnd = b.end
		}
		f.SplitByIf = f.SplitByIf || f.Line < b.start && b.start < body
	}
}
