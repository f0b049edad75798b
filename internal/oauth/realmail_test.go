//go:build realmail

package oauth

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/oauth/oauthtest"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/internal/realmail"
)

func TestEachSignInOpensDovecotAndPostfix(t *testing.T) {
	issuer := oauthtest.New(t)
	servers := realmail.Start(t, realmail.OAuth(issuer.IntrospectionURL()))
	cfg, err := FromIssuer(t.Context(), issuer.URL, oauthtest.ClientID)
	if err != nil {
		t.Fatal(err)
	}
	browser, device := &home{issuer: issuer}, &home{issuer: issuer}
	if browser.saved, err = Browser(t.Context(), cfg, ann, issuer.Open); err != nil {
		t.Fatal(err)
	}
	const bob = "bob@example.org"
	if device.saved, err = Device(t.Context(), cfg, func(_, code string) { issuer.Approve(code, bob) }); err != nil {
		t.Fatal(err)
	}
	annsAccount, bobsAccount := servers.Account(ann), servers.Account(bob)
	annsAccount.OAuth, bobsAccount.OAuth = &cfg, &cfg

	mailsSelf(t, annsAccount, browser.credential(), "signed in by browser")
	mailsSelf(t, bobsAccount, device.credential(), "signed in by device code")

	browser.anHourPasses()
	device.anHourPasses()
	mailsSelf(t, annsAccount, browser.credential(), "refreshed")
	mailsSelf(t, bobsAccount, device.credential(), "refreshed")
	if got := issuer.Refreshes(); got != 2 {
		t.Errorf("%d refreshes; want one each", got)
	}

	issuer.Revoke()
	if _, err := mailbox.Dial(t.Context(), annsAccount, browser.credential()); err == nil {
		t.Error("Dovecot took a revoked token")
	}
	browser.anHourPasses()
	if _, err := outbox.Dial(t.Context(), annsAccount, browser.credential()); !errors.Is(err, ErrSignInAgain) {
		t.Errorf("a revoked sign-in gives %v", err)
	}
}

func mailsSelf(t *testing.T, a account.Account, credential account.Credential, subject string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	sender, err := outbox.Dial(ctx, a, credential)
	if err != nil {
		t.Fatalf("%s: %v", subject, err)
	}
	defer sender.Close()
	header := []byte("Subject: " + subject + "\r\n")
	if err := sender.Send(ctx, a.Address, a.Address, append(header, "\r\nHello\r\n"...)); err != nil {
		t.Fatalf("%s: %v", subject, err)
	}
	box, err := mailbox.Dial(ctx, a, credential)
	if err != nil {
		t.Fatalf("%s: %v", subject, err)
	}
	defer box.Close()
	for !holdsMail(ctx, t, box, header) {
		if err := errors.Join(box.Wait(ctx), ctx.Err()); err != nil {
			t.Fatalf("%s: the mail did not arrive: %v", subject, err)
		}
	}
}

func holdsMail(ctx context.Context, t *testing.T, box mailbox.Mailbox, text []byte) (found bool) {
	t.Helper()
	all := func([]byte, bool) mailbox.Interest { return mailbox.Take }
	err := box.Fetch(ctx, nil, all, func(batch mailbox.Batch) error {
		for _, mail := range batch.Mails {
			found = found || bytes.Contains(mail.Raw, text)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}
