// Dynascope-server is a DynamoDB endpoint in one static binary. Its data is in memory only. Run it with --help for the flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/locked"
	"github.com/dynascope/dynascope/engine/internal/protocol"
)

const usage = `Usage: dynascope-server [flags]

Serves a DynamoDB endpoint whose data is in memory.

  --port N            The port (default 8000). 0 selects a free one
  --host ADDRESS      The address to listen on (default 127.0.0.1 and ::1)
  --allow-host NAME   Accepts NAME in the Host header. May be repeated
  --allow-origin URL  Lets web pages of this origin call the endpoint. May be repeated
  --seed FILE         Starts from a snapshot, or from a data directory or its dynascope.data
  --report FILE       Writes the cost of all requests on exit, as .json or .md
  --isolate           Gives each access key and Region its own database
  --throttle          Rejects requests that exceed the capacity of a table, index or partition
  --lag-ms N          Delays writes to GSIs and eventually consistent reads
  --ttl-delay-ms N    How long an expired item stays readable (default 48 hours)

DynamoDB Local's -port, -inMemory, -sharedDb, -cors and -disableTelemetry are accepted too.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(runCommand(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// runCommand serves until ctx is canceled. It returns the exit status: 2 for a usage error, and 1 for any other error.
func runCommand(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if slices.ContainsFunc(args, isHelpFlag) {
		_, _ = fmt.Fprint(stdout, usage)
		return 0
	}
	err := runServer(ctx, args, stdout, stderr)
	if err == nil {
		return 0
	}
	_, _ = fmt.Fprintln(stderr, formatError(err))
	if cause, ok := errors.AsType[*core.Error](err); ok && cause.Name == protocol.UsageErrorName {
		_, _ = fmt.Fprint(stderr, "\n", usage)
		return 2
	}
	return 1
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }

// formatError returns the message of err, without the name of the engine's exception.
func formatError(err error) string {
	if cause, ok := errors.AsType[*core.Error](err); ok {
		return strings.Replace(err.Error(), cause.Error(), cause.Message, 1)
	}
	return err.Error()
}

func runServer(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	options, err := protocol.ParseFlags(args)
	if err != nil {
		return err
	}
	if options.ReportFile != "" {
		if err := checkWritable(options.ReportFile); err != nil {
			return fmt.Errorf("--report cannot write the file: %w", err)
		}
	}
	db, err := openDatabase(&options)
	if err != nil {
		return err
	}
	server, err := locked.NewServer(db, options.Config)
	if err != nil {
		return err
	}
	listeners, err := openListeners(options.Host, options.Port)
	if err != nil {
		return err
	}
	for _, warning := range options.Warnings {
		_, _ = fmt.Fprintln(stderr, warning)
	}
	memoryNote := "Data is in memory only."
	if options.Isolate {
		memoryNote = "Each access key and Region has its own database, in memory."
	}
	_, _ = fmt.Fprintf(stdout, "Dynascope is at %s (DynamoDB endpoint). %s\n", formatURL(options.Host, listeners[0]), memoryNote)
	if err := serveHTTP(ctx, server, listeners); err != nil || options.ReportFile == "" {
		return err
	}
	return os.WriteFile(options.ReportFile, server.FormatReport(options.ReportFormat), 0o666)
}

// checkWritable returns an error unless the file at path can be written. It neither leaves a new file nor changes an
// existing one.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
			return errors.Join(file.Close(), os.Remove(path))
		}
	}
	if err != nil {
		return err
	}
	return file.Close()
}
