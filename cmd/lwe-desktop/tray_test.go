//go:build realmail

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"example.org/lwe/cmd/lwe-desktop/internal/instance"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/testhome"
	"example.org/lwe/lwe"
)

// panel is a tray and a server of notifications, on a bus of the test's own.
type panel struct {
	t       *testing.T
	address string
	bus     *dbus.Conn
	// item is the app's name on the bus, and said its latest notification.
	item, said atomic.Value
}

func newPanel(t *testing.T) *panel {
	folder, err := os.MkdirTemp("", "bus") // A socket's name must be short.
	ok(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	config := filepath.Join(folder, "bus.conf")
	ok(t, os.WriteFile(config, []byte(`<busconfig><listen>unix:dir=`+folder+`</listen><policy context="default">
		<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`), 0o600))
	read, write, err := os.Pipe()
	ok(t, err)
	defer read.Close()
	daemon := exec.Command("dbus-daemon", "--nofork", "--print-address=3", "--config-file", config)
	daemon.ExtraFiles = []*os.File{write}
	launch(t, daemon)
	write.Close()
	address, err := bufio.NewReader(read).ReadString('\n')
	ok(t, err)
	p := &panel{t: t, address: strings.TrimSpace(address)}
	p.bus, err = dbus.Connect(p.address)
	ok(t, err)
	t.Cleanup(func() { p.bus.Close() })
	p.item.Store("")
	p.said.Store("")
	serve := func(path dbus.ObjectPath, name string, methods map[string]any) {
		ok(t, p.bus.ExportMethodTable(methods, path, name))
	}
	serve("/StatusNotifierWatcher", trayWatcher, map[string]any{
		"RegisterStatusNotifierItem": func(from dbus.Sender, _ string) *dbus.Error { p.item.Store(string(from)); return nil },
	})
	serve("/StatusNotifierWatcher", "org.freedesktop.DBus.Properties", map[string]any{
		"Get": func(_, name string) (dbus.Variant, *dbus.Error) {
			return dbus.MakeVariant(name == "IsStatusNotifierHostRegistered"), nil
		},
	})
	serve("/org/freedesktop/Notifications", notifications, map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"actions", "body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, title, text string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			p.said.Store(title + ": " + text)
			return 7, nil
		},
	})
	for _, name := range []string{trayWatcher, notifications} {
		_, err := p.bus.RequestName(name, 0)
		ok(t, err)
	}
	return p
}

func (p *panel) lists(text string) {
	p.t.Helper()
	eventually(p.t, text+" in the tray's menu", func() (string, bool) {
		call := p.bus.Object(p.item.Load().(string), "/StatusNotifierMenu").Call("com.canonical.dbusmenu.GetLayout", 0, 0, -1, []string{})
		menu := fmt.Sprint(call.Body, call.Err)
		return menu, strings.Contains(menu, text)
	})
}

func (p *panel) hears(text string) {
	p.t.Helper()
	eventually(p.t, text, func() (string, bool) { said := p.said.Load().(string); return said, said == text })
}

func (w *window) geometry() string {
	out, _ := w.xdotool("getwindowgeometry", w.id)
	_, place, _ := strings.Cut(out, "\n")
	return strings.Join(strings.Fields(place), " ")
}

func (w *window) isVisible(want bool) {
	w.t.Helper()
	eventually(w.t, fmt.Sprint("the window's being visible ", want), func() (string, bool) {
		out, _ := w.xdotool("search", "--onlyvisible", "--name", "LWE")
		return out, (out != "") == want
	})
}

func TestTheRealWindowLivesInTheTrayAndComesBackWhereItWas(t *testing.T) {
	screen, tray := newDesktop(t), newPanel(t)
	server, err := localmail.Start()
	ok(t, err)
	t.Cleanup(server.Close)
	ann, bob := testhome.Open(t), testhome.Open(t)
	testhome.LogIn(t, ann, server, "ann@example.org")
	testhome.LogIn(t, bob, server, "bob@example.org")
	screen.env = []string{"HOME=" + t.TempDir(), "DBUS_SESSION_BUS_ADDRESS=" + tray.address, "LWE_KEYRING=off"}
	w := screen.open(bob.Home())
	w.shows("To do")
	tray.lists("Nothing to do")
	const place = "Position: 40,50 (screen: 0) Geometry: 1024x640"
	w.send("windowmove", "--sync", w.id, "40", "50", "windowsize", "--sync", w.id, "1024", "640")
	w.presses("ctrl+w")
	w.isVisible(false)

	thread, err := ann.New(testhome.Path(t, review), "", lwe.Input{Roles: map[string][]string{"legal": {"bob@example.org"}, "finance": {"ann@example.org"}}})
	ok(t, err)
	_, err = ann.Done(t.Context(), thread.Open[0].Task, lwe.Input{Fields: map[string]string{"customer": "<b>A&B</b>"}})
	ok(t, err)
	tray.hears("LWE is still running: It goes on fetching and sending. To open or quit it, use its icon in the tray.")
	_, err = ann.Sync(t.Context())
	ok(t, err)
	tray.hears("New task: Check the law · Offer for &lt;b&gt;A&amp;B&lt;/b&gt;")
	tray.lists("To do: 1")
	ok(t, tray.bus.Emit("/org/freedesktop/Notifications", notifications+".ActionInvoked", uint32(7), "default"))
	w.isVisible(true)
	w.shows("Check the law (Ready)")

	w.presses("ctrl+w")
	w.isVisible(false)
	record := filepath.Join(t.TempDir(), "record.lwe")
	ok(t, ann.Export(thread.ID, record))
	second := screen.command("--home", bob.Home(), filepath.Base(record))
	second.Dir = filepath.Dir(record)
	ok(t, second.Run())
	w.isVisible(true)
	w.shows("Record of Offer for")

	// Without a tray, closing the window quits.
	_, err = tray.bus.ReleaseName(trayWatcher)
	ok(t, err)
	w.presses("ctrl+w")
	eventually(t, "the app end", func() (string, bool) {
		only, err := instance.Claim(t.Context(), bob.Home(), nil)
		return fmt.Sprint(err), only != nil && only.Close() == nil
	})
	w = screen.open(bob.Home())
	eventually(t, place, func() (string, bool) { return w.geometry(), w.geometry() == place })
}
