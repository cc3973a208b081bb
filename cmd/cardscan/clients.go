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
	"cardscan/rules/safetext"
	"cardscan/scanner"
)

// cardCalls is one card with what each client does with it.
type cardCalls struct {
	id, path string
	calls    []rules.Call
}

func clientsCommand() *cobra.Command {
	var options scanner.Options
	var live liveFlags
	var format string
	cmd := &cobra.Command{
		Use:   "clients [PATH... | URL...]",
		Short: "Say which official clients can call each card",
		Long: `Prints the cards against the clients of the Python, JS, Go, .NET and Java SDKs, and what stops each.
It predicts this from the card alone, and calls no agent. It never blocks: to make a scan block when a
client cannot call, list that client under "clients" in .cardlint.yaml.`,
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
					cards = append(cards, cardCalls{e.ID, e.Path, e.Card.Calls()})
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
	sayCauses(p, cards)
	return nil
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
	type wording struct{ message, effect, help string }
	var order []wording
	places := map[wording][]string{}
	for _, card := range cards {
		for _, cause := range causesOf(card.calls) {
			key := wording{cause.Message, cause.effect(), cause.Help}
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
		p.say("  %s", key.effect)
		p.say("  help: %s", key.help)
	}
}

// clientCause is a problem with the clients that have it.
type clientCause struct {
	rules.Problem
	stopped, misled []string
}

func causesOf(calls []rules.Call) []*clientCause {
	var causes []*clientCause
	byProblem := map[rules.Problem]*clientCause{}
	for _, call := range calls {
		for _, problem := range call.Problems {
			cause := byProblem[problem]
			if cause == nil {
				cause = &clientCause{Problem: problem}
				byProblem[problem] = cause
				causes = append(causes, cause)
			}
			if call.Status == rules.ClientCalls {
				cause.misled = append(cause.misled, call.Client)
			} else {
				cause.stopped = append(cause.stopped, call.Client)
			}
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
	type card struct {
		ID      string            `json:"id"`
		Path    string            `json:"path"`
		Clients map[string]client `json:"clients"`
	}
	report := struct {
		Version int    `json:"version"`
		Cards   []card `json:"cards"`
	}{Version: 1, Cards: []card{}}
	for _, c := range cards {
		clients := map[string]client{}
		for _, call := range c.calls {
			problems := make([]problem, len(call.Problems))
			for i, one := range call.Problems {
				problems[i] = problem(one)
			}
			clients[call.Client] = client{call.Status, call.URL, call.Binding, call.Wire, problems}
		}
		report.Cards = append(report.Cards, card{c.id, c.path, clients})
	}
	encoded, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, safetext.JSON(string(encoded)))
	return err
}
