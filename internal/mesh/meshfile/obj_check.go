package meshfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/sys/files"
)

// checkedOBJ returns the vertices, normals and faces of an OBJ file, each statement on one line, and the number of
// corners of each face. It refuses what tinyobjloader would pass over in silence: that library reads a missing or damaged
// number as 0, and takes any index. It notes in the mesh what it leaves out.
func checkedOBJ(path string, data []byte, m *mesh.Mesh) (statements string, faceSizes []int, err error) {
	text, isText := files.DecodeText(data)
	if !isText {
		return "", nil, fmt.Errorf("%s is not text, so it is no Wavefront OBJ file", path)
	}

	checker := objChecker{vertices: objEntryCounter{name: "vertex"}, normals: objEntryCounter{name: "normal"}}
	var kept strings.Builder
	var words []string
	for line := range strings.Lines(text + "\n\n") { // The blank line ends a last statement that has a backslash.
		checker.line++
		line, _, _ = strings.Cut(line, "#")
		line, continues := strings.CutSuffix(strings.TrimSpace(line), `\`)
		words = append(words, strings.Fields(line)...)
		if continues || len(words) == 0 {
			continue
		}

		words[0] = strings.ToLower(words[0])
		isUsed, err := checker.checkStatement(words[0], words[1:])
		if err != nil {
			return "", nil, fmt.Errorf("%s:%d: %w", path, checker.line, err)
		}
		if isUsed {
			kept.WriteString(strings.Join(words, " "))
			kept.WriteByte('\n')
		} else if name := unreadStatements[words[0]]; name != "" {
			m.NoteUnread(name)
		}
		words = words[:0]
	}
	return kept.String(), checker.faceSizes, cmp.Or(checker.vertices.checkHighest(path), checker.normals.checkHighest(path))
}

var unreadStatements = map[string]string{"vt": "texture coordinates", "usemtl": "materials", "l": "lines"}

// objChecker follows an OBJ file from statement to statement.
type objChecker struct {
	line              int
	vertices, normals objEntryCounter
	faceSizes         []int
	colored           int // The vertices that have a colour.
}

// objEntryCounter counts the vertices or the normals. A face may come before the entries that it refers to.
type objEntryCounter struct {
	name        string
	count       int
	highest     int // the highest number that a face has used
	highestLine int
}

// checkStatement also reports whether the statement is part of the mesh. It rewrites the corners of a face without their
// texture coordinates.
func (c *objChecker) checkStatement(keyword string, values []string) (isUsed bool, err error) {
	switch keyword {
	case "v":
		return true, cmp.Or(c.vertices.add(values), c.checkColor(values))
	case "vn":
		return true, c.normals.add(values)
	case "f":
		return true, c.checkFace(values)
	}
	return false, nil
}

// checkColor refuses a file in which only some vertices have colours, since the library would drop them all.
func (c *objChecker) checkColor(vertex []string) error {
	const numbersWithColor = 6
	if len(vertex) >= numbersWithColor {
		c.colored++
	}
	if c.colored != 0 && c.colored != c.vertices.count {
		return errors.New("some vertices have a colour and some have none; give a colour to all or to none")
	}
	return nil
}

func (c *objChecker) checkFace(corners []string) error {
	for i, corner := range corners {
		vertex, rest, _ := strings.Cut(corner, "/")
		texture, normal, _ := strings.Cut(rest, "/")
		if err := c.vertices.use(vertex, c.line); err != nil {
			return err
		}
		if normal == "" {
			corners[i] = vertex
			continue
		}
		if err := c.normals.use(normal, c.line); err != nil {
			return err
		}
		if texture != "" {
			corners[i] = vertex + "//" + normal
		}
	}
	c.faceSizes = append(c.faceSizes, len(corners))
	return checkCorners(len(corners))
}

func (l *objEntryCounter) add(numbers []string) error {
	if len(numbers) < 3 {
		return fmt.Errorf("a %s has 3 numbers, and this one has %d", l.name, len(numbers))
	}
	for _, text := range numbers {
		v, err := strconv.ParseFloat(text, 32)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) || strings.ContainsAny(text, "xX_") {
			return fmt.Errorf("%.40q is not a finite decimal number", text)
		}
	}
	l.count++
	return nil
}

// use checks a face's reference to an entry, which counts from 1, or back from the latest entry if it is negative.
func (l *objEntryCounter) use(text string, line int) error {
	number, err := strconv.Atoi(text)
	switch {
	case err != nil || number == 0:
		return fmt.Errorf("%.40q is not the number of a %s, which counts from 1", text, l.name)
	case number < -l.count:
		return fmt.Errorf("the face uses %s %d, and only %d come before it", l.name, number, l.count)
	case number > l.highest:
		l.highest = number
		l.highestLine = line
	}
	return nil
}

func (l *objEntryCounter) checkHighest(path string) error {
	if l.highest > l.count {
		return fmt.Errorf("%s:%d: the face uses %s %d, and the file has %d", path, l.highestLine, l.name, l.highest, l.count)
	}
	return nil
}
