package protocol

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

const (
	wildcard = "*"
	digits   = "0123456789"
)

// normalizeConfig returns config with its hosts and origins in the form that requests are compared with.
func normalizeConfig(config Config) (Config, error) {
	hosts := []string{"localhost", "127.0.0.1", "::1"}
	if config.Host != "" {
		hosts = append(hosts, strings.ToLower(config.Host))
	}
	for _, text := range config.AllowedHosts {
		_, authority := splitURL(text)
		name := parseHostName(authority)
		if name == "" && text != wildcard {
			return config, newValueError("--allow-host", "a host name such as dynamodb", text)
		}
		hosts = append(hosts, cmp.Or(name, wildcard))
	}
	var origins []string
	for _, text := range config.AllowedOrigins {
		origin := parseOrigin(text)
		if origin == "" && text != wildcard {
			return config, newValueError("--allow-origin", "an address such as http://localhost:5173", text)
		}
		origins = append(origins, cmp.Or(origin, wildcard))
	}
	config.AllowedHosts = hosts
	config.AllowedOrigins = origins
	return config, nil
}

// checkHost rejects a Host header that names another site. With DNS rebinding, any site could otherwise be same-origin.
func (s *Server) checkHost(header string) error {
	name := parseHostName(strings.ToLower(header))
	// An IP address involves no DNS, so it cannot have been rebound.
	if isAllowed(s.config.AllowedHosts, name) || isIPAddress(name) && !isLoopback(s.config.Host) {
		return nil
	}
	return apierror.New(accessDeniedName,
		`The Host header "`+header+`" is not allowed. Use localhost, or start the server with --allow-host.`)
}

// checkOrigin rejects a request from a page of another origin, since any site can make a browser target loopback.
func (s *Server) checkOrigin(request *Request) error {
	origin := request.Origin
	if origin == "" || origin == "http://"+request.Host || isAllowed(s.config.AllowedOrigins, origin) {
		return nil
	}
	return apierror.New(accessDeniedName,
		`The origin "`+origin+`" is not allowed. To allow it, start the server with --allow-origin.`)
}

// addCORSHeaders adds the CORS headers for a request that has passed checkOrigin.
func (s *Server) addCORSHeaders(request *Request) {
	if request.Origin == "" {
		return
	}
	s.addHeader("access-control-allow-origin", request.Origin)
	s.addHeader("access-control-expose-headers", "x-amzn-RequestId,x-amz-crc32,Date")
	s.addHeader("vary", "Origin")
	if request.Method == "OPTIONS" {
		s.addHeader("access-control-allow-methods", "GET, POST, DELETE")
		s.addHeader("access-control-allow-headers", request.RequestedHeaders)
		s.addHeader("access-control-max-age", "600")
	}
}

func isAllowed(allowed []string, value string) bool {
	return slices.Contains(allowed, value) || slices.Contains(allowed, wildcard)
}

// splitURL returns the scheme, if there is one, and the host and port of the URL text, in lower case.
func splitURL(text string) (scheme, authority string) {
	scheme, authority, hasScheme := strings.Cut(strings.ToLower(text), "://")
	if !hasScheme {
		scheme, authority = "", scheme
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	return scheme, authority
}

// parseOrigin returns the origin of the HTTP URL text as a browser sends it, or "" if text is invalid.
func parseOrigin(text string) string {
	scheme, authority := splitURL(text)
	switch {
	case parseHostName(authority) == "":
		return ""
	case scheme == "http":
		return "http://" + strings.TrimSuffix(authority, ":80")
	case scheme == "https":
		return "https://" + strings.TrimSuffix(authority, ":443")
	}
	return ""
}

// parseHostName returns the lower-case authority without its port and its IPv6 brackets, or "" if it is invalid.
func parseHostName(authority string) string {
	name := authority
	if colon := strings.LastIndexByte(name, ':'); colon >= 0 && consistsOf(name[colon+1:], digits) {
		name = name[:colon]
	}
	if address, ok := strings.CutPrefix(name, "["); ok {
		address, ok = strings.CutSuffix(address, "]")
		if ok && isIPv6Address(address) {
			return address
		}
	}
	if consistsOf(name, "abcdefghijklmnopqrstuvwxyz.-_"+digits) {
		return name
	}
	return ""
}

func isIPv6Address(name string) bool {
	return strings.Contains(name, ":") && consistsOf(name, "abcdef:."+digits)
}

func isIPAddress(name string) bool { return consistsOf(name, "."+digits) || isIPv6Address(name) }

// isLoopback reports whether only this machine can reach a server whose Config.Host is host.
func isLoopback(host string) bool {
	return host == "" || host == "::1" || strings.HasPrefix(host, "127.") && isIPAddress(host)
}

// consistsOf reports whether text is not empty, and has only characters of the ASCII string alphabet.
func consistsOf(text, alphabet string) bool {
	return text != "" && strings.TrimLeft(text, alphabet) == ""
}
