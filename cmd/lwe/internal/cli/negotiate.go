package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/negotiation"
)

// negotiated is the result of lwe negotiate.
type negotiated struct {
	negotiation.Outcome
	// Rounds is the number of offers.
	Rounds int `json:"rounds"`
}

func (a *app) negotiate() *cobra.Command {
	var memoryFile string
	command := &cobra.Command{
		Use:   "negotiate A.yaml B.yaml",
		Short: "Bargain between two profiles, and show the offers",
		Long: `Plays A as a document and B as a device. They alternate offers until one accepts.
Without a contract it says what would have to change, and exits with 1. It needs
no account. A profile looks like this:

  weights: {network: 3, memory: 1}
  values:
    network: {any: 1, unmetered: 0.8}
    memory: {large: 1, small: 0.2}`,
		Example: "  lwe negotiate document.yaml laptop.yaml\n  lwe negotiate document.yaml laptop.yaml --memory met.json",
		Args:    asInUse,
		RunE: a.homeless(func(_ context.Context, args []string) error {
			document, errA := readProfile(args[0])
			device, errB := readProfile(args[1])
			if err := errors.Join(errA, errB); err != nil {
				return err
			}
			outcome, err := bargain(document, device, memoryFile)
			if err != nil {
				return err
			}
			a.show(negotiated{outcome, len(outcome.Offers)}, func() { a.printBargain(outcome, document, device) })
			return withoutContract(outcome, args[0], args[1])
		}),
	}
	command.Flags().StringVar(&memoryFile, "memory", "", "keep the document's memory of encounters in this `FILE`")
	return command
}

// readUpTo returns one byte more than the limit of a file that is larger, for its parser to refuse.
func readUpTo(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}

func readProfile(name string) (negotiation.Profile, error) {
	data, err := readUpTo(name, negotiation.MaxProfileSize)
	if err != nil {
		return negotiation.Profile{}, fmt.Errorf("cannot read a profile: %w; give a YAML file with weights and values", err)
	}
	profile, err := negotiation.ParseProfile(data)
	if err != nil {
		return profile, fmt.Errorf("%s: %w", name, err)
	}
	return profile, nil
}

func bargain(document, device negotiation.Profile, memoryFile string) (negotiation.Outcome, error) {
	if memoryFile == "" {
		return negotiation.Bargain(document, device, nil)
	}
	var memory negotiation.Memory
	data, err := readUpTo(memoryFile, negotiation.MaxMemorySize)
	if err == nil {
		err = memory.UnmarshalJSON(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return negotiation.Outcome{}, fmt.Errorf("%s: %w; name a new file to start afresh", memoryFile, err)
	}
	outcome, err := negotiation.Bargain(document, device, &memory)
	if err != nil || outcome.Contract == nil {
		return outcome, err
	}
	data, _ = json.Marshal(memory) // A memory always marshals.
	if err := os.WriteFile(memoryFile, append(data, '\n'), 0o600); err != nil {
		return outcome, fmt.Errorf("cannot save the memory: %w; name a file in a folder that you may write to", err)
	}
	return outcome, nil
}

func withoutContract(outcome negotiation.Outcome, document, device string) error {
	if outcome.Contract != nil {
		return nil
	}
	lines := []string{fmt.Sprintf("no offer is within the limits of both the document (%s) and the device (%s)", document, device)}
	for i, change := range outcome.Changes {
		lines = append(lines, screen.If(i > 0, "or ")+change.String())
	}
	if len(outcome.Changes) == 0 {
		lines = append(lines, "each side's own limits leave it nothing; list a value for every attribute")
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (a *app) printBargain(outcome negotiation.Outcome, document, device negotiation.Profile) {
	if outcome.Contract == nil {
		return
	}
	attributes := slices.Sorted(maps.Keys(outcome.Contract))
	table := screen.Table{Header: []string{"OFFER", "BY"}}
	for _, attribute := range attributes {
		table.Header = append(table.Header, screen.Clean(strings.ToUpper(attribute)))
	}
	table.Header = append(table.Header, "TO DOCUMENT", "TO DEVICE", "NOTE")
	for i, offer := range outcome.Offers {
		row := []string{strconv.Itoa(i + 1), string(offer.By)}
		for _, attribute := range attributes {
			row = append(row, offer.Terms[attribute])
		}
		repeated := i >= 2 && !offer.Recalled && maps.Equal(offer.Terms, outcome.Offers[i-2].Terms)
		table.Row(append(row, fmt.Sprintf("%.3f", document.Utility(offer.Terms)), fmt.Sprintf("%.3f", device.Utility(offer.Terms)),
			screen.If(offer.Recalled, "from memory")+screen.If(repeated, "holds out"))...)
	}
	a.out.Table(&table)
	a.out.Line("")
	a.out.Line("The %s accepts after %s.", outcome.AcceptedBy, screen.Count(len(outcome.Offers), "offer", "offers"))
	a.out.Line("Contract: %s", outcome.Contract)
}
