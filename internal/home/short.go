package home

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"

	"example.org/lwe/internal/store"
)

// shortLength is how much of an id is shown. The store keeps twice that, to tell apart two that begin alike.
const shortLength = 8

// crockford is base 32 without the letters that look like digits.
var crockford = base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ")

func longID(name string) string {
	sum := sha256.Sum256([]byte(name))
	return crockford.EncodeToString(sum[:10])
}

// Short returns the id that people see for a thread, task, step or path.
func Short(name string) string { return longID(name)[:shortLength] }

// TaskKey returns the key of a task's line in the to-do list.
func TaskKey(task string) string { return longID(task) }

// NormalID returns an id as typed in the form that is stored.
func NormalID(typed string) string {
	return strings.NewReplacer("O", "0", "I", "1", "L", "1", "-", "").Replace(strings.ToUpper(strings.TrimSpace(typed)))
}

// FindTask returns the task on the to-do list that an id stands for.
func (tx *Tx) FindTask(typed string) (store.Task, error) {
	if len(tx.Addresses()) == 0 {
		return store.Task{}, ErrNoAccount
	}
	id := NormalID(typed)
	found := tx.TasksByShort(id)
	switch {
	case id != "" && len(found) == 1:
		return found[0], nil
	case id != "" && len(found) > 1:
		return store.Task{}, fmt.Errorf("%q could be the task %s or %s; type more of it", typed, found[0].Short,
			found[1].Short)
	}
	if threads := tx.ThreadsByShort(id); id != "" && len(threads) == 1 {
		if tasks := tx.TasksOf(threads[0].ID); len(tasks) > 0 {
			return store.Task{}, fmt.Errorf("%q is a thread, not a task; your task in it is %s", typed,
				Short(tasks[0].ID))
		}
	}
	return store.Task{}, fmt.Errorf(
		"you have no task %q: it may have been completed or withdrawn; list your tasks with: lwe todo",
		typed,
	)
}

// FindThread returns the thread that the id of a thread, or of one of the person's tasks, stands for.
func (tx *Tx) FindThread(typed string) (string, error) {
	if len(tx.Addresses()) == 0 {
		return "", ErrNoAccount
	}
	id := NormalID(typed)
	found := tx.ThreadsByShort(id)
	switch tasks := tx.TasksByShort(id); {
	case id == "":
	case len(found) == 1 && tx.Thread(found[0].ID).Path() == nil:
		return "", fmt.Errorf(
			"the first step of the thread %q has not arrived, is held or was set aside; see: lwe notices",
			typed,
		)
	case len(found) == 1:
		return found[0].ID, nil
	case len(found) > 1:
		return "", fmt.Errorf("%q could be the thread %s or %s; type more of it", typed, found[0].Short, found[1].Short)
	case len(tasks) == 1:
		return tasks[0].Thread, nil
	}
	return "", fmt.Errorf(
		"this home knows no thread %q; fetch your mail with lwe sync, and list the threads with: lwe threads",
		typed,
	)
}
