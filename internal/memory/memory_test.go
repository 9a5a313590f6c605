package memory

import (
	"bytes"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestJoin(t *testing.T) {
	for _, size := range []int{0, 10, 1 << 20, 3<<20 + 1} {
		pieces := [][]byte{bytes.Repeat([]byte("a"), size), nil, bytes.Repeat([]byte("b"), size)}
		if got := Join(pieces); got == nil || !bytes.Equal(got, bytes.Join(pieces, nil)) {
			t.Errorf("pieces of %d bytes are joined wrongly", size)
		}
	}
}

func TestOnlyTheFirstCollectionIsPutOff(t *testing.T) {
	t.Setenv("GOGC", "")
	TuneCollector()
	runtime.GC()
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(time.Millisecond) {
		if metrics.Read(percent); percent[0].Value.Uint64() == 100 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("GOGC stays at %d", percent[0].Value.Uint64())
		}
	}
}
