package biometric

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// frameTimeout leaves time for the system to ask whether the camera may be used.
const frameTimeout = 30 * time.Second

// ErrCamera says that no picture could be had.
var ErrCamera = errors.New("the camera cannot be used")

// ffmpegCamera reads pictures from an ffmpeg of its own.
type ffmpegCamera struct {
	stop context.CancelFunc
	// latest holds the newest picture. ended is closed once ffmpeg is gone, and complaint is then what it said.
	latest    chan image.Image
	ended     chan struct{}
	complaint bytes.Buffer
}

// OpenCamera switches a camera on, through the program ffmpeg. The source is "" for the first camera, or a device as
// ffmpeg names it: /dev/video1 on Linux, its name or number on macOS, its name on Windows. A source that is a photo or
// a video is shown over and over instead.
func OpenCamera(source string) (Camera, error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, fmt.Errorf("%w: LWE takes photos with the program ffmpeg, which was not found; install it", ErrCamera)
	}
	if runtime.GOOS == "windows" && source == "" {
		listing, _ := exec.Command(program, "-hide_banner", "-list_devices", "true", "-f", "dshow", "-i", "dummy").CombinedOutput()
		if source = firstVideoDevice(string(listing)); source == "" {
			return nil, fmt.Errorf("%w: none was found; plug one in", ErrCamera)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	c := &ffmpegCamera{stop: stop, latest: make(chan image.Image, 1), ended: make(chan struct{})}
	command := exec.CommandContext(ctx, program, ffmpegArguments(runtime.GOOS, source)...)
	command.Stderr, command.WaitDelay = &c.complaint, time.Second
	frames, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		stop()
		return nil, fmt.Errorf("%w: ffmpeg does not start: %w", ErrCamera, err)
	}
	go func() {
		c.read(frames)
		stop()
		_ = command.Wait() // it was killed, or has said why not
		close(c.ended)
	}()
	return c, nil
}

func firstVideoDevice(listing string) string {
	if found := regexp.MustCompile(`"([^"\r\n]+)" \(video\)`).FindStringSubmatch(listing); found != nil {
		return found[1]
	}
	return ""
}

func ffmpegArguments(system, source string) []string {
	// A camera's first second is dark, while it finds its exposure.
	filters, input := "trim=start=1,", []string(nil)
	switch info, err := os.Stat(source); {
	case err == nil && info.Mode().IsRegular():
		filters, input = "", []string{"-re", "-stream_loop", "-1", "-protocol_whitelist", "file", "-i", "file:" + source}
	case system == "darwin":
		input = []string{"-f", "avfoundation", "-framerate", "30", "-i", cmp.Or(source, "default") + ":none"}
	case system == "windows":
		input = []string{"-f", "dshow", "-i", "video=" + source}
	default:
		input = []string{"-f", "v4l2", "-i", cmp.Or(source, "/dev/video0")}
	}
	filters = "setpts=PTS-STARTPTS," + filters + "fps=10,scale='min(640,iw)':-1"
	return append(append([]string{"-nostdin", "-loglevel", "error"}, input...),
		"-an", "-vf", filters, "-pix_fmt", "rgb24", "-c:v", "png", "-threads", "1", "-compression_level", "0",
		"-flush_packets", "1", "-f", "image2pipe", "pipe:1")
}

func (c *ffmpegCamera) read(frames io.Reader) {
	buffered := bufio.NewReader(frames)
	for {
		frame, err := png.Decode(buffered)
		if err != nil {
			return
		}
		select {
		case <-c.latest:
		default:
		}
		c.latest <- frame
	}
}

func (c *ffmpegCamera) Frame(ctx context.Context) (image.Image, error) {
	const remedy = "check that it is plugged in, that LWE may use it, and that no other program does"
	select {
	case frame := <-c.latest:
		return frame, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(frameTimeout):
		return nil, fmt.Errorf("%w: it sends no picture; %s", ErrCamera, remedy)
	case <-c.ended:
		lines := strings.Split(strings.TrimSpace(c.complaint.String()), "\n")
		return nil, fmt.Errorf("%w (%.200s); %s", ErrCamera, cmp.Or(strings.TrimSpace(lines[len(lines)-1]), "ffmpeg has ended"), remedy)
	}
}

func (c *ffmpegCamera) Close() error {
	c.stop()
	<-c.ended
	return nil
}
