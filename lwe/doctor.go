package lwe

import (
	"context"
	"fmt"
	"strings"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
)

func check(name, fine string, err error) Check {
	if err != nil {
		return Check{Name: name, Detail: err.Error()}
	}
	return Check{Name: name, OK: true, Detail: fine}
}

// TestConnection signs in to an account's servers, and changes nothing.
func (e *Engine) TestConnection(ctx context.Context, l Login) []Check {
	a, err := resolve(ctx, l.Account)
	if err != nil {
		return []Check{check("Settings", "", err)}
	}
	return e.probe(ctx, a, e.client.Unsaved(a, &l.Secret))
}

func (e *Engine) probe(ctx context.Context, a account.Account, credential account.Credential) []Check {
	receive, send := e.client.Probe(ctx, a, credential)
	fine := "signed in at " + a.Receive.String()
	if strings.HasPrefix(a.Receive.Scheme, "pop3") {
		fine += "; POP3 has no folders, so LWE cannot file its notes or keep your steps for another device"
	}
	return []Check{
		check("Incoming mail of "+a.Address, fine, receive),
		check("Outgoing mail of "+a.Address, "signed in at "+a.Send.String(), send),
	}
}

// Doctor tests the home, every account and the running of services, and names what is wrong.
func (e *Engine) Doctor(ctx context.Context) []Check {
	var accounts []account.Account
	var local []Check
	err := e.home.Update(func(tx *home.Tx) error {
		accounts, local = tx.Accounts(), localChecks(tx)
		tx.SetTime("examined", tx.Now) // proves that the home can be written to
		return tx.CheckIntegrity()
	})
	if err == nil && !e.home.Private() {
		err = fmt.Errorf("other users can open %s; move it to a disk that has access rights", e.home.Dir)
	}
	checks := []Check{check("Home", e.home.Dir+" is sound, writable and private", err)}
	if len(accounts) == 0 {
		checks = append(checks, check("Account", "", ErrNoAccount))
	}
	for _, a := range accounts {
		_, err := courier.Secret(e.client.Vault, a.Address)
		checks = append(checks, check("Password of "+a.Address, "kept in "+e.describeAccount(a).Secrets, err))
		if err == nil {
			checks = append(checks, e.probe(ctx, a, courier.Credential(e.client.Vault, a, e.Now))...)
		}
	}
	_, err = sandbox.Run(ctx, sandbox.Job{Name: "doctor.lua", Source: "return nil", Doc: []byte("{}")})
	return append(append(checks, local...), check("Services", "a script runs in a process of its own", err))
}

func localChecks(tx *home.Tx) []Check {
	var checks []Check
	for _, a := range tx.Accounts() {
		key, err := tx.SigningKey(a.Address)
		fine := ""
		if err == nil {
			fine, err = keys.Spaced(key.Public().Fingerprint()), key.CheckExpiry(tx.Now)
			if pinned, _ := tx.PinnedKey(a.Address); pinned.Fingerprint != key.Public().Fingerprint() {
				err = fmt.Errorf("it was changed on another device; back it up there and restore it here: " +
					"lwe key restore FILE")
			}
		}
		checks = append(checks, check("Key of "+a.Address, fine, err))
		for _, trouble := range courier.Troubles(tx, a) {
			checks = append(checks, Check{Name: "Folders of " + a.Address, Detail: trouble})
		}
		if hold := courier.Hold(tx, a); hold != "" {
			checks = append(checks, Check{Name: "Sending from " + a.Address, Detail: hold})
		}
	}
	for _, key := range tx.Keys() {
		if key.State == store.KeyNew {
			checks = append(checks, Check{
				Name: "New key of " + key.Address, Detail: "it waits to be accepted or rejected; see: lwe contacts",
			})
		}
	}
	outbox := Check{Name: "Outbox", OK: true, Detail: "nothing waits to be sent"}
	if queued := tx.CountQueued(); queued > 0 {
		outbox.Detail = fmt.Sprintf("mail waits for %d of your contacts; send it with: lwe sync", queued)
	}
	checks = append(checks, outbox)
	for _, p := range tx.Progress("") {
		if delivery := describeDelivery(tx, p); delivery.State == Bounced && len(tx.Thread(p.Thread).Tasks()) > 0 {
			checks = append(checks, Check{
				Name: "Mail to " + p.Peer + " in " + home.Short(p.Thread), Detail: delivery.Note,
			})
		}
	}
	return checks
}
