package project

import "hash/fnv"

// Key stands for one question that a reading has asked about a path. Two that collide only make a card seem affected.
type Key uint64

// Question is what can be asked about a path.
type Question byte

// The questions.
const (
	Content   Question = iota // what the file holds, or whether it is there
	Listing                   // which files the folder has
	Importers                 // which files import it
	Neighbors                 // which files around the folder import a file at or below it
	Below                     // what lies at any depth below it; asked where a link has led to nothing
)

// About gives the key of the question for one path. The root is ".".
func (q Question) About(path string) Key {
	hash := fnv.New64a()
	_, _ = hash.Write(append([]byte{byte(q)}, path...)) // a hash cannot fail
	return Key(hash.Sum64())
}

// Inputs is all that a reading has asked, in order. While the answers stay the same, so does the reading.
type Inputs []Key

// Causes gives the changed files that alter an answer. changes maps each altered answer to such a file.
func (in Inputs) Causes(changes map[Key]string) (files []string) {
	for _, key := range in {
		if file, changed := changes[key]; changed {
			files = append(files, file)
		}
	}
	return files
}
