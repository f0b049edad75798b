package source

import (
	"io/fs"
	"slices"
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
	found := map[string]string{}
	use := func(name string, line int) {
		if _, read := found[name]; !read && name != "" && len(found) <= model.MaxServices {
			found[name] = r.inline(scripts, name, line)
			p.Services = found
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

// inline returns the text of a file that a line names. Names must match in case, so that every system agrees.
func (r *reader) inline(s shelf, name string, line int) string {
	file := s.folder + "/" + name + s.suffix
	if text, read := r.texts[file]; read {
		return text
	}
	var known []string
	for _, entry := range fileNames(r.fsys, s.folder) {
		if stem, ok := strings.CutSuffix(entry, s.suffix); ok {
			known = append(known, stem)
		}
	}
	if !slices.Contains(known, name) {
		hint := "; add that file to the path's folder"
		if model.Suggest(name, known) != "" {
			hint = model.Hint(name, known)
		}
		r.errorf(line, "%s is not %s, as there is no %s%s", model.Quote(name), s.what, model.Quote(file), hint)
		return ""
	}
	text, err := readText(r.fsys, file)
	if err != nil {
		r.errors++
		r.findings = append(r.findings, model.Finding{File: file, Message: err.Error()})
	}
	r.texts[file] = text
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
