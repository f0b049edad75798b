package sim

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"example.org/lwe/internal/client"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
)

type person struct {
	name, address string
	server        *server
	trusts        bool
	zone          *time.Location
	// devices includes those that were lost.
	devices []*device
	// backup holds their keys, and keysChanged counts how often it has been replaced.
	backup      []byte
	keysChanged int
	// holds caches which steps and parts some device of theirs has been found to have.
	holds map[string]bool
}

// device is one home and the engine that has it open.
type device struct {
	*person
	w      *World
	name   string
	dir    string
	engine *lwe.Engine
	// probe is the checks' own connection to the store. It also keeps SQLite from tidying up when an engine is
	// abandoned, as a killed process would not.
	probe *store.DB
	skew  time.Duration
	// keyAge is the person's keysChanged when it last got their keys.
	keyAge int
	lost   bool
	// fuse counts down to a crash, after which the engine is dead until the home is opened again.
	fuse int
	dead bool
	// busy says that it has something to send, and fetched how much had come to the mailbox by its last sync.
	busy    bool
	fetched int
	// shutUntil is the turn before which it does not sync by itself.
	shutUntil int
	// lastNotice is the newest that the person has read here.
	lastNotice int64
	// attended says that, since the faults stopped, the person has looked at it and found no task.
	attended bool
	work     map[string]*work
	// unnumbered holds the tasks that it has refused to start, because another device gives the numbers.
	unnumbered []string
	// sending is the letter that the call under way has sent last.
	sending *letter
}

// crash unwinds an engine from wherever it was.
type crash struct{}

func (w *World) addDevice(p *person) {
	d := &device{person: p, w: w, name: fmt.Sprint(p.name, len(p.devices)+1), work: map[string]*work{}}
	d.dir, d.keyAge, d.busy = filepath.Join(w.dir, d.name), p.keysChanged, p.backup != nil
	if w.chance(50) {
		d.skew = w.skew()
	}
	p.devices = append(p.devices, d)
	d.open()
	account := lwe.Account{Address: p.address, Receive: "imaps://" + p.server.host, Send: "smtps://" + p.server.host}
	for done := false; !done && w.violation == nil; {
		p.server.downUntil = time.Time{}
		done = d.call(fmt.Sprintf("logs in, with a clock that is off by %v", d.skew), func() error {
			_, err := d.engine.Login(context.Background(), lwe.Login{Account: account, Secret: "secret", Key: p.backup})
			return err
		})
	}
	if p.trusts {
		d.insist("trusts the firm", func() error { return d.engine.Trust("@example.org") })
	}
	if w.staffList != "" {
		d.importStaff()
	}
	if p.backup == nil {
		d.backUp()
	}
}

func (w *World) skew() time.Duration {
	most := pick(w, 5*time.Minute, 5*time.Minute, 13*time.Hour, 40*day)
	return w.upTo(2*most) - most
}

// backUp exports the keys without a passphrase, since stretching one costs as much as a whole schedule.
func (d *device) backUp() {
	d.backup = nil
	d.inspect(func(tx *store.Tx) {
		for _, key := range tx.OwnKeys() {
			d.backup = append(d.backup, key.Key...)
		}
	})
}

func (d *device) open() {
	engine, err := lwe.Open(d.dir, lwe.WithoutKeyring(), lwe.WithClock(d.clock), func(c *client.Config) {
		c.Network = courier.Network{Mailbox: d.dialMailbox, Sender: d.dialSender, Sleep: d.sleep}
	})
	d.w.must(err, "opening "+d.name)
	d.engine, d.dead = engine, false
}

func (d *device) close() error {
	engine := d.engine
	if d.engine = nil; engine == nil {
		return nil
	}
	return engine.Close()
}

func (d *device) restart() {
	d.inspect(func(*store.Tx) {})
	d.w.must(d.close(), "closing "+d.name)
	d.open()
	d.busy = true
}

// inspect looks into the home behind the engine's back.
func (d *device) inspect(look func(*store.Tx)) {
	var err error
	if d.probe == nil {
		d.probe, err = store.Open(d.dir)
	}
	if err == nil {
		err = d.probe.View(func(tx *store.Tx) error {
			look(tx)
			return nil
		})
	}
	d.w.must(err, "reading the store of "+d.name)
}

func (d *device) closeProbe() error {
	if d.probe == nil {
		return nil
	}
	return d.probe.Close()
}

// clock is read at the start of every transaction, so a crash can fall between any two.
func (d *device) clock() time.Time {
	d.mayCrash()
	d.w.now = d.w.now.Add(time.Millisecond)
	return d.w.now.Add(d.skew).In(d.zone)
}

func (d *device) sleep(_ context.Context, wait time.Duration) error {
	d.w.now = d.w.now.Add(wait)
	return nil
}

func (d *device) mayCrash() {
	if d.fuse > 0 {
		d.fuse--
		d.dead = d.fuse == 0
	}
	if d.dead {
		panic(crash{})
	}
}

// call does something with the engine, which may crash meanwhile or lose its connection, and reports whether it was
// done. Any other error breaks a promise.
func (d *device) call(what string, do func() error) (done bool) {
	w := d.w
	w.log(d.name, "%s", what)
	d.sending = nil
	if w.chance(w.odds[crashed]) {
		d.fuse = w.between(1, pick(w, 8, 40))
	}
	defer func() {
		if d.fuse = 0; d.dead {
			_ = recover()
			w.log(d.name, "  %s", crashed)
			w.seen[string(crashed)]++
			d.doubtLetter()
			d.restart()
		}
	}()
	err := do()
	if errors.Is(err, errConnection) || refusesNumber(err) {
		w.log(d.name, "  fails: %v", err)
		return false
	}
	return w.must(err, d.name+" "+what)
}

func (d *device) sync() {
	var report lwe.Report
	d.w.syncs++
	d.busy = !d.call("syncs", func() (err error) {
		report, err = d.engine.Sync(context.Background())
		return err
	})
	if d.busy {
		return
	}
	d.fetched = d.server.arrived
	d.w.seen["sync"]++
	d.w.seen["automatic task"] += report.Ran
	for _, t := range d.w.threads {
		t.secure(d)
	}
	if report.Received+report.Sent > 0 {
		d.w.checkDeliveries(d)
	}
}

// hasNews reports whether an agent on the device would have been woken.
func (d *device) hasNews() bool { return d.busy || d.fetched < d.server.arrived }

func (p *person) inUse() []*device { return where(p.devices, func(d *device) bool { return !d.lost }) }

func (w *World) devices() []*device {
	var devices []*device
	for _, p := range w.people {
		devices = append(devices, p.inUse()...)
	}
	return devices
}

func (w *World) everyDevice() []*device {
	var devices []*device
	for _, p := range w.people {
		devices = append(devices, p.devices...)
	}
	return devices
}

func (w *World) person(address string) *person {
	return w.people[slices.IndexFunc(w.people, func(p *person) bool { return p.address == address })]
}
