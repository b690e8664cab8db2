package binding

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
)

var (
	roleSynonyms = map[Role]Role{
		"in": Input, "out": Output, "in-place": InPlace, "in_place": InPlace, "prev": previous, "feedback": previous,
		"position": Positions, "normal": Normals, "color": Colors, "colour": Colors, "colours": Colors, "index": Frame,
	}
	numberedRole = regexp.MustCompile(`^([a-z]+)([0-9]+)$`)
	spacedEquals = regexp.MustCompile(`\s*=\s*`)
)

const (
	maxInputs = 64
	maxBorder = 4096
	maxWhite  = 1 << 24 // Conversions pass through floats, which are exact up to here.
)

// parseBind reads ROLE[:TARGET][,KEY=VALUE]... Spaces may stand for the colon and the commas.
func parseBind(text string) (arg Arg, err error) {
	words := strings.FieldsFunc(spacedEquals.ReplaceAllString(text, "="), func(r rune) bool { return strings.ContainsRune(",: \t", r) })
	if len(words) == 0 {
		return arg, errors.New("name a role")
	}

	first := strings.ToLower(words[0])
	if m := numberedRole.FindStringSubmatch(first); m != nil {
		first = m[1]
		words = append([]string{m[1], m[2]}, words[1:]...)
	}
	arg.Role = Role(first)
	if roleSynonyms[arg.Role] != "" {
		arg.Role = roleSynonyms[arg.Role]
	}
	if arg.Role == previous {
		arg.Previous = new(PreviousFrame)
	}
	if arg.Role == earlier {
		arg.Earlier = new(EarlierPass)
	}

	for i, word := range words[1:] {
		key, value, isOption := strings.Cut(strings.ToLower(word), "=")
		switch {
		case isOption:
			err = arg.setBindOption(key, value)
		case i == 0 && arg.Role == previous:
			arg.Previous.Of = word
		case i == 0 && arg.Role == earlier:
			arg.Earlier.Of = word
		case i == 0 && (arg.Role == Input || arg.Role == InPlace):
			arg.Index, err = inputNumber(word)
			arg.Index--
			arg.numbered = true
		case i == 0 && (arg.Role.describesPicture() || arg.Role == Size || arg.Role == ByteCount):
			arg.Of = word
		default:
			err = fmt.Errorf("%q is not channels=N, dims=N, border=N, white=N, count=N or seed=S", word)
		}
		if err != nil {
			return arg, err
		}
	}
	return arg, nil
}

func inputNumber(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxInputs {
		return 0, fmt.Errorf("%q is not an input's number, from 1 to %d", text, maxInputs)
	}
	return n, nil
}

// setBindOption applies one KEY=VALUE of a @bind.
func (a *Arg) setBindOption(key, value string) (err error) {
	persists := a.Role.Geometry() || a.Role == previous
	switch {
	case key == "channels" && (persists || a.Role.Picture()):
		a.channels, err = parseChannels(value)
	case key == "dims" && (persists || a.Role.Picture()):
		a.dims, err = strconv.Atoi(value)
		if err != nil || a.dims != 2 && a.dims != 3 {
			return fmt.Errorf("dims is 2 for a picture or 3 for a volume, not %q", value)
		}
	case key == "border" && a.Role == Input:
		a.Border, err = parseBorder(value)
	case key == "white" && (a.Role.Picture() || a.Role == previous):
		a.White, err = strconv.Atoi(value)
		if err != nil || a.White < 1 || a.White > maxWhite {
			return fmt.Errorf("white is from 1 to %d, not %q", maxWhite, value)
		}
	case key == "count" && (a.Role.Geometry() || a.Role == Scratch):
		a.Grid, err = parseGrid(value)
	case key == "seed" && a.Role.Geometry() && slices.Contains(meshAttributes, meshAttribute(value)):
		a.seedAttribute = meshAttribute(value)
	case key == "seed" && persists:
		var named bool
		a.Seed, named = map[string]InitialContents{"zero": Zeros, "random": Random}[value]
		if !named {
			var n int
			n, err = inputNumber(strings.TrimPrefix(value, "input"))
			if err != nil {
				return fmt.Errorf("a seed is zero, random or an input's number from 1, or for geometry and state one of a mesh's %v, not %q", meshAttributes, value)
			}
			a.Seed = InitialContents(n)
		}
	default:
		err = fmt.Errorf("%s takes no %s; pictures take channels, dims and white, inputs a border, what persists a seed, and geometry, state and scratch a count", a.Role, key)
	}
	return err
}

// parseBorder reads N for all sides, or XxY.
func parseBorder(text string) (pixel.Size, error) {
	across, down, both := strings.Cut(text, "x")
	if !both {
		down = across
	}
	w, errW := strconv.Atoi(across)
	h, errH := strconv.Atoi(down)
	if errW != nil || errH != nil || min(w, h) < 0 || max(w, h) > maxBorder {
		return pixel.Size{}, fmt.Errorf("a border is N or XxY, from 0 to %d pixels, not %q", maxBorder, text)
	}
	return pixel.Size{W: w, H: h}, nil
}

func parseChannels(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > 4 {
		return 0, fmt.Errorf("there are 1 to 4 channels, not %q", text)
	}
	return n, nil
}

// parseGrid reads N or WxH.
func parseGrid(text string) (pixel.Size, error) {
	if strings.ContainsAny(text, "xX×") {
		grid, err := pixel.ParseFlatSize(text)
		if err == nil && grid.Pixels() > maxVertices {
			err = fmt.Errorf("%v is past the limit of %d vertices", grid, maxVertices)
		}
		return grid, err
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxVertices {
		return pixel.Size{}, fmt.Errorf("%q is not a whole number from 1 to %d", text, maxVertices)
	}
	return pixel.Size{W: n, H: 1}, nil
}
