package translate

import "slices"

// liveRange is the range of a variable's mentions, in positions that count through the statements in the order of the text.
type liveRange struct {
	first *statement        // the statement that first mentions the variable, if that sets all of it
	list  *statementListEnd // of the statements among which first is
	last  int
}

// statementListEnd is the position at which a list of statements ends.
type statementListEnd struct{ end int }

// declarationPlacer decides where a function declares its variables.
type declarationPlacer struct {
	*function
	position  int
	lifetimes map[*variable]*liveRange
	order     []*variable
	ends      map[*statement]int
}

// placeDeclarations turns an assignment into a declaration if it is the first mention of its variable, and all other mentions
// are within its scope. It returns the remaining variables, which are declared at the top of the function.
func (f *function) placeDeclarations() (atTop []*variable) {
	d := &declarationPlacer{function: f, lifetimes: map[*variable]*liveRange{}, ends: map[*statement]int{}}
	d.scan(f.body)
	for _, v := range d.order {
		if life := d.lifetimes[v]; life.first != nil && life.last <= life.list.end {
			life.first.declares = true
		} else {
			atTop = append(atTop, v)
		}
	}
	f.body = d.withLoopStarts(f.body)
	return atTop
}

func (d *declarationPlacer) scan(list []*statement) {
	whole := new(statementListEnd)
	for _, s := range list {
		d.note(s.forHeader, nil, nil)
		for _, b := range s.branches {
			d.note(b.header, nil, nil)
			d.scan(b.body)
		}
		d.note(s.text, nil, nil)
		if s.kind == assignment {
			d.note(s.target.value().text, s, whole)
		}
		d.ends[s] = d.position
	}
	whole.end = d.position
}

// note records the mentions in a text. setting is the assignment whose target the text is, or nil.
func (d *declarationPlacer) note(text string, setting *statement, list *statementListEnd) {
	d.position++
	for v := range d.mentioned(text) {
		if !d.owns(v) {
			continue
		}
		if d.lifetimes[v] == nil {
			d.lifetimes[v] = &liveRange{first: setting, list: list}
			d.order = append(d.order, v)
		}
		d.lifetimes[v].last = d.position
	}
}

// withLoopStarts moves a declaration into the header of the for loop after it, if only that loop needs the variable.
func (d *declarationPlacer) withLoopStarts(list []*statement) (kept []*statement) {
	for _, s := range list {
		for i := range s.branches {
			s.branches[i].body = d.withLoopStarts(s.branches[i].body)
		}
		if before := len(kept) - 1; s.forHeader != "" && before >= 0 && kept[before].declares {
			start := kept[before]
			if d.lifetimes[start.target].last <= d.ends[s] && slices.Contains(slices.Collect(d.mentioned(s.forHeader)), start.target) {
				s.start = start
				kept = kept[:before]
			}
		}
		kept = append(kept, s)
	}
	return kept
}
