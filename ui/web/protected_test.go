package web

import "testing"

func TestAProtectedTaskIsNotOpenedFromABrowser(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(`
name: Payslip
roles: {worker: starter}
activities:
  read: {by: worker, title: Read your payslip, protect: true, next: end}`, "pay.txt", "52,000")
	b := ann.opensTab()
	b.starts("Read your payslip")
	b.sees("opens only after a face check", "in the desktop app or on the command line")
	if task := must(ann.Task(ann.firstTask())); task.Folder != "" {
		t.Errorf("the task has been unpacked in %s", task.Folder)
	}
}
