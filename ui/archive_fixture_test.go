package ui

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/bench"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/secrets"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	librarian   = "librarian@example.org"
	archivePath = `
name: Dissertation archive
title: "{title}"
owner: librarian
roles: {reception: starter, librarian: librarian@example.org, producer: {}}
fields: {title: text, author: text, awarded: date, pages: number, number: text}
activities:
  record: {by: reception, next: catalogue}
  catalogue: {by: librarian, due: 10bd, edit: [number], next: produce}
  produce: {by: producer, due: 2w, edit: [files/abstract.txt], next: end}`
)

// archiveToday is when the last thread of an archive was started, an hour after the one before.
var archiveToday = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

// archivist fills a librarian's home. Every step is drafted, signed, stored and settled as usual, but none travels:
// the colleagues sign right here, and what the librarian owes them is entered as confirmed.
type archivist struct {
	path   *patterns.Path
	keys   map[string]*docpkg.PrivateKey
	random *mathrand.Rand
	words  *mathrand.Zipf
}

// archive returns a home of so many threads, whose account is on the server. A tenth of the threads wait for the
// librarian, and each of the rest has finished, with an abstract of 200 words and a notice that was never dismissed.
func archive(b *testing.B, server *localmail.Server, threads int) string {
	schema := must(store.Sum(bytes.NewReader(must(os.ReadFile("../internal/store/schema.sql")))))
	fixture := bench.Fixture(b, fmt.Sprintf("archive-%d-%.8s", threads, schema), func(dir string) { fillArchive(b, server, dir, threads) })
	dir := filepath.Join(b.TempDir(), "home")
	ok(b, os.CopyFS(dir, os.DirFS(fixture)))
	c := openClient(dir)
	defer c.Home.Close()
	ok(b, c.Home.Update(func(tx *home.Tx) error {
		tx.SaveAccount(server.Account(librarian))
		tx.ForgetMailbox(librarian)
		return nil
	}))
	return dir
}

func openClient(dir string) *client.Client {
	config := client.Defaults()
	config.Now, config.Secrets = func() time.Time { return archiveToday }, secrets.OpenFile
	return must(client.Open(dir, config))
}

func fillArchive(b *testing.B, server *localmail.Server, dir string, threads int) {
	c := openClient(dir)
	defer c.Home.Close()
	ok(b, c.Login(b.Context(), server.Account(librarian), localmail.Password, nil))
	a := &archivist{keys: map[string]*docpkg.PrivateKey{}, random: mathrand.New(mathrand.NewPCG(1, 2))}
	a.words = mathrand.NewZipf(a.random, 1.1, 3, 60000)
	a.path, _ = patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(archivePath)}})
	const batch = 200
	for from := 0; from < threads; from += batch {
		ok(b, c.Home.Update(func(tx *home.Tx) error {
			for i := from; i < min(from+batch, threads); i++ {
				tx.Now = archiveToday.Add(time.Duration(i-threads) * time.Hour)
				a.addThread(tx, i)
			}
			return nil
		}))
	}
	ok(b, index.CatchUp(b.Context(), c.Home, nil))
	must(c.Sync(b.Context()))
}

// text makes words of syllables, a few of them common and most rare.
func (a *archivist) text(words int) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var text []byte
	for range words {
		for n := a.words.Uint64() + 70; n > 0; n /= 70 {
			text = append(text, consonants[n%14], vowels[n%70/14])
		}
		text = append(text, ' ')
	}
	return strings.TrimSpace(string(text))
}

func (a *archivist) addThread(tx *home.Tx, i int) {
	reception, producer := fmt.Sprintf("reception%d@example.org", i%3), fmt.Sprintf("producer%d@example.org", i%7)
	id := a.step(tx, a.path.Begin(reception), patterns.Decision{By: reception, Roles: map[string][]string{"producer": {producer}}}, nil)
	next := func(by string, values map[string]patterns.Value) {
		t := tx.Thread(id)
		tx.Now = tx.Now.Add(time.Duration(1+a.random.IntN(20)) * time.Minute)
		a.step(tx, must(t.Sheet(t.Tasks()[0].ID, nil, tx.Values(id))), patterns.Decision{By: by}, values)
	}
	next(reception, map[string]patterns.Value{
		"title": patterns.Text(capital(a.text(7))), "author": patterns.Text(a.text(2)), "awarded": patterns.Text(tx.Now.Format(time.DateOnly)),
		"pages": patterns.Number(float64(80 + i%300)), patterns.CommentPart: patterns.Text(a.text(12)),
	})
	if i%10 != 0 {
		next(librarian, map[string]patterns.Value{"number": patterns.Text(fmt.Sprintf("ND-%05d", i))})
		next(producer, map[string]patterns.Value{"files/abstract.txt": patterns.Text(a.text(200))})
	}
	tx.SetFiled(id)
	tx.Touch(id)
	tx.Settle()
	for _, link := range tx.Links(id) {
		for _, item := range tx.Unconfirmed(id, link.Peer) {
			item.State = store.Confirmed
			tx.SaveItem(item)
		}
		tx.SaveLink(store.Link{Thread: id, Peer: link.Peer, Sender: link.Sender, Encrypted: true})
	}
}

// step writes fields, files and a comment, and returns its thread.
func (a *archivist) step(tx *home.Tx, sheet *patterns.Sheet, d patterns.Decision, values map[string]patterns.Value) string {
	var parts []store.Part
	keep := func(name string, value patterns.Value) string {
		parts = append(parts, tx.NewValuePart(d.By, name, value))
		return parts[len(parts)-1].Hash
	}
	for name, value := range values {
		if file, isFile := strings.CutPrefix(name, patterns.FilePrefix); isFile {
			parts = append(parts, must(home.NewPart(d.By, name, tx.Prepare(strings.NewReader(value.String())))))
			d.Files = map[string]string{file: parts[len(parts)-1].Hash}
		} else if name == patterns.CommentPart {
			d.Comment = keep(name, value)
		} else {
			tx.Fail(sheet.Set(name, value))
		}
	}
	step, key := must(sheet.Complete(d, keep)), a.key(tx, d.By)
	if step.Key, step.At = key.Public().Fingerprint(), tx.Now; step.Kind == patterns.KindStart {
		step.Nonce = rand.Text()
	}
	sealed := must(docpkg.Seal(key, must(json.Marshal(step)), archiveToday))
	if step.Kind == patterns.KindStart {
		step.Thread = sealed.ID()
		tx.EnsureThread(step.Thread)
	}
	tx.AddStep(store.Step{Sealed: sealed, Thread: step.Thread, ID: sealed.ID(), Author: step.By, Key: step.Key})
	for _, part := range parts {
		part.Thread = step.Thread
		tx.AddPart(part)
	}
	return step.Thread
}

func (a *archivist) key(tx *home.Tx, address string) *docpkg.PrivateKey {
	if address == librarian {
		return must(tx.SigningKey(address))
	}
	if a.keys[address] == nil {
		a.keys[address] = must(docpkg.GenerateKey(address, archiveToday))
		tx.Fail(keys.Confirm(tx, address, keys.Meet(tx, address, a.keys[address].Public()).Fingerprint))
	}
	return a.keys[address]
}
