package extract

import (
	"slices"
	"strings"
	"sync"
)

// No language lowers a file past these limits.
const (
	maxSyntaxNodes = 1_000_000
	maxSyntaxDepth = 1000
)

// language is how one language is read. All that is particular to it is in its own file.
type language struct {
	name     string
	suffixes []string
	lower    func(text, suffix string) (*program, error)

	scopesByFunction    bool // a block has no variables of its own, and nothing is hoisted
	fieldsAreVariables  bool // a method sees the fields of its class by their bare names
	callsTypes          bool // a constructor is called as a function is
	structsAreValues    bool // an assignment copies a struct, and a field that is not set has its zero value
	fieldsAreRenamed    bool // a compiler checks the fields of a model, and their JSON names are declared elsewhere
	modelsTakeSnakeCase bool
	cardHasDefaults     bool // before 1.0, the SDK fills in protocolVersion and preferredTransport
	interfaceHasVersion bool // from 1.0, the SDK fills in an interface's protocolVersion

	// leavesCardsOpen, if set, reports whether the program that loads a card may complete it.
	leavesCardsOpen func(card *object) bool
}

// languages is made once, since every file of a scan is looked up in it.
var languages = sync.OnceValue(func() []language {
	return []language{python(), typescript(), javascript(), golang(), java(), yamlConfig()}
})

func languageWith(suffix string) *language {
	all := languages()
	for i := range all {
		if slices.Contains(all[i].suffixes, suffix) {
			return &all[i]
		}
	}
	return nil
}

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

func unreadKind(suffix string) string {
	for _, unread := range unreadKinds {
		if suffix != "" && strings.Contains(unread.suffixes+" ", suffix+" ") {
			return unread.kind
		}
	}
	return ""
}
