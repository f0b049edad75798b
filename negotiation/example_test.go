package negotiation_test

import (
	"fmt"
	"log"

	"example.org/lwe/negotiation"
)

func ExampleBargain() {
	document := negotiation.Profile{
		Weights: map[string]float64{"network": 3, "memory": 1},
		Values: map[string]map[string]float64{
			"network": {"any": 1, "unmetered": 0.8},
			"memory":  {"512 MB": 1, "256 MB": 0.7, "64 MB": 0.1},
		},
	}
	laptop := negotiation.Profile{Values: map[string]map[string]float64{
		"network": {"none": 1, "unmetered": 0.9, "any": 0.1},
		"memory":  {"64 MB": 1, "256 MB": 0.8, "512 MB": 0.2},
	}}
	var memory negotiation.Memory // The document carries it as JSON.
	for range 2 {
		outcome, err := negotiation.Bargain(document, laptop, &memory)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s; recognised: %t\n", outcome.Contract, outcome.Recognised)
	}

	laptop.Values["network"] = map[string]float64{"none": 1}
	outcome, _ := negotiation.Bargain(document, laptop, &memory)
	fmt.Println(outcome.Changes[0])
	// Output:
	// memory: 256 MB, network: unmetered; recognised: false
	// memory: 256 MB, network: unmetered; recognised: true
	// the device would have to allow network: any
}
