package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

const requestTime = 5 * time.Second

type webhook struct {
	format              schema.OutletFormat
	url, secret, chatID string
}

func resolveWebhook(outlet schema.Outlet, getenv func(string) string) (Route, error) {
	w := &webhook{format: outlet.Format}
	for _, part := range []struct {
		template schema.Template
		value    *string
	}{{outlet.URL, &w.url}, {outlet.Secret, &w.secret}, {outlet.ChatID, &w.chatID}} {
		var err error
		if *part.value, err = part.template.Expand(getenv); err != nil {
			return nil, err
		}
	}
	if address, err := url.Parse(w.url); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("its url is not a valid http or https address")
	}
	return w, nil
}

func (w *webhook) String() string {
	if w.secret != "" {
		return string(w.format) + ", signed"
	}
	return string(w.format)
}

func (w *webhook) send(ctx context.Context, session string, events []journal.Event) error {
	ctx, cancel := suspend.WithTimeout(ctx, requestTime)
	defer cancel()
	body := w.body(session, events[0])
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return errors.New(describe(err))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "tmux-ide-webhook/1.0")
	if w.secret != "" {
		mac := hmac.New(sha256.New, []byte(w.secret))
		mac.Write(body)
		request.Header.Set("X-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	}
	// A redirect would take the event to an address that nobody has approved.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return &passingError{cause: describe(err)}
	}
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // so that the connection can serve the next event
	_ = response.Body.Close()
	return judge(response)
}

// judge passes on nothing that the receiver wrote, which may repeat the address.
func judge(response *http.Response) error {
	code := response.StatusCode
	cause := strings.TrimSpace(fmt.Sprintf("it answered %d %s", code, http.StatusText(code)))
	switch {
	case code/100 == 2:
		return nil
	case code/100 == 3:
		return errors.New(cause + ", and redirects are not followed")
	case code >= 500, code == http.StatusRequestTimeout, code == http.StatusTooManyRequests:
		seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32) // or else our own delay holds
		return &passingError{cause, time.Duration(seconds) * time.Second}
	}
	return errors.New(cause)
}

// describe words an error afresh, since its own text has the address.
func describe(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its host could not be looked up"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return "it could not be reached (" + errno.Error() + ")"
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "it did not answer within " + requestTime.String()
	}
	return "it gave no valid answer"
}
