// Package python is Python: its lowering, its imports and its standard library.
package python

import (
	"path"
	"slices"
	"strings"

	"cardscan/rules/internal/extract/ir"
)

// Language returns Python.
func Language() *ir.Language {
	return &ir.Language{
		Name: "python", Suffixes: []string{".py"},
		Lower: lower, Resolve: resolve, Imports: imports, Library: ir.NewLibrary(library),
		Overriders:       []string{"default_map", "auto_envvar_prefix"},
		ScopesByFunction: true, ReceiverIsParam: true, CallsTypes: true, EmptyIsFalse: true,
		ImportsRun: true, ImportsCopy: true,
	}
}

// installed holds packages that a project's own module of the same name does not replace.
const installed = "__future__ abc argparse asyncio base64 click collections contextlib copy dataclasses datetime " +
	"dotenv enum fastapi functools httpx importlib inspect itertools json logging os pathlib pydantic " +
	"pydantic_settings re requests starlette sys textwrap time tomllib types typing urllib uuid uvicorn yaml"

// resolve looks for an absolute import in each folder from which the file may be run, and in its src.
func resolve(from *ir.Source, module string, files ir.Files) []string {
	name := strings.TrimLeft(module, ".")
	below := strings.ReplaceAll(name, ".", "/")
	in := func(dir string) []string {
		if name == "" {
			return ir.FirstFile(files, path.Join(dir, "__init__.py"))
		}
		return ir.FirstFile(files, path.Join(dir, below, "__init__.py"), path.Join(dir, below+".py"))
	}
	if dots := len(module) - len(name); dots > 0 {
		return in(path.Join(path.Dir(from.Path), strings.Repeat("../", dots-1)))
	}
	if top, _, _ := strings.Cut(name, "."); ir.Listed(top, installed) {
		return nil
	}
	for dir := range ir.Folders(from.Path) {
		for _, root := range []string{dir, path.Join(dir, "src")} {
			if found := in(root); found != nil && found[0] != from.Path {
				return found
			}
		}
	}
	for _, project := range localProjects(from, name, files) {
		for _, root := range []string{path.Join(project, "src"), project} {
			if found := in(root); found != nil && found[0] != from.Path {
				return found
			}
		}
	}
	return nil
}

var localPattern = ir.Pattern(`\b(?:path\s*=\s*"[^"]*"|members\s*=\s*\[[^]]*)|sys\.path\.(?:insert|append).*`)

// localProjects returns the folders that a pyproject.toml, or the file itself, adds to the places of imports.
// A star stands for the name of the package.
func localProjects(from *ir.Source, module string, files ir.Files) (folders []string) {
	top, _, _ := strings.Cut(module, ".")
	var own strings.Builder // the pattern is too slow for a whole file at each of its imports
	if strings.Contains(from.Text, "sys.path.") {
		for line := range strings.Lines(from.Text) {
			if ir.ContainsAny(line, "sys.path.", `path = "`) {
				own.WriteString(line)
			}
		}
	}
	for dir := range ir.Folders(from.Path) {
		manifest, _ := files.ReadFile(path.Join(dir, "pyproject.toml"))
		text := string(manifest) + own.String()
		if !ir.ContainsAny(text, "path", "members") {
			continue
		}
		for _, found := range localPattern().FindAllString(text, 32) {
			quoted := strings.Split(strings.ReplaceAll(found, "'", `"`), `"`)
			for i := 1; i < len(quoted); i += 2 {
				for _, name := range []string{top, strings.ReplaceAll(top, "_", "-"), top[strings.LastIndexByte(top, '_')+1:]} {
					folders = append(folders, path.Join(dir, strings.Replace(quoted[i], "*", name, 1)))
				}
			}
		}
	}
	return slices.Compact(folders)
}

var importPattern = ir.Pattern(`^(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*|(?:\\\r?\n|[^\n#;])*)`)

func imports(source *ir.Source) []string {
	var modules []string
	offset := 0
	for line := range strings.Lines(source.Text) {
		offset += len(line)
		statement := strings.TrimLeft(line, " \t")
		if !ir.HasAnyPrefix(statement, "from", "import") {
			continue
		}
		match := importPattern().FindStringSubmatch(source.Text[offset-len(statement):])
		if match == nil {
			continue
		}
		if match[1] != "" {
			modules = append(modules, match[1])
		}
		for item := range strings.SplitSeq(match[2], ",") {
			if names := strings.Fields(strings.Trim(withoutComments(item), "(\\ \t\r\n")); len(names) > 0 {
				modules = append(modules, ir.Below(match[1], names[0]))
			}
		}
	}
	return modules
}

func withoutComments(text string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		code.WriteString(line)
	}
	return code.String()
}

func library() map[string]string {
	return map[string]string{
		"environment": "os.environ", "getenv": "os.getenv decouple.config", "setenv": "os.putenv",
		"option": "typer.Option typer.Argument", "field": "pydantic.Field dataclasses.field attrs.field",
		"defaults": ".set_defaults", "env file": "dotenv.load_dotenv",
		"exit": "exit sys.exit os._exit", "import": "importlib.import_module __import__", "partial": "functools.partial",
		"this file": "__file__", "module name": "__name__", "module doc": "__doc__",

		"same": "asyncio.run os.fspath types.MappingProxyType .resolve .absolute .as_posix .decode .encode",
		"cast": "typing.cast", "text": "str", "integer": "int", "truth": "bool", "length": "len",
		"list": "list tuple iter", "unique": "set frozenset", "map of": "dict collections.OrderedDict types.SimpleNamespace",
		"copy":    "copy.copy .copy .model_copy ._replace",
		"rebuild": "dataclasses.replace",
		"clone":   "copy.deepcopy",
		"dump":    "vars dataclasses.asdict json_format.MessageToDict .model_dump .dict .to_dict ._asdict",
		"encode":  "json.dumps json_format.MessageToJson .model_dump_json",
		"getattr": "getattr", "setattr": "setattr object.__setattr__", "hasattr": "hasattr", "doc": "inspect.getdoc",

		"get": ".get", "keys": ".keys", "values": ".values", "items": ".items", "update": ".update .MergeFrom",
		"become": ".CopyFrom", "set default": ".setdefault", "pop": ".pop .ClearField", "remove": ".remove .discard",
		"push": ".append .add", "extend": ".extend", "insert": ".insert", "clear": ".clear",
		"sort": ".sort", "sorted": "sorted", "reversed": "reversed", "enumerate": "enumerate", "zip": "zip",
		"range": "range", "any": "any", "all": "all", "next": "next", "map with": "map", "filter with": "filter",
		"concat": "itertools.chain",

		"join": ".join", "format": ".format", "trim": ".strip", "trim start": ".lstrip", "trim end": ".rstrip",
		"trim prefix": ".removeprefix", "trim suffix": ".removesuffix", "lower": ".lower .casefold", "upper": ".upper",
		"title": ".title", "capitalize": ".capitalize", "replace": ".replace", "split": ".split", "lines": ".splitlines",
		"partition": ".partition", "starts": ".startswith", "ends": ".endswith",
		"dedent": "textwrap.dedent", "clean doc": "inspect.cleandoc", "join url": "parse.urljoin",

		"path":   "pathlib.Path pathlib.PurePath path.join path.abspath path.realpath path.normpath .joinpath",
		"folder": "path.dirname", "sibling": ".with_name", "working folder": "os.getcwd Path.cwd",
		"read": "open io.open .open .read_text .read_bytes", "contents": ".read",
		"is file": "path.exists path.isfile .exists .is_file", "glob": "glob.glob .glob", "names in": "os.listdir",
		"json":    "json.load json.loads orjson.loads ujson.loads",
		"yaml":    "yaml.safe_load yaml.load yaml.full_load",
		"toml":    "tomllib.load tomllib.loads tomli.load tomli.loads toml.load toml.loads",
		"package": "resources.files",

		"reflects": "exec eval globals locals runpy.run_path runpy.run_module util.spec_from_file_location",
		"reads": "print repr isinstance type id hash json.dump pprint.pprint click.echo typer.echo yaml.dump " +
			"yaml.safe_dump .index .count .HasField .WhichOneof .SerializeToString .json",
		"keeps": "dataclasses.dataclass functools.wraps abc.abstractmethod typing.override typing.final click.command " +
			"click.group click.option click.argument click.pass_context contextlib.asynccontextmanager " +
			"contextlib.contextmanager pydantic.computed_field enum.unique",
		"caches": "functools.lru_cache functools.cache",
	}
}
