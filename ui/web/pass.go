package web

import (
	"errors"
	"net/http"
	"slices"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/people"
)

// pass is the page on which the holder delegates a task or sends it back. After a refusal it holds what was typed.
func (v *visit) pass() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	controls, err := v.engine.TaskControls(task.ID)
	if err != nil {
		return err
	}
	typed := map[string]string{}
	if v.r.Method == http.MethodPost {
		typed = v.posted.text
	}
	f := v.frame("Delegate or send back", "todo")
	other := slices.IndexFunc(controls.Earlier, func(e lwe.Earlier) bool { return !slices.Contains(f.Addresses, e.Holder) })
	if typed["back"] == "" && other >= 0 {
		typed["back"] = controls.Earlier[other].Step
	}
	return render(v.w, http.StatusOK, "pass", struct {
		frame
		Task     lwe.TaskPage
		Earlier  []lwe.Earlier
		Contacts []string
		Typed    map[string]string
	}{f, task, controls.Earlier, v.contacts(), typed})
}

func (v *visit) passOn() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	ctx, text, said := v.r.Context(), v.posted.text, "Delegated: "
	verb, _ := v.posted.pressed()
	switch to := people.Addresses(text["to"]); {
	case verb == "send-back":
		said, err = "Sent back: ", v.engine.SendBack(ctx, task.ID, text["back"], text["change"])
	case len(to) != 1:
		err = errors.New("name one person, by their mail address")
	default:
		err = v.engine.Delegate(ctx, task.ID, to[0], text["reason"])
	}
	if v.complain(err) {
		return v.pass()
	}
	v.keepUploads(task, lwe.Input{})
	v.say(said + titled(task.Title, task.Item))
	return v.goTo("/")
}
