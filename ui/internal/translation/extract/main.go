// Command extract collects the strings that the desktop app passes to lang.L, as a catalogue for translators.
//
//	extract [-check] MODULE CATALOGUE
//
// With -check it writes nothing, and fails if the catalogue is out of date. Either way it fails on a string that no
// translation could reach.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
)

func main() {
	check := flag.Bool("check", false, "fail if the catalogue is out of date, and leave it as it is")
	if flag.Parse(); flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: extract [-check] MODULE CATALOGUE")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), flag.Arg(1), *check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(source, catalogue string, check bool) error {
	found, err := scan(os.DirFS(source))
	if err != nil {
		return err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(found.strings); err != nil {
		return err
	}
	if !check {
		err = os.WriteFile(catalogue, text.Bytes(), 0o644)
	} else if old, _ := os.ReadFile(catalogue); !bytes.Equal(old, text.Bytes()) {
		err = fmt.Errorf("%s is out of date; run: go generate ./ui/internal/translation", catalogue)
	}
	return errors.Join(append(found.faults, err)...)
}
