// Package external is the holder's side of an external subflow: it keeps the intermediaries, uploads jobs, collects
// their results and clears away what is no longer wanted.
package external

import (
	"context"
	"fmt"
	"slices"

	"example.org/lwe/internal/contract"
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/secrets"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/webdav"
	"example.org/lwe/patterns"
)

// Broker deals with one home's intermediaries.
type Broker struct {
	Home  *home.Home
	Desk  *desk.Desk
	Vault *secrets.Store
}

func secretOf(name string) string { return "intermediary " + name }

// Add sets up an intermediary, or changes one, once its folder has answered.
func (b Broker) Add(ctx context.Context, typed string, place webdav.Place) (store.Intermediary, error) {
	name, err := patterns.IntermediaryName(typed)
	if err != nil {
		return store.Intermediary{}, err
	}
	folder, err := webdav.Open(place)
	if err != nil {
		return store.Intermediary{}, err
	}
	defer folder.Close()
	added := store.Intermediary{Name: name, URL: folder.URL(), User: place.User, CA: place.CA}
	free := func(tx *home.Tx) error {
		if old, known := tx.Intermediary(name); known && old.URL != added.URL {
			return release(tx, old)
		}
		return nil
	}
	if err := b.Home.View(func(tx *home.Tx) error {
		if old, known := tx.Intermediary(name); known && old.URL != added.URL {
			return inUse(tx, name)
		}
		return nil
	}); err != nil {
		return added, err
	}
	if err := (contract.Board{Folder: folder}).Prepare(ctx); err != nil {
		return added, fmt.Errorf("%s was not set up: %w", name, err)
	}
	unlock, err := b.Home.Lock(ctx, lock)
	if err != nil {
		return added, err
	}
	defer unlock()
	if place.User != "" {
		if _, err := b.Vault.Set(secretOf(name), place.Password); err != nil {
			return added, err
		}
	}
	return added, b.Home.Update(func(tx *home.Tx) error {
		err := free(tx)
		tx.SaveIntermediary(added)
		tx.TouchTodo()
		return err
	})
}

// Remove forgets an intermediary at which no task waits, and its password.
func (b Broker) Remove(typed string) error {
	name, err := patterns.IntermediaryName(typed)
	if err != nil {
		return err
	}
	if err := b.Home.Update(func(tx *home.Tx) error {
		old, known := tx.Intermediary(name)
		if !known {
			return fmt.Errorf("there is no intermediary %s; list them with: lwe intermediary", name)
		}
		tx.RemoveIntermediary(name)
		tx.TouchTodo()
		return release(tx, old)
	}); err != nil {
		return err
	}
	return b.Vault.Delete(secretOf(name))
}

func inUse(tx *home.Tx, name string) error {
	for _, job := range jobsAt(tx, name) {
		if tx.Awaited(job) {
			return fmt.Errorf("%q still waits at %s; take it back first: lwe take-back %s", job.Title, name, home.Short(job.Task))
		}
	}
	return nil
}

// release gives up on clearing ended jobs from an intermediary that is no longer used.
func release(tx *home.Tx, old store.Intermediary) error {
	if err := inUse(tx, old.Name); err != nil {
		return err
	}
	for _, job := range jobsAt(tx, old.Name) {
		tx.RemoveJob(job.Name)
		tx.Notify(store.Notice{Once: "left " + job.Name, Thread: job.Thread, Text: fmt.Sprintf(
			"The job %s (%q) may still be at %s. Remove it there by hand.", job.Name, job.Title, old.URL)})
	}
	return nil
}

func jobsAt(tx *home.Tx, name string) []store.Job {
	return slices.DeleteFunc(tx.Jobs(), func(job store.Job) bool { return job.Intermediary != name })
}

func (b Broker) open(at store.Intermediary) (contract.Board, error) {
	place := webdav.Place{URL: at.URL, User: at.User, CA: at.CA}
	var err error
	if at.User != "" {
		if place.Password, err = b.Vault.Get(secretOf(at.Name)); err != nil {
			return contract.Board{}, err
		}
	}
	folder, err := webdav.Open(place)
	return contract.Board{Folder: folder}, err
}
