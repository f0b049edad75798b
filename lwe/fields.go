package lwe

import (
	"fmt"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/fieldfile"
	"example.org/lwe/internal/home"
)

// ReadFields turns a file of JSON or XML into [Input.Fields] for one of the person's tasks. It leaves out, and names
// in skipped, the fields that the task may not edit and those that name files. A name that is no field is an error.
func (e *Engine) ReadFields(task, file string) (fields map[string]string, skipped []string, err error) {
	form, err := home.Read(e.home, func(tx *home.Tx) (fieldfile.Form, error) {
		job, err := desk.Load(tx, task)
		if err != nil {
			return fieldfile.Form{}, err
		}
		return fieldfile.Form{
			Path: tx.Thread(job.Line.Thread).Path(), Entries: job.Sheet.Entries(), Item: job.Task.Item,
		}, nil
	})
	if err != nil {
		return nil, nil, err
	}
	return readFields(form, file)
}

// ReadFields is [Engine.ReadFields] for a thread that is about to start.
func (p *Path) ReadFields(file string) (fields map[string]string, skipped []string, err error) {
	return readFields(fieldfile.Form{Path: p.source.path, Entries: p.source.path.Begin("").Entries()}, file)
}

func readFields(form fieldfile.Form, file string) (fields map[string]string, skipped []string, err error) {
	f, err := openToRead(file)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	if fields, skipped, err = form.Read(f); err != nil {
		return nil, nil, fmt.Errorf("nothing was filled in from %s: %w", file, err)
	}
	return fields, skipped, nil
}
