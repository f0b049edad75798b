// Package practice lets one person play every role of a path, and move the clock. Each player has a real engine on a
// home that is thrown away. Their mail never leaves the process, and their services reach nothing outside it.
//
// It lies between the front ends and package lwe.
package practice

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// maxRounds bounds how often mail may cause more mail before the person is shown how things stand.
const maxRounds = 100

var errClosed = errors.New("this practice has ended")

// Session is one thread of a path, in an office of its own. It is safe for concurrent use.
type Session struct {
	// Thread is the thread's id.
	Thread string

	folder string
	post   *post
	// ahead is how far the clock has been moved.
	ahead atomic.Int64
	// cast holds the people of each role, and never changes.
	cast map[string][]string
	// protects says that the path has face checks.
	protects bool

	mu      sync.Mutex
	closed  bool
	players []*Player
}

// Start casts the path's roles and starts a thread. The program must have called [lwe.ServeServices], and must close
// the session.
func Start(ctx context.Context, path *lwe.Path) (*Session, error) {
	var written script
	if err := json.Unmarshal(path.Compiled(), &written); err != nil {
		return nil, err
	}
	players, cast, err := written.cast()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "lwe-practice-")
	if err != nil {
		return nil, fmt.Errorf("practice needs a temporary folder: %w", err)
	}
	s := &Session{folder: folder, post: newPost(), cast: cast, players: players, protects: written.protects()}
	if err := s.begin(ctx, path); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) begin(ctx context.Context, path *lwe.Path) error {
	if err := s.furnish(ctx, path); err != nil {
		return err
	}
	s.post.forget()
	in := lwe.Input{Roles: map[string][]string{}}
	for _, role := range s.Cast(path.Roles) {
		in.Roles[role.Name] = role.People
	}
	thread, err := s.players[0].Engine.New(path, "", in)
	s.Thread = thread.ID
	return err
}

// Close closes every engine, and removes the homes with all that was put into them.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	var errs []error
	for _, player := range s.withLWE() {
		errs = append(errs, player.Engine.Close())
	}
	return errors.Join(append(errs, os.RemoveAll(s.folder))...)
}

// Cast returns the roles with the session's players in those that have nobody yet.
func (s *Session) Cast(roles []patterns.Role) []patterns.Role {
	roles = slices.Clone(roles)
	for i, role := range roles {
		if len(role.People) == 0 {
			roles[i].People, roles[i].Staff = s.cast[role.Name], ""
		}
	}
	return roles
}

func (s *Session) withLWE() []*Player {
	return slices.DeleteFunc(slices.Clone(s.players), func(p *Player) bool { return p.Engine == nil })
}

// hold runs work while nothing else uses the session.
func (s *Session) hold(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	return work()
}

// settle has everyone's LWE do what is due, and then those that get mail, until none moves.
func (s *Session) settle(ctx context.Context) error {
	busy := s.withLWE()
	for range maxRounds {
		waived := false
		for _, player := range busy {
			if _, err := player.Engine.Sync(ctx); err != nil {
				return fmt.Errorf("%s: %w", player.Name, err)
			}
			did, err := s.spareFaceChecks(player)
			if waived = waived || did; err != nil {
				return err
			}
		}
		if err := s.admit(ctx); err != nil {
			return err
		}
		busy = slices.DeleteFunc(s.withLWE(), func(p *Player) bool { return !waived && !s.post.holdsFor(p.Address) })
		if len(busy) == 0 {
			break
		}
	}
	return nil
}
