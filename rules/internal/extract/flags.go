package extract

import "strings"

// applyOption makes the default of a click option that of its parameter, and reports whether it did.
func applyOption(decorator, function *node) bool {
	if decorator.op != opCall || decorator.kids[0].lastName() != "option" &&
		decorator.kids[0].lastName() != "argument" {
		return false
	}
	name, setting := optionOf(decorator)
	for _, param := range function.allButLast() {
		if param.kids[0].name == name {
			param.kids = []*node{param.kids[0], setting}
			return true
		}
	}
	return false
}

// optionOf reads the call that declares an option of click or argparse.
func optionOf(call *node) (name string, setting *node) {
	flag := ""
	for _, arg := range call.kids[1:] {
		if written := arg.text(); written != "" && (!strings.HasPrefix(flag, "--") || written[0] != '-') {
			flag = written
		}
	}
	if dest := call.keyword("dest"); dest != nil {
		flag = dest.text()
	}
	setting = namedNode(opSetting, flag, call.span)
	if fallback := call.keyword("default"); fallback != nil {
		setting.kids = []*node{fallback}
	}
	return strings.ReplaceAll(strings.TrimLeft(flag, "-"), "-", "_"), setting
}

// flagSetting lowers flag.String("host", "0.0.0.0", usage) and flag.StringVar(&host, ...), and those of pflag.
func flagSetting(function string, args []*node, span Span) *node {
	kind := strings.TrimSuffix(strings.TrimSuffix(function, "P"), "Var")
	if len(args) < 3 || kind != "String" && kind != "Bool" && !hasAnyPrefix(kind, "Int", "Uint") {
		return nil
	}
	fallback := args[len(args)-2]
	if !strings.Contains(function, "Var") {
		return namedNode(opSetting, "--"+args[0].text(), span, fallback)
	}
	return newNode(opAssign, span, args[0].uncast(), namedNode(opSetting, "--"+args[1].text(), span, fallback))
}
