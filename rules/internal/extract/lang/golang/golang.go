// Package golang is Go: its lowering, its imports and its standard library.
package golang

import (
	"go/parser"
	"go/token"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"cardscan/rules/internal/extract/ir"
)

// Language returns Go.
func Language() *ir.Language {
	return &ir.Language{
		Name: "go", Suffixes: []string{".go"},
		Lower: lower, Resolve: resolve, Imports: imports, Library: ir.NewLibrary(library),
		ReceiverIsParam: true, StructsAreValues: true, FolderIsModule: true,
	}
}

// resolve returns the files of a package of the file's own module. The package "." is the file's own.
func resolve(from *ir.Source, module string, files ir.Files) []string {
	if module == "." {
		return packageFiles(path.Dir(from.Path), files)
	}
	for dir := range ir.Folders(from.Path) {
		manifest, err := files.ReadFile(path.Join(dir, "go.mod"))
		if err != nil {
			continue
		}
		if below, isOwn := strings.CutPrefix(module+"/", modfile.ModulePath(manifest)+"/"); isOwn {
			return packageFiles(path.Join(dir, below), files)
		}
		return replaced(dir, manifest, module, files)
	}
	return nil
}

// replaced returns the files of a package that a go.mod takes from another folder.
func replaced(dir string, manifest []byte, module string, files ir.Files) []string {
	if !strings.Contains(string(manifest), "=> .") {
		return nil
	}
	parsed, err := modfile.Parse("go.mod", manifest, nil)
	if err != nil {
		return nil
	}
	for _, replace := range parsed.Replace {
		if below, found := strings.CutPrefix(module+"/", replace.Old.Path+"/"); found && replace.New.Version == "" {
			return packageFiles(path.Join(dir, replace.New.Path, below), files)
		}
	}
	return nil
}

func packageFiles(dir string, files ir.Files) []string {
	names, _ := files.ReadDir(dir) // a folder that cannot be listed holds no package
	var paths []string
	for _, name := range names {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !ir.HasAnyPrefix(name, "_", ".") {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

func imports(source *ir.Source) []string {
	tree, _ := parser.ParseFile(token.NewFileSet(), "", source.Text, parser.ImportsOnly)
	var modules []string
	for _, spec := range tree.Imports {
		modules = append(modules, strings.Trim(spec.Path.Value, "\"`"))
	}
	return modules
}

func library() map[string]string {
	return map[string]string{
		"getenv or empty": "os.Getenv os.LookupEnv", "setenv": "os.Setenv os.Unsetenv", "first set": "cmp.Or",
		"exit":     "panic os.Exit log.Fatal log.Fatalf log.Fatalln log.Panic log.Panicf",
		"env file": "godotenv.Load godotenv.Overload github.com/joho/godotenv/autoload",

		"same": "any strconv.ParseBool proto.Bool proto.String ptr.To lo.ToPtr aws.String aws.Bool slices.Collect " +
			"bytes.NewReader strings.NewReader json.NewDecoder yaml.NewDecoder",
		"text": "string strconv.Itoa", "integer": "strconv.Atoi int int32 int64 uint16", "length": "len",
		"list": "slices.Clone", "copy": "maps.Clone", "concat": "slices.Concat", "append": "append",
		"encode": "json.Marshal json.MarshalIndent", "once": "sync.OnceValue sync.OnceValues", "run": ".Do",

		"has": "slices.Contains strings.Contains", "keys": "maps.Keys", "values": "maps.Values", "update": "maps.Copy",
		"pop": "delete", "clear": "clear", "sort": "sort.Strings slices.Sort", "sorted": "slices.Sorted",
		"any": "slices.ContainsFunc",
		"changes": "copy slices.Reverse slices.SortFunc slices.SortStableFunc sort.Slice sort.SliceStable " +
			"slices.Delete slices.DeleteFunc slices.Insert slices.Compact maps.DeleteFunc",

		"printf": "fmt.Sprintf", "join": "strings.Join", "host and port": "net.JoinHostPort",
		"trim": "strings.TrimSpace strings.Trim", "trim start": "strings.TrimLeft", "trim end": "strings.TrimRight",
		"trim prefix": "strings.TrimPrefix", "trim suffix": "strings.TrimSuffix", "lower": "strings.ToLower",
		"upper": "strings.ToUpper", "replace": "strings.ReplaceAll strings.Replace", "split": "strings.Split",
		"starts": "strings.HasPrefix", "ends": "strings.HasSuffix",

		"path": "filepath.Join path.Join", "folder": "filepath.Dir path.Dir", "working folder": "os.Getwd",
		"read": "os.ReadFile os.Open ioutil.ReadFile", "read below": ".ReadFile", "contents": "io.ReadAll",
		"decode": "json.Unmarshal yaml.Unmarshal toml.Unmarshal .Decode",

		"overrides": "flag.Set pflag.Set viper.Set viper.SetDefault",
		"shows":     "fmt.Sprint fmt.Sprintln", "prints": "fmt.Fprint fmt.Fprintf fmt.Fprintln",
		"reads": "print println cap fmt.Print fmt.Printf fmt.Println " +
			"fmt.Errorf .Encode .JSON .IndentedJSON .Write .Close .Lock .Unlock .RLock .RUnlock",
	}
}
