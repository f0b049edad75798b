//go:build realmail

package rows

import (
	"fmt"
	"testing"

	"example.org/lwe/internal/bench"
)

// burst has `lwe sync` send so many queued documents to one person.
func burst(b *testing.B, documents int) usage {
	f, _ := onEmbeddedServer(b)
	ann, bob := f.join("ann"), f.join("bob")
	f.must(ann.Invite(bob.address))
	f.settle()
	path, file := f.path(purchasePath), f.file(0, documentSize)
	for number := range documents {
		ann.requests(path, bob.address, number, file)
	}
	used := f.measure(f.buildCommand(), "--home", ann.Home(), "sync")
	bob.sync()
	bob.hasAll(documents)
	return used
}

func BenchmarkRowBurst(b *testing.B) {
	many, few := bench.Scaled(2000), bench.Scaled(200)
	reportGrowth(b, fmt.Sprintf("sending %d queued documents, against %d", many, few), burst(b, few), burst(b, many))
}
