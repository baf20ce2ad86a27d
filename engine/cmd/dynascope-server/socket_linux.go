package main

import (
	"net"
	"syscall"
	"unsafe"
)

// wrapListener returns a listener whose connections are rawConns.
func wrapListener(listener net.Listener) net.Listener { return rawListener{listener} }

type rawListener struct{ net.Listener }

func (l rawListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	socket, err := conn.(*net.TCPConn).SyscallConn()
	return &rawConn{Conn: conn, socket: socket}, err
}

// rawConn reads and writes its non-blocking socket without notifying the Go scheduler. In an idle process, the notification
// wakes the runtime's monitor thread, which adds about a third to the CPU time of a small request. Every case but a
// successful transfer is left to Conn. Read and Write must not be called concurrently.
type rawConn struct {
	net.Conn
	socket syscall.RawConn
	// hasWaited is set if the last Read found no data at first. Otherwise the client keeps this goroutine busy, and Write
	// wakes the monitor thread so that it schedules the other connections.
	hasWaited bool
}

func (c *rawConn) Read(buffer []byte) (byteCount int, err error) {
	c.hasWaited = false
	err = c.socket.Read(func(fd uintptr) (done bool) {
		var errno syscall.Errno
		byteCount, errno = transferBytes(syscall.SYS_READ, fd, buffer)
		c.hasWaited = c.hasWaited || errno == syscall.EAGAIN
		return errno != syscall.EAGAIN
	})
	if err != nil || byteCount == 0 {
		return c.Conn.Read(buffer)
	}
	return byteCount, nil
}

func (c *rawConn) Write(buffer []byte) (int, error) {
	byteCount := 0
	if c.hasWaited {
		// After an error, byteCount is 0 and Conn reports the same error.
		_ = c.socket.Write(func(fd uintptr) (done bool) {
			byteCount, _ = transferBytes(syscall.SYS_WRITE, fd, buffer)
			return true
		})
	}
	if byteCount == len(buffer) {
		return byteCount, nil
	}
	remainderCount, err := c.Conn.Write(buffer[byteCount:])
	return byteCount + remainderCount, err
}

// transferBytes makes the system call trap, read or write. It returns 0 bytes with any error.
func transferBytes(trap, fd uintptr, buffer []byte) (int, syscall.Errno) {
	byteCount, _, errno := syscall.RawSyscall(trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
	if errno != 0 {
		return 0, errno
	}
	return int(byteCount), 0
}
