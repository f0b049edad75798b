//go:build realmail

package rows

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"example.org/lwe/internal/bench"
)

// carry has commands take a file from Ann to Bob's folder, and Bob end the thread. It returns the time of them all, and
// the peak of the hungriest.
func carry(b *testing.B, size int) (total usage, hungriest string) {
	f, _ := onRealServers(b)
	ann, bob, program := f.join("ann"), f.join("bob"), f.buildCommand()
	f.must(ann.Invite(bob.address))
	f.settle()
	run := func(p *person, what string, args ...string) {
		used := f.measure(program, append([]string{"--home", p.Home()}, args...)...)
		f.Logf("%s: %s, %s of CPU, %s", what, bench.Duration(used.wall), bench.Duration(used.cpu), bench.Bytes(used.peak))
		if total.wall, total.cpu = total.wall+used.wall, total.cpu+used.cpu; used.peak > total.peak {
			total.peak, hungriest = used.peak, what
		}
		f.must(f.drain())
	}
	thread, task := ann.begin(f.path(purchasePath), purchaseRoles(bob.address, ann.address))
	run(ann, "sending", "done", task, "--set=item=Film", "--set=amount=1", "--attach", f.file(0, size))
	run(ann, "sending the rest", "sync")
	run(bob, "receiving", "sync")
	task = bob.task("approve")
	run(bob, "unpacking", "start", task)
	page, err := bob.Task(task)
	f.must(err)
	f.isContent(0, size, func(w io.Writer) error {
		file, err := os.Open(filepath.Join(page.Folder, "quotation.pdf"))
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	})
	run(bob, "completing", "done", task, "--outcome=reject")
	f.settle()
	ann.hasFinished(thread, 2)
	return total, hungriest
}

func BenchmarkRowFile(b *testing.B) {
	size := bench.Scaled(200_000_000)
	large, hungriest := carry(b, size)
	bench.Report(b, bench.Row{
		Work: fmt.Sprintf("A file of %s from end to end, on Postfix and Dovecot", bench.Bytes(int64(size))), Target: "Under 150 MB of memory",
		Ours: fmt.Sprintf("%s, in %s; %s in all", bench.Bytes(large.peak), hungriest, bench.Duration(large.wall)), Met: large.peak < 150e6,
	})
	small, _ := carry(b, size/10)
	reportGrowth(b, fmt.Sprintf("a file of %s, against %s", bench.Bytes(int64(size)), bench.Bytes(int64(size/10))), small, large)
}
