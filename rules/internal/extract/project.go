package extract

import (
	"io/fs"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
)

// project is the files around the one that is read, which is its focus.
type project struct {
	Files
	focus   *ir.Source
	own     *ir.File // the focus, lowered
	sources map[string]sourceOrError
}

type sourceOrError struct {
	source *ir.Source
	err    error
}

// alone is the repository of a file that is read by itself.
type alone struct{}

func (alone) ReadFile(string) ([]byte, error)    { return nil, fs.ErrNotExist }
func (alone) ReadDir(string) ([]string, error)   { return nil, nil }
func (alone) Importers(string) ([]string, error) { return nil, nil }
func (alone) Digest(string) (string, error)      { return "", nil }

func newProject(focus *ir.Source, files Files) *project {
	if files == nil {
		files = alone{}
	}
	return &project{Files: files, focus: focus, sources: map[string]sourceOrError{focus.Path: {focus, nil}}}
}

func decode(name string, data []byte) (*ir.Source, error) {
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return &ir.Source{Path: name, Text: string(decoded)}, err
}

// Source is that of ir.Project.
func (p *project) Source(name string) (*ir.Source, error) {
	found, isKnown := p.sources[name]
	if !isKnown {
		var data []byte
		if data, found.err = p.ReadFile(name); found.err == nil {
			found.source, found.err = decode(name, data)
		}
		p.sources[name] = found
	}
	return found.source, found.err
}

// Lowered is that of ir.Project.
func (p *project) Lowered(name string) (*ir.File, error) {
	if name == p.focus.Path {
		return p.own, nil
	}
	if languageOf(name) == nil {
		return nil, eval.ErrNoSource
	}
	source, err := p.Source(name)
	if err != nil {
		return nil, err
	}
	return loweredFiles.get(source)
}

func lower(source *ir.Source, needed func(string) bool) (*ir.File, error) {
	language := languageOf(source.Path)
	file, err := language.Lower(source, needed)
	if err == nil {
		file.Language = language
		ir.Bind(file)
	}
	return file, err
}

// mayAffectCard reports whether a function that nothing in its file names is worth reading.
func mayAffectCard(function string) bool {
	return ir.ContainsAny(strings.ToLower(function), "card", "skill", "capabilities", "a2a", "version", "modes",
		"interfaces", "well-known", "mastra")
}

// loweredFiles spares a parse of the files that many cards share. A lowered file never changes.
var loweredFiles cache

type cache struct {
	sync.Mutex
	files map[ir.Source]func() (*ir.File, error)
	size  int
}

func (c *cache) get(source *ir.Source) (*ir.File, error) {
	const maxSize = 8 << 20 // of the sources; lowered, they take some 30 times that
	c.Lock()
	lowered := c.files[*source]
	if lowered == nil {
		if c.size += len(source.Text); c.files == nil || c.size > maxSize {
			c.files, c.size = map[ir.Source]func() (*ir.File, error){}, len(source.Text)
		}
		lowered = sync.OnceValues(func() (*ir.File, error) { return lower(source, nil) })
		c.files[*source] = lowered
	}
	c.Unlock()
	return lowered()
}
