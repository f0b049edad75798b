package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

const usage = `Usage: lwe-desktop [--home DIR] [--demo] [--hidden] [--theme light|dark] [--language TAG] [FILE.lwe|FILE.eml]

  --home DIR       where your data is kept (default: LWE_HOME, or your data folder)
  --demo           try LWE in a small firm whose mail stays inside this program
  --hidden         start in the tray, if there is one
  --theme MODE     light or dark, for this run
  --language TAG   such as de, or pseudo to try the app's strings, for this run
  --version        print the version
  FILE             a package or a saved mail to open

If LWE already runs on the home, that one comes to the front and opens the file.
`

var errHelp = flag.ErrHelp

type arguments struct {
	home, theme, language, file string
	demo, hidden, version       bool
}

func parseArguments(words []string) (args arguments, err error) {
	flags := flag.NewFlagSet("lwe-desktop", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&args.home, "home", "", "")
	flags.StringVar(&args.theme, "theme", "", "")
	flags.BoolVar(&args.demo, "demo", false, "")
	flags.StringVar(&args.language, "language", "", "")
	flags.BoolVar(&args.hidden, "hidden", false, "")
	flags.BoolVar(&args.version, "version", false, "")
	var files []string
	for ; ; words = flags.Args()[1:] { // Options may also follow the file.
		if err := flags.Parse(words); err != nil {
			return args, err
		}
		if flags.NArg() == 0 {
			break
		}
		files = append(files, flags.Arg(0))
	}
	switch args.theme = strings.ToLower(args.theme); {
	case args.theme != "" && args.theme != "light" && args.theme != "dark":
		return args, fmt.Errorf("%q is not a theme; give light or dark", args.theme)
	case args.demo && args.home != "":
		return args, errors.New("the demo has homes of its own; leave out --home or --demo")
	case len(files) > 1:
		return args, errors.New("give one file at a time")
	case len(files) == 0:
		return args, nil
	}
	if ending := strings.ToLower(filepath.Ext(files[0])); ending != ".lwe" && ending != ".eml" {
		return args, fmt.Errorf("%q is neither a .lwe nor an .eml file", files[0])
	}
	args.file = files[0]
	return args, nil
}
