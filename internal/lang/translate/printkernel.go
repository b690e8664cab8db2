package translate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/sys/files"
)

// print returns the text of a kernel, with the annotations of a signature.
func (k *kernel) print(described signature.Kernel, folder string) string {
	p := newPrinter(k.function)
	var text strings.Builder
	text.WriteString(comment(described.Notes.Help, "", "\n"))
	for _, tag := range lastOfEach(described.Notes.Tags) {
		text.WriteString(comment("@"+tag.Name+" "+tag.Text, "", "\n"))
	}
	if !k.program.IsFragment() {
		fmt.Fprintf(&text, "__attribute__((reqd_work_group_size(%d, %d, 1)))\n", k.Entry.Group[0], k.Entry.Group[1])
	}

	fmt.Fprintf(&text, "kernel void %s(\n", k.name)
	declarations := make([]string, len(k.arguments))
	renamed := map[string]string{}
	for i, v := range k.arguments {
		declarations[i] = p.declared(v)
		renamed[described.Params[i].Name] = p.names[v]
	}
	for i, param := range described.Params {
		separator := ","
		if i == len(described.Params)-1 {
			separator = ""
		}
		fmt.Fprintf(&text, "    %s%s%s\n", declarations[i], separator, comment(annotations(param, renamed, folder), " ", ""))
	}
	text.WriteString(") {\n")

	for _, v := range k.shared {
		fmt.Fprintf(&text, "    %s;\n", p.declared(v))
	}
	p.printBody(nil, shaderLine{})
	for _, each := range p.pieces {
		text.WriteString(strings.Repeat("    ", each.depth) + each.text + "\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// comment returns text as a comment of one line between two strings, or nothing for no text.
func comment(text, before, after string) string {
	// A backslash at the end, even as a trigraph, would join the next line to the comment.
	text = strings.TrimRight(strings.Join(strings.Fields(strings.Map(printable, text)), " "), `\/ `)
	if text == "" {
		return ""
	}
	return before + "// " + text + after
}

func printable(r rune) rune { return max(r, ' ') }

// lastOfEach keeps only the annotations that count, which is the last of each name.
func lastOfEach(tags []signature.Tag) (kept []signature.Tag) {
	for i, tag := range tags {
		if !slices.ContainsFunc(tags[i+1:], func(later signature.Tag) bool { return later.Name == tag.Name }) {
			kept = append(kept, tag)
		}
	}
	return kept
}

// annotations returns a parameter's help and annotations. renamed gives the name in C of each of the kernel's parameters.
func annotations(param signature.Param, renamed map[string]string, folder string) string {
	text := param.Notes.Help
	bind, _ := param.Notes.Tag("bind")
	for _, tag := range lastOfEach(param.Notes.Tags) {
		role, target, _ := strings.Cut(tag.Text, ":")
		switch {
		case tag.Name == "bind" && renamed[target] != "":
			tag.Text = role + ":" + renamed[target]
		case tag.Name == "default" && bind.Text == "picture":
			tag.Text = files.Absolute(files.Join(files.Dir(tag.Place), tag.Text))
			if relative, err := filepath.Rel(files.Absolute(folder), tag.Text); err == nil {
				tag.Text = relative
			}
		}
		text += " @" + tag.Name + " " + tag.Text
	}
	if param.Format != (pixel.Format{}) && param.Type.Image() {
		text += " @format " + param.Format.String()
	}
	return text
}
