package protocol

import (
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

func TestParseFlags(t *testing.T) {
	for commandLine, expected := range map[string]string{
		"":                           `{"port":8000,"seedFiles":[],"reportFormat":"json","warnings":[]}`,
		"--port 1 --port=0":          `"port":0,`,
		"--host LocalHost":           `{"port"`,
		"--host [::1]":               `{"host":"::1","port":8000,"seedFiles":[],"reportFormat":"json","warnings":[]}`,
		"--host 127.0.0.2":           `"warnings":[]`,
		"--host 0.0.0.0":             `"warnings":["Warning: listening on 0.0.0.0.`,
		"--host ::":                  `"warnings":["Warning: listening on ::.`,
		"--host 127.example.com":     `"warnings":["Warning: listening on 127.example.com.`,
		"--allow-host a,b --isolate": `{"allowedHosts":["a","b"],"isolate":true,`,
		"--report out/Cost.MD":       `"reportFile":"out/Cost.MD","reportFormat":"markdown"`,
		"--seed a b --throttle --seed=c d --lag-ms 5 --ttl-delay-ms 0":       `"seedFiles":["a","b","c","d"],"reportFormat":"json","throttle":true,"lagMs":5.0,"ttlDelayMs":0.0,`,
		"-jar DynamoDBLocal.jar -sharedDb -dbPath ./Data -port 8001":         `{"port":8001,"dataDirectory":"./Data",`,
		"--isolate -jar /home/DynamoDBLocal.jar -inMemory -disableTelemetry": `{"isolate":true,"port":8000,`,
		"java -Xmx1G -Djava.library.path=./lib -jar DynamoDBLocal.jar":       `{"port":8000,`,
		"--sharedDB --inmemory":                   `{"port":8000,`,
		"-cors example.com,http://localhost:3000": `{"allowedOrigins":["http://example.com","https://example.com","http://localhost:3000"],`,
		`-cors "*"`: `"warnings":["Warning: \"*\" is allowed.`,

		"--port eighty":            `ValidationException: --port takes a number from 0 to 65535, not "eighty".`,
		"-port 65536":              `ValidationException: -port takes a number`,
		"--lag-ms 2s":              `--lag-ms takes a whole number of milliseconds, not "2s"`,
		"--ttl-delay-ms -1":        `--ttl-delay-ms takes a whole number of milliseconds, not "-1"`,
		"--host 0.0.0.0:8000":      `--host takes an address without a port`,
		"--allow-origin localhost": `--allow-origin takes an address such as http://localhost:5173, not "localhost"`,
		"--allow-host *.example":   `--allow-host takes a host name`,
		"--report json":            `--report takes a file name that ends in .json or .md, not "json"`,
		"--report a.txt":           `--report takes a file name`,
		"-inMemory -dbPath .":      `-inMemory cannot be combined`,
		"--isolate -sharedDb":      `--isolate cannot be combined with -sharedDb`,
		"--isolate --data .":       `--isolate keeps its databases in memory`,
		"--prot 80":                `UsageError: Unknown option '--prot'`,
		"--seed --isolate":         `UsageError: --seed needs a value`,
		"--data=":                  `UsageError: --data needs a value`,
		"--throttle=false":         `UsageError: --throttle takes no value`,
		"--throttle off":           `UsageError: Unexpected argument 'off'`,
		"-delayTransientStatuses":  `UsageError: DynamoDB Local's flag -delayTransientStatuses is not supported`,
		"-optimizeDbBeforeStartup": `UsageError: DynamoDB Local's flag -optimizeDbBeforeStartup is not supported`,
	} {
		options, err := ParseFlags(strings.Fields(commandLine))
		actual := string(wire.Marshal(nil, options))
		if err != nil {
			actual = err.Error()
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("%q: got %s, expected it to contain %s", commandLine, actual, expected)
		}
	}
}

// Flags are either rejected with a message, or make a server that warns if other machines can reach it.
func FuzzParseFlags(f *testing.F) {
	f.Add("java -Xmx1G -jar DynamoDBLocal.jar -sharedDb -cors a,* -dbPath . -port 1")
	f.Add("--host=[::] --allow-host http://a:1/ --allow-origin HTTP://A:80 --seed a b --report a.md --lag-ms 1 --isolate")
	f.Fuzz(func(t *testing.T, commandLine string) {
		options, err := ParseFlags(strings.Split(commandLine, " "))
		if err != nil {
			if name := apierror.From(err).Name; name != UsageErrorName && name != apierror.ValidationName {
				t.Fatalf("unexpected error: %v", err)
			}
			return
		}
		newTestServer(t, options.Config)
		if !isLoopback(options.Host) && len(options.Warnings) == 0 {
			t.Fatalf("no warning for the host %q", options.Host)
		}
	})
}
