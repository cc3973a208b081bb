package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// stagedFlag is a boolean flag that also takes "auto". That lets one hook of the pre-commit framework serve both
// a commit and "pre-commit run --all-files", which stages nothing.
type stagedFlag bool

func addStagedFlag(flags *pflag.FlagSet, staged *bool) {
	flags.Var((*stagedFlag)(staged), "staged",
		"lint what the next commit would change, read from the index; with =auto, only while git is making a commit")
	flags.Lookup("staged").NoOptDefVal = "true"
}

func (f *stagedFlag) Set(text string) error {
	if strings.EqualFold(text, "auto") {
		*f = os.Getenv("GIT_INDEX_FILE") != "" // git sets it for the hooks of a commit or a merge
		return nil
	}
	value, err := strconv.ParseBool(text)
	*f = stagedFlag(value)
	return err
}

func (f *stagedFlag) String() string { return strconv.FormatBool(bool(*f)) }
func (*stagedFlag) Type() string     { return "bool" }
func (*stagedFlag) IsBoolFlag() bool { return true }
