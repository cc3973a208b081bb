package framework

import (
	"maps"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"
	"github.com/pelletier/go-toml/v2"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// release is the versions of a Python package that a project allows, as a specifier of PEP 440. "" allows any.
type release string

// mayBeFrom asks twice, since the library does not find a range empty whose ends meet, such as <V,>=V.
func (r release) mayBeFrom(version string) bool {
	own, err := semver.PyPI.ParseConstraint(string(r))
	return err != nil || own.Match(version) || r.allowsAny(">="+version+".0.1")
}

func (r release) mayBeBelow(version string) bool { return r.allowsAny("<" + version) }

func (r release) allowsAny(specifier string) bool {
	if r == "" {
		return true
	}
	both, err := semver.PyPI.ParseConstraint(string(r) + "," + specifier)
	return err != nil || !both.Set().Empty()
}

type releaseKey struct{ dir, name string }

// release reads the files of the nearest folder that names a package. A lock file further up, as a workspace has it,
// settles a range that they give.
func (h *Host) release(file, name string) release {
	key := releaseKey{path.Dir(file), name}
	found, isKnown := h.releases[key]
	if isKnown {
		return found
	}
	for dir := range ir.Folders(file) {
		files := manifests{h.Machine.Project, dir}
		if locked := files.locked(name); locked != "" && found.allowsAny(string(locked)) {
			found = locked
			break
		}
		if !isKnown {
			found, isKnown = files.required(name)
		}
	}
	h.releases[key] = found
	return found
}

func (s site) release(name string) release { return s.host.release(s.node.Span.File.Path, name) }

// isFrom is the condition that a package is of a version or later. Where the project allows both, that is usual,
// since a new install takes the latest.
func (s site) isFrom(name, version string) logic.Cond {
	if r := s.release(name); !r.mayBeFrom(version) || !r.mayBeBelow(version) {
		return term.Constant(r.mayBeFrom(version))
	}
	return s.Fact(s.Pure("release", name+">="+version, s.span), term.Yes)
}

// manifests is the files of one folder that say what is installed.
type manifests struct {
	project ir.Project
	dir     string
}

// text returns "" for a file that is missing or cannot be read, which leaves the version open.
func (m manifests) text(name string) string {
	source, err := m.project.Source(path.Join(m.dir, name))
	if err != nil {
		return ""
	}
	return source.Text
}

// locked goes by the lines that tools write, since a lock file is large and a hook has little time.
func (m manifests) locked(name string) release {
	for _, lock := range []string{"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"} {
		_, rest, _ := strings.Cut(m.text(lock), "\nname = \""+name+`"`)
		if rest, isVersion := strings.CutPrefix(strings.TrimLeft(rest, "\r\n"), `version = "`); isVersion {
			version, _, _ := strings.Cut(rest, `"`)
			return release("==" + version)
		}
	}
	return ""
}

var requirementPattern = ir.Pattern(`^\s*([\w.-]+)\s*(?:\[[^\]]*\])?\s*\(?([<>=!~][^;#)\\]*?)?\s*(?:[;#)\\@]|--|$)`)

func samePackage(written, name string) bool {
	return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(written)) == name
}

// required returns what requirements.txt asks for, or else pyproject.toml.
func (m manifests) required(name string) (found release, isNamed bool) {
	for _, requirements := range [][]string{strings.Split(m.text("requirements.txt"), "\n"), m.dependencies()} {
		for _, requirement := range requirements {
			match := requirementPattern().FindStringSubmatch(requirement)
			switch {
			case match == nil || !samePackage(match[1], name):
			case isNamed && found != release(match[2]): // each is for other machines or extras
				return "", true
			default:
				found, isNamed = release(match[2]), true
			}
		}
		if isNamed {
			break
		}
	}
	return found, isNamed
}

// dependencies returns those of pyproject.toml, as lines of a requirements file.
func (m manifests) dependencies() []string {
	var file struct {
		Project struct {
			Dependencies []string
			Optional     map[string][]string `toml:"optional-dependencies"`
		}
		Tool struct {
			Poetry struct{ Dependencies map[string]any } // a string or a table
		}
	}
	if toml.Unmarshal([]byte(m.text("pyproject.toml")), &file) != nil {
		return nil
	}
	all := slices.Concat(append(slices.Collect(maps.Values(file.Project.Optional)), file.Project.Dependencies)...)
	for name, wanted := range file.Tool.Poetry.Dependencies {
		if table, isTable := wanted.(map[string]any); isTable {
			wanted = table["version"]
		}
		constraint, _ := wanted.(string)
		all = append(all, name+fromPoetry(constraint))
	}
	return all
}

// fromPoetry turns a constraint of Poetry into a specifier.
func fromPoetry(constraint string) string {
	version := strings.TrimLeft(constraint, "^~")
	parts := strings.Split(version, ".")
	switch {
	case version == "" || version == "*":
		return ""
	case strings.ContainsAny(version[:1], "<>=!"):
		return constraint
	case version == constraint:
		return "==" + version
	case constraint[0] == '^' && parts[0] != "0":
		parts = parts[:1]
	}
	return ">=" + version + ",==" + strings.Join(parts[:min(len(parts), 2)], ".") + ".*"
}
