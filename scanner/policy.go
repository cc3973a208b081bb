package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/source"
)

// policy is what decides a verdict, beside the cards and their pins.
type policy struct {
	config        *config.Config
	configPath    string
	configText    []byte
	baseline      baseline
	keys          map[string]*rules.Keys // by path; under "", those of --jwks
	keysPath      string                 // of --jwks
	pinned        *rules.Pin             // of --pinned
	hosts         []rules.Host
	block, report rules.Severity
	today         string
}

func (w *workspace) loadPolicy() error {
	from := w.files
	if w.PolicyFrom != "" {
		commit, err := w.repo.Commit(context.TODO(), w.PolicyFrom)
		if err != nil {
			return err
		}
		from = w.repo.Revision(context.TODO(), commit)
	}
	if err := w.loadConfig(from); err != nil {
		return w.withRemedy(w.configPath, err)
	}
	w.setLevels()
	if !w.NoBaseline {
		var err error
		if w.baseline, err = readBaseline(from); err != nil {
			return w.withRemedy(baselineName, w.fileError(baselineName, err))
		}
	}
	for _, text := range w.AllowHosts {
		host, err := rules.ParseHost(text)
		if err != nil {
			return fmt.Errorf("%s is %w", rules.Quote(text), err)
		}
		w.hosts = append(w.hosts, host)
	}
	if w.Pinned != "" {
		path, data, err := w.readNamed(w.files, w.Pinned, rules.MaxPinSize)
		if err != nil {
			return w.fileError(path, err)
		}
		w.pinned = rules.ParsePin(path, data)
	}
	return w.loadKeys(from)
}

func (w *workspace) setLevels() {
	w.block = cmp.Or(w.Block, w.config.Block)
	w.report = min(cmp.Or(w.Report, w.config.Report), w.block) // what blocks is always reported
	w.today = time.Now().UTC().Format(time.DateOnly)
}

func (w *workspace) loadConfig(from source.Source) error {
	var data []byte
	var err error
	if w.Config == "" {
		w.configPath = config.Name
		data, err = source.Read(from, config.Name, config.MaxSize)
	} else {
		w.configPath, data, err = w.readNamed(from, w.Config, config.MaxSize)
	}
	if errors.Is(err, fs.ErrNotExist) && (w.Config == "" || w.PolicyFrom != "") {
		const nearMiss = ".cardlint.yml"
		var exists bool
		if exists, err = source.Exists(from, nearMiss); exists && err == nil && w.PolicyFrom == "" {
			return fmt.Errorf("%s is not read; rename it to %s", w.show(nearMiss), config.Name)
		}
	}
	if err != nil {
		return w.fileError(w.configPath, err)
	}
	w.configText = data
	w.config, err = config.Parse(w.show(w.configPath), data)
	return err
}

func (w *workspace) loadKeys(from source.Source) error {
	w.keys = map[string]*rules.Keys{}
	add := func(name, path string, data []byte, err error) error {
		if err == nil {
			w.keys[name], err = rules.ParseKeys(data)
		}
		if err != nil {
			return w.withRemedy(path, fmt.Errorf("the key set %w", w.fileError(path, err)))
		}
		return nil
	}
	if w.JWKS != "" {
		path, data, err := w.readNamed(from, w.JWKS, rules.MaxKeysSize)
		w.keysPath = path
		return add("", path, data, err)
	}
	for _, set := range w.config.Keys {
		if w.keys[set.JWKS] == nil {
			data, err := source.Read(from, set.JWKS, rules.MaxKeysSize)
			if err := add(set.JWKS, set.JWKS, data, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// readNamed reads a file that a flag names. Under the root it comes from the index or a revision when the policy does.
func (w *workspace) readNamed(from source.Source, name string, limit int) (path string, data []byte, err error) {
	path, inside := w.fromRoot(w.absolute(name))
	if inside {
		data, err = source.Read(from, path, limit)
	} else {
		data, err = source.ReadFile(w.absolute(name), limit)
	}
	return path, data, err
}

// writeNamed writes a file that a flag names.
func (w *workspace) writeNamed(name string, data []byte) error {
	path, inside := w.fromRoot(w.absolute(name))
	var err error
	if inside {
		err = w.disk.Write(path, data)
	} else {
		err = source.WriteFile(w.absolute(name), data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", rules.Printable(name), err)
	}
	return nil
}

func (w *workspace) keysFor(card string) *rules.Keys {
	return cmp.Or(w.keys[""], w.keys[w.config.KeysFor(card)])
}

func (w *workspace) settingsFor(card string) rules.Settings {
	settings := w.config.SettingsFor(card)
	settings.AllowHosts = slices.Concat(settings.AllowHosts, w.hosts)
	return settings
}

// isPolicyFile reports whether the path is that of the config, the baseline or a key set.
func (w *workspace) isPolicyFile(path string) bool {
	return path == baselineName || path == w.configPath || path == w.keysPath || w.keys[path] != nil
}

// isCard reports whether scans take the file for a card. The policy's own files never are.
func (w *workspace) isCard(path string) bool { return w.config.Includes(path) && !w.isPolicyFile(path) }

// ignoresFor lists, by index, the ignores for a file that have not expired.
func (w *workspace) ignoresFor(path string) []int {
	var live []int
	for i, ignore := range w.config.Ignores {
		if !w.expired(ignore) && ignore.Cards.Cover(path) {
			live = append(live, i)
		}
	}
	return live
}

func (w *workspace) expired(ignore config.Ignore) bool {
	return ignore.Until != "" && ignore.Until < w.today
}
