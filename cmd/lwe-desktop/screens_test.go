package main

import (
	"image"
	"testing"
)

func TestTheWindowComesBackWhereItCanBeSeen(t *testing.T) {
	laptop, monitor := rectangle(0, 0, 1366, 728), rectangle(1366, 0, 2560, 1400)
	was := rectangle(2000, 300, 1280, 800)
	if got := onScreen(was, []image.Rectangle{laptop, monitor}); got != was {
		t.Errorf("with both screens it is at %v", got)
	}
	if got, want := onScreen(was, []image.Rectangle{laptop}), rectangle(86, 32, 1280, 696); got != want {
		t.Errorf("without the monitor it is at %v, want %v", got, want)
	}
}
