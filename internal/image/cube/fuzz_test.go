package cube

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"example.com/kernelscope/internal/testkit"
)

func FuzzCube(f *testing.F) {
	f.Add("TITLE \"a\"\n# b\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 -1\n\n" + strings.Repeat("0 .5 1e0\n", 8))
	f.Add("lut_1d_size 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\n" + strings.Repeat("+1\t-0\u00a01.\n", 10))
	f.Add("LUT_3D_SIZE 256\n0 0 0")
	placed := regexp.MustCompile(`^line \d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Parse([]byte(text))
		if err != nil {
			if !placed.MatchString(err.Error()) {
				t.Fatal(err)
			}
			return
		}
		if n := table.Cube.Size; len(table.Cube.RGB) != 3*n*n*n || len(table.Curve.RGB) != 3*table.Curve.Size || n+table.Curve.Size < 2 {
			t.Fatal(table)
		}

		// The same text must give the same table in UTF-16, and with other line endings.
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\ufeff\x00") {
			return
		}
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		testkit.Must(t, err)
		for _, saved := range []string{wide, "\ufeff" + strings.ReplaceAll(text, "\n", "\r")} {
			if again, err := Parse([]byte(saved)); err != nil || !reflect.DeepEqual(again, table) || len(saved) < 4000 && !Sniff([]byte(saved)) {
				t.Fatalf("saved as %q it gives %v, %v", saved, again, err)
			}
		}
	})
}
