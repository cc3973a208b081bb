package rules

var stalePolicy = Rule{
	ID: "CARD-031", Name: "stale-policy", Severity: Med,
	Summary: "A pin has no card, or an ignore has expired or matches nothing.",
	Why: "A pin with no card may mean that the card has slipped out of the scan. An idle ignore will hide the next real finding. " +
		"Only a scan of the whole root can tell that an ignore matches nothing. " +
		"With --base and --policy-from, it also reports a proposed config that is invalid or would part a card from its pin.",
	Remedy: "remove it, or bring back what it was for",
	FalseAlarms: "A pin for a card that is only ever checked from standard input: keep a copy of the card at its path. " +
		"A card in a submodule that is not checked out: check it out.",
	Bad:  "// .cardlint.yaml:\nignore:\n  - {rule: unsigned, reason: No key yet., until: 2020-01-31}\n// now:\n// without signatures",
	Good: "// .cardlint.yaml:\nignore:\n  - {rule: unsigned, reason: No key yet.}\n// now:\n// without signatures",
}

// Stale is CARD-031's finding. Its subject is a line of a pin or a configuration, which the caller has judged.
// It reports false when the rule is off.
func Stale(settings Settings, path string, line int, message string) (Finding, bool) {
	level := settings.level(&stalePolicy)
	return fileNote{path: path, line: line, message: message}.finding(&stalePolicy, level), level != Off
}
