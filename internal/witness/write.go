package witness

import (
	"bytes"
	"cmp"
	"fmt"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// write queues the letter that asks a guest for their task.
func (w Witness) write(ticket store.Ticket) error {
	job, err := w.Desk.ForGuest(ticket)
	if err != nil {
		return w.report(ticket, err)
	}
	var room int64
	request, err := home.Read(w.Home, func(tx *home.Tx) (guest.Request, error) {
		account, _ := tx.AccountOf(ticket.Witness)
		room = exchange.Limit(tx, account.Address)
		return describe(tx, ticket, job), nil
	})
	if err != nil {
		return err
	}
	if request.Files, err = filesOf(job, room); err != nil {
		return w.report(ticket, err)
	}
	letter := request.Letter()
	row := guest.Address(ticket, &letter, w.Home.Now())
	if row.Content, err = w.Home.Prepare(bytes.NewReader(letter.Bytes())); err != nil {
		return err
	}
	return w.Home.Update(func(tx *home.Tx) error {
		if ticket, _ = tx.Ticket(ticket.Token); ticket.Closed {
			tx.Release(row.Content)
			return nil
		}
		ticket.Letter, ticket.Subject, ticket.Used = row.ID, request.Subject(), job.Work.Used
		ticket.Letters, ticket.Again, ticket.Note = ticket.Letters+1, "", ""
		row.Made = tx.Now
		tx.SaveTicket(ticket)
		tx.SaveLetter(row)
		for _, file := range request.Files {
			if file.TooLarge {
				tx.Notify(store.Notice{Once: "too large " + ticket.Token + file.Name, Thread: ticket.Thread, Problem: true, Text: fmt.Sprintf(
					"%s is too large for the letter to %s, which says so. Give it to them another way: lwe save %s %q",
					file.Name, ticket.Guest, home.Short(ticket.Thread), file.Name)})
			}
		}
		return nil
	})
}

func describe(tx *home.Tx, ticket store.Ticket, job *desk.Job) guest.Request {
	t, values, sheet := tx.Thread(ticket.Thread), tx.Values(ticket.Thread), job.Sheet
	request := guest.Request{
		Ticket: ticket, Task: job.Task, Title: sheet.Title(), From: ticket.Witness, Due: t.Due(job.Task, values),
		Entries: sheet.Entries(), Roles: sheet.Roles(), MayAdd: sheet.FilePatterns(),
	}
	authors := map[string]string{}
	for _, event := range t.History() {
		authors[event.ID] = cmp.Or(event.For, event.By)
	}
	if arrivals := job.Task.Arrivals; len(arrivals) == 1 && authors[arrivals[0].Step] != ticket.Guest {
		request.From = authors[arrivals[0].Step]
	}
	for _, v := range sheet.Comments() {
		if text, held := values(v); held {
			request.Comments = append(request.Comments, guest.Comment{By: authors[v.Step], Text: text.String()})
		}
	}
	return request
}

// filesOf reads the files of a task, as far as they fit into room. In a clash, each version goes.
func filesOf(job *desk.Job, room int64) (files []guest.File, err error) {
	add := func(file guest.File, content store.Content) {
		if content.Sum == "" || err != nil {
			return
		}
		if file.TooLarge = content.Size > room; !file.TooLarge {
			room -= content.Size
			file.Content, err = content.Bytes()
		}
		files = append(files, file)
	}
	for _, file := range job.Work.Files {
		add(guest.File{Name: file.Name, Editable: job.Sheet.MayWrite(file.Name), Clash: file.Rivals != nil}, file.Content)
		for _, rival := range file.Rivals {
			add(guest.File{Name: rival.Disk, Clash: true}, rival.Content)
		}
	}
	return files, err
}
