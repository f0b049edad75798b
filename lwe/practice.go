package lwe

import (
	"time"

	"example.org/lwe/internal/home"
)

// Compiled returns the path as a thread's first step holds it, in JSON. The caller must not change it.
func (p *Path) Compiled() []byte { return p.source.path.Compiled() }

// NextTimer returns when [Engine.Sync] next has something to do though no mail comes, or the zero time.
// Whoever moves the engine's clock can stop there.
func (e *Engine) NextTimer() (time.Time, error) {
	return home.Read(e.home, func(tx *home.Tx) (time.Time, error) { return tx.NextTimer(tx.Now), nil })
}
