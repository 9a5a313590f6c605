package child

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Interruptible returns a context that ends on Ctrl-C or a request to terminate.
// It also ends if the go command that started this process is killed, which passes nothing on.
func Interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	parent := os.Getppid()
	if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", parent)); string(name) == "go\n" {
		go func() {
			for ctx.Err() == nil && os.Getppid() == parent {
				time.Sleep(time.Second)
			}
			stop()
		}()
	}
	return ctx, stop
}
