// Package java is Java: its lowering, its imports and its standard library.
package java

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/lang/data"
)

// Language returns Java.
func Language() *ir.Language {
	return &ir.Language{
		Name: "java", Suffixes: []string{".java"},
		Lower: lower, Resolve: resolve, Imports: imports, Configured: configured, Library: ir.NewLibrary(library),
		FieldsAreVariables: true, FileIsClass: true,
	}
}

var (
	packagePattern = ir.Pattern(`(?m)^\s*package\s+([\w.]+)`)
	importPattern  = ir.Pattern(`(?m)^\s*import\s+(?:static\s+)?([\w.*]+)`)
)

// sourceRoot returns the folder in which a file's package starts, or "" if the folders do not follow the package.
func sourceRoot(source *ir.Source) string {
	folder := ""
	if match := packagePattern().FindStringSubmatch(source.Text); match != nil {
		folder = "/" + strings.ReplaceAll(match[1], ".", "/")
	}
	if root, follows := strings.CutSuffix("/"+path.Dir(source.Path), folder); follows {
		return path.Join(".", root)
	}
	return ""
}

// resolve returns the file of a class of the same source root. One of the file's own package starts with a dot.
func resolve(from *ir.Source, class string, files ir.Files) []string {
	if class == ir.Application {
		return []string{path.Join(cmp.Or(sourceRoot(from), path.Dir(from.Path)), class)}
	}
	if !ir.IsCapitalized(ir.LastSegment(class)) || ir.HasAnyPrefix(class, "java.", "javax.", "jakarta.") {
		return nil
	}
	root := path.Dir(from.Path)
	if !strings.HasPrefix(class, ".") {
		if root = sourceRoot(from); root == "" {
			return nil
		}
	}
	return ir.FirstFile(files, path.Join(root, strings.ReplaceAll(class, ".", "/")+".java"))
}

func imports(source *ir.Source) []string {
	classes := []string{ir.Application}
	packages := []string{"."}
	named := map[string]bool{}
	for _, match := range importPattern().FindAllStringSubmatch(source.Text, -1) {
		if from, class, _ := splitImport(match[1]); class == "" {
			packages = append(packages, from)
		} else {
			classes = append(classes, ir.Below(from, class))
			named[class] = true
		}
	}
	for _, word := range ir.Words(source.Text) {
		if isNamedLikeType(word) && !named[word] {
			named[word] = true
			for _, from := range packages {
				classes = append(classes, ir.Below(from, word))
			}
		}
	}
	return classes
}

// splitImport takes a.b.C.D apart at its first class.
func splitImport(full string) (from, class string, members []string) {
	parts := ir.Words(full)
	at := slices.IndexFunc(parts, ir.IsCapitalized)
	if at < 0 {
		return strings.Join(parts, "."), "", nil
	}
	return strings.Join(parts[:at], "."), parts[at], parts[at+1:]
}

// configured looks a key up in application.properties and application.yml, and then in those of the profiles.
func configured(from *ir.Source, key string, files ir.Files) []*ir.Node {
	root := sourceRoot(from)
	dir := path.Join(root, "../resources")
	if root == "" || strings.HasPrefix(dir, "..") {
		return nil
	}
	names, _ := files.ReadDir(dir)
	values := []*ir.Node{nil}
	for _, name := range names {
		stem := strings.TrimSuffix(name, path.Ext(name))
		if stem != "application" && !strings.HasPrefix(stem, "application-") {
			continue
		}
		text, err := files.ReadFile(path.Join(dir, name))
		if err != nil {
			continue
		}
		for _, value := range data.Setting(&ir.Source{Path: path.Join(dir, name), Text: string(text)}, key) {
			if stem == "application" && values[0] == nil && value.Op != ir.Field {
				values[0] = value
			} else {
				values = append(values, ir.Keyed(stem, value.Span, value))
			}
		}
	}
	return values
}

func library() map[string]string {
	return map[string]string{
		"getenv": "System.getenv System.getProperty", "setenv": "System.setProperty", "exit": "System.exit",
		"first given": "Objects.requireNonNullElse .orElse .orElseGet",

		"same": "Collections.unmodifiableList Collections.unmodifiableMap Collections.unmodifiableSet Optional.of " +
			"Optional.ofNullable Objects.requireNonNull Arrays.stream URI.create Mono.just .stream .toString .asString " +
			".toArray .orElseThrow",
		"text": "String.valueOf Integer.toString", "integer": "Integer.parseInt Integer.valueOf",
		"parse truth": "Boolean.parseBoolean Boolean.valueOf", "length": ".size .length", "is empty": ".isEmpty",
		"equal": ".equals Objects.equals",
		"list of": "List.of Set.of Arrays.asList Collections.singletonList Collections.singleton Collections.emptyList " +
			"Stream.of ImmutableList.of Lists.newArrayList Map.entry",
		"list":         "util.ArrayList ArrayList util.LinkedList LinkedList List.copyOf .toList",
		"unique":       "util.HashSet HashSet util.LinkedHashSet LinkedHashSet Set.copyOf .distinct",
		"map of":       "util.HashMap HashMap util.LinkedHashMap LinkedHashMap Map.copyOf",
		"map of pairs": "Map.of Collections.singletonMap Collections.emptyMap ImmutableMap.of",
		"map of items": "Map.ofEntries", "concat": "Stream.concat", "collect": ".collect",

		"get": ".get .getOrDefault .getProperty", "put": ".put", "set default": ".putIfAbsent",
		"has": ".contains .containsKey", "keys": ".keySet", "values": ".values", "items": ".entrySet",
		"entry key": ".getKey", "entry value": ".getValue", "update": ".putAll", "remove": ".remove",
		"push": ".add", "extend": ".addAll", "clear": ".clear", "sort": "Collections.sort", "sorted": ".sorted",
		"map": ".map", "flat map": ".flatMap", "each": ".forEach .ifPresent", "filter": ".filter",
		"any": ".anyMatch", "all": ".allMatch",
		"changes": "Collections.addAll Collections.reverse Collections.shuffle",

		"printf": "String.format .formatted", "join": "String.join", "trim": ".trim .strip", "lower": ".toLowerCase",
		"upper": ".toUpperCase", "replace": ".replace", "split": ".split", "starts": ".startsWith", "ends": ".endsWith",
		"slice": ".substring .subList",

		"path": "Path.of Paths.get", "read": "Files.readString Files.readAllBytes",
		"resource": ".getResourceAsStream io.ClassPathResource", "json": ".readValue .readTree",
		"contents": ".readAllBytes .getInputStream .getContentAsString String",

		"reads": "out.println out.printf err.println ResponseEntity.ok Response.ok .indexOf .writeValueAsString .toJson",
	}
}
