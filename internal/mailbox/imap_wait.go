package mailbox

import (
	"context"
	"maps"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// grace is how long the commands of a Wait may go on after its context has ended, so as to keep the connection.
const grace = time.Second

// Wait returns ctx's error when that ends, and the mailbox then stays usable.
func (m *imapBox) Wait(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	lenient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	cycle, stop := context.WithTimeout(ctx, m.timing.cycle)
	defer stop()
	err := m.watch(lenient, cycle)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// watch runs its commands under ctx, and waits between them until cycle ends.
func (m *imapBox) watch(ctx, cycle context.Context) error {
	for cycle.Err() == nil {
		if news, err := m.news(ctx); news || err != nil {
			return err
		}
		if m.has(imap.CapIdle) {
			if err := m.idle(ctx, cycle); !refused(err) {
				return err
			}
		}
		_ = pause(cycle, m.timing.poll) // The loop sees the end of the cycle.
	}
	return nil
}

// news opens the inbox, and reports whether any folder has had mail since the last Fetch or Wait.
// What reaches the inbox later is announced by the server.
func (m *imapBox) news(ctx context.Context) (bool, error) {
	if err := m.connect(ctx); err != nil {
		return false, err
	}
	select {
	case <-m.stirred:
	default:
	}
	if err := m.examine(ctx, inbox); err != nil {
		return false, err
	}
	end, err := m.newest(ctx)
	if err != nil {
		return false, err
	}
	if err := m.list(ctx); err != nil {
		return false, err
	}
	others := m.statuses()
	news := end.validity != m.inboxAt.validity || end.last > m.inboxAt.last || !maps.Equal(others, m.known)
	m.inboxAt, m.known = end, others
	return news, nil
}

// statuses covers the watched folders besides the inbox.
func (m *imapBox) statuses() map[string]status {
	all := map[string]status{}
	for _, f := range m.folders {
		if f.watched() && f.use != useInbox {
			all[f.name] = f.status
		}
	}
	return all
}

// idle is RFC 2177. Its DONE must be answered, which shows up a connection that has died silently.
func (m *imapBox) idle(ctx, cycle context.Context) error {
	var command *imapclient.IdleCommand
	err := m.do(ctx, func() (err error) {
		command, err = m.client.Idle()
		return err
	})
	if err != nil {
		return err
	}
	select {
	case <-m.stirred:
	case <-m.client.Closed():
	case <-cycle.Done():
	}
	if ctx.Err() != nil {
		m.conn.Close() // Nothing else would end the IDLE.
	}
	return m.do(ctx, func() error {
		if err := command.Close(); err != nil {
			return err
		}
		return command.Wait()
	})
}
