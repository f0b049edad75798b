//go:build !windows && !darwin

package main

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"github.com/godbus/dbus/v5"
)

const (
	notifications = "org.freedesktop.Notifications"
	trayWatcher   = "org.kde.StatusNotifierWatcher"
	busPatience   = 2 * time.Second
)

// session talks to a freedesktop.org desktop. Fyne's own notifications never expire there, take their text for markup,
// and do not hear of clicks.
type session struct {
	// bus is nil where there is none.
	bus *dbus.Conn

	mu sync.Mutex
	// shown is the latest notification, which the next replaces.
	shown   uint32
	clicked func()
}

func newSession(fyne.App) *session {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return &session{}
	}
	if bus.Auth(nil) != nil || bus.Hello() != nil ||
		bus.AddMatchSignal(dbus.WithMatchSender(notifications), dbus.WithMatchMember("ActionInvoked")) != nil {
		bus.Close()
		return &session{}
	}
	s, signals := &session{bus: bus}, make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	go func() {
		for signal := range signals {
			s.mu.Lock()
			if signal.Name == notifications+".ActionInvoked" && len(signal.Body) > 0 && signal.Body[0] == s.shown && s.clicked != nil {
				go s.clicked()
			}
			s.mu.Unlock()
		}
	}()
	return s
}

func (s *session) mayHaveTray() bool { return s.bus != nil }

// call reports whether a method answered in time. A desktop may well lack the service.
func (s *session) call(service string, path dbus.ObjectPath, method string, result any, arguments ...any) bool {
	if s.bus == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), busPatience)
	defer cancel()
	return s.bus.Object(service, path).CallWithContext(ctx, method, 0, arguments...).Store(result) == nil
}

// HasTray asks for a host of icons, which plain GNOME, for one, has not.
func (s *session) HasTray() (hosted bool) {
	return s.call(trayWatcher, "/StatusNotifierWatcher", "org.freedesktop.DBus.Properties.Get", &hosted,
		trayWatcher, "IsStatusNotifierHostRegistered") && hosted
}

func (s *session) Notify(title, text string, clicked func()) {
	const path, usualTime = "/org/freedesktop/Notifications", int32(-1)
	var abilities []string
	if !s.call(notifications, path, notifications+".GetCapabilities", &abilities) {
		return
	}
	if slices.Contains(abilities, "body-markup") {
		text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clicked = clicked
	s.call(notifications, path, notifications+".Notify", &s.shown, "LWE", s.shown, appID, title, text,
		[]string{"default", "LWE"}, map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(appID)}, usualTime)
}
