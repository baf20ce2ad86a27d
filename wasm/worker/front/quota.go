//go:build js && wasm

package main

import (
	"net/http"
	"net/netip"

	"github.com/syumai/workers/cloudflare"
)

// consumeCreationQuotas counts a new sandbox against the hourly quota of the client's network, and then against the
// service's daily quota. It returns an apiError if either is exhausted.
func consumeCreationQuotas(r *http.Request) error {
	perHour, perDay := cloudflare.Getenv("NEW_PER_ADDRESS_HOUR"), cloudflare.Getenv("NEW_PER_DAY")
	err := consumeQuota(hashToHex(getClientNetwork(r.RemoteAddr)), perHour, "3600",
		"This address has reached its limit of "+perHour+" new sandboxes per hour. Reuse one, or try again later.")
	if err != nil {
		return err
	}
	return consumeQuota("everyone", perDay, "86400",
		"This service has reached its limit of "+perDay+" new sandboxes per day. Try again later.")
}

// getClientNetwork returns what counts as one client: an IPv4 address, or the /64 prefix of an IPv6 address, because a
// host can use any address in its prefix.
func getClientNetwork(address string) string {
	ip, err := netip.ParseAddr(address)
	ip = ip.Unmap()
	if err != nil || ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}

// consumeQuota counts one use against the Quota object called name, which allows limit uses in periodSeconds. If the
// quota is exhausted, it returns an apiError with exceededMessage.
func consumeQuota(name, limit, periodSeconds, exceededMessage string) error {
	quotas, err := cloudflare.NewDurableObjectNamespace("QUOTAS")
	if err != nil {
		return err
	}
	quota, err := quotas.Get(quotas.IdFromName(name))
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, "https://quota/?limit="+limit+"&seconds="+periodSeconds, nil)
	if err != nil {
		return err
	}
	response, err := quota.Fetch(request)
	if err == nil && response.StatusCode == http.StatusTooManyRequests {
		return apiError{http.StatusTooManyRequests, "LimitExceededException", exceededMessage}
	}
	return err
}
