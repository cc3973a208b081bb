package fix

import (
	"bytes"
	"slices"

	"cardscan/rules/card"
	"cardscan/rules/internal/a2a"
	"cardscan/rules/internal/clients"
	"cardscan/rules/safetext"
)

// conversion is one step of a migration.
type conversion struct {
	convert     func(*a2a.Card) ([]byte, []a2a.Leftover)
	done        string
	refused     string
	mustNotLose func(*clients.Client) bool
}

func (f *fixer) migrate(original review) {
	before := f.now
	f.convert(conversion{
		convert: a2a.Migrate, done: "added the 1.0 shape", refused: "not migrated",
		mustNotLose: func(*clients.Client) bool { return true },
	})
	if f.options.DropLegacy {
		f.convert(conversion{
			convert: a2a.DropLegacy, done: "removed the fields that only older clients read",
			refused: "the old fields stay",
			mustNotLose: func(c *clients.Client) bool {
				return c.Generation() == "1.0" || slices.Contains(f.settings.Clients, c.ID)
			},
		})
	}
	if id := f.now.newFinding(before); id != "" {
		f.Left = append(f.Left, "1.0 asks for more than the old card says; a scan now reports "+id)
	}
	f.compareClients(original.verdicts, f.now.verdicts)
}

// convert keeps a conversion, with the fixes that follow from it, unless it harms a client that it must not lose.
func (f *fixer) convert(step conversion) {
	data, leftovers := step.convert(f.now.card.Tree())
	var left []string
	for _, leftover := range leftovers {
		left = append(left, safetext.Printable(f.now.card.Label(leftover.Node)+": "+leftover.Why))
	}
	if bytes.Equal(data, f.now.card.Tree().Apply(nil)) {
		f.Left = append(f.Left, left...)
		return
	}
	converted := card.Parse(data)
	if err := converted.Err(); err != nil {
		f.Left = append(f.Left, "the converted card could not be read: "+err.Error())
		return
	}
	trial, done := f.fixFindings(f.review(converted))
	var harmed []clients.Verdict
	for i, v := range trial.verdicts {
		was := f.now.verdicts[i]
		if (was.Status == clients.Calls && v.Status.Fails() || was.OK() && !v.OK()) && step.mustNotLose(v.Client) {
			harmed = append(harmed, v)
		}
	}
	if lost := f.lostPlatforms(trial.card); len(harmed) > 0 || len(lost) > 0 {
		cause := card.GroupByCause(harmed, lost...)[0]
		f.Left = append(f.Left, step.refused+", since that would lose a client: "+trial.card.InWords(cause))
		return
	}
	f.now = trial
	f.Done = slices.Concat(f.Done, []string{step.done}, done)
	f.Left = append(f.Left, left...)
}

// lostPlatforms lists the required platforms that have an obstacle only after a conversion.
func (f *fixer) lostPlatforms(converted *card.Card) []clients.Fit {
	return slices.DeleteFunc(clients.JudgePlatforms(converted.Tree(), f.settings.Clients), func(fit clients.Fit) bool {
		return len(fit.Obstacles) == 0 || len(fit.Platform.Judge(f.now.card.Tree()).Obstacles) > 0
	})
}

// compareClients counts only a client with no problem as gained. One that now calls in vain gets a warning.
func (f *fixer) compareClients(before, after []clients.Verdict) {
	var lost []string
	var inVain []clients.Verdict
	for i, v := range after {
		calledBefore := before[i].Status == clients.Calls
		switch {
		case v.OK() && !before[i].OK():
			f.Gained = append(f.Gained, v.Client.ID)
		case v.Status.Fails() && calledBefore:
			lost = append(lost, v.Client.ID)
		case v.Status == clients.Calls && !calledBefore:
			inVain = append(inVain, v)
		}
	}
	if len(lost) > 0 {
		f.Warnings = append(f.Warnings, card.NameClients(lost)+" can no longer call the agent")
	}
	for _, cause := range card.GroupByCause(inVain) {
		f.Warnings = append(f.Warnings, f.now.card.InWords(cause))
	}
}
