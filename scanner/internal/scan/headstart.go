package scan

import (
	"sync"

	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
)

// headStart judges the JSON cards of a whole scan while files are still being listed, since listing uses one core.
// It returns a function that stops it, and gives the files that it has judged, by path.
func (j Judge) headStart() (stop func() map[string]judged) {
	if !j.Scope.Whole || j.History != nil || len(j.Scope.Named) > 0 {
		return func() map[string]judged { return nil }
	}
	const mostWaiting = 1 << 14
	waiting, stopped := make(chan string, mostWaiting), make(chan struct{})
	j.Scope.OnListed = func(file source.File) {
		if !file.Link && reader.IsJSON(file.Path) {
			select {
			case waiting <- file.Path:
			default:
			}
		}
	}
	done := map[string]judged{}
	var working sync.WaitGroup
	working.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case path := <-waiting:
				if t := j.Now.Target(path); t.Interest == snapshot.CardFile {
					if file, err := j.file(t); err == nil { // an error shows again when it is the file's turn
						done[path] = file
					}
				}
			}
		}
	})
	return func() map[string]judged {
		close(stopped)
		working.Wait()
		return done
	}
}
