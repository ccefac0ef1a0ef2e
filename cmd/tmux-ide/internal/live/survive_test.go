package live

import (
	"context"
	"testing"
	"testing/synctest"
)

func TestStreamGoesOnAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all Shared[int]
		starts := 0
		got := <-all.Join(t.Context(), "", func(_ context.Context, publish func(int)) {
			if starts++; starts == 1 {
				panic("a fault")
			}
			publish(starts)
		})
		if got != 2 {
			t.Errorf("got %d", got)
		}
	})
}
