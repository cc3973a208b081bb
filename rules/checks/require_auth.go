package checks

import (
	"cmp"
	"slices"
	"strings"

	"cardscan/rules/analysis"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clip"
	"cardscan/rules/internal/jsontree"
)

// authCheck is the part of CARD-037 that looks for a way in without one of the required types of authentication.
// Each entry of a list of security requirements is a way in, on the card or on one skill.
type authCheck struct {
	*analysis.Pass
	byName map[string]a2a.Scheme
}

func requireAuth(p *analysis.Pass) {
	c := authCheck{p, map[string]a2a.Scheme{}}
	for _, scheme := range schemes.Of(p) {
		c.byName[scheme.Node.Key] = scheme
	}
	for _, twin := range a2a.SchemesIn(a2a.Twin(p.Root, "securitySchemes")) {
		if scheme, defined := c.byName[twin.Node.Key]; defined && len(scheme.Bodies) > 0 {
			scheme.Bodies = slices.Concat(scheme.Bodies, twin.Bodies) // a client may take it for either
			c.byName[twin.Node.Key] = scheme
		}
	}
	if twin := a2a.Twin(p.Root, "securityRequirements"); twin != nil && a2a.IsTwin(twin) && twin.Empty() {
		c.wayIn(p.Root, twin, "with no authentication")
	}
	if !c.checkLists(p.Root) {
		c.checkCardWithoutLists()
	}
	for _, skill := range p.Tree.Skills() {
		c.checkLists(skill)
	}
}

// checkLists reports whether the card or skill has any security requirements.
func (c authCheck) checkLists(owner *jsontree.Node) bool {
	current := c.checkList(owner, owner.Get("securityRequirements"))
	older := c.checkList(owner, owner.Get("security"))
	c.checkList(owner, owner.Get("security_requirements")) // only Python reads it, so it closes no way in
	return current || older
}

func (c authCheck) checkList(owner, list *jsontree.Node) bool {
	isInDoubt := list != nil && list.Certainty != jsontree.Known
	if isInDoubt {
		c.unknown(list)
	}
	for _, way := range list.Elements() {
		c.checkWay(owner, way)
	}
	return isInDoubt || len(list.Elements()) > 0
}

func (c authCheck) checkWay(owner, way *jsontree.Node) {
	var names []string
	var unknown *jsontree.Node
	for _, demand := range a2a.Demands(way) {
		accepted, needed := c.accepts(demand.Key)
		if accepted {
			return
		}
		unknown = cmp.Or(unknown, needed)
		names = append(names, demand.Key)
	}
	slices.Sort(names)
	switch {
	case way.Certainty != jsontree.Known:
		c.unknown(way)
	case way.Get("schemes") != nil && way.Get("schemes").Certainty != jsontree.Known:
		c.unknown(way.Get("schemes"))
	case unknown != nil:
		c.unknown(unknown)
	case len(names) == 0:
		c.wayIn(owner, way, "with no authentication")
	default:
		c.wayIn(owner, way, "with only "+clip.List(names, c.describeScheme))
	}
}

// accepts reports whether a scheme is sure to be of a required type. If that depends on a value, it returns the value.
func (c authCheck) accepts(name string) (accepted bool, unknown *jsontree.Node) {
	all := c.Root.Field("securitySchemes")
	scheme, defined := c.byName[name]
	nearest := cmp.Or(scheme.Node.Field("type"), all.Get(name), all, c.Root)
	if nearest.Certainty != jsontree.Known && (len(scheme.Bodies) == 0 || nearest.Certainty != jsontree.Partial) {
		return false, nearest
	}
	isOther := func(body a2a.Body) bool { return !slices.Contains(c.Require.Auth, body.Type.Type) }
	return defined && len(scheme.Bodies) > 0 && !slices.ContainsFunc(scheme.Bodies, isOther), nil
}

func (c authCheck) describeScheme(name string) string {
	scheme, defined := c.byName[name]
	switch {
	case !defined:
		return c.Quote(name) + " (not defined)"
	case len(scheme.Bodies) == 0:
		return c.Quote(name) + " (of no known type)"
	}
	return c.Quote(name) + " (" + scheme.Bodies[0].Type.Type + ")"
}

// checkCardWithoutLists also knows A2A 0.1, where each name under "authentication" is a way in.
func (c authCheck) checkCardWithoutLists() {
	var authentication *jsontree.Node
	if c.Tree.Generation == a2a.V01 {
		authentication = c.Root.Get("authentication")
	}
	names := authentication.Get("schemes")
	switch nearest := cmp.Or(names, authentication, c.Root); {
	case nearest.Certainty != jsontree.Known:
		c.unknown(nearest)
	case len(names.Elements()) == 0:
		c.wayIn(c.Root, nearest, "with no authentication")
	}
	for _, name := range names.Elements() {
		if !name.Known() {
			c.unknown(name)
		} else if !slices.Contains(c.Require.Auth, a2a.TypeOfOldScheme(name.Str())) {
			c.wayIn(c.Root, name, "with only "+c.Quote(name.Str()))
		}
	}
}

func (c authCheck) unknown(at *jsontree.Node) {
	if c.First("unknown auth " + at.Pointer()) {
		cannotCheck(c.Pass, "require.auth", at)
	}
}

func (c authCheck) wayIn(owner, at *jsontree.Node, how string) {
	fault := c.Label(owner) + " lets clients in " + how
	wanted := strings.Join(c.Require.Auth, " or ")
	if len(c.Require.Auth) == len(a2a.SchemeTypes()) {
		wanted = "a security scheme"
	}
	list := "securityRequirements"
	if c.Tree.Generation.Legacy() {
		list = "security"
	}
	c.Report(analysis.Note{
		At: at, Proof: analysis.ByRule, Cause: fault, Anywhere: true,
		Message: fault + ", but require.auth asks for " + wanted,
		Help:    "define such a scheme under securitySchemes, and name it in every entry of " + list,
	})
}
