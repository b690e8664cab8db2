package pipelinefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/graph/plan"
)

// Group is one table under [groups]. The nodes that name it run together, once in each round.
type Group struct {
	Name, Place string
	Repeat      RepeatCount
	Carries     []CarriedPicture
}

// CarriedPicture makes the nodes of a group read a picture of a neighbouring round, wherever they are wired to Replaced. If Replaced
// comes from outside the group, they read By of the round before, in all rounds but the first. If Replaced comes from inside
// the group, they read By of the next round, in all rounds but the last.
type CarriedPicture struct{ Replaced, By Ref }

// RepeatCount is a number of rounds. It is a Number, or an Expression, or zero for a single round.
type RepeatCount struct {
	Number     int
	Expression Entry
}

func (c RepeatCount) String() string {
	if c.Number > 0 {
		return strconv.Itoa(c.Number)
	}
	return c.Expression.Text
}

// ParseCount reads a whole number or an expression.
func ParseCount(text string) (RepeatCount, error) {
	text = strings.TrimSpace(text)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		number, _ := strconv.Atoi(text)
		if number < 1 || number > plan.MaxRepeat {
			return RepeatCount{}, fmt.Errorf("this must be a whole number from 1 to %d", plan.MaxRepeat)
		}
		return RepeatCount{Number: number}, nil
	}

	list, err := arithmetic.ParseList(text)
	if len(list) > 1 {
		err = fmt.Errorf("%q: a count is one number", text)
	}
	return RepeatCount{Expression: Entry{Text: text}}, err
}

func (r *reader) count(v *value) RepeatCount {
	if v.kind != unstable.String {
		return RepeatCount{Number: r.integer(v, 1, plan.MaxRepeat)}
	}
	count := parsed(r, v, ParseCount)
	if count.Number == 0 {
		count.Expression.Place = v.place()
	}
	return count
}

func (w *writer) count(c RepeatCount) {
	w.line("repeat", w.value(c.String()), c != RepeatCount{})
}

func (r *reader) groups(table *value) (groups []Group) {
	for _, v := range r.entries(table) {
		group := Group{Name: v.name, Place: v.place()}
		r.fields(v, map[string]func(*value){
			"repeat": func(v *value) { group.Repeat = r.count(v) },
			"carry":  func(v *value) { group.Carries = r.carries(v) },
		})
		groups = append(groups, group)
	}
	return groups
}

func (r *reader) carries(table *value) (carries []CarriedPicture) {
	for name, v := range r.arguments(table) {
		replaced := Ref{Place: v.place()}
		replaced.Name, replaced.Port, _ = strings.Cut(name, ".")
		carries = append(carries, CarriedPicture{Replaced: replaced, By: r.ref(v)})
	}
	return carries
}

func (w *writer) group(g Group) {
	fmt.Fprintf(w, "\n[groups.%s]\n", formatKey(g.Name))
	w.count(g.Repeat)
	for _, carry := range g.Carries {
		w.line("carry."+formatKey(carry.Replaced.String()), carry.By.quoted(), true)
	}
}

// checkGroups makes sure that the groups and their nodes agree. names lists the inputs and then the nodes.
func (d *Document) checkGroups(names []string) error {
	for _, n := range d.Nodes {
		if n.Group != "" && !slices.ContainsFunc(d.Groups, func(g Group) bool { return g.Name == n.Group }) {
			return fmt.Errorf("%s: there is no such group; describe it under [groups.%s]", n.Places["group"], formatKey(n.Group))
		}
	}
	for _, g := range d.Groups {
		if !slices.ContainsFunc(d.Nodes, func(n Node) bool { return n.Group == g.Name }) {
			return fmt.Errorf("%s: it has no nodes; give each of them group = %s", g.Place, quote(g.Name))
		}
		for _, carry := range g.Carries {
			if err := d.checkCarry(g, carry, names); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Document) checkCarry(g Group, carry CarriedPicture, names []string) error {
	for _, ref := range []Ref{carry.Replaced, carry.By} {
		if err := d.checkRef(ref, names, len(names), false); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(d.Nodes, func(n Node) bool { return n.Name == carry.By.Name && n.Group == g.Name }) {
		return fmt.Errorf("%s: %q is not a node of the group, so it has no rounds", carry.By.Place, carry.By.Name)
	}
	return nil
}
