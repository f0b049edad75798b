//go:build realmail

package lwe_test

import (
	"testing"

	"example.org/lwe/internal/realmail"
	"example.org/lwe/lwe"
)

func atRclone(t *testing.T) *agency {
	dir := t.TempDir()
	at := lwe.Intermediary{Name: "agency", URL: realmail.Rclone(t, dir) + "/our jobs", User: realmail.DAVUser}
	return agencyAt(t, dir+"/our jobs", lwe.Contractor{At: at, Password: realmail.Password})
}

func TestAContractorDoesATaskThroughRclone(t *testing.T) { atRclone(t).seesAJobThrough() }

func TestContractorsNeverGetTheSameJobFromRclone(t *testing.T) { atRclone(t).hasContractorsRace() }

func TestATaskIsTakenBackFromRclone(t *testing.T) { atRclone(t).takesAJobBack() }
