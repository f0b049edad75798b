package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"example.org/lwe/lwe"
)

func (v *visit) todo() error {
	order := lwe.Order(cmp.Or(v.r.URL.Query().Get("sort"), string(lwe.ByUrgency)))
	tasks, err := v.engine.Todo(order)
	if err != nil {
		return err
	}
	replies, err := v.engine.Replies()
	if err != nil {
		return err
	}
	page := struct {
		frame
		Replies []lwe.Reply
		List    []lwe.Task
		Order   lwe.Order
		Orders  []lwe.Order
	}{v.frame("To do", "todo"), replies, tasks, order, []lwe.Order{lwe.ByUrgency, lwe.ByArrival, lwe.ByThread}}
	page.Watch = true
	return render(v.w, http.StatusOK, "todo", page)
}

const threadsOnPage = 100

func (v *visit) threads() error {
	from, _ := strconv.Atoi(v.r.URL.Query().Get("from")) // anything else is the first page
	from = max(from, 0)
	table, err := v.engine.Overview(v.r.Context(), lwe.Query{Offset: from, Limit: threadsOnPage})
	if err != nil {
		return err
	}
	page := struct {
		frame
		List  []lwe.Thread
		Older int
	}{frame: v.frame("Threads", "threads")}
	for _, row := range table.Rows {
		page.List = append(page.List, row.Thread)
	}
	if page.Watch = true; table.Total-from > threadsOnPage {
		page.Older = from + threadsOnPage
	}
	return render(v.w, http.StatusOK, "threads", page)
}

func (v *visit) thread() error {
	status, err := v.engine.Status(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	replies, err := v.engine.Replies()
	if err != nil {
		return err
	}
	replies = slices.DeleteFunc(replies, func(r lwe.Reply) bool { return r.Thread != status.ID })
	page := struct {
		frame
		Status  lwe.Status
		Replies []lwe.Reply
		Details []section
	}{v.frame(status.Title, "threads"), status, replies, shownFields(status.Entries)}
	page.Watch = len(replies) == 0 // or it would take away what is being typed
	return render(v.w, http.StatusOK, "thread", page)
}

func (v *visit) notices() error {
	notices, err := v.engine.Notices()
	if err != nil {
		return err
	}
	return render(v.w, http.StatusOK, "notices", struct {
		frame
		List []lwe.Notice
	}{v.frame("Notices", "notices"), notices})
}

func (v *visit) dismiss() error {
	id, err := strconv.ParseInt(v.posted.text["notice"], 10, 64)
	if err == nil {
		err = v.engine.Dismiss(id)
	}
	v.complain(err)
	return v.goTo("/notices")
}

func (v *visit) sync() error {
	v.engine.Wake()
	v.say("LWE is looking for new mail.")
	return v.goTo("/")
}
