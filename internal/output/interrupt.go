package output

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// HeldInterrupt collects signals until it is released.
type HeldInterrupt chan os.Signal

// HoldInterrupt starts collecting. A signal that the program was told to ignore stays ignored.
func HoldInterrupt() HeldInterrupt {
	held := make(HeldInterrupt, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) {
			signal.Notify(held, s)
		}
	}
	return held
}

// Err returns an error if a signal has come.
func (h HeldInterrupt) Err() error {
	if len(h) > 0 {
		return errors.New("interrupted")
	}
	return nil
}

// Release lets signals end the program again.
func (h HeldInterrupt) Release() { signal.Stop(h) }
