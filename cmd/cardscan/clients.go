package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// cardCalls is one card with what each client does with it, and how it fits each platform.
type cardCalls struct {
	id, path string
	calls    []rules.Call
	fits     []card.Fit
}

func clientsCommand() *cobra.Command {
	var options scanner.Options
	var live liveFlags
	var format string
	cmd := &cobra.Command{
		Use:   "clients [PATH... | URL...]",
		Short: "Say which official clients and platforms can use each card",
		Long: `Prints the cards against the clients of the Python, JS, Go, .NET and Java SDKs, and against what
platforms such as Gemini Enterprise are known to ask. It says what stops each, from the card alone, and calls
no agent. It never blocks: to make a scan block, list the client or the platform under "clients" in .cardlint.yaml.`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			format = strings.ToLower(format)
			if format != "text" && format != "json" {
				return fmt.Errorf("--format: unknown value %s; use text or json", safetext.Quote(format))
			}
			if options.Paths, err = live.downloadArguments(cmd, &options, args, bothCards); err != nil {
				return err
			}
			options.Stdin = cmd.InOrStdin()
			return withSession(cmd, options, func(session *scanner.Session, p *printer) error {
				var cards []cardCalls
				err := session.Cards(cmd.Context(), nil, func(e scanner.Entry) error {
					if options.Live[e.Path].Audience != scanner.OlderClients { // a server has one row
						cards = append(cards, callsOf(e, options.Live))
					}
					return nil
				})
				if err != nil {
					return err
				}
				if format == "json" {
					return writeCallsAsJSON(p.out, cards)
				}
				return sayCalls(p, cards)
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text or json")
	cmd.Flags().StringVar(&options.StdinPath, "stdin-path", "", "the `PATH` of the file that standard input stands for")
	addCodeFlag(cmd, &options)
	live.addHeaderFlag(cmd)
	addConfigFlag(cmd, &options)
	return cmd
}

// callsOf judges each client by the card that it gets, where a server has two.
func callsOf(e scanner.Entry, live map[string]scanner.LiveCard) cardCalls {
	row := cardCalls{e.ID, e.Path, e.Card.Calls(), e.Card.Fits()}
	if second, found := live[e.Path+olderSuffix]; found {
		older := card.Parse(second.Data)
		row.fits = older.Fits()
		for i, call := range older.Calls() {
			if second.Audience.Includes(call.Client) {
				row.calls[i] = call
			}
		}
	}
	return row
}

func sayCalls(p *printer, cards []cardCalls) error {
	if len(cards) == 0 {
		p.say("no cards")
		return nil
	}
	// The card's name comes last, since it may be long.
	grid := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	languages, releases := gridHeadings(cards[0].calls)
	fmt.Fprintln(grid, strings.Join(languages, "\t")+"\t")
	fmt.Fprintln(grid, strings.Join(releases, "\t")+"\tcard")
	for _, card := range cards {
		for _, call := range card.calls {
			fmt.Fprint(grid, gridCell(call), "\t")
		}
		fmt.Fprintln(grid, safetext.Printable(p.local(card.id)))
	}
	if err := grid.Flush(); err != nil {
		return err
	}
	p.say("")
	p.say("yes: it calls   yes!: it calls, with a problem   no: it cannot call   ?: not known from the code")
	p.say("compat: the 1.0 client with its support for 0.3 turned on")
	sayPlatforms(p, cards)
	sayCauses(p, cards)
	return nil
}

// sayPlatforms lists the platforms once for all the cards that fare alike, since their names are too long for a grid.
func sayPlatforms(p *printer, cards []cardCalls) {
	words := map[string]string{
		card.PlatformClear: "no known obstacle", card.PlatformObstacle: "obstacle", card.PlatformUnknown: "not known",
	}
	var outcomes []string
	ids := map[string][]string{}
	for _, c := range cards {
		var outcome string
		for _, fit := range c.fits {
			outcome += fmt.Sprintf("  %-22s %s\n", fit.Platform, words[fit.Status])
		}
		if ids[outcome] == nil {
			outcomes = append(outcomes, outcome)
		}
		ids[outcome] = append(ids[outcome], p.local(c.id))
	}
	p.say("")
	p.say("platforms, by their published demands; none was run")
	for _, outcome := range outcomes {
		for _, id := range ids[outcome] {
			p.say("%s", safetext.Printable(id))
		}
		fmt.Fprint(p.out, outcome)
	}
}

// gridHeadings splits the ids over two lines, and names each language once.
func gridHeadings(calls []rules.Call) (languages, releases []string) {
	for _, call := range calls {
		language, release, _ := strings.Cut(call.Client, "-")
		if slices.Contains(languages, language) {
			language = ""
		}
		languages = append(languages, language)
		releases = append(releases, release[strings.LastIndexByte(release, '-')+1:])
	}
	return languages, releases
}

func gridCell(call rules.Call) string {
	switch {
	case call.OK():
		return "yes"
	case call.Status == rules.ClientCalls:
		return "yes!"
	case call.Status == rules.ClientUnknown:
		return "?"
	}
	return "no"
}

// sayCauses gives each cause once, with all the places that have it.
func sayCauses(p *printer, cards []cardCalls) {
	type wording struct{ message, effect, platforms, help string }
	var order []wording
	places := map[wording][]string{}
	for _, card := range cards {
		for _, cause := range causesOf(card.calls, card.fits...) {
			key := wording{cause.Message, cause.effect(), strings.Join(cause.platforms, ", "), cause.Help}
			if places[key] == nil {
				order = append(order, key)
			}
			file := p.local(cmp.Or(cause.Path, card.path))
			places[key] = append(places[key], fmt.Sprintf("%s:%d:%d", file, cause.Line, cause.Column))
		}
	}
	const most = 10
	for _, key := range order {
		p.say("")
		p.say("%s", key.message)
		for _, place := range places[key][:min(len(places[key]), most)] {
			p.say("  at %s", place)
		}
		if more := len(places[key]) - most; more > 0 {
			p.say("  and at %s", count(more, "more place"))
		}
		if key.effect != "" {
			p.say("  %s", key.effect)
		}
		if key.platforms != "" {
			p.say("  an obstacle for %s", key.platforms)
		}
		p.say("  help: %s", key.help)
	}
}

// clientCause is a problem with the clients and the platforms that have it.
type clientCause struct {
	rules.Problem
	stopped, misled, platforms []string
}

func causesOf(calls []rules.Call, fits ...card.Fit) []*clientCause {
	var causes []*clientCause
	byProblem := map[rules.Problem]*clientCause{}
	causeOf := func(problem rules.Problem) *clientCause {
		if byProblem[problem] == nil {
			byProblem[problem] = &clientCause{Problem: problem}
			causes = append(causes, byProblem[problem])
		}
		return byProblem[problem]
	}
	for _, call := range calls {
		for _, problem := range call.Problems {
			cause := causeOf(problem)
			if call.Status == rules.ClientCalls {
				cause.misled = append(cause.misled, call.Client)
			} else {
				cause.stopped = append(cause.stopped, call.Client)
			}
		}
	}
	for _, fit := range fits {
		for _, problem := range fit.Problems {
			cause := causeOf(problem)
			cause.platforms = append(cause.platforms, fit.Platform)
		}
	}
	return causes
}

func (c *clientCause) effect() string {
	var parts []string
	if len(c.stopped) > 0 {
		parts = append(parts, "stops "+strings.Join(c.stopped, ", "))
	}
	if len(c.misled) > 0 {
		parts = append(parts, "misleads "+strings.Join(c.misled, ", "))
	}
	return strings.Join(parts, "; ")
}

func writeCallsAsJSON(out io.Writer, cards []cardCalls) error {
	type problem struct {
		Pointer string `json:"pointer"`
		Path    string `json:"path,omitempty"`
		Line    int    `json:"line"`
		Column  int    `json:"column"`
		Message string `json:"message"`
		Help    string `json:"help"`
	}
	type client struct {
		Status   string    `json:"status"`
		URL      string    `json:"url,omitempty"`
		Binding  string    `json:"binding,omitempty"`
		Wire     string    `json:"wire,omitempty"`
		Problems []problem `json:"problems"`
	}
	problemsOf := func(given []rules.Problem) []problem {
		problems := make([]problem, len(given))
		for i, one := range given {
			problems[i] = problem(one)
		}
		return problems
	}
	type card struct {
		ID        string            `json:"id"`
		Path      string            `json:"path"`
		Clients   map[string]client `json:"clients"`
		Platforms map[string]client `json:"platforms"`
	}
	report := struct {
		Version int    `json:"version"`
		Cards   []card `json:"cards"`
	}{Version: 1, Cards: []card{}}
	for _, c := range cards {
		clients := map[string]client{}
		for _, call := range c.calls {
			clients[call.Client] = client{call.Status, call.URL, call.Binding, call.Wire, problemsOf(call.Problems)}
		}
		platforms := map[string]client{}
		for _, fit := range c.fits {
			platforms[fit.Platform] = client{Status: fit.Status, Problems: problemsOf(fit.Problems)}
		}
		report.Cards = append(report.Cards, card{c.id, c.path, clients, platforms})
	}
	encoded, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, safetext.JSON(string(encoded)))
	return err
}
