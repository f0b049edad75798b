package main

import (
	"fmt"
	"os"
)

const sampleFaces = "../../../shared/samples/faces"

func haveSamples(condition string) (bool, error) {
	if condition != "samples" {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := os.Stat(sampleFaces)
	return err == nil, nil
}
