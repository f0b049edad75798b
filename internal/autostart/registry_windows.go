package autostart

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const runKey = `Software\Microsoft\Windows\CurrentVersion\Run`

func inRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

func read(name string) (State, error) {
	err := inRunKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(name)
		return err
	})
	state := State{Enabled: err == nil, Where: `HKEY_CURRENT_USER\` + runKey + `\` + name}
	if errors.Is(err, registry.ErrNotExist) {
		return state, nil
	}
	return state, err
}

func write(name string, command []string) error {
	return inRunKey(func(key registry.Key) error { return key.SetStringValue(name, windows.ComposeCommandLine(command)) })
}

func remove(name string) error {
	return inRunKey(func(key registry.Key) error { return key.DeleteValue(name) })
}
