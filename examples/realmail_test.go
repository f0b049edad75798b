//go:build realmail

package examples_test

import (
	"testing"

	"example.org/lwe/examples/internal/office"
	"example.org/lwe/internal/realmail"
)

func onPostfix(t *testing.T) func() (*office.Office, error) {
	servers := realmail.Start(t)
	return func() (*office.Office, error) {
		return office.OpenOn(office.Post{Account: servers.Account, Drain: servers.Drain, Close: func() {}})
	}
}

func TestGraduateAdmissionOnRealMail(t *testing.T) { admission(t, onPostfix(t)) }

func TestDissertationArchiveOnRealMail(t *testing.T) { archive(t, onPostfix(t)) }

func TestHousePurchaseOnRealMail(t *testing.T) { house(t, onPostfix(t)) }
