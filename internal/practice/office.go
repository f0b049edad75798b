package practice

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/biometric"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/reach"
	"example.org/lwe/lwe"
)

// maxAcquainted is how many players exchange keys beforehand. The rest do so on first contact, as strangers would.
const maxAcquainted = 10

var (
	errNoNetwork = errors.New("in practice nothing reaches the network")
	errNoCamera  = errors.New("in practice there is no camera")
)

// isolate gives an engine the session's clock and post, and a device without programs, camera or network.
func (s *Session) isolate(c *client.Config) {
	c.Now, c.Finder = s.Now, nil
	c.Network.Mailbox, c.Network.Sender = s.post.mailbox, s.post.sender
	c.Readings = func() device.Readings { return device.Readings{Network: "practice"} }
	c.Camera = func() (biometric.Camera, error) { return nil, errNoCamera }
	c.Resolve = func(context.Context, string) ([]string, error) { return nil, errNoNetwork }
	c.Reach = reach.Net{
		Resolve: func(context.Context, string) ([]netip.Addr, error) { return nil, errNoNetwork },
		Dial:    func(context.Context, netip.AddrPort) (net.Conn, error) { return nil, errNoNetwork },
	}
}

// furnish sets the players up as colleagues, who have each other's keys and the path in their library.
func (s *Session) furnish(ctx context.Context, path *lwe.Path) error {
	for _, player := range s.players {
		if !player.guest {
			if err := s.equip(ctx, player); err != nil {
				return err
			}
		}
	}
	colleagues := s.withLWE()
	known := colleagues[:min(len(colleagues), maxAcquainted)]
	for i, player := range known {
		for _, other := range known[i+1:] {
			if err := player.Engine.Invite(other.Address); err != nil {
				return err
			}
		}
	}
	// A path with files too large to publish runs all the same, as one that nobody has in their library.
	published, tooLarge := colleagues[0].Engine.Publish(path)
	if tooLarge != nil {
		return s.settle(ctx)
	}
	for _, other := range colleagues[1:] {
		if err := colleagues[0].Engine.Share(published.ID, other.Address); err != nil {
			return err
		}
	}
	if err := s.settle(ctx); err != nil {
		return err
	}
	for _, player := range colleagues {
		if err := adopt(player.Engine, published.ID, player != colleagues[0]); err != nil {
			return err
		}
	}
	return nil
}

// adopt takes the path into the library if it was offered, and clears away the news of setting up.
func adopt(engine *lwe.Engine, path string, offered bool) error {
	if offered {
		if err := engine.AcceptPath(path); err != nil {
			return err
		}
	}
	notices, err := engine.Notices()
	for _, notice := range notices {
		err = errors.Join(err, engine.Dismiss(notice.ID))
	}
	return err
}

// equip gives a player an engine, on the office's network and trusting everyone in the cast.
func (s *Session) equip(ctx context.Context, player *Player) error {
	home := filepath.Join(s.folder, strconv.Itoa(slices.Index(s.players, player)))
	engine, err := lwe.Open(home, lwe.WithoutKeyring(), s.isolate)
	if err != nil {
		return err
	}
	player.Engine = engine
	// These servers are never dialled. On loopback, mail is not rationed.
	account := lwe.Account{Address: player.Address, Receive: "imap://127.0.0.1", Send: "smtp://127.0.0.1"}
	if _, err := engine.Login(ctx, lwe.Login{Account: account, Secret: "practice"}); err != nil {
		return err
	}
	errs := []error{engine.LabelNetwork(device.Office, false), engine.Trust(domain)}
	for _, other := range s.players {
		if other != player && !strings.HasSuffix(other.Address, domain) {
			errs = append(errs, engine.Trust(other.Address))
		}
	}
	return errors.Join(errs...)
}

// admit adds those who have been written to and are not in the cast, such as a delegate. Whoever is sent a package
// gets LWE to open it, a guest too.
func (s *Session) admit(ctx context.Context) error {
	for _, caller := range s.post.callers() {
		i := slices.IndexFunc(s.players, func(p *Player) bool { return p.Address == caller.address })
		if i < 0 {
			if i = len(s.players); i == maxPlayers {
				return errCrowd
			}
			name, _, _ := strings.Cut(caller.address, "@")
			s.players = append(s.players, &Player{Name: spoken(name), Address: caller.address})
		}
		if s.players[i].Engine == nil && caller.needsLWE {
			if err := s.equip(ctx, s.players[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// spareFaceChecks takes the way that is open to a holder without a camera: they ask, and the owner waives.
func (s *Session) spareFaceChecks(player *Player) (acted bool, err error) {
	const reason = "In practice there is no camera."
	if !s.protects || s.Thread == "" {
		return false, nil
	}
	engine := player.Engine
	tasks, err := engine.Todo(lwe.ByArrival)
	for _, task := range tasks {
		if page, _ := engine.Task(task.ID); page.Guard != nil && !page.Guard.Open && !page.Guard.Asked {
			acted, err = true, errors.Join(err, engine.AskWaiver(task.ID, reason))
		}
	}
	// Whoever does not know of the thread yet has no status, and is not asked.
	if status, _ := engine.Status(s.Thread); status.Owned && len(status.Pleas) > 0 {
		acted, err = true, errors.Join(err, engine.Waive(s.Thread, status.Pleas[0].Holder, reason))
	}
	return acted, err
}
