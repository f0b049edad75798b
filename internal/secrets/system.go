package secrets

import "github.com/zalando/go-keyring"

// system is the keyring of the operating system.
type system struct{}

func (system) Set(service, user, secret string) error {
	if err := reachKeyring(); err != nil {
		return err
	}
	return keyring.Set(service, user, secret)
}

func (system) Get(service, user string) (string, error) {
	if err := reachKeyring(); err != nil {
		return "", err
	}
	return keyring.Get(service, user)
}

func (system) Delete(service, user string) error {
	if err := reachKeyring(); err != nil {
		return err
	}
	return keyring.Delete(service, user)
}
