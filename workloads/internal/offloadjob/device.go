// Package offloadjob is what the offload workloads share: their devices, their input, and the
// consecutive calls that they time.
package offloadjob

import (
	"errors"

	"github.com/sparkrepro/repro/cudakernels"
	"github.com/sparkrepro/repro/engine/offload"
	"github.com/sparkrepro/repro/workloads"
)

// DeviceParam is the parameter that chooses the device. auto means cuda if there is a usable
// card, and cpu if not.
func DeviceParam(more ...string) workloads.Param {
	return workloads.Param{Name: "device", Role: workloads.Mode, Default: "auto", Choices: append([]string{"auto", "cpu", "cuda"}, more...)}
}

// AlgorithmParam is the parameter that chooses between the device's own sort and the paper's.
var AlgorithmParam = workloads.Param{Name: "algorithm", Role: workloads.Mode, Default: "tuned", Choices: []string{"tuned", "bitonic"}}

// Validate rejects a sort that the device does not have.
func Validate(args workloads.Args) error {
	if args["algorithm"] == "bitonic" && args["device"] != "cuda" {
		return errors.New("only device cuda has the bitonic sort; set device to cuda, or algorithm to tuned")
	}
	return nil
}

// OnCard is 1 if the work ran on a card and 0 if not, which device=auto leaves open.
var OnCard = workloads.Metric{Unit: "on-card", HigherIsBetter: true, Exact: true}

// A Device is an open device.
type Device struct {
	offload.Device
	OnCard float64
	Close  func() error
}

// Open opens the job's device. Every sample passes through here, so this is where the stand-in
// driver's times are kept out of the record.
func Open(job workloads.Job) (Device, error) {
	name := job.Args["device"]
	cpu := Device{offload.CPU(job.Engine.Tasks()), 0, func() error { return nil }}
	if name == "cpu" {
		return cpu, nil
	}
	var reason string
	switch card, err := cudakernels.Open(cudakernels.Options{Bitonic: job.Args["algorithm"] == "bitonic"}); {
	case errors.Is(err, cudakernels.ErrNoCard):
		reason = err.Error()
	case err != nil:
		return Device{}, err
	case !card.StandIn():
		return Device{card, 1, card.Close}, nil
	default:
		reason = "the CUDA driver is the tests' stand-in, whose times are not a card's"
		if err := card.Close(); err != nil {
			return Device{}, err
		}
	}
	if name == "auto" {
		return cpu, nil
	}
	return Device{}, &workloads.Unavailable{Reason: reason}
}
