package card

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/endpoint"
	"cardscan/rules/internal/jsontree"
	"cardscan/rules/safetext"
)

// Skill is something that an agent offers. A text that is missing, or is not wholly known, is empty.
type Skill struct {
	ID          string
	Name        string
	Description string
	Tags        []string
}

// Endpoint is a place where an agent answers, in any generation's shape.
// A text that is missing, or is not wholly known, is empty.
type Endpoint struct {
	URL             string
	Expression      string // stands in for a URL that is not wholly known, as [Card.Show] prints it
	Host            string // in lower case; in code it may be known when the whole URL is not
	Binding         string // "JSONRPC", "GRPC", "HTTP+JSON", or a custom one
	ProtocolVersion string // Major.Minor
	Public          bool   // the host is known, is no placeholder, and clients on the internet can reach it
}

// Anchor is the variable or function that holds a card in code. A JSON card has none.
func (c *Card) Anchor() string { return c.anchor }

// Language is that of the card's file, as [LanguageOf] names it.
func (c *Card) Language() string {
	if !c.InCode() {
		return "json"
	}
	return c.language
}

// Line is where the card starts in its file.
func (c *Card) Line() int { return c.tree.Range(c.Mark(c.tree.Root)).Line }

// Name returns the agent's name. It reports false if the card has none, or if it is not wholly known.
//
// Like all text that a card's methods return, it has credentials masked but is otherwise as the card has it:
// pass it through [safetext.Printable] before it is printed.
func (c *Card) Name() (string, bool) { return c.knownText(c.tree.Root.Field("name")) }

// Version returns the agent's own version, as Name returns its name.
func (c *Card) Version() (string, bool) { return c.knownText(c.tree.Root.Field("version")) }

// knownText returns a copy, so that the caller does not keep the whole card in memory.
func (c *Card) knownText(n *jsontree.Node) (string, bool) {
	if !n.Is(jsontree.String) || !n.Known() {
		return "", false
	}
	return strings.Clone(c.Mask(n.Text)), true
}

func (c *Card) textOf(n *jsontree.Node) string {
	text, _ := c.knownText(n)
	return text
}

// Skills lists the skills, in order. A card in code may have more than can be seen: see [Card.SkillIDs].
func (c *Card) Skills() []Skill {
	var skills []Skill
	for _, n := range c.tree.Skills() {
		skill := Skill{
			ID:          c.textOf(n.Field("id")),
			Name:        c.textOf(n.Field("name")),
			Description: c.textOf(n.Field("description")),
		}
		for _, tag := range n.Field("tags").Elements() {
			if text, known := c.knownText(tag); known {
				skill.Tags = append(skill.Tags, text)
			}
		}
		skills = append(skills, skill)
	}
	return skills
}

// SkillIDs lists the ids of the skills, in order. It reports false if the list is not wholly known.
func (c *Card) SkillIDs() ([]string, bool) {
	list := c.tree.Root.Field("skills")
	if !c.IsCard() || list == nil && c.tree.Root.Open() || list != nil && list.Certainty != jsontree.Known {
		return nil, false
	}
	ids := make([]string, 0, len(list.Elements()))
	for _, skill := range list.Elements() {
		id := skill.Field("id")
		if !id.Known() || id == nil && skill.Open() {
			return nil, false
		}
		if id.Is(jsontree.String) {
			ids = append(ids, c.textOf(id))
		}
	}
	return ids, true
}

// Endpoints lists where the agent answers, the preferred place first. One that a dual card says twice is listed once.
func (c *Card) Endpoints() []Endpoint {
	var list []Endpoint
	seen := map[Endpoint]bool{}
	for _, d := range c.tree.EndpointsWithTwins() {
		if d.URL.Empty() {
			continue
		}
		e := Endpoint{URL: c.textOf(d.URL)}
		if !d.URL.Known() {
			e.Expression = strings.Clone(c.Mask(cmp.Or(d.URL.Str(), "${"+d.URL.Origin.Expression+"}")))
		}
		parsed := endpoint.ParseURL(d.URL, jsontree.Default)
		e.Host = strings.Clone(c.Mask(parsed.Host))
		e.Public = parsed.Host != "" && parsed.Unroutable() == "" && !parsed.Placeholder() && !parsed.Template
		if d.Binding.Known() && (d.Binding != nil || !d.Owner.Open()) {
			e.Binding = strings.Clone(c.Mask(d.Protocol()))
		}
		if d.Version.Known() {
			e.ProtocolVersion = d.Speaks()
		}
		if !seen[e] {
			seen[e] = true
			list = append(list, e)
		}
	}
	return list
}

// Auth lists the types of the security schemes that the card or a skill requires, sorted and spelt as in A2A 0.3:
// "apiKey", "http", "mutualTLS", "oauth2" and "openIdConnect".
func (c *Card) Auth() []string {
	required := map[string]bool{}
	for _, list := range c.tree.RequirementLists() {
		for _, requirement := range list.Items {
			for _, demand := range a2a.Demands(requirement) {
				required[demand.Key] = true
			}
		}
	}
	var types []string
	for _, scheme := range c.tree.Schemes() {
		if required[scheme.Node.Key] && len(scheme.Bodies) > 0 {
			types = append(types, scheme.Bodies[0].Type.Type)
		}
	}
	if c.tree.Generation == a2a.V01 {
		for _, name := range c.tree.Root.Get("authentication").Get("schemes").Elements() {
			if kind := a2a.TypeOfOldScheme(name.Str()); kind != "" {
				types = append(types, kind)
			}
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Unknown lists the JSON pointers of the values that are not wholly known. Only a card in code has any.
// A list or an object is listed if it may have more items; what it holds is listed apart.
func (c *Card) Unknown() []string {
	if c.tree.Root.Known() {
		return nil
	}
	var pointers []string
	for n := range c.tree.Root.All() {
		if n.Uncertain() {
			pointers = append(pointers, c.Mask(n.Pointer()))
		}
	}
	return pointers
}

// Show returns the card as cardscan reads it: indented, printable JSON with credentials masked and each unknown
// value as ${expression}. It returns "" if the file is not a JSON object.
func (c *Card) Show() string {
	if c.tree.Root == nil {
		return ""
	}
	return safetext.JSON(c.Mask(jsontree.Indented.Render(Shown(c.tree.Root)))) + "\n"
}

// Shown returns a value as it is if nothing is set from outside. A list or an object that may then hold more ends in
// the expression that adds it. What may be a password is masked.
func Shown(n *jsontree.Node) *jsontree.Node {
	if n != nil && mayBePassword(n) {
		return jsontree.NewString("********").As(n.Key)
	}
	if n == nil || n.Kind != jsontree.Array && n.Kind != jsontree.Object {
		return n
	}
	value := &jsontree.Node{Kind: n.Kind, Key: n.Key}
	for _, item := range n.Items {
		isAbsent := item.Omitted() || item.Kind == jsontree.Opaque && item.Origin.IsSettled && n.Kind != jsontree.Array
		if !isAbsent {
			value.Items = append(value.Items, Shown(item))
		}
	}
	if n.Open() && (n.Kind == jsontree.Object || !n.Origin.IsSettled) {
		value.Items = append(value.Items, jsontree.NewString("${"+n.Origin.Expression+"}").As("..."))
	}
	return value
}
