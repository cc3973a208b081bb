package config

import (
	"path"
	"slices"
	"strings"
)

// CodeMode is what the "code" key says about cards in source files.
type CodeMode int8

// The modes. A list of globs is CodeOn.
const (
	CodeUnset CodeMode = iota
	CodeOff
	CodeOn
)

// SearchesCode reports whether a search for cards in code looks into a file, whatever its language.
// With no "code" key it answers as for "code: true". Tests, generated code and vendored folders are left out,
// unless the glob that covers them names them.
func (c *Config) SearchesCode(file string) bool {
	return c.Code != CodeOff && c.index.code.has(file, selectsCode) && !c.Excludes(file)
}

func selectsCode(glob, file string) bool {
	if !covers(glob, file) {
		return false
	}
	parent := ""
	folders, name := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		if parent == "src" && folder == "main" && path.Ext(name) == ".java" {
			return true // the folders below are packages, and Maven and Gradle keep tests elsewhere
		}
		if isLeftOutFolder(parent, folder) && !slices.Contains(strings.Split(glob, "/"), folder) {
			return false
		}
		parent = folder
	}
	return !isLeftOutFile(name) || isLeftOutFile(path.Base(glob))
}

// isLeftOutFolder goes by whole names, because "test_agent" or "samples" may hold a real agent.
func isLeftOutFolder(parent, folder string) bool {
	switch folder = strings.ToLower(folder); folder {
	case "test", "tests", "__tests__", "__mocks__", "mocks", "__fixtures__", "fixtures", "e2e", "unittests",
		"testdata", "test-data", "test_data", "testfixtures", "integrationtest", "test-classes":
		return true
	case "tck", "itk": // A2A's compatibility and integration test kits
		return true
	case "generated", "__generated__", "generated-sources", "dist", "__pycache__", ".next", ".nuxt", ".svelte-kit":
		return true
	case "node_modules", "bower_components", ".yarn", "_vendor", "vendored", "third_party", "third-party", "thirdparty",
		"site-packages", "dist-packages", "__pypackages__", "venv", ".venv", ".tox", ".nox":
		return true
	case "vendor", "build":
		return !strings.EqualFold(parent, "agents") // there it is the name of an agent
	}
	return strings.HasPrefix(folder, "tests-") || hasAnySuffix(folder, "-tests", "_tests", ".tests")
}

// isLeftOutFile goes by the habits of each language's test runners and code generators.
func isLeftOutFile(name string) bool {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	lower := strings.ToLower(stem)
	if hasAnySuffix(lower, ".test", "_test", ".generated", "_generated", ".gen") {
		return true
	}
	switch strings.ToLower(extension) {
	case ".py":
		return strings.HasPrefix(lower, "test_") || lower == "conftest" || lower == "tests" ||
			hasAnySuffix(lower, "_tests", "_pb2", "_pb2_grpc")
	case ".go":
		return strings.HasPrefix(lower, "zz_generated") || hasAnySuffix(lower, ".pb", ".pb.gw")
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return strings.HasPrefix(lower, "test-") ||
			hasAnySuffix(lower, ".spec", ".e2e", ".e2e-spec", ".cy", ".stories", ".d", ".min", ".bundle", "_pb")
	case ".java", ".kt", ".cs":
		isIntegrationTest := strings.HasSuffix(stem, "IT") && stem != strings.ToUpper(stem)
		return isIntegrationTest || hasAnySuffix(stem, "Test", "Tests", "TestCase")
	case ".yaml", ".yml":
		return lower == "pnpm-lock"
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
