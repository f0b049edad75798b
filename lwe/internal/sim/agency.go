package sim

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/webdav"
	"example.org/lwe/internal/webdav/davtest"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// agency is the intermediary that everyone uses, a real WebDAV server, and the contractor who takes its jobs.
type agency struct {
	*davtest.Server
	w          *World
	contractor lwe.Contractor
	jobs       []*job
	// taking says that a taking was cut short, and has to be repeated.
	taking bool
	// sent holds the job of each task on each device.
	sent map[string]string
}

// job is one that the contractor has taken.
type job struct {
	lwe.Job
	folder string
	of     *activity
	// edit is the line that the contractor has added to the annex, and outcome their decision.
	edit, outcome  string
	over, returned bool
}

// external is an activity that a contractor does.
func (b *blueprint) external(_ int, next string) string {
	if b.confidential {
		return b.single(next)
	}
	w, a := b.w, b.add("hired", annex)
	a.edit, a.auto, a.order = append(a.edit, annex), w.chance(50), fmt.Sprint("Order ", w.next())
	a.set("external", "agency")
	a.set("instructions", "%s", a.order)
	a.set("outcomes", "{%s: %s, leave: end}", onward, next)
	if w.agency == nil {
		w.openAgency()
	}
	return a.name
}

func (w *World) openAgency() {
	dir := filepath.Join(w.dir, "agency")
	w.must(os.Mkdir(dir, 0o700), "making the intermediary's folder")
	g := &agency{Server: davtest.StartPlain(dir), w: w, sent: map[string]string{}}
	g.contractor = lwe.Contractor{At: lwe.Intermediary{Name: "agency", URL: g.URL, User: davtest.User}, Password: davtest.Password}
	// Whoever asks is waiting for the answer, so this keeps to the order of the schedule.
	g.Intercept(func(*http.Request) davtest.Fault {
		if !w.strikes(agencyCut) {
			return davtest.None
		}
		return pick(w, davtest.LoseRequest, davtest.LoseAnswer)
	})
	w.agency = g
}

func (d *device) addAgency() {
	at := d.w.agency.contractor
	for known := false; !known && d.w.violation == nil; {
		known = d.command("sets up the intermediary", func() error {
			_, err := d.engine.AddIntermediary(context.Background(), at.At, at.Password)
			if err != nil && d.w.odds[agencyCut] > 0 {
				return errors.Join(errConnection, err) // a folder whose making was cut short shows only as missing
			}
			return err
		})
	}
}

// sendOut starts a task that does not go to the contractor by itself.
func (d *device) sendOut(task lwe.Task) {
	d.command("sends "+task.ID+" to the intermediary", func() error {
		_, err := d.engine.Start(context.Background(), task.ID)
		return err
	})
}

// takeBack has a holder give up waiting for the contractor.
func takeBack(d *device) {
	for _, task := range where(d.todo(), func(task lwe.Task) bool { return task.Job != "" }) {
		if !strings.Contains(task.Note, " as job ") {
			continue // something else holds it up
		}
		d.w.seen["taken back"]++
		d.command("takes back "+task.ID, func() error {
			_, err := d.engine.TakeBack(context.Background(), task.ID)
			return err
		})
	}
}

// noteJob makes sure that a device sends a task out as one job, however often it is killed.
func (g *agency) noteJob(d *device, task lwe.Task) {
	key := d.name + " " + task.ID
	if earlier := g.sent[key]; earlier != "" && earlier != task.Job {
		g.w.breaks(Once, "%s has sent %s out as %s and as %s", d.name, task.ID, earlier, task.Job)
	}
	g.sent[key] = task.Job
}

// work has the contractor take a job or return one, and reports whether there was any.
func (g *agency) work() bool {
	if g == nil || g.w.violation != nil {
		return false
	}
	if i := slices.IndexFunc(g.jobs, func(j *job) bool { return !j.over }); i >= 0 {
		g.hand(g.jobs[i])
	} else if open := davtest.Files(filepath.Join(g.Dir, "open")); len(open) > 0 || g.taking {
		g.take(strings.TrimSuffix(append(open, "")[0], ".zip"))
	} else {
		return false
	}
	for _, d := range g.w.devices() { // their agents would look within a minute
		d.busy = d.busy || slices.ContainsFunc(d.todo(), func(task lwe.Task) bool { return task.Job != "" })
	}
	return true
}

func (g *agency) take(name string) {
	w, j := g.w, &job{folder: filepath.Join(g.w.dir, fmt.Sprint("job", len(g.jobs)))}
	var err error
	j.Job, err = g.contractor.Take(context.Background(), name, j.folder)
	w.log("kim", "takes the job %s: %v", name, err)
	if g.taking = errors.Is(err, webdav.ErrUnreachable); err != nil {
		if name != "" && w.odds[agencyCut] == 0 {
			w.must(err, "taking the job "+name)
		}
		return
	}
	if slices.ContainsFunc(g.jobs, func(earlier *job) bool { return earlier.Name == j.Name }) {
		w.breaks(Once, "the job %s was offered twice", j.Name)
	}
	for _, t := range w.threads {
		if i := slices.IndexFunc(t.activities, func(a *activity) bool { return a.order == j.Instructions }); i >= 0 {
			j.of, j.outcome, t.jobs = t.activities[i], t.decide(j.Outcomes), append(t.jobs, j)
		}
	}
	g.jobs = append(g.jobs, j)
	g.checkView(j)
	file := filepath.Join(j.folder, filepath.FromSlash(annex))
	text, err := os.ReadFile(file)
	j.edit = fmt.Sprint("edit ", w.next(), ".")
	w.must(errors.Join(err, os.WriteFile(file, append([]byte(j.edit+"\n"), text...), 0o600)), "editing a job")
}

func (g *agency) checkView(j *job) {
	var given []string
	for _, field := range j.Fields {
		given = append(given, field.Name)
	}
	for _, file := range davtest.Files(filepath.Join(j.folder, "files")) {
		given = append(given, patterns.FilePrefix+file)
	}
	for _, part := range given {
		if j.of.narrow() && !slices.Contains(j.of.read, part) {
			g.w.breaks(Private, "the contractor was given %s, which %s does not read", part, j.of.name)
		}
	}
}

// hand returns a job, which may have been withdrawn, or returned already without the contractor hearing so.
func (g *agency) hand(j *job) {
	_, err := g.contractor.Return(context.Background(), j.folder, lwe.Input{Outcome: j.outcome})
	g.w.log("kim", "returns the job %s with %q: %v", j.Name, j.edit, err)
	switch {
	case errors.Is(err, webdav.ErrUnreachable):
	case err != nil && strings.Contains(err.Error(), "is over"):
		j.over = true
	default:
		j.over = true
		j.returned = err != nil && strings.Contains(err.Error(), "already been returned") || g.w.must(err, "returning a job")
	}
}

// senderLost reports whether a job may be that of a device which can no longer see to it.
func (t *thread) senderLost(a *activity) bool {
	return slices.ContainsFunc(t.w.person(t.cast[a.by][0]).devices, func(d *device) bool { return d.lost })
}

// unrest finds what is left at the intermediary.
func (g *agency) unrest() *Violation {
	for _, t := range g.w.threads {
		if slices.ContainsFunc(t.activities, func(a *activity) bool { return a.order != "" && t.senderLost(a) }) {
			return nil
		}
	}
	if left := davtest.Files(g.Dir); len(left) > 0 {
		return broken(Ends, "the intermediary still has %v", left)
	}
	return nil
}

// checkResults makes sure that the work which a contractor has returned is in a step, or lies where a notice says.
// Where it completes its task by itself, so does their decision.
func (h *history) checkResults() {
	for _, j := range where(h.jobs, func(j *job) bool { return j.returned && !h.senderLost(j.of) }) {
		steps := where(h.steps, func(s step) bool {
			content, _ := h.written(s, annex)
			text, _ := content.Bytes() // empty if the step left the annex alone
			return h.activityOf(s) == j.of && strings.Contains(string(text), j.edit)
		})
		if len(steps) == 0 {
			h.w.seen["result kept"]++
			keeps := func(d *device) bool { return strings.Contains(d.keptText(), j.edit) }
			if !slices.ContainsFunc(h.w.devices(), keeps) {
				h.w.breaks(EditsKept, "%q of the job %s is in no step, and no notice leads to it", j.edit, j.Name)
			}
			continue
		}
		h.w.seen["result used"]++
		if s := steps[0]; s.Outcome != j.outcome && !slices.ContainsFunc(h.deeds, func(d *deed) bool { return d.step == s.id }) {
			h.w.breaks(EditsKept, "the contractor decided %s in %s, and the step says %s", j.outcome, j.Name, s.Outcome)
		}
	}
}

// unzipped returns all that is in an archive, or nothing if the file is none.
func unzipped(name string) string {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return ""
	}
	defer archive.Close()
	var text strings.Builder
	for _, file := range archive.File {
		if r, err := file.Open(); err == nil {
			_, _ = io.Copy(&text, r) // what cannot be read has not been kept
		}
	}
	return text.String()
}
