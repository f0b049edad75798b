package source

import (
	"io/fs"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// shelf is a subfolder whose files path.yaml names.
type shelf struct {
	what, folder, suffix string
}

var (
	scripts = shelf{"a service", "services", ".lua"}
	letters = shelf{"a letter", "letters", ".txt"}
)

// services inlines the scripts that activities name.
func (r *reader) services(p *model.Path) {
	found, files := map[string]string{}, map[string]string{}
	use := func(name string, line int) {
		if _, read := found[name]; !read && name != "" && len(found) <= model.MaxServices {
			found[name], files[name] = r.inline(scripts, name, line)
			p.Services, p.Origins.Services = found, files
		}
	}
	for _, a := range p.Activities {
		use(a.Service, a.LineOf("service"))
		use(a.Merge, a.LineOf("merge"))
		for _, rule := range a.Rules {
			if rule.Do == model.Run {
				use(rule.Name, rule.LineOf("do"))
			}
		}
	}
}

// inline returns the text of a file that a line names, from the nearest path that has it, and where that is. Names
// must match in case, so that every system agrees.
func (r *reader) inline(s shelf, name string, line int) (text, shown string) {
	file := s.folder + "/" + name + s.suffix
	var known []string
	for _, f := range r.layers {
		for _, entry := range fileNames(r.fsys, r.located(f, s.folder)) {
			if stem, ok := strings.CutSuffix(entry, s.suffix); ok && stem == name {
				return r.textOf(f, file), r.shown(f, file)
			} else if ok {
				known = append(known, stem)
			}
		}
	}
	hint := "; add that file to the path's folder"
	if model.Suggest(name, known) != "" {
		hint = model.Hint(name, known)
	}
	r.errorf(line, "%s is not %s, as there is no %s%s", model.Quote(name), s.what, model.Quote(file), hint)
	return "", file
}

func (r *reader) textOf(f folder, file string) string {
	shown := r.shown(f, file)
	text, read := r.texts[shown]
	if !read {
		var err error
		if text, err = readText(r.fsys, r.located(f, file)); err != nil {
			r.errors++
			r.findings = append(r.findings, model.Finding{File: shown, Message: err.Error()})
		}
		r.texts[shown] = text
	}
	return text
}

func fileNames(fsys fs.FS, folder string) []string {
	entries, _ := fs.ReadDir(fsys, folder) // a folder that cannot be listed has nothing to offer
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
