//go:build js && wasm

// Package jsapi exports package core to jsbridge, which is outside the tree that may import it. It exists only under
// js/wasm and is not a supported API: Go programs use package engine.
package jsapi

import (
	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/protocol"
)

// The types that jsbridge names.
type (
	Bill                = core.Bill
	CostRequest         = core.CostRequest
	DB                  = core.DB
	CallOptions         = core.CallOptions
	Engine              = core.Engine
	EntityGeneratorSpec = core.EntityGeneratorSpec
	Error               = core.Error
	GenerateRequest     = core.GenerateRequest
	HTTPRequest         = protocol.Request
	OpenRequest         = core.OpenRequest
	PatternCheckRequest = core.PatternCheckRequest
	SaveResult          = core.SaveResult
	Server              = protocol.Server
	ServerConfig        = protocol.Config
	ServerOptions       = protocol.Options
	Settings            = core.Settings
)

// The functions that jsbridge calls.
var (
	AppendJSON       = core.AppendJSON
	DecodeJSON       = core.DecodeJSON
	NewPanicError    = core.NewPanicError
	NewServer        = protocol.NewServer
	ParseServerFlags = protocol.ParseFlags
)
