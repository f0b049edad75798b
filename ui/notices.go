package ui

import (
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// notices shows what the person should know, until they dismiss it.
type notices struct {
	plain
	desk *desk
	slot *kit.Slot
}

func newNotices(d *desk) *notices {
	n := &notices{desk: d, slot: kit.NewSlot()}
	n.name = lang.L("Notices")
	n.object = sheet(n.slot.Box)
	return n
}

func (n *notices) refresh() {
	all := n.desk.notices
	n.slot.Show(all, func() kit.Object {
		if len(all) == 0 {
			return kit.Column(80, kit.Para(n.name, kit.Title), kit.Empty(look.Bell, lang.L("No notices"),
				lang.L("Mail that bounced, a key that changed and anything else that you should know appears here.")))
		}
		return kit.Column(14,
			kit.Row(8, kit.Line(n.name, kit.Title),
				link(look.Tick, lang.L("Dismiss all"), func() { n.dismiss(all...) })),
			kit.Each(8, all, n.card))
	})
}

func (n *notices) dismiss(which ...lwe.Notice) {
	var ids []int64
	for _, notice := range which {
		ids = append(ids, notice.ID)
	}
	n.desk.do("", func() error { return n.desk.engine.Dismiss(ids...) })
}

func (n *notices) card(notice lwe.Notice) kit.Object {
	d := n.desk
	badge := kit.Badge(look.Info, look.Accent, 32)
	if notice.Problem {
		badge = kit.Badge(look.Alert, look.Bad, 32)
	}
	return kit.Card(kit.Row(12, badge,
		kit.Grow(kit.Column(2, kit.Prose(advice(notice.Text), kit.Body), kit.Line(moment(notice.At), kit.Small))),
		when(notice.Thread != "", link("", lang.L("Open thread"), func() { d.showThread(notice.Thread) })),
		when(notice.Contact != "", link("", lang.L("Open contact"), func() {
			d.contacts.seek(notice.Contact)
			d.show(contactsPage)
		})),
		kit.NewButton(kit.Tool, look.Cross, lang.L("Dismiss"), func() { n.dismiss(notice) })))
}
