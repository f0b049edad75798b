package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// contacts lists the people whose keys are known, and the addresses and domains that are trusted.
type contacts struct {
	browser[lwe.Contact]
	trusted []string
	reload  func()
}

func newContacts(d *desk) *contacts {
	c := &contacts{}
	c.key = func(contact lwe.Contact) string { return contact.Address }
	c.line = func(contact lwe.Contact) kit.Item {
		return kit.Item{Person: contact.Address, Title: contact.Address, Detail: keyDetail(contact),
			States: contactStates(contact)}
	}
	c.open = func(first lwe.Contact) page {
		return newLive(first.Address, func(slot *kit.Slot) {
			if contact, ok := c.item(first.Address); ok {
				slot.Show([]any{contact, c.trusted, len(c.items)}, func() kit.Object { return c.describe(contact) })
			}
		})
	}
	c.nothing = func() kit.Object { return nil }
	c.reload = reloader(d.ctx, d.app, always(d.engine.Trusted), c.loaded)
	c.build(d, lang.L("Contacts"), nil, kit.Flow(4,
		link(look.Send, lang.L("Invite…"), c.invite), link(look.Shield, lang.L("Trust…"), c.trust)))
	return c
}

func (c *contacts) refresh() { c.reload() }

func (c *contacts) loaded(trusted []string, err error) {
	if err != nil {
		c.failed(err)
		return
	}
	all := slices.Clone(c.desk.known)
	for _, who := range trusted {
		if !slices.ContainsFunc(all, func(contact lwe.Contact) bool { return contact.Address == who }) {
			all = append(all, lwe.Contact{Address: who, Trusted: true})
		}
	}
	c.trusted = trusted
	c.set(all)
}

func isDomain(c lwe.Contact) bool { return strings.HasPrefix(c.Address, "@") }

func keyStatus(confirmed string) kit.Status {
	switch confirmed {
	case "":
		return kit.Status{Text: lang.L("Unconfirmed key"), Tone: look.Warn}
	case "own":
		return kit.Status{Text: lang.L("Own key"), Tone: look.Accent}
	}
	return kit.Status{Text: lang.L("Confirmed"), Tone: look.Good}
}

func keyDetail(c lwe.Contact) string {
	switch {
	case isDomain(c):
		return lang.L("Everyone at this domain")
	case c.Me:
		return lang.L("Your own address")
	case c.Fingerprint == "":
		return lang.L("No key yet")
	case c.Confirmed == "mail":
		return lang.L("Answered a challenge by mail")
	case c.Confirmed == "fingerprint":
		return lang.L("Fingerprints were compared")
	}
	return lang.L("Has yet to answer a challenge")
}

func contactStates(c lwe.Contact) []kit.Status {
	var states []kit.Status
	switch {
	case c.Me:
		return []kit.Status{keyStatus("own")}
	case len(c.NewKeys) > 0:
		states = append(states, kit.Status{Text: lang.L("New key"), Tone: look.Bad})
	case c.Fingerprint != "":
		states = append(states, keyStatus(c.Confirmed))
	}
	if c.Trusted {
		states = append(states, kit.Status{Text: lang.L("Trusted"), Tone: look.Accent})
	}
	return states
}

func (c *contacts) describe(contact lwe.Contact) kit.Object {
	return kit.Column(14,
		kit.Row(14, kit.Avatar(contact.Address, 52), kit.Grow(kit.Column(4, kit.Para(contact.Address, kit.Title),
			kit.Flow(6, kit.Chips(contactStates(contact)...)...)))),
		kit.Each(8, contact.NewKeys, func(key lwe.NewKey) kit.Object { return c.newKey(contact.Address, key) }),
		when(!isDomain(contact), c.keyCard(contact)), when(!contact.Me, c.trustCard(contact)),
		when(!slices.ContainsFunc(c.items, func(other lwe.Contact) bool { return !other.Me }), kit.Banner(look.Accent,
			lang.L("People appear here once you have exchanged a document with them. Invite someone beforehand, and even your first mail to them is encrypted."),
			kit.Flow(0, button(lang.L("Invite someone…"), c.invite)))))
}

func (c *contacts) keyCard(contact lwe.Contact) kit.Object {
	d := c.desk
	if contact.Fingerprint == "" {
		return kit.Section(lang.L("Key"), nil,
			kit.Para(lang.L("Their key is not known yet, so mail to them is signed but not encrypted."), kit.Muted),
			kit.Flow(0, button(lang.L("Invite"), func() {
				d.do(lang.L("The invitation is queued"), func() error { return d.engine.Invite(contact.Address) })
			})))
	}
	about := joined(keyDetail(contact), moment(contact.Since))
	if contact.Me {
		about = lang.L("Read this fingerprint out to anyone who wants to be sure that the key is yours.")
	}
	compare := button(lang.L("Compare fingerprints…"), func() { c.compare(contact.Address) })
	copyKey := link(look.Copy, lang.L("Copy public key"), func() {
		fetch(d.ctx, d.app, func() (string, error) { return d.engine.PublicKey(contact.Address) },
			func(key string, err error) {
				if err != nil {
					d.app.fail(err)
					return
				}
				d.app.fyne.Clipboard().SetContent(key)
				d.app.toast.say(lang.L("Copied"))
			})
	})
	return kit.Section(lang.L("Key"), copyKey, kit.Para(about, kit.Muted),
		kit.Well(kit.Prose(contact.Fingerprint, kit.Digits)),
		kit.Each(4, contact.Earlier, func(old string) kit.Object {
			return kit.Prose(fmt.Sprintf(lang.L("Earlier key: %s"), old), kit.Small)
		}), when(!contact.Me && contact.Confirmed != "fingerprint", kit.Flow(0, compare)))
}

func (c *contacts) newKey(address string, key lwe.NewKey) kit.Object {
	d := c.desk
	evidence := lang.L("It has not answered a challenge by mail.")
	if key.Answered {
		evidence = lang.L("Whoever has it also reads this address's mail.")
	}
	accept := func() {
		d.app.ask(question{
			title: lang.L("Accept the new key?"), verb: lang.L("Accept"), danger: true,
			body: []kit.Object{kit.Para(fmt.Sprintf(lang.L("Whoever has this key can then act as %s, and read what "+
				"you send them. Comparing fingerprints is safer."), address), kit.Body)},
			prepare: just(func() error { return d.engine.AcceptKey(address, key.Fingerprint) }), done: d.saying(""),
		})
	}
	return kit.Banner(look.Bad,
		lang.L("A new key claims this address. They may have lost the old one, or someone may be posing as them. "+
			"What it signed is held until you decide.")+" "+evidence,
		kit.Prose(key.Fingerprint, kit.Digits),
		kit.Flow(8, button(lang.L("Compare fingerprints…"), func() { c.compare(address) }),
			button(lang.L("Accept…"), accept),
			kit.NewButton(kit.Danger, "", lang.L("Reject"), func() {
				d.do("", func() error { return d.engine.RejectKey(address, key.Fingerprint) })
			})))
}

func (c *contacts) trustCard(contact lwe.Contact) kit.Object {
	d := c.desk
	about := lang.L("Automatic activities that they send wait until you open them.")
	action := kit.Object(button(lang.L("Trust"), func() {
		d.do("", func() error { return d.engine.Trust(contact.Address) })
	}))
	switch {
	case slices.Contains(c.trusted, contact.Address):
		about = lang.L("Automatic activities that they send run on this computer without asking.")
		action = button(lang.L("Stop trusting"), func() {
			d.do("", func() error { return d.engine.Distrust(contact.Address) })
		})
	case contact.Trusted:
		about, action = lang.L("You trust their whole domain, so their automatic activities run without asking."), nil
	}
	return kit.Section(lang.L("Automatic activities"), nil, kit.Para(about, kit.Muted), kit.Flow(0, action))
}

// askLine asks for one line of text, and gives it to the engine.
func (d *desk) askLine(title, verb, about, label string, act func(string) error, done string) {
	box := kit.NewEntry("")
	submits(box, d.app.ask(question{
		title: title, verb: verb, body: []kit.Object{kit.Para(about, kit.Body), kit.Field(label, box)},
		prepare: func() func() error {
			text := strings.TrimSpace(box.Text)
			return func() error { return act(text) }
		},
		done: d.saying(done),
	}))
}

func (c *contacts) compare(address string) {
	c.desk.askLine(lang.L("Compare fingerprints"), lang.L("Confirm"),
		fmt.Sprintf(lang.L("Ask %s, in person or by telephone, to read out the fingerprint under their own address "+
			"in Contacts. Type what they say."), address), lang.L("Their fingerprint"),
		func(fingerprint string) error { return c.desk.engine.Confirm(address, fingerprint) },
		lang.L("The key is confirmed"))
}

func (c *contacts) invite() {
	c.desk.askLine(lang.L("Invite someone"), lang.L("Invite"),
		lang.L("They get a mail with your key. When their LWE answers, all that you send them is encrypted."),
		lang.L("Their address"), c.desk.engine.Invite, lang.L("The invitation is queued"))
}

func (c *contacts) trust() {
	c.desk.askLine(lang.L("Trust an address or a domain"), lang.L("Trust"),
		lang.L("Automatic activities that they send will run on this computer without asking."),
		lang.L("An address, or a domain such as @example.org"), c.desk.engine.Trust, "")
}
