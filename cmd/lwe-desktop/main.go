// Command lwe-desktop is LWE's desktop app.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"example.org/lwe/examples/demo"
	"example.org/lwe/lwe"
	"example.org/lwe/ui"
)

//go:embed Icon.png
var icon []byte

func main() {
	lwe.ServeServices()
	args, err := parseArguments(os.Args[1:])
	switch {
	case errors.Is(err, errHelp):
		fmt.Print(usage)
		return
	case err != nil:
		fmt.Fprintf(os.Stderr, "lwe-desktop: %v\n\n%s", err, usage)
		os.Exit(2)
	}
	if err := run(args); err != nil {
		fmt.Fprintln(os.Stderr, "lwe-desktop:", err)
		os.Exit(1)
	}
}

func run(args arguments) error {
	if err := checkDisplay(); err != nil {
		return fmt.Errorf("%w; in a terminal, use the lwe command instead: `lwe demo` plays the demo there", err)
	}
	people, closeHomes, err := openHomes(args)
	if err != nil {
		return err
	}
	// A plain `go build` does not embed FyneApp.toml, so what the program needs of it is repeated here.
	app.SetMetadata(fyne.AppMetadata{
		ID: "org.example.lwe", Name: "LWE", Icon: fyne.NewStaticResource("Icon.png", icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	desktop := ui.New(app.New(), ui.Options{People: people, Theme: args.theme, File: args.file})
	desktop.Window().ShowAndRun()
	desktop.Close()
	return closeHomes()
}

func openHomes(args arguments) (people []ui.Person, closeHomes func() error, err error) {
	if args.demo {
		office, err := demo.Start(context.Background())
		if err != nil {
			return nil, nil, err
		}
		for _, p := range office.People {
			people = append(people, ui.Person{Name: p.Name, Address: p.Address, Job: p.Job, Engine: p.Engine})
		}
		return people, office.Close, nil
	}
	if args.home == "" {
		if args.home, err = lwe.DefaultHome(); err != nil {
			return nil, nil, err
		}
	}
	engine, err := lwe.Open(args.home)
	if err != nil {
		return nil, nil, err
	}
	return []ui.Person{{Engine: engine}}, engine.Close, nil
}
