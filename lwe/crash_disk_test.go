//go:build unix

package lwe_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var crashDisks = flag.Int("full-disks", 10, "how many operations are to fail for want of space")

// meetFullDisks runs shifts, each short of space, until enough have failed, and then lets the threads finish.
func meetFullDisks(f *crashFirm, runShort func(shift) (last []string)) {
	failed, hits := 0, map[string]int{}
	for shifts := 0; failed < *crashDisks; shifts++ {
		if shifts > 20**crashDisks {
			f.t.Fatal("the disk is hardly ever full")
		}
		s := f.nextShift()
		if last := runShort(s); last[0] == "fail" {
			textHas(f.t, strings.Join(last, " "), "space")
			failed, hits[last[1]] = failed+1, hits[last[1]]+1
		}
		f.audit(s.Home)
		if f.random.IntN(3) == 0 { // so that later tasks meet a full disk too
			s.New = false
			same(f.t, strings.Join(f.run(s, nil), " "), "end close")
		}
	}
	f.finish("could not be completed by itself")
	f.t.Logf("%d operations failed: %v; all %d threads finished", failed, hits, f.threads)
}

func TestFilesThatCannotGrowLoseNothing(t *testing.T) {
	workIfChild()
	f := newCrashFirm(t, t.TempDir())
	operations := []string{"open", "new", "sync", "start", "start", "done", "done"}
	meetFullDisks(f, func(s shift) []string {
		s.Operation, s.MaxFile = operations[f.random.IntN(len(operations))], f.random.Uint64N(20_000<<f.random.IntN(7))
		return f.run(s, nil)
	})
}

func TestAFullDiskLosesNothing(t *testing.T) {
	workIfChild()
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		t.Skip("only root on Linux can mount a small disk")
	}
	disk := t.TempDir()
	tool := func(name string, args ...string) error { return exec.Command(name, args...).Run() }
	size := fmt.Sprintf("size=%dm", 24+*crashDisks)
	if err := tool("mount", "-t", "tmpfs", "-o", size, "lwe-test", disk); err != nil {
		t.Skipf("this machine does not let root mount a small disk: %v", err)
	}
	t.Cleanup(func() {
		if err := tool("umount", disk); err != nil {
			t.Errorf("%s is still mounted: %v", disk, err)
		}
	})
	f := newCrashFirm(t, disk)
	meetFullDisks(f, func(s shift) []string {
		ballast := filepath.Join(disk, "ballast")
		f.office.Must(fillUp(ballast, f.random.Int64N(20_000<<f.random.IntN(8))))
		defer os.Remove(ballast)
		return f.run(s, nil)
	})
}

// fillUp writes a file until its disk has only so many bytes free.
func fillUp(name string, free int64) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	defer file.Close()
	size, block := int64(0), make([]byte, 1<<20)
	for full := false; !full; {
		n, err := file.Write(block)
		size, full = size+int64(n), err != nil
	}
	return file.Truncate(max(size-free, 0))
}
