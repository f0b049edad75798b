package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// The tabs of a player's page.
const taskTab, mailTab, threadTab = 0, 1, 2

// playerPage is what one player of a practice has before them. Its tabs are the app's own pages, on a desk of theirs.
type playerPage struct {
	plain
	stage *stage
	part  part
	// desk has no sidebar, and no pages but this one.
	desk       *desk
	tabs       *kit.Switch
	head, body *kit.Slot
	tab        int
	// shown is the tab's page, made for the state that made says.
	shown page
	made  string
}

func newPlayerPage(s *stage, p part) *playerPage {
	v := &playerPage{stage: s, part: p, head: kit.NewSlot(), body: kit.NewSlot(), shown: &plain{}}
	v.desk = &desk{
		app: s.desk.app, person: Person{Name: p.Name, Address: p.Address, Engine: p.Engine}, engine: p.Engine,
		player: v, reload: s.refresh,
	}
	v.desk.accounts = []lwe.Account{{Address: p.Address}}
	v.desk.ctx, v.desk.stop = context.WithCancel(s.ctx)
	v.desk.pages = map[pageID]page{facesPage: newFaces(v.desk)}
	if v.tabs = kit.NewSwitch(taskTab, v.turnTo, lang.L("Task"), lang.L("Mail"), lang.L("Thread")); p.Engine == nil {
		v.tab = mailTab
	}
	v.object = kit.Column(0, kit.Inset(8, 16, 8, 24, kit.Fill(look.Surface), kit.Row(8, kit.Grow(v.head.Box), when(p.Engine != nil, v.tabs))),
		kit.Rule(), kit.Grow(v.body.Box))
	return v
}

func (v *playerPage) turnTo(tab int) {
	v.tab = tab
	v.tabs.Choose(tab)
	v.refresh()
	v.desk.app.settle()
}

func (v *playerPage) refresh() {
	s, d := v.stage, v.desk
	if p, ok := s.item(s.key(v.part)); ok {
		v.part = p
	}
	p := v.part
	d.tasks, d.replies, d.notices, d.known = p.Tasks, p.Replies, p.Notices, nil
	for _, seat := range s.scene.Seats {
		d.known = append(d.known, lwe.Contact{Address: seat.Address})
	}
	mails := fmt.Sprintf(lang.L("Mails: %d"), len(s.scene.Inbox(p.Address)))
	v.head.Show(mails, func() kit.Object {
		return personLine(p.Address, fmt.Sprintf(lang.L("You play %s"), p.Name), joined(mails, p.Address))
	})
	if state := fmt.Sprint(v.tab, p.Knows, len(p.Replies) > 0); state != v.made {
		v.shown.close()
		v.shown, v.made = v.open(), state
		v.body.Set(v.shown.content())
	}
	v.shown.refresh()
}

func (v *playerPage) open() page {
	p, d := v.part, v.desk
	switch {
	case v.tab == mailTab:
		return newPlayerMail(v)
	case v.tab == threadTab && p.Knows:
		return newThreadView(d, v.stage.scene.Status.Thread)
	case v.tab == threadTab:
		return &plain{object: kit.Empty(look.Threads, lang.L("Nothing has reached them yet"),
			lang.L("People see a thread once the document, or a note about it, has come to them."))}
	case len(p.Replies) > 0:
		return newLive(lang.L("A reply needs your word"), func(slot *kit.Slot) {
			slot.Show(d.replies, func() kit.Object { return d.replyCards(d.replies) })
		})
	case p.task.ID != "":
		return newActivity(d, p.task)
	}
	return newLive("", func(slot *kit.Slot) {
		scene := v.stage.scene
		slot.Show([]any{scene.Status.Thread, scene.Next.IsZero(), v.stage.waiting}, v.idle)
	})
}

// idle says how the practice goes on, for a player without a task.
func (v *playerPage) idle() kit.Object {
	s := v.stage
	status, history := s.scene.Status, button(lang.L("See the thread"), v.showThread)
	next := slices.IndexFunc(s.items, part.workable)
	switch {
	case status.State == patterns.Finished || status.State == patterns.Cancelled:
		return kit.Empty(look.Done, threadStatus(status.Thread).Text,
			lang.L("The thread has ended. Read what each person was sent, or try another way through the path."),
			kit.NewButton(kit.Primary, "", lang.L("Try again"), s.begin), history)
	case next >= 0:
		return kit.Empty(look.Tray, fmt.Sprintf(lang.L("%s has nothing to do now"), v.part.Name),
			lang.L("Mail shows what they were sent, and Thread what they know."),
			button(fmt.Sprintf(lang.L("Play %s"), s.items[next].Name), func() { s.playFirst(part.workable) }))
	case status.State != patterns.Running:
		return kit.Empty(look.Alert, threadStatus(status.Thread).Text,
			fmt.Sprintf(lang.L("Its owner, %s, decides under Thread how it goes on."), s.scene.Name(status.Owner)), history)
	}
	return kit.Empty(look.Clock, lang.L("Nobody can act now"),
		lang.L("The thread waits for a time or a signal. Those who may raise a signal do so under Thread."),
		when(!s.scene.Next.IsZero(), button(lang.L("Wait for the next timer"), s.waitForNext)), history)
}

func (v *playerPage) showThread() { v.turnTo(threadTab) }

func (v *playerPage) showTask(id string) {
	v.turnTo(taskTab)
	v.stage.playFirst(func(p part) bool { return p.Address == v.part.Address && p.task.ID == id })
}

// cast fills in, during a practice, the roles that nobody has yet.
func (d *desk) cast(roles []patterns.Role) []patterns.Role {
	if d.player == nil {
		return roles
	}
	return d.player.stage.session.Cast(roles)
}

func (v *playerPage) title() string            { return joined(v.part.Name, v.shown.title()) }
func (v *playerPage) edit()                    { v.shown.edit() }
func (v *playerPage) proceed()                 { v.shown.proceed() }
func (v *playerPage) drop(paths []string) bool { return v.shown.drop(paths) }

func (v *playerPage) close() {
	v.shown.close()
	v.desk.stop()
}
