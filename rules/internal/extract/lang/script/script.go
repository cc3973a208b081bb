// Package script is TypeScript and JavaScript: their lowering, their imports and their standard library.
package script

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// TypeScript returns TypeScript.
func TypeScript() *ir.Language { return language("typescript", ".ts", ".tsx", ".mts", ".cts") }

// JavaScript returns JavaScript.
func JavaScript() *ir.Language { return language("javascript", ".js", ".jsx", ".mjs", ".cjs") }

func language(name string, suffixes ...string) *ir.Language {
	return &ir.Language{
		Name: name, Suffixes: suffixes,
		Lower: lower, Resolve: resolve, Imports: imports, Library: ir.NewLibrary(library),
		ImportsRun: true, HasPrototypes: true,
	}
}

func resolve(from *ir.Source, module string, files ir.Files) []string {
	if ir.HasAnyPrefix(module+"/", "./", "../") {
		return fileAt(path.Join(path.Dir(from.Path), module), from, files)
	}
	for _, place := range append(aliased(from, module, files), inWorkspace(from, module, files)...) {
		if found := fileAt(place, from, files); found != nil {
			return found
		}
	}
	return nil
}

// fileAt finds the file that a path means. TypeScript imports a.ts as a.js.
func fileAt(place string, from *ir.Source, files ir.Files) []string {
	suffixes := []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".json"}
	written := []string{place}
	if stem, isScript := strings.CutSuffix(place, "js"); isScript {
		written = append(written, stem+"ts", stem+"tsx")
	}
	if strings.Contains(path.Ext(from.Path), "ts") {
		suffixes = []string{".ts", ".tsx", ".js", ".jsx", ".json"}
		slices.Reverse(written)
	}
	for _, stem := range []string{place, path.Join(place, "index")} {
		for _, suffix := range suffixes {
			written = append(written, stem+suffix)
		}
	}
	return ir.FirstFile(files, written...)
}

var (
	importPattern = ir.Pattern("^\\s*\\(?\\s*['\"`]([^'\"`\\n]+)['\"`]")
	// A tsconfig may have comments and final commas, and this must stay much cheaper than a parse.
	optionPattern = ir.Pattern(`(?m)(?:^|[{,])\s*"([^"\n]+)"\s*:\s*\[?\s*"([^"\n]*)"`)
)

// aliased returns where the nearest tsconfig, or one that it extends, says that a module may be.
func aliased(from *ir.Source, module string, files ir.Files) []string {
	const maxExtended = 4
	for dir := range ir.Folders(from.Path) {
		config := ir.FirstFile(files, path.Join(dir, "tsconfig.json"), path.Join(dir, "jsconfig.json"))
		if config == nil {
			continue
		}
		var places []string
		for i := 0; i < min(len(config), maxExtended); i++ {
			text, _ := files.ReadFile(config[i])
			found, extended := aliasesIn(string(text), path.Dir(config[i]), module)
			places = append(places, found...)
			config = append(config, ir.FirstFile(files, extended...)...)
		}
		return places
	}
	return nil
}

func aliasesIn(config, dir, module string) (places, extended []string) {
	base := dir
	var targets []string
	for _, option := range optionPattern().FindAllStringSubmatch(config, -1) {
		key, value := option[1], option[2]
		prefix, hasStar := strings.CutSuffix(key, "*")
		switch {
		case key == "extends" && strings.HasPrefix(value, "."):
			extended = []string{path.Join(dir, value), path.Join(dir, value+".json")}
		case key == "baseUrl":
			base = path.Join(dir, value)
			targets = append(targets, module)
		case hasStar && strings.HasPrefix(module, prefix):
			targets = slices.Insert(targets, 0, strings.Replace(value, "*", module[len(prefix):], 1))
		case key == module && strings.Contains(option[0], "["):
			targets = slices.Insert(targets, 0, value)
		}
	}
	for _, target := range targets {
		places = append(places, path.Join(base, target))
	}
	return places, extended
}

func imports(source *ir.Source) []string {
	var modules []string
	for _, keyword := range []string{"from", "import", "require"} {
		for _, rest := range strings.Split(source.Text, keyword)[1:] {
			if match := importPattern().FindStringSubmatch(rest[:min(len(rest), 300)]); match != nil {
				modules = append(modules, match[1])
			}
		}
	}
	return modules
}

func library() map[string]string {
	return map[string]string{
		"environment": "process.env meta.env Bun.env Deno.env", "exit": "process.exit", "import": "require",
		"this file": "__filename meta.url meta.filename", "this folder": "__dirname meta.dirname",
		"exports": "exports", "module": "module", "env file": "dotenv.config dotenv/config process.loadEnvFile",

		"same": "Object.freeze Promise.resolve url.fileURLToPath .toString",
		"then": ".then", "text": "String", "integer": "Number parseInt Number.parseInt", "truth": "Boolean",
		"list": "Array.from", "unique": "Set", "map of": "Map Object.fromEntries", "clone": "structuredClone",
		"encode": "JSON.stringify", "is list": "Array.isArray",

		"get": ".get", "put": ".set", "has": ".has .includes .hasOwnProperty Object.hasOwn", "item": ".at",
		"keys": "Object.keys .keys", "values": "Object.values .values", "items": "Object.entries .entries",
		"update": "Object.assign", "remove": ".delete", "push": ".push .add", "unshift": ".unshift", "pop": ".pop",
		"clear": ".clear", "concat": ".concat", "slice": ".slice .substring", "sort": ".sort", "sorted": ".toSorted",
		"reversed": ".toReversed", "map": ".map", "flat map": ".flatMap", "flat": ".flat", "each": ".forEach",
		"reverse": ".reverse", "filter": ".filter", "find": ".find", "any": ".some", "all": ".every", "reduce": ".reduce",

		"join": ".join", "trim": ".trim", "trim start": ".trimStart", "trim end": ".trimEnd",
		"lower": ".toLowerCase", "upper": ".toUpperCase", "replace first": ".replace", "replace": ".replaceAll",
		"split": ".split", "starts": ".startsWith", "ends": ".endsWith", "character": ".charAt", "url": "URL url.URL",

		"path": "path.join path.resolve", "folder": "path.dirname", "working folder": "process.cwd",
		"read": "fs.readFileSync promises.readFile fs.readFile", "is file": "fs.existsSync", "names in": "fs.readdirSync",
		"json": "JSON.parse", "yaml": "yaml.parse js-yaml.load", "toml": "toml.parse smol-toml.parse",

		"reflects": "eval Function vm.runInThisContext",
		"reads":    "console.log console.dir console.table util.inspect .indexOf .findIndex .findLast .json .send",
	}
}
