package desk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
)

// AddFile copies a file into a started task's folder. One of that name is replaced, and kept if it had been edited.
func (d *Desk) AddFile(id, source string) error {
	return d.withFolder(id, func(job *Job) error {
		name := docpkg.CleanFileName(filepath.Base(source))
		if i := slices.IndexFunc(job.Work.Files, func(f store.WorkFile) bool {
			return docpkg.FoldFileName(f.Name) == docpkg.FoldFileName(name)
		}); i >= 0 {
			name = job.Work.Files[i].Name
		}
		info, err := checkSource(job.Sheet, name, source)
		if err != nil {
			return err
		}
		if there, err := os.Stat(d.Space.Path(job.Work, name)); err == nil && os.SameFile(info, there) {
			return nil
		}
		content, err := d.copyIn(source)
		if err != nil {
			return err
		}
		_, err = d.replace(job, name, content, true)
		return err
	})
}

func (d *Desk) replace(job *Job, disk string, content store.Content, editable bool) (kept string, err error) {
	if kept, err = d.Space.Displace(job.Work, disk); err != nil {
		return "", err
	}
	return kept, d.Space.Put(job.Work, disk, content, editable)
}

// withFile finds a file of a started task by its name in the document or in the folder.
func (d *Desk) withFile(id, name string, work func(*Job, workspace.File) error) error {
	return d.withFolder(id, func(job *Job) error {
		files, err := d.Files(job, false)
		if err != nil {
			return err
		}
		var names []string
		for _, byDisk := range []bool{true, false} {
			for _, file := range files {
				if byDisk && file.Disk == filepath.ToSlash(name) || !byDisk && file.Name == name {
					return work(job, file)
				} else if byDisk {
					names = append(names, file.Disk)
				}
			}
		}
		return fmt.Errorf("the task has no file %q; it has: %s", name, strings.Join(names, ", "))
	})
}

// RemoveFile takes a file out of a started task's folder.
func (d *Desk) RemoveFile(id, name string) error {
	return d.withFile(id, name, func(job *Job, file workspace.File) error {
		if !job.Sheet.MayWrite(file.Name) && file.Change() != "added" {
			return fmt.Errorf("this task may read %s, but not remove it", file.Name)
		}
		return d.settle(job, file, store.Content{})
	})
}

// Restore puts a file back as it was when the task started, and returns where what it displaced is kept.
func (d *Desk) Restore(id, name string) (kept string, err error) {
	err = d.withFile(id, name, func(job *Job, file workspace.File) error {
		for _, rival := range file.Rivals {
			if rival.Disk != "" {
				if _, err := d.replace(job, rival.Disk, rival.Content, false); err != nil {
					return err
				}
			}
		}
		kept, err = d.replace(job, file.Disk, file.Content, job.Sheet.MayWrite(file.Name))
		return err
	})
	return kept, err
}

// Keep settles a clash with one person's version. In a file that was merged but for some places, it takes theirs in those.
func (d *Desk) Keep(id, name, by string) error {
	return d.withFile(id, name, func(job *Job, file workspace.File) error {
		if file.Merging != nil {
			return d.keepAll(job, file, strings.TrimSpace(by))
		}
		var people []string
		for _, rival := range file.Rivals {
			if strings.EqualFold(rival.By, strings.TrimSpace(by)) {
				return d.settle(job, file, rival.Content)
			}
			people = append(people, rival.By)
		}
		if people == nil {
			return fmt.Errorf("%s has no clash to settle", file.Name)
		}
		return fmt.Errorf("%s has no version from %s; choose from: %s", file.Name, by, strings.Join(people, ", "))
	})
}

// settle gives a file its content, or none. Without content, its rivals have to go too for that to count.
func (d *Desk) settle(job *Job, file workspace.File, content store.Content) error {
	for _, rival := range file.Rivals {
		if rival.Disk != "" && content.Sum == "" {
			if _, err := d.Space.Displace(job.Work, rival.Disk); err != nil {
				return err
			}
		}
	}
	_, err := d.replace(job, file.Disk, content, true)
	return err
}
