package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/locked"
	"github.com/dynascope/dynascope/engine/internal/protocol"
)

// dataFileName is the file in which `dynascope serve --data` stores a database.
const dataFileName = "dynascope.data"

// openDatabase returns a database with the seed and the settings of options.
func openDatabase(options *protocol.Options) (*locked.DB, error) {
	switch {
	case options.DataDirectory != "":
		return nil, errors.New("dynascope-server keeps its data in memory, so it has no -dbPath or --data. " +
			"Remove the flag, or use `dynascope serve` to store data.")
	case len(options.SeedFiles) > 1:
		return nil, fmt.Errorf("--seed takes one snapshot or data file, not %d.", len(options.SeedFiles))
	}
	engine := &core.Engine{IsMemoryFull: limitMemory()}
	db := locked.New(engine.Open(core.Options{StartTime: time.Now().UnixMilli()}))
	database := db.Lock()
	defer db.Unlock()
	if len(options.SeedFiles) == 1 {
		if err := readSeed(database, options.SeedFiles[0]); err != nil {
			return nil, fmt.Errorf("--seed %s: %w", options.SeedFiles[0], err)
		}
	}
	if _, err := database.Configure(options.Settings()); err != nil {
		return nil, err
	}
	return db, nil
}

// readSeed loads the snapshot, data file or data directory at path into database.
func readSeed(database *core.DB, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, dataFileName)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // The file is only read.
	if err := locked.ReadSnapshot(database, file); err != nil {
		return fmt.Errorf("%w\nThe file must be a snapshot or a %s. To convert any other format, run "+
			"`dynascope serve --data DIR --seed FILE` once, and pass DIR.", err, dataFileName)
	}
	return nil
}
