package lwe

import (
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
)

// Form returns a task's fields with its draft applied, as [Engine.Save] does, and changes nothing.
func (e *Engine) Form(task string) (Form, error) {
	return home.Read(e.home, func(tx *home.Tx) (Form, error) {
		job, err := desk.Load(tx, task)
		if err != nil {
			return Form{}, err
		}
		problems := desk.Try(job.Sheet, job.Work.Draft)
		return Form{Entries: job.Sheet.Entries(), Problems: problems}, nil
	})
}
