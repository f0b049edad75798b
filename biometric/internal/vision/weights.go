// Package vision finds the faces in a picture, aligns them, and describes each by 128 numbers.
// The weights are embedded, and decoded when first used; weights/README.md says where they come from.
package vision

import (
	_ "embed" // the weights
	"encoding/binary"
	"encoding/json"
	"math"
)

var (
	//go:embed weights/tiny_face_detector_model-weights_manifest.json
	detectorManifest []byte
	//go:embed weights/tiny_face_detector_model.bin
	detectorWeights []byte
	//go:embed weights/face_recognition_model-weights_manifest.json
	embedderManifest []byte
	//go:embed weights/face_recognition_model.bin
	embedderWeights []byte
	//go:embed weights/shape_predictor_5_face_landmarks.dat
	landmarkWeights []byte

	//go:embed weights/README.md
	origins string
	//go:embed weights/LICENSE-MIT.txt
	licenceMIT string
	//go:embed weights/LICENSE-CC0.txt
	licenceCC0 string
)

// Licences returns the origins and licences of the weights.
func Licences() string { return origins + "\n" + licenceMIT + "\n" + licenceCC0 }

// array is one named array of a network.
type array struct {
	shape  []int
	values []float32
}

// readArrays decodes TensorFlow.js weights. They are part of the program, so a flaw in them is a panic.
func readArrays(manifest, data []byte) map[string]array {
	var groups []struct {
		Weights []struct {
			Name         string
			Shape        []int
			Quantization *struct{ Scale, Min float32 }
		}
	}
	if err := json.Unmarshal(manifest, &groups); err != nil {
		panic(err)
	}
	arrays := map[string]array{}
	for _, entry := range groups[0].Weights {
		count := 1
		for _, n := range entry.Shape {
			count *= n
		}
		values := make([]float32, count)
		if q := entry.Quantization; q != nil {
			for i, b := range data[:count] {
				values[i] = float32(b)*q.Scale + q.Min
			}
			data = data[count:]
		} else {
			for i := range values {
				values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
			}
			data = data[4*count:]
		}
		arrays[entry.Name] = array{entry.Shape, values}
	}
	return arrays
}
