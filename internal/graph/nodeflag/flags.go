package nodeflag

import "example.com/kernelscope/internal/graph/plan"

// Flags holds all the flags of one command line that address nodes. Each list is in the order of the command line.
type Flags struct {
	Sets, Binds, Draws, Inits []Setting
	Launches                  []Launch
}

// RawFlags holds the values of those flags as the user wrote them.
type RawFlags struct {
	Set, Bind, Draw, Init, Local, Global, Groups []string
}

// Parse parses every value. It returns the first mistake as an *Error.
func (t RawFlags) Parse() (Flags, error) {
	var flags Flags
	launches := map[plan.ShapePart][]string{plan.LocalSize: t.Local, plan.GlobalSize: t.Global, plan.GroupCount: t.Groups}
	for _, part := range plan.ShapeParts {
		for _, text := range launches[part] {
			launch, err := ParseLaunch(part, text)
			if err != nil {
				return Flags{}, err
			}
			flags.Launches = append(flags.Launches, launch)
		}
	}
	for _, text := range t.Bind {
		bind, err := ParseBind(text)
		if err != nil {
			return Flags{}, err
		}
		flags.Binds = append(flags.Binds, bind)
	}
	for _, text := range t.Set {
		set, err := ParseSet(text)
		if err != nil {
			return Flags{}, err
		}
		flags.Sets = append(flags.Sets, set)
	}
	for _, text := range t.Draw {
		flags.Draws = append(flags.Draws, ParseDraw(text))
	}
	for _, text := range t.Init {
		flags.Inits = append(flags.Inits, ParseInit(text))
	}
	return flags, nil
}

// MustParse is Parse for values that are written in the program. It panics on a mistake.
func (t RawFlags) MustParse() Flags {
	flags, err := t.Parse()
	if err != nil {
		panic(err)
	}
	return flags
}
