//go:build unix

package lwe_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

var (
	crashKills = flag.Int("kills", 12, "how many processes to kill in the middle of LWE's work")
	crashSeed  = flag.Uint64("kill-seed", 1, "the seed of the moments of kills and of the sizes of full disks")
)

// crashFirm is Ann, Bob and Cy, whose homes only child processes work on, and all that those have reported.
type crashFirm struct {
	t      *testing.T
	office *office.Office
	random *rand.Rand
	homes  []string
	// unchecked holds each home's reports on threads that have not been seen to finish, as "done THREAD ACTIVITY".
	unchecked map[string][]string
	// threads counts those started; finished, those of them that Ann knows to be.
	threads, finished int
	reported          []string
}

func newCrashFirm(t *testing.T, dir string) *crashFirm {
	f := &crashFirm{
		t: t, office: office.New(t), random: rand.New(rand.NewPCG(*crashSeed, 0)), unchecked: map[string][]string{},
	}
	for _, name := range []string{"ann", "bob", "cy"} {
		f.homes = append(f.homes, filepath.Join(dir, name))
		f.open(filepath.Join(dir, name), func(e *lwe.Engine) {
			_, err := e.Login(t.Context(), lwe.Login{Account: f.office.Account(name + "@example.org"),
				Secret: localmail.Password})
			f.office.Must(err)
			f.office.Must(e.Trust("@example.org"))
		})
	}
	return f
}

func (f *crashFirm) open(home string, use func(*lwe.Engine)) {
	f.t.Helper()
	engine, err := lwe.Open(home, lwe.WithoutKeyring())
	f.office.Must(err)
	defer engine.Close()
	use(engine)
}

// nextShift picks a home. Ann starts threads while fewer than three are running.
func (f *crashFirm) nextShift() shift {
	home := f.homes[f.random.IntN(len(f.homes))]
	return shift{Home: home, New: home == f.homes[0] && f.threads-f.finished < 3}
}

// run has a child do a shift, shows watch each line that it prints, and returns the words of the last.
func (f *crashFirm) run(s shift, watch func(child *os.Process, words []string)) (last []string) {
	f.t.Helper()
	described, err := json.Marshal(s)
	f.office.Must(err)
	child := exec.Command(os.Args[0], "-test.run=^"+f.t.Name()+"$")
	var complaints strings.Builder
	child.Env, child.Stderr = append(os.Environ(), shiftVariable+"="+string(described)), &complaints
	out, err := child.StdoutPipe()
	f.office.Must(err)
	f.office.Must(child.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if last = strings.Fields(lines.Text()); last[0] == "end" && len(last) > 2 {
			f.unchecked[s.Home] = append(f.unchecked[s.Home], strings.Join(last[1:], " "))
			f.reported = append(f.reported, strings.Join(last[1:], " "))
		}
		if watch != nil {
			watch(child.Process, last)
		}
	}
	if err := child.Wait(); child.ProcessState.Exited() && err != nil || last == nil {
		f.t.Fatalf("the child failed after %q: %v\n%s", last, err, &complaints)
	}
	return last
}

// audit checks that a home opens, is sound, hands out no half-made folder, and has all that its children reported.
func (f *crashFirm) audit(home string) {
	f.t.Helper()
	f.open(home, func(e *lwe.Engine) {
		same(f.t, e.Doctor(f.t.Context())[0].OK, true)
		tasks, err := e.Todo(lwe.ByArrival)
		f.office.Must(err)
		folders := map[string]string{}
		for _, task := range tasks {
			page, err := e.Task(task.ID)
			if f.office.Must(err); page.Folder != "" {
				f.office.Must(checkFolder(page))
			}
			folders[task.Thread+" "+task.Activity] = page.Folder
		}
		f.unchecked[home] = slices.DeleteFunc(f.unchecked[home], func(report string) bool {
			return f.holds(e, report, folders)
		})
		if home == f.homes[0] {
			threads, err := e.Threads()
			f.office.Must(err)
			f.threads = len(threads)
			f.finished = len(slices.DeleteFunc(threads, func(t lwe.Thread) bool { return t.State != "finished" }))
		}
	})
}

// holds checks one report against a home, and says whether the thread has finished there.
func (f *crashFirm) holds(e *lwe.Engine, report string, folders map[string]string) (finished bool) {
	f.t.Helper()
	words := append(strings.Fields(report), "")
	operation, thread, activity := words[0], words[1], words[2]
	status, err := e.Status(thread)
	f.office.Must(err)
	recorded := slices.ContainsFunc(status.History, func(s lwe.Step) bool { return s.Activity == activity })
	if operation == "done" && !recorded {
		f.t.Fatalf("%s: the step is lost", report)
	}
	for name, content := range filesOf(thread, activity) {
		var saved strings.Builder
		switch {
		case operation != "edit":
			continue
		case recorded:
			f.office.Must(e.SaveFile(thread, name, &saved))
		default:
			saved.WriteString(readFile(f.t, folders[thread+" "+activity], name))
		}
		if saved.String() != content {
			f.t.Fatalf("%s: the edit of %s is lost", report, name)
		}
	}
	return status.State == "finished" || recorded && activity == "cost" // Cy hears no more of it after his task
}

// finish lets the children work in peace, and checks that every thread ends with each task done once.
func (f *crashFirm) finish(tolerated string) {
	f.t.Helper()
	for range 5 {
		for _, home := range f.homes {
			same(f.t, strings.Join(f.run(shift{Home: home}, nil), " "), "end close")
		}
	}
	for _, home := range f.homes {
		f.audit(home)
		f.open(home, func(e *lwe.Engine) { f.isClear(e, tolerated) })
	}
	same(f.t, f.finished, f.threads)
	f.open(f.homes[0], func(e *lwe.Engine) {
		threads, err := e.Threads()
		f.office.Must(err)
		for _, thread := range threads {
			status, err := e.Status(thread.ID)
			f.office.Must(err)
			var activities []string
			for _, step := range status.Steps[1:] {
				activities = append(activities, step.Activity)
			}
			same(f.t, strings.Join(slices.Sorted(slices.Values(activities)), " "), "collect cost draft review stamp")
		}
		for _, report := range f.reported {
			f.holds(e, report, nil)
		}
	})
}

// isClear checks that a home has no task, folder, unconfirmed mail or trouble left.
func (f *crashFirm) isClear(e *lwe.Engine, tolerated string) {
	f.t.Helper()
	tasks, err := e.Todo(lwe.ByArrival)
	f.office.Must(err)
	same(f.t, len(tasks), 0)
	folders, _ := filepath.Glob(filepath.Join(e.Home(), "tasks", "*"))
	same(f.t, strings.Join(folders, " "), "")
	threads, err := e.Threads()
	f.office.Must(err)
	for _, thread := range threads {
		same(f.t, thread.Delivery, lwe.Delivered)
	}
	notices, err := e.Notices()
	f.office.Must(err)
	for _, notice := range notices {
		if notice.Problem && (tolerated == "" || !strings.Contains(notice.Text, tolerated)) {
			f.t.Errorf("%s: %s", e.Home(), notice.Text)
		}
	}
}

// killer kills a child some way into one of its operations, going by how long each kind has lately taken.
type killer struct {
	random *rand.Rand
	took   map[string]time.Duration
	began  time.Time
	timer  *time.Timer
}

func (k *killer) watch(child *os.Process, words []string) {
	operation := words[1]
	if words[0] != "begin" {
		k.took[operation] = (k.took[operation] + time.Since(k.began)) / 2
		return
	}
	k.began = time.Now()
	odds := map[string]float64{
		"open": 0.03, "new": 0.25, "sync": 0.3, "start": 0.3, "done": 0.3, "close": 0.05,
	}[operation]
	if k.timer == nil && k.random.Float64() < odds {
		delay := time.Duration(k.random.Float64() * float64(k.took[operation]))
		k.timer = time.AfterFunc(delay, func() { _ = child.Kill() }) // it may have ended
	}
}

func TestKilledProcessesLoseNothing(t *testing.T) {
	workIfChild()
	f := newCrashFirm(t, t.TempDir())
	k := &killer{random: rand.New(rand.NewPCG(*crashSeed, 1)), took: map[string]time.Duration{}}
	for _, s := range []shift{{Home: f.homes[0], New: true}, {Home: f.homes[1]}} { // to learn how long things take
		f.run(s, func(_ *os.Process, words []string) {
			if words[0] == "end" {
				k.took[words[1]] = time.Since(k.began)
			}
			k.began = time.Now()
		})
	}
	inside, hits, aimed := 0, map[string]int{}, 0
	for inside < *crashKills {
		s := f.nextShift()
		last := f.run(s, k.watch)
		if last[0] == "fail" {
			t.Fatal(last)
		}
		if k.timer != nil {
			k.timer.Stop()
			k.timer, aimed = nil, aimed+1
		}
		if last[0] == "begin" && last[1] != "edit" {
			inside, hits[last[1]] = inside+1, hits[last[1]]+1
		}
		f.audit(s.Home)
	}
	f.finish("")
	t.Logf("%d of %d kills fell inside an operation of LWE's: %v; all %d threads finished", inside, aimed, hits,
		f.threads)
}
