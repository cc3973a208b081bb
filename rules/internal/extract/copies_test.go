package extract

import (
	"strings"
	"testing"
)

const (
	pythonFerry = `card = AgentCard(name="Ferry", url="https://a.test", skills=[AgentSkill(id="a", tags=["x"])])` + "\n"
	scriptFerry = `let card: AgentCard = {name: "Ferry", url: "https://a.test", skills: [{id: "a", tags: ["x"]}]};` + "\n"
)

func TestIndirectChangesToACardAreSeen(t *testing.T) {
	const javaFerry = `class A { AgentCard card() { List<AgentSkill> skills = new ArrayList<>();
		AgentCard.Builder b = new AgentCard.Builder().name("Ferry").url("https://a.test");
		CHANGE
		return b.skills(skills).build(); } }`
	const goFerry = goHeader + `func main() {
		card := a2a.AgentCard{Name: "Ferry", Skills: []a2a.AgentSkill{{ID: "a"}}}
		CHANGE
	}`
	sources := map[string]string{
		"a.py": pythonFerry + "CHANGE", "a.ts": scriptFerry + "CHANGE", "A.java": javaFerry, "a.go": goFerry,
	}
	// want is in the sketch of the changed card; "" means that the card is as before.
	for _, c := range []struct{ file, change, want string }{
		{"a.py", "def edit(c):\n  c.description = 'Sells boats.'\nApp(card, card_modifier=edit)", "Sells boats."},
		{"a.py", `next(s for s in card.skills if s.id == "a").tags.append("boats")`, "boats"},
		{"a.ts", `card.skills.find(s => s.id === "a")!.tags.push("boats")`, "boats"},
		{"a.ts", `card.skills.at(-1).tags[0] = "boats"`, "boats"},
		{"a.ts", `const ids = card.skills.map(s => s.id).sort(); ids.push("boats")`, ""},
		{"A.java", "Other.skills().forEach(skills::add);", "skills: […]"},
		{"A.java", "Other.url().ifPresent(b::url);", "url: ?"},
		{"A.java", "skills.forEach(System.out::println); skills.stream().map(AgentSkill::id);", ""},
		{"a.go", "copy(card.Skills, other.Skills)", "skills: […]"},
		{"a.go", "copy(other.Skills, card.Skills)", ""},
	} {
		t.Run(c.change, func(t *testing.T) {
			before := onlyCard(t, c.file, strings.Replace(sources[c.file], "CHANGE", "", 1))
			after := onlyCard(t, c.file, strings.Replace(sources[c.file], "CHANGE", c.change, 1))
			if isSame := record(before) == record(after); isSame != (c.want == "") ||
				!strings.Contains(sketch(after), c.want) {
				t.Errorf("got %s, want %q", sketch(after), c.want)
			}
		})
	}
}

func TestOptionsOfALookupAreNoDefault(t *testing.T) {
	checkFields(t, "a.ts", "", []fieldCase{
		{"options", `const c: AgentCard = {name: "T", url: config.get("URL", {infer: true})}`, "url", "?<URL>"},
		{"a default", `const c: AgentCard = {name: "T", url: config.get("URL", "/a", {infer: true})}`, "url", "~'/a'"},
	})
}
