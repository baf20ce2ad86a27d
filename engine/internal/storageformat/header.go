package storageformat

import (
	"encoding/binary"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

const (
	magic = "DYNASCOPE"
	// Version is the format version that Writer produces. Reader accepts every version from 1 to Version.
	Version = 2

	version1HeaderBytes = len(magic) + 1
	headerBytes         = version1HeaderBytes + 8 + checksumBytes
)

// Header is the start of a stream.
type Header struct {
	Version int
	// CommittedBytes is the length of the stream when it was last closed cleanly, or 0 if that is unknown. No write before
	// that offset was interrupted, so a stream whose complete commits end earlier is damaged.
	CommittedBytes int
}

// EncodeHeader returns a header of the current version. Its size is constant, so it can overwrite an earlier one.
func EncodeHeader(committedBytes int) []byte {
	header := binary.LittleEndian.AppendUint64(append([]byte(magic), Version), uint64(committedBytes))
	return appendChecksum(header, header)
}

// decodeHeader returns the header at the start of stream and its size. size is 0 if the header is incomplete or invalid.
func decodeHeader(stream []byte) (header Header, size int, err error) {
	if len(stream) < version1HeaderBytes {
		return Header{}, 0, nil
	}
	switch version := int(stream[len(magic)]); {
	case string(stream[:len(magic)]) != magic || version == 0:
		return Header{}, 0, NewCorruptionError(`invalid header at byte offset 0: expected "` + magic + `" and a format version`)
	case version > Version:
		return Header{}, 0, apierror.New("DamagedStoreError", "The stored data has format version "+strconv.Itoa(version)+
			", but this release reads format versions up to "+strconv.Itoa(Version)+". Open it with a newer release.")
	case version == 1:
		return Header{Version: version}, version1HeaderBytes, nil
	case len(stream) < headerBytes:
		return Header{}, 0, nil
	case !hasValidChecksum(stream[:headerBytes]):
		return Header{}, 0, NewCorruptionError("invalid header at byte offset 0: its checksum does not match")
	default:
		committedBytes := binary.LittleEndian.Uint64(stream[version1HeaderBytes:])
		return Header{Version: version, CommittedBytes: int(committedBytes)}, headerBytes, nil
	}
}
