package script

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"cardscan/rules/internal/extract/ir"
)

// manifest is a package.json.
type manifest struct {
	Name, Main   string
	Exports      json.RawMessage
	Imports      map[string]json.RawMessage
	Workspaces   []string
	Dependencies map[string]string
}

func manifestIn(dir string, files ir.Files) (found manifest) {
	if text, err := files.ReadFile(path.Join(dir, "package.json")); err == nil {
		_ = json.Unmarshal(text, &found) // it keeps the members that fit
	}
	return found
}

// inWorkspace returns where a module may be that is a package of the repository, or a #name of the file's own package.
// Folders cannot be listed, so a star in a pattern stands for the last part of the package's name.
func inWorkspace(from *ir.Source, module string, files ir.Files) []string {
	parts := strings.Split(module, "/")
	size := min(len(parts), 1+strings.Count(module[:min(len(module), 1)], "@"))
	name, below := strings.Join(parts[:size], "/"), path.Join(parts[size:]...)
	for dir := range ir.Folders(from.Path) {
		above := manifestIn(dir, files)
		if target := exported(above.Imports, module); target != "" {
			return []string{path.Join(dir, target)}
		}
		var pnpm struct{ Packages []string }
		if text, err := files.ReadFile(path.Join(dir, "pnpm-workspace.yaml")); err == nil {
			_ = yaml.Unmarshal(text, &pnpm) // one that is broken names no packages
		}
		patterns := slices.Concat(above.Workspaces, pnpm.Packages)
		if _, local, isLocal := strings.Cut(above.Dependencies[name], "file:"); isLocal {
			patterns = append(patterns, local)
		}
		for _, pattern := range patterns {
			folder := path.Join(dir, strings.Replace(strings.Replace(pattern, "**", "*", 1), "*", path.Base(name), 1))
			if own := manifestIn(folder, files); own.Name == name && name != "" {
				return own.places(folder, below)
			}
		}
	}
	return nil
}

// places returns where a package has one of its modules. What is built into dist is looked for in src.
func (m manifest) places(folder, below string) []string {
	var exports map[string]json.RawMessage
	_ = json.Unmarshal(m.Exports, &exports) // it may be a text
	target := cmp.Or(exported(exports, strings.TrimSuffix("./"+below, "/")), below, targetOf(m.Exports), m.Main, "index")
	_, built, _ := strings.Cut(path.Clean(target), "/")
	return []string{path.Join(folder, target), path.Join(folder, "src", built), path.Join(folder, "src", below)}
}

func exported(targets map[string]json.RawMessage, name string) string {
	if target := targetOf(targets[name]); target != "" {
		return target
	}
	return strings.Replace(targetOf(targets[name[:strings.LastIndexByte(name, '/')+1]+"*"]), "*", path.Base(name), 1)
}

// targetOf returns the file of an entry that is a text, or has one for each way to load it.
func targetOf(entry json.RawMessage) (target string) {
	var ways struct{ Import, Require, Default json.RawMessage }
	if json.Unmarshal(entry, &target) != nil && json.Unmarshal(entry, &ways) == nil {
		return cmp.Or(targetOf(ways.Import), targetOf(ways.Default), targetOf(ways.Require))
	}
	return target
}
