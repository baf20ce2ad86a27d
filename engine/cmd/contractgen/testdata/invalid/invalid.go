// Package invalid is a bridge with every error that the generator reports.
package invalid

type database struct{}

func declareMethod(string, string, any) {}
func adapt(function any) any            { return function }

func init() {
	declareMethod("read", "remote", adapt(read))
	declareMethod("read", "local", adapt(read))
	declareMethod("inline", "local", adapt(func() {}))
}

func read(*database) (Result, error) { return Result{}, nil }

type Custom string

func (Custom) AppendJSON(dst []byte) []byte { return dst }

type Result struct {
	Untagged int
	Anything any    `json:"anything"`
	Custom   Custom `json:"custom"`
	Typo     int    `json:"typo" ts:",optinal"`
}
