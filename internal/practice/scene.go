package practice

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.org/lwe/lwe"
)

// Scene is how a session stands.
type Scene struct {
	Now time.Time `json:"now"`
	// Next is the next deadline or timer, if there is one.
	Next time.Time `json:"next,omitzero"`
	// Status is the thread as its owner sees it, and Owner their engine.
	Status lwe.Status  `json:"status"`
	Owner  *lwe.Engine `json:"-"`
	// Seats has one for each player, the starter first.
	Seats []Seat `json:"people"`
	// Mails leaves out the receipts and progress notes, which LWE files away unseen.
	Mails []Mail `json:"mails"`
}

// Seat is what one player has before them.
type Seat struct {
	Player
	// Tasks are those of their to-do list. A guest's are as the owner knows them, and have no id.
	Tasks   []lwe.Task   `json:"tasks"`
	Notices []lwe.Notice `json:"notices"`
	// Replies are those of guests that need their word.
	Replies []lwe.Reply `json:"replies,omitempty"`
	// Knows says that their LWE has heard of the thread.
	Knows bool `json:"-"`
}

// Look delivers the mail, lets everyone's LWE do what it does by itself, and returns how things then stand.
func (s *Session) Look(ctx context.Context) (scene Scene, err error) {
	err = s.hold(func() error {
		if err := s.settle(ctx); err != nil {
			return err
		}
		scene = Scene{Now: s.Now(), Mails: s.post.mails()}
		for _, player := range s.players {
			if err := scene.seat(*player, s.Thread); err != nil {
				return err
			}
		}
		scene.seatGuests()
		scene.Next, err = s.nextEvent(scene.Seats)
		return err
	})
	return scene, err
}

func (c *Scene) seat(player Player, thread string) error {
	seat := Seat{Player: player}
	var errs [3]error
	if engine := player.Engine; engine != nil {
		seat.Tasks, errs[0] = engine.Todo(lwe.ByArrival)
		seat.Notices, errs[1] = engine.Notices()
		seat.Replies, errs[2] = engine.Replies()
		status, unknown := engine.Status(thread)
		// The starter stands in until the owner has heard of it.
		if seat.Knows = unknown == nil; seat.Knows && (status.Owned || c.Owner == nil) {
			c.Status, c.Owner = status, engine
		}
	}
	c.Seats = append(c.Seats, seat)
	return errors.Join(errs[:]...)
}

func (c *Scene) seatGuests() {
	for _, open := range c.Status.Open {
		if i := c.Find(open.Holder); i >= 0 && c.Seats[i].Engine == nil && !open.Choice {
			task := lwe.Task{
				Thread: c.Status.ID, Activity: open.Activity, Title: open.Title, Item: open.Item, State: lwe.Ready,
				Arrived: open.Since, Due: open.Due, Note: open.Waits, Pool: open.Pool,
			}
			if open.Waits != "" {
				task.State = lwe.Blocked
			}
			c.Seats[i].Tasks = append(c.Seats[i].Tasks, task)
		}
	}
}

// Find returns the index of the seat with that address, or -1.
func (c Scene) Find(address string) int {
	return slices.IndexFunc(c.Seats, func(seat Seat) bool { return seat.Address == address })
}

// MayAct reports whether something waits for the player that they can do now.
func (s Seat) MayAct() bool { return len(s.Replies) > 0 || slices.ContainsFunc(s.Tasks, Workable) }

// Workable reports whether a task can be worked on now.
func Workable(task lwe.Task) bool { return task.State == lwe.Ready || task.State == lwe.Started }

// Name returns the name of the player with that address, or else the address.
func (c Scene) Name(address string) string {
	if i := c.Find(address); i >= 0 {
		return c.Seats[i].Name
	}
	return address
}

// Turn returns the seat to play next: the given one while its player can act or nobody can, or else the first who can.
// A witness with an unclear reply goes first, though its guest still has the task.
func (c Scene) Turn(seat int) int {
	if witness := slices.IndexFunc(c.Seats, func(s Seat) bool { return len(s.Replies) > 0 }); witness >= 0 {
		return witness
	}
	if next := slices.IndexFunc(c.Seats, Seat.MayAct); next >= 0 && !c.Seats[seat].MayAct() {
		return next
	}
	return seat
}

// Inbox returns the mail to an address, the newest first.
func (c Scene) Inbox(address string) []Mail {
	mails := slices.DeleteFunc(slices.Clone(c.Mails), func(m Mail) bool { return m.To != address })
	slices.Reverse(mails)
	return mails
}

// Letter returns the newest letter that asks the address for a reply.
func (c Scene) Letter(address string) (Mail, bool) {
	for _, mail := range c.Inbox(address) {
		if len(mail.Answers) > 0 {
			return mail, true
		}
	}
	return Mail{}, false
}
