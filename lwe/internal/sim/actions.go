package sim

import (
	"slices"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// action is something that may happen next, on or to a device. If it names a fault, it needs that to strike.
type action struct {
	weight int
	needs  fault
	do     func(*device)
}

// actions lists what happens while there are faults. A new command joins the simulator here.
func actions() []action {
	return []action{
		{40, "", func(d *device) { d.w.someoneWorks() }},
		{34, "", func(d *device) { d.w.someoneSyncs() }},
		{3, "", (*device).sync},
		{12, "", func(d *device) { d.w.wait(d.w.upTo(pick(d.w, 30*time.Minute, 5*time.Hour, 5*time.Hour, 4*day))) }},
		{6, "", func(d *device) { d.attend() }},
		{1, "", startAnother},
		{8, "", registerAnother},
		{15, "", func(d *device) { d.w.agency.work() }},
		{4, "", takeBack},
		{6, "", raiseAny},
		{12, "", movePooled},
		{3, outage, goDown},
		{2, renumbered, renumber},
		{2, rescanned, func(d *device) { d.command("rescans the mailbox", func() error { return d.engine.Rescan() }) }},
		{3, restarted, func(d *device) { d.w.log(d.name, "is killed and started again"); d.restart() }},
		{3, clockSet, setClock},
		{10, secondDevice, addSecond},
		{25, "", doTwice},
		{5, deviceLost, lose},
		{4, keyChanged, changeKey},
		{3, ownerCancels, cancel},
	}
}

func (w *World) act() {
	if len(w.threads) == 0 {
		starters := where(w.devices(), func(d *device) bool { return d.trusts || !w.steered() })
		w.startThread(pick(w, starters...), w.between(3, 8), w.featured)
		return
	}
	var lots []action
	for _, a := range w.actions {
		lots = append(lots, slices.Repeat([]action{a}, a.weight)...)
	}
	w.now = w.now.Add(w.upTo(2 * time.Minute))
	w.deliver()
	if a := pick(w, lots...); a.needs == "" || w.strikes(a.needs) {
		a.do(pick(w, w.devices()...))
	}
}

// command is call for what leaves the device with something to send or to read.
func (d *device) command(what string, do func() error) bool {
	d.busy = true
	return d.call(what, do)
}

func (w *World) wait(long time.Duration) {
	w.now = w.now.Add(long)
	w.log("", "%v have passed", long)
	w.deliver()
	for _, d := range w.devices() {
		d.busy = d.busy || d.timerIsDue()
	}
}

func (w *World) someoneSyncs() {
	woken := where(w.devices(), func(d *device) bool { return d.hasNews() && d.shutUntil <= w.turn })
	if len(woken) > 0 {
		pick(w, woken...).sync()
	} else if len(w.post) > 0 || w.chance(30) {
		w.wait(w.upTo(3 * time.Hour))
	}
}

func (w *World) someoneWorks() {
	devices := w.devices()
	for _, i := range w.random.Perm(len(devices)) {
		d := devices[i]
		tasks := where(d.todo(), d.needsPerson)
		if len(tasks) == 0 {
			continue
		}
		if task := pick(w, tasks...); w.chance(20) || task.Need > 1 && w.chance(40) {
			d.leaveOpen(task)
		} else if d.complete(task); w.chance(75) {
			d.sync()
		}
		return
	}
	w.someoneSyncs()
}

func startAnother(d *device) {
	if len(d.w.threads) < 2 && (!d.w.steered() || d.w.movesLeft > 4) {
		d.w.seen["second thread"]++
		d.w.startThread(d, d.w.between(1, 4), "")
	}
}

func goDown(d *device) {
	long := d.w.upTo(pick(d.w, time.Hour, 6*day))
	d.server.downUntil = d.w.now.Add(long)
	d.w.log(d.person.name, "has no mail server for %v", long)
}

// renumber is a new UIDVALIDITY, after which every device reads the whole mailbox again.
func renumber(d *device) {
	d.w.log(d.person.name, "has the mailbox renumbered")
	for _, f := range d.server.folders() {
		f.validity++
	}
	d.server.arrived++
}

func setClock(d *device) {
	d.skew = d.w.skew()
	d.w.log(d.name, "has its clock set to be off by %v", d.skew)
}

func addSecond(d *device) {
	if len(d.w.devices()) <= len(d.w.people)+1 && len(d.devices) == 1 {
		d.w.addDevice(d.person)
	}
}

// doTwice has a person complete a task on a laptop, shut that before it has synced, and complete it again elsewhere.
func doTwice(laptop *device) {
	w, others := laptop.w, where(laptop.inUse(), func(d *device) bool { return d != laptop })
	if len(others) == 0 {
		return
	}
	for _, d := range where(laptop.inUse(), (*device).hasNews) {
		d.sync()
	}
	for _, task := range where(others[0].todo(), others[0].needsPerson) {
		same := where(laptop.todo(), func(t lwe.Task) bool { return t.ID == task.ID && laptop.needsPerson(t) })
		if len(same) > 0 {
			laptop.complete(same[0])
			laptop.shutUntil = w.turn + w.between(1, 20)
			others[0].complete(task)
			others[0].sync()
			return
		}
	}
}

func lose(d *device) {
	if len(d.devices) > 2 {
		return
	}
	d.w.log(d.name, "is lost")
	d.lost = true
	d.w.numbersLost = d.w.numbersLost || d.person == d.w.registrar() && d.busy
	if d.w.must(d.close(), "closing "+d.name) && len(d.inUse()) == 0 {
		d.w.addDevice(d.person)
	}
}

// changeKey has the person make a new key on a device that has their latest, and back it up.
func changeKey(d *device) {
	if d.keyAge < d.keysChanged || d.keysChanged > 1 {
		return
	}
	before := d.backup
	d.command("changes the key", func() error { return d.engine.ChangeKey("") })
	if d.backUp(); len(d.backup) > len(before) {
		d.keysChanged++
		d.keyAge++
	}
}

func cancel(d *device) {
	for _, listed := range d.threads() {
		if t := d.w.thread(listed.ID); listed.Owned && listed.State == patterns.Running {
			t.cancelled = true
			d.steer(t, "cancels", (*lwe.Engine).Cancel)
			return
		}
	}
}
