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

// IsProject reports whether a folder is the top of a project. The root is "".
type IsProject func(dir string) bool

// SearchesCode reports whether a search for cards in code looks into a file, whatever its language.
// It answers for "code: false" as for "code: true". Tests, generated code and vendored folders are left out,
// unless the glob that covers them names them.
func (c *Config) SearchesCode(file string, isProject IsProject) bool {
	selects := func(glob, file string) bool { return covers(glob, file) && !isLeftOut(glob, file, isProject) }
	return c.index.code.has(file, selects) && !c.Excludes(file)
}

// SearchesJSON reports whether a scan looks for a card in a JSON file that include does not cover.
func (c *Config) SearchesJSON(file string, isProject IsProject) bool {
	return c.IsOwn(file, isProject) && !c.MayBePin(file)
}

// IsOwn reports whether a file is neither excluded, nor a test, generated or vendored.
func (c *Config) IsOwn(file string, isProject IsProject) bool {
	return !isLeftOut("", file, isProject) && !c.Excludes(file)
}

// isLeftOut reports whether a file is a test, generated or vendored, by a name that the glob does not spell out.
func isLeftOut(glob, file string, isProject IsProject) bool {
	dir, name := path.Split(file)
	above := ""
	for folder := range strings.SplitSeq(dir, "/") {
		if path.Base(above) == "src" && folder == "main" && path.Ext(name) == ".java" {
			return false // the folders below are packages, and Maven and Gradle keep tests elsewhere
		}
		leftOut := isLeftOutFolder(folder) ||
			slices.Contains(ProjectFolders[:], strings.ToLower(folder)) && (isWebRoot(above) || isProject(above))
		if leftOut && !slices.Contains(strings.Split(glob, "/"), folder) {
			return true
		}
		above = path.Join(above, folder)
	}
	return isLeftOutFile(name) && !isLeftOutFile(path.Base(glob))
}

// ProjectFolders are left out only at the top of a project. Elsewhere, such a word may be the name of an agent.
var ProjectFolders = [...]string{"vendor", "build", "dist", "third_party", "third-party", "thirdparty"}

// Manifests are the files that mark the top of a project.
var Manifests = [...]string{
	"go.mod", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pom.xml", "build.gradle",
	"build.gradle.kts", "composer.json", "Gemfile", "Cargo.toml", "CMakeLists.txt", "deno.json", "pubspec.yaml",
}

func isWebRoot(dir string) bool {
	return slices.Contains([]string{"static", "assets", "public", "wwwroot"}, path.Base(dir))
}

// isLeftOutFolder goes by whole names, because "test_agent" or "samples" may hold a real agent.
func isLeftOutFolder(folder string) bool {
	switch folder = strings.ToLower(folder); folder {
	case "test", "tests", "__tests__", "__mocks__", "mocks", "__fixtures__", "fixtures", "e2e", "unittests",
		"testdata", "test-data", "test_data", "testfixtures", "integrationtest", "test-classes":
		return true
	case "tck", "itk": // A2A's compatibility and integration test kits
		return true
	case "generated", "__generated__", "generated-sources", "__pycache__", ".next", ".nuxt", ".svelte-kit":
		return true
	case "node_modules", "bower_components", ".yarn", "_vendor", "vendored",
		"site-packages", "dist-packages", "__pypackages__", "venv", ".venv", ".tox", ".nox":
		return true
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
