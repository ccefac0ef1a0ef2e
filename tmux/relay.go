package tmux

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// A tmux client starts with a series of identify messages. The first ones carry its flags, and
// the last one makes the server allocate the state of a control client. Before 3.7, the server
// dereferences that state if it has a notification to send between the two, and crashes. Any
// program that changes a pane can cause such a notification.
//
// relay sits between our control client and the server, and holds the flags back until it can
// send them in one write with the last message. The server reads and handles that write in one
// step, so it never sees a control client without its state.

// The parts of tmux's client protocol that relay needs. They are the same from 3.2 on.
const (
	headerSize = 16 // the type has 32 bits, and the length with the header follows it

	identifyFlags     = 100
	identifyStdin     = 104
	identifyDone      = 106
	identifyStdout    = 110
	identifyLongFlags = 111
)

// relay carries one client's connection. Control-mode text does not pass through it: the server
// reads commands from stdin and writes to stdout itself.
type relay struct {
	socket   string // for the client's -S
	listener *net.UnixListener
	server   *net.UnixConn
}

// newRelay connects to the server at serverSocket, or fails with ErrNoServer, and listens for one client.
func newRelay(serverSocket string) (*relay, error) {
	server, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: serverSocket})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, ErrNoServer
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to tmux: %w", err)
	}
	directory, err := os.MkdirTemp("/tmp", "tmux-ide") // TMPDIR may be too long for a socket
	if err != nil {
		return nil, errors.Join(fmt.Errorf("connecting to tmux: %w", err), server.Close())
	}
	r := &relay{socket: filepath.Join(directory, "relay"), server: server}
	r.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: r.socket})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("connecting to tmux: %w", err), server.Close(), os.Remove(directory))
	}
	return r, nil
}

// serve gives the server stdin and stdout in place of the client's own, closes them, and returns
// when either side disconnects. Errors need no report: the client exits and prints the cause.
func (r *relay) serve(stdin, stdout *os.File) {
	defer r.close()
	client, err := r.listener.AcceptUnix()
	r.stopListening()
	if err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return
	}
	go func() {
		_, _ = io.Copy(client, r.server)
		_ = client.Close()
	}()
	messages := bufio.NewReader(client)
	err = r.forwardIdentify(messages, stdin, stdout)
	_, _ = stdin.Close(), stdout.Close()
	if err == nil {
		_, _ = io.Copy(r.server, messages)
	}
}

// forwardIdentify forwards the identify messages, with the flags moved to just before the last.
// The server's read ends after a write that carries a descriptor, so the last write cannot be
// split between two reads.
func (r *relay) forwardIdentify(client io.Reader, stdin, stdout *os.File) error {
	var others, stdinMessage, stdoutMessage, last []byte
	for done := false; !done; {
		message, err := readMessage(client)
		if err != nil {
			return err
		}
		switch kind := binary.LittleEndian.Uint32(message); kind {
		case identifyStdin:
			stdinMessage = message
		case identifyStdout:
			stdoutMessage = message
		case identifyFlags, identifyLongFlags, identifyDone:
			last, done = append(last, message...), kind == identifyDone
		default:
			others = append(others, message...)
		}
	}
	if _, err := r.server.Write(others); err != nil {
		return err
	}
	if _, _, err := r.server.WriteMsgUnix(stdinMessage, syscall.UnixRights(int(stdin.Fd())), nil); err != nil {
		return err
	}
	_, _, err := r.server.WriteMsgUnix(append(stdoutMessage, last...), syscall.UnixRights(int(stdout.Fd())), nil)
	return err
}

func readMessage(client io.Reader) ([]byte, error) {
	message := make([]byte, headerSize)
	if _, err := io.ReadFull(client, message); err != nil {
		return nil, err
	}
	// The length had 16 bits and now has 32, which start alike on the little-endian machines that we build for.
	length := int(binary.LittleEndian.Uint16(message[4:]))
	message = append(message, make([]byte, max(length-headerSize, 0))...)
	_, err := io.ReadFull(client, message[headerSize:])
	return message, err
}

func (r *relay) stopListening() {
	_ = r.listener.Close() // this removes the socket
	_ = os.Remove(filepath.Dir(r.socket))
}

// close makes the server drop the client. It may be called more than once.
func (r *relay) close() {
	r.stopListening()
	_ = r.server.Close()
}
