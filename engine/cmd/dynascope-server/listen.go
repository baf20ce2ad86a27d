package main

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// openListeners listens on host. If host is "", it listens on 127.0.0.1, and on ::1 if the machine has IPv6, since clients
// resolve "localhost" to either.
func openListeners(host string, port int) ([]net.Listener, error) {
	if host != "" {
		listener, err := openListener(host, port)
		return []net.Listener{listener}, err
	}
	ipv4Listener, err := openListener("127.0.0.1", port)
	if err != nil {
		return nil, err
	}
	ipv6Listener, err := openListener("::1", getPort(ipv4Listener))
	if err == nil {
		return []net.Listener{ipv4Listener, ipv6Listener}, nil
	}
	if !errors.Is(err, syscall.EADDRINUSE) {
		return []net.Listener{ipv4Listener}, nil
	}
	_ = ipv4Listener.Close()
	if port == 0 {
		return openListeners(host, port)
	}
	return nil, err
}

func openListener(host string, port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("Port %d is in use. Choose another with --port. (%w)", port, err)
	}
	return listener, err
}

func getPort(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// formatURL returns the URL at which this machine reaches listener, which openListeners opened for host.
func formatURL(host string, listener net.Listener) string {
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(getPort(listener)))
}
