package extract

// A file may set the environment that it reads. A pin covers the statements that set the keys which its card reads,
// and no others.

// settingChangedBy returns the key of the environment that an assignment or a call sets, or "".
func settingChangedBy(n *node) string {
	target := n.kids[0]
	isInEnvironment := (target.op == opAttr || target.op == opIndex) && isEnvironment(target.kids[0].lastName())
	if n.op == opAssign && isInEnvironment {
		return target.lastName()
	}
	if n.op != opCall || len(n.kids) < 2 {
		return ""
	}
	switch target.lastName() {
	case "Setenv", "Unsetenv", "putenv", "unsetenv":
		return n.kids[1].text()
	case "setdefault", "pop":
		if isInEnvironment {
			return n.kids[1].text()
		}
	}
	return ""
}

// noteSetting notes a statement if it sets a key of the environment, and reports whether it does.
func (x *index) noteSetting(statement *node) bool {
	key := settingChangedBy(statement)
	if key != "" {
		x.settings[key] = append(x.settings[key], statement)
	}
	return key != ""
}

// useSetting adds the statements that set the key which a node may name.
func (t *trace) useSetting(n *node) {
	if len(t.settings) == 0 {
		return
	}
	key := n.lastName()
	if n.op == opString {
		key = n.text()
	}
	for _, statement := range t.settings[key] {
		t.add(statement, true)
	}
}
