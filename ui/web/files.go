package web

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/lwe"
)

func fileOf(files []lwe.File, name string) (lwe.File, error) {
	i := slices.IndexFunc(files, func(f lwe.File) bool { return f.Name == name })
	if i < 0 {
		return lwe.File{}, fmt.Errorf("the document has no file %q; it may have been removed", name)
	}
	return files[i], nil
}

// versionOf returns one of the versions in a clash, by its place among them.
func versionOf(task lwe.TaskPage, name, index string) (lwe.FileVersion, error) {
	f, err := fileOf(task.Files, name)
	if i, invalid := strconv.Atoi(index); invalid == nil && i >= 0 && i < len(f.Clash) {
		return f.Clash[i], nil
	}
	return lwe.FileVersion{}, errors.Join(err, fmt.Errorf("%s has no such version; its clash may have been settled", name))
}

// placeKey stands for what some people made of one place in a file.
func placeKey(name, place, people string) string { return digest(name, place, people)[:16] }

// keepAt settles one place of a file, and says so.
func (v *visit) keepAt(task lwe.TaskPage, key string) (said string, err error) {
	for _, f := range task.Files {
		for _, clash := range f.Clashes {
			for _, option := range clash.Options {
				if people := strings.Join(option.By, ", "); placeKey(f.Name, clash.Place, people) == key {
					return fmt.Sprintf("Kept %s from %s", clash.Place, people), v.engine.KeepAt(task.ID, f.Name, clash.Place, option.By[0])
				}
			}
		}
	}
	return "", errors.New("that clash has been settled already")
}

// offerDownload has the browser save what follows. Other people wrote it, so it is never shown as one of these pages.
func (v *visit) offerDownload(name string) {
	kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	if kind == "" || strings.Contains(kind, "script") || strings.HasSuffix(kind, "ml") || kind == "text/css" {
		kind = "application/octet-stream"
	}
	header := v.w.Header()
	header.Set("Content-Type", kind)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox allow-downloads")
}

func (v *visit) taskFile() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	query := v.r.URL.Query()
	f, err := fileOf(task.Files, query.Get("name"))
	if err == nil && query.Has("version") {
		var version lwe.FileVersion
		version, err = versionOf(task, f.Name, query.Get("version"))
		f.Path = version.Path
	}
	if err != nil {
		return err
	}
	if info, err := os.Lstat(f.Path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file in the task's folder; start the task, or restore the file", f.Name)
	}
	content, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	v.offerDownload(filepath.Base(f.Path))
	http.ServeContent(v.w, v.r, "", time.Time{}, content)
	return nil
}

func (v *visit) threadFile() error {
	status, err := v.engine.Status(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	f, err := fileOf(status.Files, v.r.URL.Query().Get("name"))
	if err != nil {
		return err
	}
	v.offerDownload(f.Name)
	v.w.Header().Set("Content-Length", strconv.FormatInt(f.Size, 10))
	if err := v.engine.SaveFile(status.ID, f.Name, v.w); err != nil {
		panic(http.ErrAbortHandler) // it is too late for a page, and a part must not pass for the whole
	}
	return nil
}

// takeUploads puts the uploaded files into the task's folder, and reports whether all went in.
func (v *visit) takeUploads(task lwe.TaskPage) bool {
	fine := true
	var names workspace.Names
	for _, f := range task.Files {
		names.Claim(f.Name)
		for _, upload := range v.posted.files["replace."+fileKey(f.Name)] {
			if v.complain(v.replace(task, f, upload)) {
				fine = false
			} else {
				v.say("Replaced " + f.Name)
			}
		}
	}
	// Phones call every photo image.jpg, so a file that is added never takes the place of another.
	for _, upload := range v.posted.files["add"] {
		name := names.Claim(filepath.Base(upload))
		switch {
		case v.complain(v.addAs(task, upload, name)):
			fine = false
		case name != filepath.Base(upload):
			v.say(fmt.Sprintf("Added as %s, since the document has a file %s. To change that one, use its “Replace”.",
				name, filepath.Base(upload)))
		default:
			v.say("Added " + name)
		}
	}
	return fine
}

func (v *visit) addAs(task lwe.TaskPage, upload, name string) error {
	renamed := filepath.Join(filepath.Dir(upload), name)
	if err := os.Rename(upload, renamed); err != nil {
		return err
	}
	return unstaged(v.engine.AddFile(task.ID, renamed), renamed)
}

// replace gives a file new content, whatever the phone has called its copy.
func (v *visit) replace(task lwe.TaskPage, f lwe.File, upload string) error {
	if was, is := path.Ext(f.Name), filepath.Ext(upload); !strings.EqualFold(was, is) && is != "" {
		return fmt.Errorf("%s is not of the same type as %s, so it was not used; save it as %s, or add it as another file",
			filepath.Base(upload), f.Name, was)
	}
	if !strings.Contains(f.Name, "/") {
		return v.addAs(task, upload, f.Name)
	}
	if !f.Editable {
		return fmt.Errorf("this task may read %s, but not change it", f.Name)
	}
	// The engine adds files only at the top, so this one is saved as an editor would, once earlier edits are put aside.
	if _, err := v.engine.Restore(task.ID, f.Name); err != nil {
		return err
	}
	content, err := os.Open(upload)
	if err != nil {
		return err
	}
	defer content.Close()
	target := filepath.Join(task.Folder, filepath.FromSlash(f.Name))
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(target, content, 0o600)
}

// unstaged makes an error call an upload by its name, and not by where it lies.
func unstaged(err error, upload string) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), upload, filepath.Base(upload)))
}
