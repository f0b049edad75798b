package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) trust() *cobra.Command {
	var remove bool
	command := &cobra.Command{
		Use:   "trust [ADDRESS|@DOMAIN]",
		Short: "Let someone's automatic activities run here",
		Long: `Lets automatic activities run on this device when they come from this person or
domain. A stranger's document does nothing until you start its task. Without an
argument, lists whom you trust.`,
		Example: "  lwe trust @example.org\n  lwe trust --remove bob@example.org\n  lwe trust",
		Args: cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) error {
			if remove && len(args) == 0 {
				return errors.New("--remove needs an ADDRESS or @DOMAIN")
			}
			return nil
		}),
		RunE: a.atHome(func(_ context.Context, args []string) error {
			change := a.engine.Trust
			if remove {
				change = a.engine.Distrust
			}
			if len(args) > 0 {
				if err := change(args[0]); err != nil {
					return err
				}
			}
			trusted, err := a.engine.Trusted()
			if err != nil {
				return err
			}
			a.show(trusted, func() { a.printTrusted(trusted) })
			return nil
		}),
	}
	command.Flags().BoolVar(&remove, "remove", false, "stop trusting them")
	return command
}

func (a *app) printTrusted(trusted []string) {
	if len(trusted) == 0 {
		a.out.Line("Nobody else's automatic activities run here.")
		return
	}
	a.out.Line("Automatic activities run here for:")
	for _, who := range trusted {
		a.out.Line("  %s", who)
	}
}

func (a *app) contacts() *cobra.Command {
	list := a.atHome(func(context.Context, []string) error {
		contacts, err := a.engine.Contacts()
		if err != nil {
			return err
		}
		a.show(contacts, func() { a.printContacts(contacts) })
		return nil
	})
	command := &cobra.Command{
		Use:   "contacts",
		Short: "List and confirm other people's keys",
		Long: `A person's key is pinned when you first get it. It is confirmed when their
address answers a challenge by mail, which LWE does by itself, or when you
compare fingerprints.`,
		Example: "  lwe contacts\n  lwe contacts invite bob@example.org",
		Args:    subcommandsOnly,
		RunE:    list,
	}
	command.AddCommand(
		&cobra.Command{
			Use: "list", Short: "List your contacts", Example: "  lwe contacts list", Args: asInUse, RunE: list,
		},
		a.onContact((*lwe.Engine).Confirm, "The key of %s is confirmed.", &cobra.Command{
			Use: "confirm ADDRESS FINGERPRINT...", Short: "Confirm a key by its fingerprint",
			Long: `Confirms a key. Have its owner read you the fingerprint from lwe key show, by
telephone or in person.`,
			Example: "  lwe contacts confirm bob@example.org 1F0C 77A2 9B3E 40D1 C856 2AE9 0B74 D3F8 615C 9E20",
		}),
		a.onContact((*lwe.Engine).AcceptKey, "Accepted the new key of %s.", &cobra.Command{
			Use: "accept ADDRESS [FINGERPRINT...]", Short: "Accept someone's new key",
			Long: `Accepts a new key for which the old one did not vouch. Ask the person first
whether it is theirs.`,
			Example: "  lwe contacts accept bob@example.org",
		}),
		a.onContact((*lwe.Engine).RejectKey, "Rejected the new key of %s.", &cobra.Command{
			Use: "reject ADDRESS [FINGERPRINT...]", Short: "Reject a key that claims someone's address",
			Example: "  lwe contacts reject bob@example.org",
		}),
		a.onContact(invite, "Invited %s.", &cobra.Command{
			Use: "invite ADDRESS", Short: "Send your key and ask for theirs",
			Long: `Sends your key and asks for theirs, so that the first document between you is
encrypted too.`,
			Example: "  lwe contacts invite bob@example.org",
		}),
	)
	return command
}

// contactCall is a call of the engine about one of a contact's keys.
type contactCall func(e *lwe.Engine, address, fingerprint string) error

func invite(e *lwe.Engine, address, _ string) error { return e.Invite(address) }

// onContact makes a command that takes an address and then a fingerprint, which people type in groups.
func (a *app) onContact(do contactCall, said string, c *cobra.Command) *cobra.Command {
	c.Args = asInUse
	c.RunE = a.atHome(func(ctx context.Context, args []string) error {
		if err := do(a.engine, args[0], strings.Join(args[1:], " ")); err != nil {
			return err
		}
		type contacted struct {
			Address string `json:"address"`
			mailing
		}
		a.showAndSend(ctx, func(m mailing) any { return contacted{args[0], m} }, func() { a.out.Line(said, args[0]) })
		return nil
	})
	return c
}

func (a *app) printContacts(contacts []lwe.Contact) {
	table := screen.Table{Header: []string{"ADDRESS", "FINGERPRINT", "KEY", "TRUST"}}
	for _, contact := range contacts {
		state := confirmedText(contact.Confirmed)
		switch {
		case contact.Me:
			state = "yours"
		case contact.Fingerprint == "":
			state = "not known yet"
		}
		table.Row(contact.Address, contact.Fingerprint, state, screen.If(contact.Trusted && !contact.Me, "trusted"))
		for _, key := range contact.NewKeys {
			table.Below("A NEW KEY claims this address: " + key.Fingerprint +
				screen.If(key.Answered, " (it has answered from that mailbox)"))
			table.Below(screen.Clean("Ask them, then run: lwe contacts accept|reject " + contact.Address))
		}
	}
	a.out.Table(&table)
}

func confirmedText(how string) string {
	switch how {
	case "":
		return "unconfirmed"
	case "own":
		return "the exporter's own"
	}
	return "confirmed by " + how
}
