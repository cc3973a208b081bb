package hooks

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// copyName is the copy, in git's folder, of a binary that has no lasting home.
const copyName = "cardscan-for-hooks"

const (
	// cacheFolders are where uvx, npx, pnpm dlx, bunx, pipx run and Yarn unpack one version of a package.
	cacheFolders = `/(archive-v\d+|environments-v\d+|_npx|dlx|bunx-[^/]+|(\.cache|Caches)/pipx|\.yarn/unplugged)/`

	// versionFolder is where pnpm and Bun keep one version. They link the current one from the folder above.
	versionFolder = `(/node_modules/\.(?:pnpm|bun))/[^/]+(/node_modules/)`
)

// placeBinary lists the paths at which the hook looks for binary, so that it still finds it after an upgrade.
// copied says that it made a copy for that.
func (r *repository) placeBinary(binary string) (places []string, copied bool, err error) {
	target, err := filepath.EvalSymlinks(binary)
	if err != nil { // it may be installed later
		return []string{binary}, false, nil
	}
	target = filepath.ToSlash(target)
	if regexp.MustCompile(cacheFolders).MatchString(target) {
		place, err := r.copyBinary(target)
		return []string{place}, true, err
	}
	places = []string{filepath.ToSlash(binary), target}
	if project, _, isNPM := strings.Cut(target, "/node_modules/"); isNPM {
		// The launcher comes last, because it has to start Node.
		current := regexp.MustCompile(versionFolder).ReplaceAllString(target, "$1$2")
		places = []string{current, target, project + "/node_modules/.bin/cardscan"}
	}
	return slices.Compact(places), false, nil
}

func (r *repository) copyPath() string { return filepath.Join(r.gitDir, copyName) }

// copyBinary writes by rename, because a commit may be running the earlier copy.
func (r *repository) copyBinary(binary string) (string, error) {
	data, err := os.ReadFile(binary)
	if err != nil {
		return "", err
	}
	place, err := filepath.Abs(filepath.Join(r.copyPath(), filepath.Base(binary))) // Windows needs its extension
	if err != nil {
		return "", err
	}
	temporary, err := writeProgram(filepath.Dir(place), data)
	if err != nil {
		return "", err
	}
	return place, os.Rename(temporary, place)
}

// writeProgram writes a temporary file that everybody may run. It has the owner of its folder.
func writeProgram(folder string, data []byte) (temporary string, err error) {
	if err := makeFolder(folder); err != nil {
		return "", err
	}
	temporary = filepath.Join(folder, temporaryName)
	_ = os.Remove(temporary) // from a run that was killed
	if err = os.WriteFile(temporary, data, 0o755); err == nil {
		err = os.Chmod(temporary, 0o755) // whatever the umask
	}
	if err != nil {
		_ = os.Remove(temporary)
		return "", err
	}
	copyOwner(temporary, folder)
	return temporary, nil
}
