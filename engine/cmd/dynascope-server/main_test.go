package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const storedSamplePath = "../../internal/core/testdata/store-v1.bin"

// startCommand runs the command on a free port. stop shuts it down, and returns its standard error.
func startCommand(t *testing.T, args ...string) (url string, stop func() string) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	stdoutReader, stdout := io.Pipe()
	var stderr strings.Builder
	exitStatus := make(chan int, 1)
	go func() {
		exitStatus <- runCommand(ctx, append([]string{"--port", "0"}, args...), stdout, &stderr)
		_ = stdout.Close()
	}()
	stop = sync.OnceValue(func() string {
		cancel()
		if status := <-exitStatus; status != 0 {
			t.Errorf("exit status %d: %s", status, &stderr)
		}
		return stderr.String()
	})
	t.Cleanup(func() { stop() })
	firstLine, err := bufio.NewReader(stdoutReader).ReadString('\n')
	if err != nil {
		t.Fatalf("the command printed no address: %v", err)
	}
	return regexp.MustCompile(`http://\S+`).FindString(firstLine), stop
}

func TestInvalidCommandLines(t *testing.T) {
	url, _ := startCommand(t)
	usedPort := url[strings.LastIndex(url, ":")+1:]
	for _, test := range []struct {
		commandLine    string
		expectedStatus int
		expectedOutput string
	}{
		{"--help", 0, "Usage: dynascope-server"},
		{"--prot 1", 2, "Unknown option '--prot'\n\nUsage:"},
		{"--port eighty", 1, `--port takes a number`},
		{"--port " + usedPort, 1, "Port " + usedPort + " is in use"},
		{"-jar DynamoDBLocal.jar -sharedDb -dbPath ./data", 1, "dynascope-server keeps its data in memory"},
		{"--seed a b", 1, "--seed takes one"},
		{"--seed missing.bin", 1, "--seed missing.bin: open missing.bin"},
		{"--seed main.go", 1, "--seed main.go: The stored data is damaged"},
		{"--report missing/report.md", 1, "--report cannot write the file: open missing/report.md"},
		{"--lag-ms 9000000000000", 1, "lagMs must be"},
	} {
		var output strings.Builder
		status := runCommand(t.Context(), strings.Fields("--port 0 "+test.commandLine), &output, &output)
		if status != test.expectedStatus || !strings.HasPrefix(output.String(), test.expectedOutput) {
			t.Errorf("%s: got the status %d and %q, expected %d and %q", test.commandLine, status, &output, test.expectedStatus, test.expectedOutput)
		}
	}
}

func TestListensOnBothLoopbackAddresses(t *testing.T) {
	probe, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skipf("this machine has no IPv6: %v", err)
	}
	defer probe.Close() //nolint:errcheck // It accepts nothing.
	url, _ := startCommand(t, "-inMemory", "-sharedDb")
	for _, address := range []string{"127.0.0.1", "[::1]"} {
		expectResponse(t, buildCall(strings.Replace(url, "localhost", address, 1), "ListTables", "{}"), 200, "TableNames")
	}

	// Otherwise "localhost" would reach either this server or the other.
	var stderr strings.Builder
	if status := runCommand(t.Context(), []string{"--port", strconv.Itoa(getPort(probe))}, io.Discard, &stderr); status != 1 {
		t.Errorf("with the port in use on ::1: got the status %d and %q", status, &stderr)
	}
}

func TestSeedIsTheCheckpointOfEachIsolatedDatabase(t *testing.T) {
	stored, err := os.ReadFile(storedSamplePath)
	if err != nil {
		t.Fatal(err)
	}
	directory := t.TempDir()
	if err := os.WriteFile(filepath.Join(directory, dataFileName), stored, 0o400); err != nil {
		t.Fatal(err)
	}
	url, _ := startCommand(t, "--seed", directory, "--isolate")
	const first, second = "?accessKeyId=a&region=us-east-1", "?accessKeyId=b&region=us-east-1"
	seeded := expectResponse(t, buildCall(url+first, "ListTables", "{}"), 200, `"TableNames":["`)

	expectResponse(t, buildCall(url+first, "CreateTable", createNotes), 200, "")
	expectResponse(t, buildCall(url+second, "ListTables", "{}"), 200, seeded)
	expectResponse(t, buildCall(url+"/_dynascope/restore"+first, "", ""), 200, "")
	expectResponse(t, buildCall(url+first, "ListTables", "{}"), 200, seeded)
}

func TestReportIsWrittenOnExit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cost.md")
	url, stop := startCommand(t, "--report", path, "--allow-origin", "*")
	expectResponse(t, buildCall(url, "CreateTable", createNotes), 200, "")
	expectResponse(t, buildCall(url, "Scan", `{"TableName":"Notes"}`), 200, "")

	if stderr := stop(); !strings.HasPrefix(stderr, "Warning:") {
		t.Errorf("got the standard error %q, expected a warning", stderr)
	}
	if report, err := os.ReadFile(path); err != nil || !strings.Contains(string(report), "| Scan") {
		t.Errorf("got the report %q, %v", report, err)
	}
}

func TestShutdownFinishesTheRequestInProgress(t *testing.T) {
	url, stop := startCommand(t)
	unusedConnection := dialServer(t, url)
	connection := dialServer(t, url)
	responses := bufio.NewReader(connection)
	// The response to Expect shows that the server has started on the request.
	_, _ = fmt.Fprint(connection, formatHead("ListTables", 2, "Expect: 100-continue\r\n"))
	if response, err := http.ReadResponse(responses, nil); err != nil || response.StatusCode != http.StatusContinue {
		t.Fatalf("got %v, %v, expected 100 Continue", response, err)
	}
	idleConnection := dialServer(t, url)
	_, _ = fmt.Fprint(idleConnection, formatHead("ListTables", 2, ""), "{}")
	_, _ = idleConnection.Read(make([]byte, 1))

	go stop()
	// The shutdown has begun once it closes the idle connection.
	_, _ = io.Copy(io.Discard, idleConnection)
	// If the shutdown waited for this connection, it would time out before the request below is complete.
	_, _ = io.Copy(io.Discard, unusedConnection)
	_, _ = fmt.Fprint(connection, "{}")

	if response, err := http.ReadResponse(responses, nil); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("got %v, %v, expected 200", response, err)
	}
}

func TestMemoryIsFullAboveItsPartOfTheLimit(t *testing.T) {
	const ballastBytes = 32 << 20
	// The second collection frees the pooled buffers of earlier tests.
	runtime.GC()
	runtime.GC()
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64((float64(readHeapBytes()) + ballastBytes/2) / maxLiveFraction)))
	isMemoryFull := limitMemory()

	ballast := make([]byte, ballastBytes)
	if !isMemoryFull() {
		t.Error("memory is not full while the ballast is live")
	}
	runtime.KeepAlive(ballast)
	if isMemoryFull() {
		t.Error("memory is still full after the ballast has become garbage")
	}
}
