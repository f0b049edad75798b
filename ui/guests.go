package ui

import (
	"fmt"
	"io"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// replyCards shows the guests' replies that wait for their witness, each with a button for every outcome.
func (d *desk) replyCards(replies []lwe.Reply) kit.Object {
	return kit.Each(14, replies, func(r lwe.Reply) kit.Object {
		var buttons []kit.Object
		for _, outcome := range r.Outcomes {
			buttons = append(buttons, button(fmt.Sprintf(lang.L("Record “%s”"), spoken(outcome)), func() {
				d.do(recorded(r, outcome), func() error { return d.engine.Settle(r.ID, lwe.Input{Outcome: outcome}) })
			}))
		}
		buttons = append(buttons,
			when(len(r.Entries) > 0, link("", lang.L("Correct the fields…"), func() { d.correctReply(r) })),
			link("", lang.L("Ask again…"), func() { d.askAgain(r) }),
			link("", lang.L("Ignore"), func() {
				d.do(fmt.Sprintf(lang.L("The task stays with %s"), r.Guest), func() error { return d.engine.IgnoreReply(r.ID) })
			}))
		return kit.Section(lang.L("A reply needs your word"), nil,
			personLine(r.From, r.From, joined(r.Title, r.ThreadTitle, moment(r.Arrived)), kit.Chip(dkimStatus(r.DKIM))),
			when(r.Text != "", kit.Well(kit.Prose(r.Text, kit.Body))),
			when(len(r.Files) > 0, kit.Note(look.File, look.Muted, strings.Join(r.Files, ", "))),
			kit.Note(look.Alert, look.Warn.Ink(), advice(fmt.Sprintf(lang.L("Not recorded, because %s."), r.Doubt))),
			kit.Flow(8, buttons...))
	})
}

func recorded(r lwe.Reply, outcome string) string {
	return fmt.Sprintf(lang.L("Recorded for %s: %s"), r.Guest, spoken(outcome))
}

func (d *desk) correctReply(r lwe.Reply) {
	outcome := r.Suggested
	outcomes := kit.NewChooser(lang.L("Choose"), r.Outcomes, func(chosen string) { outcome = chosen })
	outcomes.Selected = outcome
	body := []kit.Object{kit.Well(kit.Excerpt(r.Text, kit.Body, 8)), kit.Field(lang.L("Outcome"), outcomes.Outlined())}
	boxes := map[string]*kit.Entry{}
	for _, entry := range r.Entries {
		box := kit.NewEntry(entry.Value.String())
		box.Text, boxes[entry.Name] = r.Fields[entry.Name], box
		body = append(body, kit.Field(joined(entry.Group, entry.Label), box))
	}
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("What does %s mean?"), r.From), verb: lang.L("Record"), body: body,
		prepare: func() func() error {
			in := lwe.Input{Outcome: outcome, Fields: map[string]string{}}
			for name, box := range boxes {
				if box.Text != r.Fields[name] {
					in.Fields[name] = box.Text
				}
			}
			return func() error { return d.engine.Settle(r.ID, in) }
		},
		done: d.saying(fmt.Sprintf(lang.L("Recorded for %s"), r.Guest)),
	})
}

func (d *desk) askAgain(r lwe.Reply) {
	message := kit.NewTextArea(lang.L("If you leave this empty, LWE asks for a clear answer"))
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Ask %s again?"), r.Guest), verb: lang.L("Send the letter"),
		body: []kit.Object{kit.Para(lang.L("They get the same letter once more, with your words at the top."), kit.Body),
			kit.Field(lang.L("Your words"), message)},
		prepare: func() func() error {
			text := message.Text
			return func() error { return d.engine.AskAgain(r.ID, text) }
		},
		done: d.saying(fmt.Sprintf(lang.L("%s is asked again"), r.Guest)),
	})
}

func dkimStatus(result string) kit.Status {
	switch result {
	case "":
		return kit.Status{}
	case "pass":
		return kit.Status{Text: lang.L("DKIM: their domain signed it"), Tone: look.Good}
	case "fail":
		return kit.Status{Text: lang.L("DKIM: the signature fails"), Tone: look.Bad}
	case "none":
		return kit.Status{Text: lang.L("DKIM: not signed"), Tone: look.Neutral}
	case "unaligned":
		return kit.Status{Text: lang.L("DKIM: another domain signed it"), Tone: look.Warn}
	}
	return kit.Status{Text: lang.L("DKIM: not checked"), Tone: look.Warn}
}

// witnessed says who vouches for a guest's step, and offers their reply to those who have it.
func (d *desk) witnessed(thread string, s lwe.Step) kit.Object {
	if s.Witness == "" {
		return nil
	}
	about := lang.L("By plain reply, recorded by %s")
	if s.DKIM == "" {
		about = lang.L("Done for this guest by %s")
	}
	return kit.Flow(8, kit.Label(fmt.Sprintf(about, d.who(s.Witness)), kit.Small), kit.Chip(dkimStatus(s.DKIM)),
		when(s.Evidence && thread != "", link(look.Letter, lang.L("Save the reply…"), func() {
			d.app.saveAs("Reply from "+s.By+".eml", func(w io.Writer) error { return d.engine.SaveEvidence(thread, s.ID, w) })
		})))
}

// replyBanner leads from the to-do list to the oldest reply that waits.
func (d *desk) replyBanner() kit.Object {
	if len(d.replies) == 0 {
		return nil
	}
	first := d.replies[0]
	text := fmt.Sprintf(lang.L("A reply from %s needs your word."), first.From)
	if len(d.replies) > 1 {
		text = fmt.Sprintf(lang.L("%d replies from guests need your word."), len(d.replies))
	}
	return kit.Banner(look.Warn, text, kit.Flow(0, button(lang.L("Read the reply"), func() { d.showThread(first.Thread) })))
}
