package protocol

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/core"
)

// UsageErrorName is the name of the error for a command line with an unknown flag or a missing value.
const UsageErrorName = "UsageError"

// Options are the flags of a server.
type Options struct {
	Config
	Port int `json:"port"`
	// DataDirectory is where the data is stored, or "" for memory only.
	DataDirectory string   `json:"dataDirectory,omitzero"`
	SeedFiles     []string `json:"seedFiles"`
	// ReportFile is where to write the report on exit, or "" for nowhere. Its extension gives ReportFormat.
	ReportFile   string       `json:"reportFile,omitzero"`
	ReportFormat ReportFormat `json:"reportFormat"`
	Throttle     *bool        `json:"throttle,omitzero"`
	LagMs        *float64     `json:"lagMs,omitzero"`
	TTLDelayMs   *float64     `json:"ttlDelayMs,omitzero"`
	// Warnings describe the flags that give other machines or sites access.
	Warnings []string `json:"warnings"`
}

// Settings returns the database's settings that the flags specify.
func (o *Options) Settings() core.Settings {
	return core.Settings{Throttle: o.Throttle, LagMs: o.LagMs, TTLDelayMs: o.TTLDelayMs}
}

// flagParser is the state of ParseFlags.
type flagParser struct {
	Options
	// args are the arguments that have not been read.
	args []string
	// flag is the current flag as it was typed, and inlineValue is the text after its "=", if it has one.
	flag        string
	inlineValue *string
	// isShared and isInMemory record DynamoDB Local's flags that only conflict with others.
	isShared, isInMemory bool
	// err is the first error.
	err error
}

// ParseFlags parses the arguments of a server. They may be DynamoDB Local's, with the Java command that precedes those.
// A flag has one or two dashes and any letter case, and its value follows a space or "=".
func ParseFlags(args []string) (Options, error) {
	p := flagParser{Options: Options{Port: 8000, ReportFormat: JSONReport}, args: removeJavaArguments(args)}
	for len(p.args) > 0 && p.err == nil {
		p.readFlag()
	}
	p.checkConflicts()
	if _, err := normalizeConfig(p.Config); err != nil {
		p.fail(err)
	}
	p.Warnings = listWarnings(p.Config)
	return p.Options, p.err
}

// removeJavaArguments returns args without `java -D… -X… -jar DynamoDBLocal.jar`.
func removeJavaArguments(args []string) []string {
	jarIndex := slices.Index(args, "-jar")
	if jarIndex < 0 || jarIndex == len(args)-1 {
		return args
	}
	var kept []string
	for _, arg := range args[:jarIndex] {
		if arg != "java" && !strings.HasPrefix(arg, "-D") && !strings.HasPrefix(arg, "-X") {
			kept = append(kept, arg)
		}
	}
	return append(kept, args[jarIndex+2:]...)
}

// readFlag reads the next flag and its values.
func (p *flagParser) readFlag() {
	arg := p.args[0]
	p.args = p.args[1:]
	if !strings.HasPrefix(arg, "-") {
		p.fail(apierror.New(UsageErrorName, "Unexpected argument '"+arg+"'"))
		return
	}
	flag, value, hasValue := strings.Cut(arg, "=")
	p.flag = flag
	if hasValue {
		p.inlineValue = &value
	}
	p.applyFlag(strings.ToLower(strings.TrimLeft(flag, "-")))
	if p.inlineValue != nil {
		p.fail(apierror.New(UsageErrorName, flag+" takes no value."))
	}
}

// applyFlag reads the values of the current flag, whose lower-case name is name.
func (p *flagParser) applyFlag(name string) {
	const milliseconds, maxMs = "a whole number of milliseconds", 1 << 53
	switch name {
	case "port":
		p.Port = int(p.readNumber("a number from 0 to 65535", 65535))
	case "host":
		p.readHost()
	case "allow-host":
		p.AllowedHosts = append(p.AllowedHosts, p.readList()...)
	case "allow-origin":
		p.AllowedOrigins = append(p.AllowedOrigins, p.readList()...)
	case "cors":
		p.readCORSDomains()
	case "data", "dbpath":
		p.DataDirectory = p.readValue()
	case "seed":
		p.SeedFiles = append(p.SeedFiles, p.readValue())
		for p.hasValue() {
			p.SeedFiles = append(p.SeedFiles, p.readValue())
		}
	case "report":
		p.readReportFile()
	case "throttle":
		p.Throttle = new(true)
	case "lag-ms":
		p.LagMs = new(p.readNumber(milliseconds, maxMs))
	case "ttl-delay-ms":
		p.TTLDelayMs = new(p.readNumber(milliseconds, maxMs))
	case "isolate":
		p.Isolate = true
	case "shareddb":
		p.isShared = true
	case "inmemory":
		p.isInMemory = true
	case "disabletelemetry":
		// Dynascope has no telemetry.
	case "delaytransientstatuses", "optimizedbbeforestartup", "help", "version":
		p.fail(apierror.New(UsageErrorName, "DynamoDB Local's flag "+p.flag+" is not supported. Remove it."))
	default:
		p.fail(apierror.New(UsageErrorName, "Unknown option '"+p.flag+"'"))
	}
}

func (p *flagParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// hasValue reports whether the next argument is a value, which may be a negative number, and not a flag.
func (p *flagParser) hasValue() bool {
	return len(p.args) > 0 && (!strings.HasPrefix(p.args[0], "-") || consistsOf(p.args[0][1:], digits))
}

// readValue returns the next value of the current flag, which must not be empty.
func (p *flagParser) readValue() (value string) {
	if p.inlineValue != nil {
		value = *p.inlineValue
		p.inlineValue = nil
	} else if p.hasValue() {
		value = p.args[0]
		p.args = p.args[1:]
	}
	if value == "" {
		p.fail(apierror.New(UsageErrorName, p.flag+" needs a value."))
	}
	return value
}

// readList returns the elements of a comma-separated value.
func (p *flagParser) readList() []string {
	return strings.Fields(strings.ReplaceAll(p.readValue(), ",", " "))
}

// readNumber returns a whole number of at most maxValue. The error for any other value says that the flag takes expected.
func (p *flagParser) readNumber(expected string, maxValue uint64) float64 {
	text := p.readValue()
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil || value > maxValue {
		p.fail(newValueError(p.flag, expected, text))
	}
	return float64(value)
}

func (p *flagParser) readHost() {
	text := p.readValue()
	p.Host = strings.ToLower(strings.Trim(text, "[]"))
	if p.Host == "localhost" {
		p.Host = ""
	} else if parseHostName(p.Host) != p.Host && (strings.Count(p.Host, ":") < 2 || !isIPv6Address(p.Host)) {
		p.fail(newValueError(p.flag, "an address without a port, such as 0.0.0.0", text))
	}
}

// readCORSDomains reads DynamoDB Local's list of domains. One without a scheme stands for both HTTP and HTTPS.
func (p *flagParser) readCORSDomains() {
	for _, domain := range p.readList() {
		// An exec-form command in a Dockerfile or a Compose file passes the quotes of "*" on.
		domain = strings.Trim(domain, `"'`)
		if domain == wildcard || strings.Contains(domain, "://") {
			p.AllowedOrigins = append(p.AllowedOrigins, domain)
		} else {
			p.AllowedOrigins = append(p.AllowedOrigins, "http://"+domain, "https://"+domain)
		}
	}
}

func (p *flagParser) readReportFile() {
	p.ReportFile = p.readValue()
	dot := strings.LastIndexByte(p.ReportFile, '.')
	p.ReportFormat = parseReportFormat(p.ReportFile[dot+1:])
	if dot < 0 || p.ReportFormat == "" {
		p.fail(newValueError(p.flag, "a file name that ends in .json or .md", p.ReportFile))
	}
}

func (p *flagParser) checkConflicts() {
	switch {
	case p.isInMemory && p.DataDirectory != "":
		p.fail(apierror.Validation("-inMemory cannot be combined with -dbPath or --data."))
	case p.Isolate && p.isShared:
		p.fail(apierror.Validation("--isolate cannot be combined with -sharedDb."))
	case p.Isolate && p.DataDirectory != "":
		p.fail(apierror.Validation("--isolate keeps its databases in memory, so it cannot be combined with --data or -dbPath. " +
			"To start each from stored data, pass the data file to --seed."))
	}
}

func listWarnings(config Config) (warnings []string) {
	const consequence = " can read, change and delete all the data, since signatures are not checked."
	if !isLoopback(config.Host) {
		warnings = append(warnings, "Warning: listening on "+config.Host+". Any machine that reaches this port"+consequence)
	}
	if slices.Contains(config.AllowedOrigins, wildcard) || slices.Contains(config.AllowedHosts, wildcard) {
		warnings = append(warnings, `Warning: "*" is allowed. Any website that you open`+consequence)
	}
	return warnings
}

func newValueError(flag, expected, value string) error {
	return apierror.Validation(flag + " takes " + expected + `, not "` + value + `".`)
}
