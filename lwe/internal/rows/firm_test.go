//go:build realmail

package rows

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/internal/realmail"
	"example.org/lwe/lwe"
)

// documentSize is that of the file in a usual document.
const documentSize = 20_000

const purchasePath = `
name: Purchase request
title: "{item}"
roles: {requester: starter, manager: {}, buyer: {}}
fields:
  item: {type: text, required: true}
  amount: {type: number, required: true}
activities:
  request: {by: requester, next: approve}
  approve: {by: manager, due: 2d, outcomes: {approve: order, reject: end}}
  order: {by: buyer, next: end}
`

// firm is people with homes on disk, and a count of the mail that they hand to their servers.
type firm struct {
	*testing.B
	account func(address string) account.Account
	// drain waits until the server has delivered what it has taken.
	drain  func() error
	people []*person
	// mails counts what went by SMTP, and bytes also what was stored in the folder LWE.
	mails, bytes atomic.Int64
}

func onEmbeddedServer(b *testing.B, options ...localmail.Option) (*firm, *localmail.Server) {
	server, err := localmail.Start(options...)
	f := &firm{B: b, account: server.Account, drain: func() error { return nil }}
	f.must(err)
	b.Cleanup(server.Close)
	return f, server
}

func onRealServers(b *testing.B) (*firm, *realmail.Servers) {
	servers := realmail.Start(b)
	return &firm{B: b, account: servers.Account, drain: servers.Drain}, servers
}

func (f *firm) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *firm) path(yaml string) *lwe.Path {
	f.Helper()
	path, findings := lwe.LoadPath(fstest.MapFS{"path.yaml": {Data: []byte(yaml)}})
	if path == nil {
		f.Fatalf("the path has mistakes: %v", findings)
	}
	return path
}

// file writes a file of random bytes, which are the same for one seed, and returns its name.
func (f *firm) file(seed, size int) string {
	name := filepath.Join(f.TempDir(), "quotation.pdf")
	f.fill(name, seed, size)
	return name
}

func (f *firm) fill(name string, seed, size int) {
	file, err := os.Create(name)
	f.must(err)
	_, err = io.Copy(file, content(seed, size))
	f.must(err)
	f.must(file.Close())
}

func content(seed, size int) io.Reader {
	return io.LimitReader(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, seed))), int64(size))
}

// isContent checks that write yields what [firm.file] writes.
func (f *firm) isContent(seed, size int, write func(io.Writer) error) {
	f.Helper()
	got, want := sha256.New(), sha256.New()
	f.must(write(got))
	_, err := io.Copy(want, content(seed, size))
	if f.must(err); string(got.Sum(nil)) != string(want.Sum(nil)) {
		f.Fatalf("the file %d is not the one that was sent", seed)
	}
}

// settle syncs everyone until no more mail moves.
func (f *firm) settle() {
	f.Helper()
	for range 20 {
		moved := 0
		for _, p := range f.people {
			report := p.sync()
			moved += report.Sent + report.Received
		}
		if f.must(f.drain()); moved == 0 {
			return
		}
	}
	f.Fatal("mail was still moving after 20 rounds")
}

// counting has an engine's mail counted, and sent to the firm's own server whatever its account says.
func (f *firm) counting(config *client.Config) {
	network := config.Network
	config.Network.Sender = func(ctx context.Context, a account.Account, c account.Credential) (outbox.Sender, error) {
		sender, err := network.Sender(ctx, f.account(a.Address), c)
		return countedSender{sender, f}, err
	}
	config.Network.Mailbox = func(ctx context.Context, a account.Account, c account.Credential) (mailbox.Mailbox, error) {
		box, err := network.Mailbox(ctx, a, c)
		return countedMailbox{box, f}, err
	}
}

type countedSender struct {
	outbox.Sender
	firm *firm
}

func (s countedSender) Send(ctx context.Context, from, to string, raw []byte) error {
	s.firm.mails.Add(1)
	s.firm.bytes.Add(int64(len(raw)))
	return s.Sender.Send(ctx, from, to, raw)
}

type countedMailbox struct {
	mailbox.Mailbox
	firm *firm
}

func (m countedMailbox) Append(ctx context.Context, raw []byte) error {
	m.firm.bytes.Add(int64(len(raw)))
	return m.Mailbox.Append(ctx, raw)
}

// ratio spells how many times a is b.
func ratio[T ~int64 | ~float64](a, b T) string {
	return fmt.Sprintf("%.1f times", float64(a)/float64(b))
}
