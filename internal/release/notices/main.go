// Command notices writes the licences of all that the named programs are built from: Go, modules, fonts and models.
// It fails if a module has no licence that lets LWE be given away under its own.
package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/internal/release/golist"
)

var (
	noticeName = regexp.MustCompile(`(?i)^([a-z0-9]+[-_])?(licen[cs]e|unlicense|copying|copyright|notice|patents|ofl)([-_.][\w.-]*)?$`)
	// permissive has the opening words of MIT, BSD, Apache, ISC and the Unlicense.
	permissive = regexp.MustCompile(`(?i)permission is hereby granted, free of charge|redistribution and use in source and binary forms|` +
		`apache license,? version 2\.0|permission to use, copy, modify, and(/or)? distribute|free and unencumbered software`)
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "notices:", err)
		os.Exit(1)
	}
}

// source is a module, with the notices that concern the packages in use.
type source struct {
	dir   string
	files map[string]bool
}

func run(programs []string) error {
	packages, err := golist.Deps(nil, programs...)
	if err != nil {
		return err
	}
	goSource, err := standardLibrary()
	if err != nil {
		return err
	}
	sources := map[string]source{"Go and its standard library": goSource}
	for _, p := range packages {
		if p.Module == nil {
			continue
		}
		name := strings.TrimSpace(p.Module.Path + " " + p.Module.Version)
		if _, known := sources[name]; !known {
			sources[name] = source{p.Module.Dir, map[string]bool{}}
		}
		if err := sources[name].collect(p); err != nil {
			return err
		}
	}
	fmt.Println("LWE is built from the following works, which come under these terms.")
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if err := sources[name].write(name); err != nil {
			return err
		}
	}
	return nil
}

func standardLibrary() (source, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	s := source{strings.TrimSpace(string(root)), map[string]bool{}}
	if err == nil {
		err = s.add(s.dir)
	}
	if len(s.files) == 0 { // Debian's Go keeps it with its other documents
		copies, _ := filepath.Glob("/usr/share/doc/golang-*-src/copyright")
		for _, file := range copies {
			s.files[file] = true
		}
	}
	return s, err
}

// collect adds the notices in and above a package's folder, and in those below it that are no packages.
func (s source) collect(p golist.Package) error {
	for dir := filepath.Dir(p.Dir); strings.HasPrefix(dir, s.dir); dir = filepath.Dir(dir) {
		if err := s.add(dir); err != nil {
			return err
		}
	}
	return filepath.WalkDir(p.Dir, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		code, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		inUse := len(p.CgoFiles) > 0 || len(p.EmbedFiles) > 0 && code == nil
		if dir != p.Dir && (!inUse || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		return s.add(dir)
	})
}

func (s source) add(dir string) error {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && noticeName.MatchString(name) && filepath.Ext(name) != ".go" {
			names = append(names, name)
		}
	}
	if names != nil && filepath.Base(dir) == "weights" { // which says whose each model is
		names = append(names, "README.md")
	}
	for _, name := range names {
		s.files[filepath.Join(dir, name)] = true
	}
	return err
}

func (s source) write(name string) error {
	allowed := false
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		allowed = allowed || permissive.Match([]byte(strings.Join(strings.Fields(string(text)), " "))) &&
			(filepath.Dir(file) == s.dir || !strings.HasPrefix(file, s.dir))
		rule := strings.Repeat("=", 79)
		fmt.Printf("\n%s\n%s: %s\n%[1]s\n\n%[4]s\n", rule, name, filepath.ToSlash(strings.TrimPrefix(file, s.dir+string(filepath.Separator))), strings.TrimSpace(string(text)))
	}
	if !allowed {
		return fmt.Errorf("%s has no licence that is known to be permissive; read it, and replace the module or teach this command its words", name)
	}
	return nil
}
