package shadertoy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// jsonShader is a shader, or an object that wraps shaders. The API gives Shader, and the export of a whole account gives Shaders.
type jsonShader struct {
	Shader  *jsonShader  `json:"Shader"`
	Shaders []jsonShader `json:"shaders"`
	Error   string       `json:"Error"`
	Passes  []jsonPass   `json:"renderpass"`
}

type jsonPass struct {
	Name    string      `json:"name"`
	Type    string      `json:"type"`
	Code    string      `json:"code"`
	Inputs  []jsonInput `json:"inputs"`
	Outputs []struct {
		ID jsonScalar `json:"id"`
	} `json:"outputs"`
}

// jsonInput has two spellings for two keys. The API writes ctype and src, and the site writes type and filepath.
type jsonInput struct {
	ID       jsonScalar `json:"id"`
	Channel  jsonScalar `json:"channel"`
	Type     string     `json:"type"`
	CType    string     `json:"ctype"`
	FilePath string     `json:"filepath"`
	Src      string     `json:"src"`
	Sampler  struct {
		Filter string     `json:"filter"`
		Wrap   string     `json:"wrap"`
		VFlip  jsonScalar `json:"vflip"`
		SRGB   jsonScalar `json:"srgb"`
	} `json:"sampler"`
}

// jsonScalar is the text of a value that exports write with or without quotes.
type jsonScalar string

func (s *jsonScalar) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*s = jsonScalar(bytes.Trim(data, `"`))
	}
	return nil
}

// decodeShaders returns the shaders of an export in any of its forms. There is at least one.
func decodeShaders(name string, data []byte) ([]jsonShader, error) {
	text, ok := files.DecodeText(data)
	if !ok {
		return nil, fmt.Errorf("%s is not text; Shadertoy's export is JSON", name)
	}

	var root jsonShader
	var err error
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		err = json.Unmarshal([]byte(text), &root.Shaders)
	} else {
		err = json.Unmarshal([]byte(text), &root)
	}
	if err != nil {
		return nil, explainJSON(name, text, err)
	}

	shaders := root.unwrap()
	switch {
	case len(shaders) > 0:
		return shaders, nil
	case root.Error != "":
		return nil, fmt.Errorf("%s holds no shader, but Shadertoy's answer %q", name, root.Error)
	}
	return nil, fmt.Errorf(`%s is not an export of Shadertoy's: it has no "renderpass"`, name)
}

func (s jsonShader) unwrap() (shaders []jsonShader) {
	if s.Shader != nil {
		return s.Shader.unwrap()
	}
	if len(s.Passes) > 0 {
		return []jsonShader{s}
	}
	for _, inner := range s.Shaders {
		shaders = append(shaders, inner.unwrap()...)
	}
	return shaders
}

// explainJSON gives a decoder's error its line, and keeps Go's types out of it.
func explainJSON(name, text string, err error) error {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: this is not JSON: %w", name, lineAt(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: this is not an export of Shadertoy's, which has no %s in this place", name, lineAt(wrong.Offset), wrong.Value)
	}
	return fmt.Errorf("%s: %w", name, err)
}
