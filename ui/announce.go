package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

// How much notifications say.
const (
	announcesTitles = iota
	announcesCounts
	announcesNothing
)

const (
	announcesKey = "notifications"
	// announceGap is the least time between two notifications. What happens in it is told in one.
	announceGap = time.Minute
)

// newsKind is a kind of news, the most pressing first.
type newsKind int

const (
	troubleNews newsKind = iota
	overdueNews
	lateThreadNews
	taskNews
	noticeNews
	newsKinds
)

type newsKey struct {
	kind newsKind
	id   string
}

// news is something to tell, once.
type news struct {
	newsKey
	title, text string
	where       func(*desk)
}

// announcer tells someone who is not looking at the window what has changed in it.
type announcer struct {
	told map[newsKey]bool
	// next is the earliest time for another notification. waiting says that a timer runs until then.
	next    time.Time
	waiting bool
	// late holds the person's threads that are past a deadline, as of checked.
	late    []lwe.OverviewRow
	checked time.Time
}

// checkLateness looks for late threads once a minute, since that takes longer than the rest of a refresh.
func (d *desk) checkLateness() {
	const most = 50
	n, now := &d.announcer, d.engine.Now()
	if now.Sub(n.checked).Abs() < announceGap-time.Second {
		return
	}
	first := n.checked.IsZero()
	n.checked = now
	fetch(d.ctx, d.app, func() (lwe.Overview, error) {
		return d.engine.Overview(d.ctx, lwe.Query{Mine: true, Late: true, Sort: lwe.DueColumn, Reverse: true, Limit: most})
	}, func(found lwe.Overview, _ error) { // The status line tells of data that cannot be read.
		n.late = found.Rows
		d.tell(first)
	})
}

func isOverdue(t lwe.Task, now time.Time) bool {
	return !t.Paused && !t.Due.IsZero() && t.Due.Before(now)
}

func taskName(t lwe.Task) string { return joined(titled(t.Title, t.Item), t.ThreadTitle) }

// mailIsStuck leaves out being offline, which passes by itself.
func (d *desk) mailIsStuck() bool { return d.connection.Problem != "" && !d.connection.Offline }

// untold returns the news that the person has had no word of.
func (d *desk) untold() (all []news) {
	now := d.engine.Now()
	add := func(kind newsKind, id string, where func(*desk), words func() (title, text string)) {
		if n := (news{newsKey: newsKey{kind, id}, where: where}); !d.announcer.told[n.newsKey] {
			n.title, n.text = words()
			all = append(all, n)
		}
	}
	for i := range d.tasks {
		t := &d.tasks[i]
		open := func(d *desk) { d.showTask(t.ID) }
		if isOverdue(*t, now) {
			add(overdueNews, t.ID, open, func() (string, string) { return lang.L("A task is overdue"), taskName(*t) })
		}
		if t.State == lwe.Ready && !t.Paused {
			add(taskNews, t.ID, open, func() (string, string) {
				return lang.L("New task"), joined(taskName(*t), dueStatus(t.Due, now).Text)
			})
		}
	}
	for _, t := range d.announcer.late {
		for _, open := range t.Open {
			if open.Task == "" && open.Waits == "" && !open.Due.IsZero() && open.Due.Before(now) {
				add(lateThreadNews, fmt.Sprint(t.ID, open.Due), func(d *desk) { d.showThread(t.ID) }, func() (string, string) {
					return lang.L("A thread of yours is late"), joined(t.Title, titled(open.Title, open.Item), open.Holder)
				})
				break
			}
		}
	}
	for _, r := range d.replies {
		add(taskNews, r.ID, func(d *desk) { d.showThread(r.Thread) }, func() (string, string) {
			return lang.L("A guest's reply needs your decision"), joined(r.Guest, r.ThreadTitle)
		})
	}
	for _, n := range d.notices {
		kind, title := noticeNews, lang.L("New notice")
		if n.Problem {
			kind, title = troubleNews, lang.L("Something needs your attention")
		}
		add(kind, strconv.FormatInt(n.ID, 10), func(d *desk) { d.show(noticesPage) },
			func() (string, string) { return title, advice(n.Text) })
	}
	if d.mailIsStuck() { // Once a day, however often it comes and goes.
		add(troubleNews, now.Format(time.DateOnly), nil,
			func() (string, string) { return lang.L("Mail is not getting through"), advice(d.connection.Problem) })
	}
	return all
}

// announce follows every look at the engine.
func (d *desk) announce() {
	d.tell(d.announcer.told == nil)
	d.checkLateness()
}

// tell sends a notification if one is due. At its first look, a window that is open speaks for itself.
func (d *desk) tell(first bool) {
	a, n, now := d.app, &d.announcer, d.engine.Now()
	mode, all := a.fyne.Preferences().Int(announcesKey), d.untold()
	seen := !a.hidden && (a.inFront || first)
	if n.told == nil {
		n.told = map[newsKey]bool{}
	}
	switch {
	case len(all) == 0 || seen || mode == announcesNothing:
	case d.connection.Busy: // More may be on its way.
		return
	case now.Before(n.next):
		if !n.waiting {
			n.waiting = true
			a.after(d.ctx, n.next.Sub(now), func() {
				n.waiting = false
				d.refresh()
			})
		}
		return
	default:
		n.next = now.Add(announceGap)
		one := digest(all)
		if mode == announcesCounts {
			one.text = lang.L("Open LWE to see more.")
		}
		a.notify(one.title, one.text, one.where)
	}
	for _, item := range all {
		n.told[item.newsKey] = true
	}
}

// digest makes one piece of news of any number.
func digest(all []news) news {
	const mostLines, mostLetters = 3, 200
	if len(all) == 1 {
		all[0].text = kit.Clipped(all[0].text, mostLetters)
		return all[0]
	}
	formats := [newsKinds]string{
		troubleNews: lang.L("Problems: %d"), overdueNews: lang.L("Overdue: %d"), lateThreadNews: lang.L("Late threads: %d"),
		taskNews: lang.L("New tasks: %d"), noticeNews: lang.L("Notices: %d"),
	}
	var one news
	var counts, lines []string
	for kind, format := range formats {
		of := filter(all, func(n news) bool { return n.kind == newsKind(kind) })
		if len(of) == 0 {
			continue
		}
		if counts = append(counts, fmt.Sprintf(format, len(of))); len(counts) == 1 {
			one.where = of[0].where
		}
		for _, n := range of[:min(len(of), mostLines-len(lines))] {
			lines = append(lines, kit.Clipped(n.text, mostLetters/2))
		}
	}
	if more := len(all) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf(lang.L("and %d more"), more))
	}
	one.title, one.text = joined(counts...), strings.Join(lines, "\n")
	return one
}
