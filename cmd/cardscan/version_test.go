package main

import (
	"debug/buildinfo"
	"testing"
)

func TestVersionIsWhatTheGoCommandStamped(t *testing.T) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := mustRun(t, t.TempDir(), binary, "version"), "cardscan version "+info.Main.Version+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
