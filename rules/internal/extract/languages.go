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

// unreadKinds are the files in which a card is only named.
var unreadKinds = [...]struct{ kind, suffixes string }{
	{"C#", ".cs"},
	{"Kotlin", ".kt .kts"},
	{"notebooks", ".ipynb"},
	{"templates", ".tmpl .tpl .template .j2 .jinja .jinja2 .hbs .mustache .ejs .erb"},
	{"Rust", ".rs"},
	{"Ruby", ".rb"},
	{"PHP", ".php"},
	{"Swift", ".swift"},
	{"Scala", ".scala"},
	{"Dart", ".dart"},
	{"Elixir", ".ex"},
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

func unreadKind(name string) string {
	suffix := suffixOf(name)
	for _, unread := range unreadKinds {
		if ir.Listed(suffix, unread.suffixes) {
			return unread.kind
		}
	}
	return ""
}

// LanguageOf returns the language in which the cards of a file are read, or "".
func LanguageOf(name string) string {
	if language := languageOf(name); language != nil {
		return language.Name
	}
	return ""
}

// IsSource reports whether Read takes the file: its cards are read, or at least named as unchecked.
func IsSource(name string) bool { return languageOf(name) != nil || unreadKind(name) != "" }
