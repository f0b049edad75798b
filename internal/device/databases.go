package device

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/secrets"
)

// World is what lies round a home, for its services.
type World struct {
	Read  func() Readings
	Net   reach.Net
	Vault *secrets.Store
}

var databaseName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]*$`)

// secretOf names a password by its address too, so that it can never go to a server that it was not given for.
func secretOf(name, address string) string { return "database " + name + " " + address }

// AddDatabase tries a database and sets it up, in place of any of that name. It returns the name and the address as
// they are kept.
func (w World) AddDatabase(ctx context.Context, h *home.Home, typed, url, password string) (name, address string, err error) {
	if name = strings.ToLower(strings.TrimSpace(typed)); utf8.RuneCountInString(name) > 64 || !databaseName.MatchString(name) {
		return "", "", fmt.Errorf("%.80q cannot be the name of a database; use the one word that the path has under \"databases\"", typed)
	}
	address, inURL, err := reach.ParseDatabase(url)
	if err != nil {
		return "", "", err
	}
	if inURL != "" {
		password = inURL
	}
	database, err := w.Net.Connect(ctx, address, password, false, true, nil)
	if err != nil {
		return "", "", fmt.Errorf("%s was not set up: %w", name, err)
	}
	database.Close()
	if _, err := w.Vault.Set(secretOf(name, address), password); err != nil {
		return "", "", err
	}
	var old string
	err = Change(h, func(s *Settings) error {
		old, s.Databases[name] = s.Databases[name], address
		return nil
	})
	if err == nil && old != "" && old != address {
		err = w.Vault.Delete(secretOf(name, old))
	}
	return name, address, err
}

// RemoveDatabase forgets a database and its password.
func (w World) RemoveDatabase(h *home.Home, typed string) error {
	name, address := strings.ToLower(strings.TrimSpace(typed)), ""
	if err := Change(h, func(s *Settings) error {
		if address = s.Databases[name]; address == "" {
			return fmt.Errorf("there is no database %.80q; list them with: lwe database", typed)
		}
		delete(s.Databases, name)
		return nil
	}); err != nil {
		return err
	}
	return w.Vault.Delete(secretOf(name, address))
}

// Connect opens one of the device's databases under a task's contract.
func (w World) Connect(ctx context.Context, s Standing, name string, write bool, allowance *reach.Allowance) (*reach.Database, error) {
	address := s.Situation.Databases[name]
	if address == "" {
		return nil, errors.New(NoDatabase(name))
	}
	password, err := w.Vault.Get(secretOf(name, address))
	if err != nil && !errors.Is(err, secrets.ErrNotFound) {
		return nil, err
	}
	database, err := w.Net.Connect(ctx, address, password, write, s.Contract()[Security] == Plain, allowance)
	if err != nil {
		return nil, fmt.Errorf("the database %s could not be reached: %w", name, err)
	}
	return database, nil
}
