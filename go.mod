module github.com/dynascope/dynascope

go 1.26.0

ignore ./node_modules

require (
	github.com/cockroachdb/datadriven v1.0.3
	github.com/go-json-experiment/json v1.27.2
	github.com/google/btree v1.1.3
	github.com/norunners/vert v0.0.0-20221203075838-106a353d42dd
	github.com/syumai/workers v0.32.0
	github.com/valyala/fasthttp v1.81.0
	golang.org/x/tools v0.54.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/molecule-man/go-brrr v1.3.1 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	github.com/valyala/bytebufferpool v1.0.0 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)
