package sandbox

import (
	"bufio"
	"encoding/json"
	"math"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
)

const childMarker = "LWE_SANDBOX_CHILD"

// served says that this program calls Serve, so that running it again gives a child and not a second program.
var served atomic.Bool

// Serve must be called first in main, and in TestMain. It returns at once, unless Run started this process: then it
// runs one service and exits.
func Serve() {
	if os.Getenv(childMarker) == "" {
		served.Store(true)
		return
	}
	runtime.GOMAXPROCS(2) // one for the script and one for the watchdog
	parent := &link{frames: make(chan frame)}
	go parent.listen()
	job := <-parent.frames
	var head header
	if job.kind != kindJob || len(job.parts) < 4 || json.Unmarshal(job.parts[0], &head) != nil {
		os.Exit(2)
	}
	dog, err := startWatchdog(head.Limits, parent)
	if err != nil {
		parent.fail(0, "not run, since this system refused to limit it: "+err.Error())
	}
	s := &script{header: head, parent: parent, dog: dog}
	s.run(string(job.parts[1]), job.parts[2:])
}

// link is the child's end of the pipes.
type link struct {
	sending sync.Mutex
	frames  chan frame
}

// listen ends the process when the pipe closes, which is how a child dies with its parent on every system.
func (l *link) listen() {
	in := bufio.NewReader(os.Stdin)
	for {
		f, err := readFrame(in, math.MaxInt32, math.MaxInt32)
		if err != nil {
			os.Exit(2)
		}
		l.frames <- f
	}
}

func (l *link) send(f frame) {
	l.sending.Lock()
	if f.write(os.Stdout) != nil {
		os.Exit(2)
	}
	if f.kind == kindDone || f.kind == kindFailed {
		os.Exit(0)
	}
	l.sending.Unlock()
}

func (l *link) ask(f frame) frame {
	l.send(f)
	return <-l.frames
}

// fail reports a failure and ends the process.
func (l *link) fail(line int, message string) {
	l.send(newFrame(kindFailed, strconv.Itoa(line), shorten(message, maxMessage)))
}
