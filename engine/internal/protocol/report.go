package protocol

import (
	"cmp"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

// ReportFormat is the format of a report.
type ReportFormat string

// The formats of a report.
const (
	JSONReport     ReportFormat = "json"
	MarkdownReport ReportFormat = "markdown"
)

// parseReportFormat returns the format with the name or file extension text, or "" if there is none.
func parseReportFormat(text string) ReportFormat {
	switch strings.ToLower(text) {
	case "json":
		return JSONReport
	case "md", "markdown":
		return MarkdownReport
	}
	return ""
}

// FormatReport returns the report of the DynamoDB requests that Handle has run, on any database. It has no item data.
func (s *Server) FormatReport(format ReportFormat) []byte { return s.encodeReport(format, false) }

func (s *Server) encodeReport(format ReportFormat, includeValues bool) []byte {
	report := s.recorder.BuildReport(includeValues)
	if format == MarkdownReport {
		return report.EncodeMarkdown()
	}
	return report.EncodeJSON()
}

// handleReportRequest answers GET /_dynascope/report, in the format that query or else the Accept header accept selects.
func (s *Server) handleReportRequest(accept, query string) (Response, error) {
	defaultFormat := JSONReport
	if strings.Contains(accept, "text/markdown") {
		defaultFormat = MarkdownReport
	}
	formatName := cmp.Or(getQueryParameter(query, "format"), string(defaultFormat))
	format, contentType := parseReportFormat(formatName), jsonContentType
	switch format {
	case "":
		return Response{}, apierror.Validation(`The report's format must be json or markdown, not "` + formatName + `".`)
	case MarkdownReport:
		contentType = "text/markdown; charset=utf-8"
	}
	return s.buildResponse(200, contentType, s.encodeReport(format, getQueryParameter(query, "examples") == "true")), nil
}
