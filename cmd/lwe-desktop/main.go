// Command lwe-desktop is LWE's desktop app.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"example.org/lwe/cmd/lwe-desktop/internal/instance"
	"example.org/lwe/examples/demo"
	"example.org/lwe/internal/release"
	"example.org/lwe/lwe"
	"example.org/lwe/ui"
)

const appID = "org.example.lwe"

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
	case args.version:
		fmt.Println("lwe-desktop version", release.Version())
		return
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
	return errors.Join(show(args, people), closeHomes())
}

// show runs the window until the person quits, unless the home has one already.
func show(args arguments, people []ui.Person) error {
	options := ui.Options{People: people, Theme: args.theme, Language: args.language, File: args.file}
	only, err := claim(args, people[0].Engine.Home())
	if only == nil {
		return err
	}
	defer only.Close()
	if !args.demo {
		options.Program, _ = os.Executable() // Without it, the settings offer no start at login.
	}
	// A plain `go build` does not embed FyneApp.toml, so what the program needs of it is repeated here.
	app.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: "LWE", Version: release.Version(), Icon: fyne.NewStaticResource("Icon.png", icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	toolkit := app.New()
	options.Desktop = &system{session: newSession(toolkit), app: toolkit}
	window := ui.New(toolkit, options)
	defer window.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go only.Serve(ctx, func(r instance.Request) { window.Open(r.File) })
	window.Start(args.hidden && args.file == "")
	toolkit.Run()
	return nil
}

// claim returns nil if another process has the home's window.
func claim(args arguments, home string) (only *instance.Instance, err error) {
	request := &instance.Request{}
	if args.file != "" {
		if request.File, err = filepath.Abs(args.file); err != nil {
			return nil, err
		}
	} else if args.hidden {
		request = nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	if only, err = instance.Claim(ctx, home, request); only == nil && err == nil {
		fmt.Println("LWE is already running on", home)
	}
	return only, err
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
