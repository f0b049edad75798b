package desk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// copyMark is what a browser or LWE's own letter adds to the name of a file.
var copyMark = regexp.MustCompile(` ?\((\d+|from [^)]*)\)(\.[^.]*)?$`)

// sameName reports whether an attachment is called what a file of the document was called in a letter.
func sameName(file, attachment string) bool {
	return slices.ContainsFunc([]string{attachment, copyMark.ReplaceAllString(attachment, "$2")}, func(name string) bool {
		name = docpkg.FoldFileName(name)
		return name == docpkg.FoldFileName(strings.ReplaceAll(file, "/", "_")) || name == docpkg.FoldFileName(path.Base(file))
	})
}

// placing finds a place in the document for each attachment of a mail.
type placing struct {
	*Desk
	*entry
	left      []docpkg.Attachment
	beginning bool
	// failure is this device's, not the mail's.
	failure error
}

func (d *Desk) put(e *entry, name string, data []byte) error {
	content, err := d.home.Prepare(bytes.NewReader(data))
	i := e.find(name)
	if i < 0 {
		i, e.files = len(e.files), append(e.files, workspace.File{WorkFile: store.WorkFile{Name: name, Disk: name}})
	}
	e.files[i].Content, e.files[i].Gone, e.files[i].Unsettled = content, false, false
	return err
}

func (p *placing) place(name string, file docpkg.Attachment) {
	p.failure = cmp.Or(p.failure, p.put(p.entry, name, file.Content))
}

// inFields gives each file field the attachment that it names, and the only empty one the only attachment.
func (p *placing) inFields(named []string) error {
	empty := slices.DeleteFunc(p.sheet.Entries(), func(e patterns.Entry) bool {
		return !e.Editable || e.Field.Type != "file" || !e.Value.IsEmpty()
	})
	if len(empty) == 1 && len(p.left) == 1 && len(p.sheet.NamedFiles()) == len(named) &&
		(p.beginning || empty[0].Field.Required || len(p.editable()) == 0) {
		_ = p.sheet.Set(empty[0].Name, patterns.Text(p.left[0].Name)) // what is not set is placed like any other file
	}
	return p.sheet.RenameFiles(func(field, name string) (string, error) {
		if slices.Contains(named, name) {
			return name, nil
		}
		i := slices.IndexFunc(p.left, func(file docpkg.Attachment) bool { return sameName(name, file.Name) })
		if i < 0 {
			return "", fmt.Errorf("no attachment is called %.100q", name)
		}
		free := p.freeName(path.Join(field, p.left[i].Name), named)
		p.place(free, p.left[i])
		p.left = slices.Delete(p.left, i, i+1)
		return free, nil
	})
}

func (p *placing) editable() []workspace.File {
	return slices.DeleteFunc(slices.Clone(p.files), func(f workspace.File) bool {
		return f.Gone && !f.Unsettled || !p.sheet.MayWrite(f.Name)
	})
}

// inFiles has each attachment replace the file of its name, or else join the document.
func (p *placing) inFiles() error {
	var errs []error
	var placed []string
	editable := p.editable()
	for _, file := range p.left {
		name := file.Name
		namesakes := slices.DeleteFunc(slices.Clone(p.files), func(f workspace.File) bool { return !sameName(f.Name, file.Name) })
		switch {
		case p.beginning:
			name = p.freeName(name, nil)
		case p.find(name) >= 0 && p.sheet.MayWrite(name):
		case len(namesakes) == 1 && (p.sheet.MayWrite(namesakes[0].Name) || len(editable) != 1 || len(p.left) > 1):
			name = namesakes[0].Name
		case len(p.left) == 1 && len(editable) == 1:
			name = p.inPlaceOf(editable[0].Name, name)
		case len(p.left) == 1 && !p.sheet.MayWrite(name):
			name = p.byPattern(name)
		}
		switch {
		case !p.sheet.MayWrite(name):
			errs = append(errs, fmt.Errorf("it brings %s, which this guest may not add or change", file.Name))
		case slices.Contains(placed, name):
			errs = append(errs, fmt.Errorf("it brings two versions of %s", name))
		default:
			placed = append(placed, name)
			p.place(name, file)
		}
	}
	return errors.Join(errs...)
}

// inPlaceOf returns the name under which an attachment replaces a file. Where it is of another kind, as a scan of a
// signed page is, it keeps its ending if the view allows, since it would not open otherwise.
func (p *placing) inPlaceOf(old, attachment string) string {
	name := strings.TrimSuffix(old, path.Ext(old)) + path.Ext(attachment)
	if strings.EqualFold(name, old) || path.Ext(attachment) == "" || !p.sheet.MayWrite(name) || p.find(name) >= 0 ||
		slices.Contains(p.sheet.NamedFiles(), old) {
		return old
	}
	replaced := &p.files[p.find(old)]
	replaced.Gone, replaced.Unsettled = true, false
	return name
}

// byPattern fits a name to the only pattern that the view has, such as files/order.*.
func (p *placing) byPattern(attachment string) string {
	allowed := p.sheet.FilePatterns()
	if len(allowed) != 1 {
		return attachment
	}
	pattern, ending := strings.TrimPrefix(allowed[0], patterns.FilePrefix), path.Ext(attachment)
	if stem, anyKind := strings.CutSuffix(pattern, ".*"); anyKind {
		pattern = stem + ending
	} else if strings.HasSuffix(pattern, "*") {
		pattern += ending
	}
	pattern = strings.Replace(strings.Replace(pattern, "**", "*", 1), "*", strings.TrimSuffix(attachment, ending), 1)
	if docpkg.CheckFileName(pattern) != nil || !strings.EqualFold(path.Ext(pattern), ending) {
		return attachment
	}
	return pattern
}
