// Package beans finds, from syntax alone, the code that Spring and CDI run for a Java application.
package beans

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/term"
)

// Declared is a class or a method in a file that may not have run.
type Declared struct {
	File *ir.File
	Node *ir.Node
}

// Finder searches the files of one program.
type Finder struct {
	project ir.Project
	unread  func(path string)
	paths   map[*ir.File][]string
}

// NewFinder returns a finder, which tells unread of each file that it needs and cannot read.
func NewFinder(project ir.Project, unread func(path string)) *Finder {
	return &Finder{project, unread, map[*ir.File][]string{}}
}

// Providers returns what may be injected for a type: its subtypes, the methods that make one, and its own class.
// For a library's type, class is the zero value.
func (f *Finder) Providers(from *ir.File, name string, class Declared, isCollection bool) (found []Declared) {
	paths, names := f.application(from), []string{name}
	if class.Node != nil {
		paths = slices.Concat(paths, f.application(class.File))
		found = f.search(paths, names, func(n *ir.Node) bool {
			return n.Op == ir.Class && n != class.Node &&
				slices.ContainsFunc(n.AllButLast(), func(base *ir.Node) bool { return base.LastName() == name })
		})
	}
	for _, subtype := range found {
		names = append(names, subtype.Node.Name)
	}
	found = append(found, f.search(paths, names, func(n *ir.Node) bool {
		return isProvider(n) && (isCollection || !strings.Contains(n.TypeName, "<")) &&
			slices.ContainsFunc(ir.Words(n.TypeName), func(word string) bool { return slices.Contains(names, word) })
	})...)
	if class.Node != nil && (len(found) == 0 || IsComponent(class.Node)) {
		found = append(found, class)
	}
	return found
}

// Profiles returns the settings and the methods that say which profiles are active.
func (f *Finder) Profiles(from *ir.File) (settings []*ir.Node, methods []Declared) {
	const keys = "spring.profiles spring.config quarkus.profile quarkus.config mp.config.profile"
	for key := range strings.FieldsSeq(keys) {
		settings = append(settings, from.Language.Configured(from.Source, key, f.project)...)
	}
	words := strings.Fields(keys + " AdditionalProfiles setActiveProfiles addActiveProfile setDefaultProfiles .profiles(")
	methods = f.search(f.application(from), words, func(n *ir.Node) bool {
		return n.Op == ir.Func && ir.ContainsAny(n.Span.Text(), words...)
	})
	return slices.DeleteFunc(settings, func(n *ir.Node) bool { return n == nil }), methods
}

// search finds classes and methods in those of some files that hold one of some words.
func (f *Finder) search(paths, words []string, isWanted func(*ir.Node) bool) (found []Declared) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if source, err := f.project.Source(name); err != nil || !ir.ContainsAny(source.Text, words...) {
			continue
		}
		file, err := f.project.Lowered(name)
		if err != nil {
			f.unread(name)
			continue
		}
		file.Body.Walk(func(n *ir.Node) bool {
			if (n.Op == ir.Class || n.Op == ir.Func) && isWanted(n) {
				found = append(found, Declared{file, n})
			}
			return n.Op == ir.Block || n.Op == ir.Assign || n.Op == ir.Class || n.Op == ir.Overloads
		})
	}
	return found
}

// application returns the files of a file's source root that speak of cards, or lie in its folder or above it.
func (f *Finder) application(file *ir.File) []string {
	if f.paths[file] == nil {
		root := file.Language.Resolve(file.Source, ir.Application, f.project)[0]
		paths, _ := f.project.Importers(root) // the project itself reports a failure
		for dir := range ir.Folders(file.Source.Path) {
			if paths = append(paths, file.Language.SourcesIn(f.project, dir)...); dir == path.Dir(root) {
				break
			}
		}
		f.paths[file] = append(paths, file.Source.Path)
	}
	return f.paths[file]
}

// IsComponent reports whether a framework makes a class by itself.
func IsComponent(class *ir.Node) bool {
	return slices.ContainsFunc(class.Annotations, func(annotation *ir.Node) bool {
		return ir.ContainsAny(annotation.Name, "Component", "Service", "Controller", "Configuration", "Scoped", "Singleton")
	})
}

// IsCallback reports whether a framework calls a method on what it has made.
func IsCallback(method *ir.Node) bool {
	const marks = "PostConstruct Inject Autowired Resource Value Startup EventListener Scheduled"
	return method.Role == ir.Method && (method.Annotation(marks) != nil || method.Kids[0].Annotation("Observes") != nil ||
		method.Name == "afterPropertiesSet")
}

func isProvider(method *ir.Node) bool {
	marker := method.Annotation("Bean Produces") // JAX-RS has a @Produces too, but with arguments
	return marker != nil && (marker.Name == "Bean" || len(marker.Kids) == 0)
}

// IsProvided reports whether an object was made while a framework ran a provider.
func IsProvided(o *term.Object) bool {
	trail := o.Trail
	for trail != nil && !isProvider(trail.Call) {
		trail = trail.Outer
	}
	return trail != nil
}

// Keys returns the keys of the settings that the arguments of an annotation may name.
func Keys(annotation *ir.Node, args []term.Entry) (keys []string) {
	if !ir.ContainsAny(annotation.Name, "Propert", "Value", "Expression") {
		return nil
	}
	prefix := ""
	for _, arg := range args {
		items := []term.Entry{arg}
		if arg.Value.Kind == term.List {
			items = arg.Value.Object.Entries
		}
		for _, item := range items {
			if text, _ := item.Value.KnownText(); arg.Key == "prefix" && len(args) > 1 {
				prefix = strings.TrimSuffix(text, ".") + "."
			} else {
				keys = append(keys, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("${}:' ", r) })...)
			}
		}
	}
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(prefix+key, ".")
	}
	return keys
}
