package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"example.org/lwe/lwe"
)

const passphraseVariable = "LWE_PASSPHRASE"

func (a *app) hasTerminal() bool { return term.IsTerminal(int(a.stdin.Fd())) }

// secret takes a password or passphrase from the environment, or else asks for it without showing it.
func (a *app) secret(ctx context.Context, variable, what string) (string, error) {
	if secret := os.Getenv(variable); secret != "" {
		return secret, nil
	}
	if !a.hasTerminal() {
		return "", fmt.Errorf("there is no terminal on which to ask for %s; put it in %s", what, variable)
	}
	terminal := int(a.stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	a.notes.Prompt("Enter " + what + ":")
	defer a.notes.Gap()
	secret, err := await(ctx, func() (string, error) {
		typed, err := term.ReadPassword(terminal)
		return string(typed), err
	})
	if err != nil { // An interrupted ReadPassword leaves the echo off.
		return "", errors.Join(err, term.Restore(terminal, state))
	}
	return secret, nil
}

// newPassphrase asks twice, since a slip would lock the backup for good.
func (a *app) newPassphrase(ctx context.Context) (string, error) {
	first, err := a.secret(ctx, passphraseVariable, "a passphrase for the backup")
	if err != nil {
		return "", err
	}
	second, err := a.secret(ctx, passphraseVariable, "the passphrase again")
	if err == nil && first != second {
		err = errors.New("the two passphrases differ; try again")
	}
	return first, err
}

// withPassphrase calls use, and asks for a passphrase only if the key turns out to need one.
func (a *app) withPassphrase(ctx context.Context, file string, use func(passphrase string) error) error {
	given := os.Getenv(passphraseVariable)
	err := use(given)
	if given != "" || !errors.Is(err, lwe.ErrPassphrase) {
		return err
	}
	typed, err := a.secret(ctx, passphraseVariable, "the passphrase of "+file)
	if err != nil {
		return err
	}
	return use(typed)
}

// agrees asks a question on the terminal. Anything but a yes is a no.
func (a *app) agrees(ctx context.Context, question string) bool {
	a.notes.Prompt(question + " [y/N]")
	answer, err := await(ctx, func() (string, error) { return bufio.NewReader(a.stdin).ReadString('\n') })
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes")
}

// await gives up on a read from the terminal when ctx ends. The program is then about to exit.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
