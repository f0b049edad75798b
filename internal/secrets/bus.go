//go:build !darwin && !windows

package secrets

import (
	"context"
	"fmt"
	"time"

	"github.com/godbus/dbus/v5"
)

const busPatience = 3 * time.Second

// reachKeyring checks that a session bus is running and answers. Left to itself, go-keyring would start one with
// dbus-launch and leave it behind, or wait for ever on a silent one.
func reachKeyring() error {
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	_, err := within(busPatience, func() (string, error) {
		conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
		if err != nil {
			return "", err
		}
		return "", conn.Auth(nil)
	})
	if err != nil {
		return fmt.Errorf("the keyring is out of reach (%w); run LWE from your desktop, or sign in again here", err)
	}
	return nil
}
