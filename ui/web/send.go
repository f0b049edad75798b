package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/people"
)

// decision is what the person is about to do with a task.
type decision struct {
	task lwe.TaskPage
	in   lwe.Input
	// unfit says that a field or a file has to be mended first.
	unfit bool
}

// decide reads the decision from the address of the page that confirms it.
func (v *visit) decide() (d decision, err error) {
	if d.task, err = v.engine.Task(v.r.PathValue("id")); err != nil {
		return d, err
	}
	problems, query := map[string]string{}, v.r.URL.Query()
	if query.Has("ask") { // whoever asks has yet to finish the form
		if d.in.Errands = d.task.Draft.Errands; len(d.in.Errands) == 0 {
			return d, errors.New("nobody is named to be asked; go back to the task, and choose “Ask someone first”")
		}
		addFileProblems(d.task, problems)
	} else {
		d.in.Outcome = query.Get("outcome")
		problems, err = v.problems(d.task)
	}
	d.unfit = len(problems) > 0 || len(faults(nil, d.task.Files)) > 0
	return d, err
}

// seen changes whenever anything does that the person is shown before they confirm.
func (d decision) seen() string {
	t := d.task
	shown, _ := json.Marshal(lwe.TaskPage{Fields: t.Fields, Files: t.Files, Warnings: t.Warnings, Changes: t.Changes})
	typed, _ := json.Marshal(t.Draft) // neither holds anything that JSON cannot
	return digest(string(shown), string(typed))
}

// review is the last word: who will get what.
func (v *visit) review() error {
	d, err := v.decide()
	if err != nil {
		return err
	}
	if d.unfit {
		return v.goTo(taskURL(d.task) + "?check")
	}
	planned, err := v.engine.Preview(d.task.ID, d.in)
	switch {
	case v.complain(err) && len(d.in.Errands) > 0:
		return v.goTo(taskURL(d.task) + "/ask")
	case err != nil:
		return v.goTo(taskURL(d.task))
	}
	title, verb := outcomeName(d.in.Outcome), "Finish"
	if len(d.in.Errands) > 0 {
		title = "Ask"
	}
	if len(planned.Letters) > 0 || slices.ContainsFunc(planned.Recipients, func(r lwe.Recipient) bool { return r.Protection != lwe.NoMail }) {
		title, verb = title+" and send", "Send"
	}
	return render(v.w, http.StatusOK, "review", struct {
		frame
		Task       lwe.TaskPage
		Handover   lwe.Handover
		Errands    []patterns.Errand
		Details    []section
		Verb, Seen string
	}{v.frame(title+"?", "todo"), d.task, planned, d.in.Errands, shownFields(d.task.Entries), verb, d.seen()})
}

func (v *visit) send() error {
	d, err := v.decide()
	if err != nil {
		return err
	}
	if d.unfit || v.posted.text["seen"] != d.seen() {
		v.complain(errors.New("nothing was sent, because the task has changed since you saw this page; look at it once more"))
		return v.goTo(taskURL(d.task) + "/send?" + v.r.URL.Query().Encode())
	}
	return v.attend(d.task, func(ctx context.Context) (string, error) {
		if _, err := v.engine.Done(ctx, d.task.ID, d.in); err != nil {
			return "", err
		}
		v.keepUploads(d.task, lwe.Input{})
		if len(d.in.Errands) > 0 {
			v.say("Asked: " + d.in.Errands[0].Holder)
		} else {
			v.say("Done: " + titled(d.task.Title, d.task.Item))
		}
		return "/", nil
	})
}

// ask is the page on which the holder names people to ask before they decide.
func (v *visit) ask() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	errands := task.Draft.Errands
	if len(errands) == 0 || v.r.URL.Query().Has("grow") {
		errands = append(errands, patterns.Errand{})
	}
	return render(v.w, http.StatusOK, "ask", struct {
		frame
		Task     lwe.TaskPage
		Errands  []patterns.Errand
		Contacts []string
	}{v.frame("Ask someone first", "todo"), task, errands, v.contacts()})
}

// saveErrands leaves out the rows in which nothing is typed. The engine judges the rest.
func (v *visit) saveErrands() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	in, text := task.Draft, v.posted.text
	in.Errands = nil
	verb, rest := v.posted.pressed()
	for i := 0; ; i++ {
		holder, onForm := text[fmt.Sprint("holder.", i)]
		if !onForm {
			break
		}
		errand := patterns.Errand{
			Holder: strings.Join(people.Addresses(holder), ", "), Title: text[fmt.Sprint("title.", i)],
			Instructions: text[fmt.Sprint("instructions.", i)], Edit: text[fmt.Sprint("edit.", i)] != "",
		}
		if errand.Holder+errand.Title+errand.Instructions != "" && (verb != "drop" || rest != strconv.Itoa(i)) {
			in.Errands = append(in.Errands, errand)
		}
	}
	if _, err := v.engine.Save(task.ID, in); err != nil {
		return err
	}
	switch {
	case verb == "grow":
		return v.goTo(taskURL(task) + "/ask?grow")
	case verb == "next" && len(in.Errands) > 0:
		return v.goTo(taskURL(task) + "/send?ask")
	case verb == "next":
		v.complain(errors.New("name someone to ask"))
	}
	return v.goTo(taskURL(task) + "/ask")
}
