// Package sandbox runs Lua services in a child process with caps on memory and time. The child is this same
// executable. It has no power of its own: it asks the parent for each file, tool and host, over a pipe.
package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"
)

// Job is one run of a service.
type Job struct {
	Name   string          // the script as errors name it, such as services/price.lua
	Source string          // its Lua text
	Doc    json.RawMessage // an object: the fields of the view, as the global doc
	Files  Files           // the files of the view; nil means none
	Task   json.RawMessage // an object: the read-only global task
	Merge  *MergeInput     // set for a merge service
	Device Device          // nil means that it reaches nothing else
	Limits Limits
}

// Files is what a service may do with files. Run calls it on the caller's goroutine, with names exactly as the script
// gave them: the implementation checks them, enforces the view, and stages writes until Run has succeeded.
// An error becomes a Lua error at the calling line, except that fs.ErrNotExist from Read gives nil and a message.
type Files interface {
	List() ([]string, error)
	Read(name string) ([]byte, error)
	Write(name string, content []byte) error
	Remove(name string) error
}

// MergeInput is what a merge service joins: the read-only globals base and branches.
type MergeInput struct {
	Base     Branch
	Branches []Branch
}

// Branch is the document as one branch left it. Its Files are only listed and read.
type Branch struct {
	By, Activity string
	Doc          json.RawMessage
	Files        Files
}

// Result is what a service left behind.
type Result struct {
	Doc     json.RawMessage // doc after the run; unchanged values keep their exact JSON
	Outcome string          // the string that the script returned, if any
	Output  string          // what it printed
}

// Error is a failure of the script itself, or a limit that it hit.
type Error struct {
	Script  string
	Line    int // 0 where no line can be named
	Message string
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", e.Script, e.Line, e.Message)
	}
	return e.Script + ": " + e.Message
}

// Limits caps one run. A zero field means its default. Sizes are in bytes.
type Limits struct {
	Memory   int           // held by the script; 256 MB
	CPU      time.Duration // 10 s
	Wall     time.Duration // 30 s, without the time that Device takes
	FileSize int           // one file, read or written; 32 MB
	Writes   int           // all written files together; 128 MB
	DocSize  int           // doc as JSON; 4 MB
	DocDepth int           // tables within tables in doc; 64
	Output   int           // printed text, of which the rest is dropped; 64 KB
}

const (
	maxSource  = 1 << 20
	maxName    = 1 << 10 // a file name or an outcome
	maxFiles   = 1000    // files written or removed
	maxMessage = 2 << 10
)

func (l Limits) withDefaults() Limits {
	return Limits{
		Memory:   cmp.Or(l.Memory, 256<<20),
		CPU:      cmp.Or(l.CPU, 10*time.Second),
		Wall:     cmp.Or(l.Wall, 30*time.Second),
		FileSize: cmp.Or(l.FileSize, 32<<20),
		Writes:   cmp.Or(l.Writes, 128<<20),
		DocSize:  cmp.Or(l.DocSize, 4<<20),
		DocDepth: cmp.Or(l.DocDepth, 64),
		Output:   cmp.Or(l.Output, 64<<10),
	}
}

func (l Limits) overMemory() string {
	return "stopped: it needed more than its memory limit of " + size(l.Memory)
}

func (l Limits) overCPU() string {
	return fmt.Sprintf("stopped: it used up its processor time limit of %g s; look for a loop that never ends",
		l.CPU.Seconds())
}

func (l Limits) overWall() string {
	return fmt.Sprintf("stopped: it did not finish within its time limit of %g s", l.Wall.Seconds())
}

func (l Limits) overFileSize(name string) string {
	return fmt.Sprintf("%q is larger than the limit of %s for one file in a service", name, size(l.FileSize))
}

func size(n int) string {
	switch {
	case n%(1<<20) == 0:
		return fmt.Sprintf("%d MB", n>>20)
	case n%(1<<10) == 0:
		return fmt.Sprintf("%d KB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}
