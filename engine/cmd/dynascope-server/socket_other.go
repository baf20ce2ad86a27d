//go:build !linux

package main

import "net"

// wrapListener returns listener. Only Linux has a faster path, in socket_linux.go.
func wrapListener(listener net.Listener) net.Listener { return listener }
