package api

import (
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestCodeExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Server
		first, second := httptest.NewRequest("GET", s.OnceURL(), nil), httptest.NewRequest("GET", s.OnceURL(), nil)
		time.Sleep(time.Minute)
		if !s.redeem(first) {
			t.Error("a code was refused after a minute")
		}
		if time.Sleep(time.Minute); s.redeem(second) {
			t.Error("a code was taken after two")
		}
	})
}

func TestFromStranger(t *testing.T) {
	const table = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:17AC 0100007F:C350 01 00000000:00000000 00:00000000 00000000  1000        0 11 1
   1: 0100007F:C350 0100007F:17AC 01 00000000:00000000 00:00000000 00000000  1001        0 12 1
   2: 0100007F:C351 0100007F:17AC 01 00000000:00000000 00:00000000 00000000  1000        0 13 1
   3: 0100007F:C351 0100007F:0050 01 00000000:00000000 00:00000000 00000000  1001        0 14 1
   4: 0100007F:C352 0100007F:17AC 01 00000000:00000000 00:00000000 00000000     0        0 15 1
   0: 0000000000000000FFFF00000100007F:C353 0000000000000000FFFF00000100007F:17AC 01 00000000:00000000 00:00000000 00000000  1001        0 16 1
`
	for from, want := range map[string]bool{"50000": true, "50001": false, "50002": false, "50003": true, "50004": false} {
		if got := fromStranger(table, from, 6060, 1000); got != want {
			t.Errorf("from port %s: got %v", from, got)
		}
	}
}
