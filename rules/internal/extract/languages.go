package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
	"cardscan/rules/internal/extract/lang/golang"
	"cardscan/rules/internal/extract/lang/java"
	"cardscan/rules/internal/extract/lang/python"
	"cardscan/rules/internal/extract/lang/script"
)

// languages is made once, since every file of a scan is looked up in it.
var languages = sync.OnceValue(func() []*ir.Language {
	return []*ir.Language{
		python.Language(), script.TypeScript(), script.JavaScript(), golang.Language(), java.Language(),
		data.YAML(), data.TOML(),
	}
})

// unreadKind is a kind of file in which a card is only named.
type unreadKind struct {
	name, suffixes string
	comments       comments
}

const templates = "templates"

var unreadKinds = [...]unreadKind{
	{"C#", ".cs", slashes},
	{"F#", ".fs", slashes},
	{"Kotlin", ".kt .kts", slashes},
	{"Scala", ".scala", slashes},
	{"Groovy", ".groovy", slashes},
	{"Rust", ".rs", slashes},
	{"C++", ".cpp .cc", slashes},
	{"PHP", ".php", slashes},
	{"Swift", ".swift", slashes},
	{"Dart", ".dart", slashes},
	{"Ruby", ".rb", hashes},
	{"Elixir", ".ex", hashes},
	{"notebooks", ".ipynb", noComments},
	{templates, ".tmpl .tpl .template .j2 .jinja .jinja2 .hbs .mustache .ejs .erb", noComments},
}

func suffixOf(name string) string { return strings.ToLower(path.Ext(name)) }

func languageOf(name string) *ir.Language {
	suffix := suffixOf(name)
	for _, language := range languages() {
		if slices.Contains(language.Suffixes, suffix) {
			return language
		}
	}
	return nil
}

func unreadKindOf(name string) *unreadKind {
	suffix := suffixOf(name)
	for i, kind := range unreadKinds {
		if ir.Listed(suffix, kind.suffixes) {
			return &unreadKinds[i]
		}
	}
	return nil
}

// LanguageOf returns the language in which the cards of a file are read, or "".
func LanguageOf(name string) string {
	if language := languageOf(name); language != nil {
		return language.Name
	}
	return ""
}

// IsSource reports whether Read takes the file: its cards are read, or at least named as unchecked.
func IsSource(name string) bool {
	if suffixOf(name) == ".json" {
		return strings.EqualFold(path.Base(name), langGraphConfig)
	}
	return languageOf(name) != nil || unreadKindOf(name) != nil
}
