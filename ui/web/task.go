package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// taskPage is the activity page.
type taskPage struct {
	frame
	Task    lwe.TaskPage
	Details []section
	// Editable says that there is a field to fill in. Insist says that an outcome was chosen, and that Faults keep the
	// task from being completed.
	Editable, Insist bool
	Faults           []fault
	Roles            []roleBox
	Contacts         []string
	Routes           []route
}

// fault is something to mend, and the id of its place on the page.
type fault struct{ Place, Text string }

type roleBox struct {
	patterns.Role
	Text string
}

// route is what an outcome would do, or why that cannot be said yet.
type route struct {
	Outcome  string
	Handover lwe.Handover
	Problem  string
	// Main is the outcome that the task's service suggests, or else the first.
	Main bool
}

func taskURL(task lwe.TaskPage) string { return "/task/" + task.ID }

func (v *visit) task() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	if busy := v.running(); busy != nil && busy.task == task.ID {
		return v.goTo("/run")
	}
	page := taskPage{Task: task, Details: shownFields(task.Entries), Routes: v.previewAll(task)}
	if task.State == lwe.Started {
		query := v.r.URL.Query()
		f := form{task: task, insist: query.Has("check"), grow: query.Get("grow")}
		if f.insist || len(task.Draft.Fields) > 0 {
			if f.problems, err = v.problems(task); err != nil {
				return err
			}
		}
		page.Details, page.Insist = sections(task.Entries, f.entry), f.insist
		page.Editable, page.Faults = slices.ContainsFunc(task.Entries, isEdited), faults(page.Details, task.Files)
		page.Roles, page.Contacts = roleBoxes(task), v.contacts()
	}
	page.frame = v.frame(titled(task.Title, task.Item), "todo")
	page.Watch = task.State != lwe.Started
	return render(v.w, http.StatusOK, "task", page)
}

// problems returns what is wrong with each field of a started task.
func (v *visit) problems(task lwe.TaskPage) (map[string]string, error) {
	checked, err := v.engine.Form(task.ID)
	if err != nil {
		return nil, err
	}
	addFileProblems(task, checked.Problems)
	return checked.Problems, nil
}

func faults(details []section, files []lwe.File) (all []fault) {
	for _, s := range details {
		for _, in := range s.Inputs {
			if in.Problem != "" {
				all = append(all, fault{in.Name, in.Problem})
			}
		}
	}
	for _, f := range files {
		if len(f.Clash)+len(f.Clashes) > 0 {
			all = append(all, fault{"files", f.Name + " was changed in more than one way; keep one version"})
		} else if f.Problem != "" {
			all = append(all, fault{"files", advice(f.Problem)})
		}
	}
	return all
}

func roleBoxes(task lwe.TaskPage) (boxes []roleBox) {
	for _, role := range task.Roles {
		named, drafted := task.Draft.Roles[role.Name]
		if !drafted {
			named = role.People
		}
		boxes = append(boxes, roleBox{role, strings.Join(named, ", ")})
	}
	return boxes
}

// contacts returns addresses to suggest.
func (v *visit) contacts() (addresses []string) {
	known, _ := v.engine.Contacts() // without them, the person types
	for _, contact := range known {
		addresses = append(addresses, contact.Address)
	}
	return addresses
}

func (v *visit) previewAll(task lwe.TaskPage) (routes []route) {
	if task.State != lwe.Started && task.State != lwe.Ready {
		return nil
	}
	outcomes := task.Outcomes
	if len(outcomes) == 0 {
		outcomes = []string{""}
	}
	for i, outcome := range outcomes {
		r := route{Outcome: outcome, Main: outcome == task.Suggested || task.Suggested == "" && i == 0}
		var err error
		if r.Handover, err = v.engine.Preview(task.ID, lwe.Input{Outcome: outcome}); err != nil {
			r.Problem = advice(err.Error())
		}
		routes = append(routes, r)
	}
	return routes
}

// work takes the activity page's one form. Whichever button was pressed, it first saves what was typed and chosen.
func (v *visit) work() error {
	task, err := v.engine.Task(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	verb, rest := v.posted.pressed()
	if _, hasForm := v.posted.text["comment"]; hasForm {
		in := v.posted.draft(task)
		fine := !v.complain(v.fill(task, in.Fields))
		if _, err := v.engine.Save(task.ID, in); err != nil {
			return err
		}
		v.keepUploads(task, in)
		if fine = v.takeUploads(task) && fine; !fine {
			return v.goTo(taskURL(task))
		}
	}
	switch verb {
	case "start":
		return v.start(task)
	case "finish":
		return v.goTo(taskURL(task) + "/send?outcome=" + url.QueryEscape(rest))
	case "ask", "pass":
		return v.goTo(taskURL(task) + "/" + verb)
	case "grow":
		return v.goTo(taskURL(task) + "?grow=" + url.QueryEscape(rest))
	case "drop":
		return v.goTo(taskURL(task) + "#" + url.PathEscape(rest[:max(strings.LastIndex(rest, "/"), 0)]))
	case "prefer":
		_, name, _ := strings.Cut(rest, " ")
		return v.goTo(taskURL(task) + "#" + url.PathEscape(name))
	case "check":
		return v.goTo(taskURL(task) + "?check")
	}
	if !v.complain(v.act(task, verb, rest)) && verb == "keep-at" { // there may be many more
		return v.goTo(taskURL(task) + "#files")
	}
	return v.goTo(taskURL(task))
}

func (v *visit) start(task lwe.TaskPage) error {
	return v.attend(task, func(ctx context.Context) (string, error) {
		started, err := v.engine.Start(ctx, task.ID)
		if started.Announce {
			v.engine.Wake()
		}
		return taskURL(task), err
	})
}

func (v *visit) act(task lwe.TaskPage, verb, rest string) (err error) {
	ctx, said := v.r.Context(), ""
	switch verb {
	case "allow":
		said, err = "Your answer is saved.", v.engine.Allow(task.ID, strings.Fields(rest)...)
	case "deny":
		said, err = "Your answer is saved.", v.engine.Deny(task.ID, strings.Fields(rest)...)
	case "claim":
		said, err = "Claimed: "+task.Title, v.engine.Claim(ctx, task.ID)
	case "release":
		said, err = "Released: "+task.Title, v.engine.Release(ctx, task.ID)
	case "take-back":
		_, err = v.engine.TakeBack(ctx, task.ID)
	case "save":
		said = "Your draft is saved."
	case "remove":
		said, err = "Removed "+rest, v.engine.RemoveFile(task.ID, rest)
	case "restore":
		var kept string
		if kept, err = v.engine.Restore(task.ID, rest); kept != "" {
			kept = " Your own version is kept on the computer, as " + kept
		}
		said = rest + " is back as it was." + kept
	case "keep-at":
		said, err = v.keepAt(task, rest)
	case "keep":
		index, name, _ := strings.Cut(rest, " ")
		var version lwe.FileVersion
		if version, err = versionOf(task, name, index); err == nil {
			said, err = fmt.Sprintf("Kept the version of %s from %s", name, version.By), v.engine.Keep(task.ID, name, version.By)
		}
	}
	if err == nil && said != "" {
		v.say(said)
	}
	return err
}

// fill enters the fields of an uploaded file of JSON or XML.
func (v *visit) fill(task lwe.TaskPage, into map[string]string) error {
	for _, file := range v.posted.files["fill"] {
		fields, skipped, err := v.engine.ReadFields(task.ID, file)
		if err != nil {
			return unstaged(err, file)
		}
		for name, text := range fields {
			i := slices.IndexFunc(task.Entries, func(e patterns.Entry) bool { return e.Name == name })
			if i < 0 || task.Entries[i].Field.HoldsFiles() { // only the form chooses files
				skipped = append(skipped, name)
				delete(fields, name)
			} else {
				into[name] = text
			}
		}
		if v.say("Fields filled in: " + strconv.Itoa(len(fields))); len(skipped) > 0 {
			v.say("These were left out, as they cannot be filled in here: " + strings.Join(skipped, ", "))
		}
	}
	return nil
}
