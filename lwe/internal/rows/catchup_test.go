//go:build realmail

package rows

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/realmail"
)

const senders = 20

// backlog returns a folder with Bob's key, and the mails in which colleagues ask him to approve so many purchases.
func backlog(b *testing.B, documents int) string {
	return bench.Fixture(b, fmt.Sprint("backlog-", documents), func(dir string) {
		f, server := onEmbeddedServer(b)
		bob, colleagues := f.join("bob"), f.joinMany("colleague", senders)
		key, err := bob.BackupKeys(passphrase)
		f.must(err)
		f.must(os.WriteFile(filepath.Join(dir, "key"), key, 0o600))
		for _, colleague := range colleagues {
			f.must(colleague.Invite(bob.address))
		}
		f.settle()
		path, file := f.path(purchasePath), f.file(0, documentSize)
		for number := range documents {
			colleagues[number%senders].requests(path, bob.address, number, file)
		}
		for _, colleague := range colleagues {
			colleague.sync()
		}
		mails := server.Take(bob.address)
		if len(mails) != documents {
			f.Fatalf("%d documents made %d mails", documents, len(mails))
		}
		for i, raw := range mails { // the colleagues take turns
			name := strconv.Itoa(i%(documents/senders)*senders + i/(documents/senders))
			f.must(os.WriteFile(filepath.Join(dir, name), raw, 0o600))
		}
	})
}

// backlogSize returns a number of documents at the scale of this run, to which all senders contribute alike.
func backlogSize(full int) int { return senders * bench.Scaled(full/senders) }

// behind sets up Bob, whose inbox has filled since he last synced. Dovecot has indexed and read all of it.
func behind(b *testing.B, documents int) (bob *person, servers *realmail.Servers) {
	dir := backlog(b, documents)
	f, servers := onRealServers(b)
	key, err := os.ReadFile(filepath.Join(dir, "key"))
	f.must(err)
	bob = f.joinIn(f.TempDir(), "bob", key)
	bob.sync()
	stocker, err := servers.Stocker(bob.address)
	f.must(err)
	for number := range documents {
		raw, err := os.ReadFile(filepath.Join(dir, strconv.Itoa(number)))
		f.must(err)
		f.must(stocker.Put(raw, time.Now(), 1))
	}
	if read := f.readAll(bob.address, mailbox.Take); read != documents {
		f.Fatalf("Dovecot gives %d of the %d mails", read, documents)
	}
	syscall.Sync()
	return bob, servers
}

// hasAll checks that every document is a ready task with its own file.
func (p *person) hasAll(documents int) {
	tasks, seen := p.ready(), map[int]bool{}
	for _, task := range tasks {
		number, err := strconv.Atoi(strings.TrimPrefix(task.ThreadTitle, "Item "))
		p.firm.must(err)
		seen[number] = true
		p.firm.isContent(number, documentSize, func(w io.Writer) error { return p.SaveFile(task.Thread, "quotation.pdf", w) })
	}
	if len(tasks) != documents || len(seen) != documents {
		p.firm.Fatalf("%d documents gave %d ready tasks, of %d documents", documents, len(tasks), len(seen))
	}
}

func (p *person) catchUp(documents int) usage {
	used := p.firm.measure(p.firm.buildCommand(), "--home", p.Home(), "sync")
	p.hasAll(documents)
	return used
}

// copyWithMbsync copies the inbox to a Maildir. Nothing is set but where the two are.
func (p *person) copyWithMbsync(servers *realmail.Servers, documents int) usage {
	f, dir := p.firm, p.firm.TempDir()
	config := filepath.Join(dir, "mbsyncrc")
	f.must(os.WriteFile(config, fmt.Appendf(nil, `IMAPStore far
Host localhost
Port %d
User %s
Pass %s
SSLType STARTTLS
CertificateFile %s

MaildirStore near
Inbox %s/inbox

Channel inbox
Far :far:
Near :near:
Sync Pull
Create Near
SyncState *
`, servers.Server("imap").Port, p.address, realmail.Password, servers.CAFile, dir), 0o600))
	used := f.measure("mbsync", "--quiet", "--config", config, "inbox")
	copied, err := filepath.Glob(filepath.Join(dir, "inbox", "[cn][ue][rw]", "*"))
	if f.must(err); len(copied) != documents {
		f.Fatalf("mbsync copied %d of the %d mails", len(copied), documents)
	}
	syscall.Sync()
	return used
}

func BenchmarkRowCatchup(b *testing.B) {
	documents := backlogSize(5000)
	bob, servers := behind(b, documents)
	bob.firm.needs("mbsync", "isync")
	peer := bob.copyWithMbsync(servers, documents)
	ours := bob.catchUp(documents)
	bench.Report(b, bench.Row{
		Work: fmt.Sprintf("Catch up on %d documents of 20 KB from Dovecot", documents), Target: "No slower than mbsync; aim for half",
		Ours: fmt.Sprintf("%s (%.2f of it), %s of CPU", bench.Duration(ours.wall), ours.wall.Seconds()/peer.wall.Seconds(), bench.Duration(ours.cpu)),
		Peer: fmt.Sprintf("mbsync %s, %s of CPU", bench.Duration(peer.wall), bench.Duration(peer.cpu)), Met: ours.wall <= peer.wall,
	})
	few := backlogSize(500)
	bob, _ = behind(b, few)
	reportGrowth(b, fmt.Sprintf("catching up on %d documents, against %d", documents, few), bob.catchUp(few), ours)
}
