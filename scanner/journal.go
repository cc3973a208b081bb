package scanner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// journal is what a command that writes has to say. One file's failure does not stop the others.
type journal struct {
	log      io.Writer
	failures []error
	broken   error // of the log itself
}

// say prints one line, which starts with a word of ours or with a path.
func (j *journal) say(format string, args ...any) {
	_, err := fmt.Fprintln(j.log, rules.PrintableLine(fmt.Sprintf(format, args...)))
	j.broken = cmp.Or(j.broken, err)
}

func (j *journal) fail(err error) { j.failures = append(j.failures, err) }

func (j *journal) end() error { return errors.Join(append(j.failures, j.broken)...) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// eachCard passes the selected cards to work in order of path, for a command that writes.
func (w *workspace) eachCard(out *journal, work func(target, *rules.Card) error) error {
	var targets []target
	if err := w.targets(func(t target) { targets = append(targets, t) }); err != nil {
		return err
	}
	slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.path, b.path) })
	found := false
	for _, t := range targets {
		card, err := w.loadCard(t)
		if card != nil {
			found, err = true, work(t, card)
		}
		if err != nil {
			out.fail(w.fileError(t.path, err))
		}
	}
	if !found && len(out.failures) == 0 {
		return errors.New(`no card was found; name a file, or run "cardscan init" to look for cards under other names`)
	}
	return nil
}

// rewrite replaces a card's file.
func (t target) rewrite(data []byte) error {
	disk, onDisk := t.files.(*source.Disk)
	if !onDisk || t.read != nil {
		return errors.New("it is not a file that can be rewritten")
	}
	return disk.Write(t.local, data)
}

func (w *workspace) sayIfStale(t target, old *rules.Card, data []byte, out *journal) error {
	path, _ := w.pinOf(t.path)
	pin, err := readPin(w.files, path)
	if pin != nil && pin.Digest == old.Digest() && pin.Digest != rules.Parse(data).Digest() {
		out.say(`  its pin %s is now stale; review the change and run "cardscan pin --reason TEXT"`, w.show(path))
	}
	return err
}
