package flink

import (
	"hash/crc32"
	"slices"
)

// hiddenValue is what Flink reports in place of a value whose key looks secret.
const hiddenValue = "******"

// Fingerprint tells whether a configuration holds a setting. It is small enough to keep for each cluster of a fleet, and holds no secret.
type Fingerprint []uint32

// FingerprintOf takes a configuration as Flink reports it.
func FingerprintOf(values map[string]string) Fingerprint {
	sums := make(Fingerprint, 0, 2*len(values))
	for key, value := range values {
		sums = append(sums, checksum(key), checksum(key+"="+value))
	}
	slices.Sort(sums)
	return sums
}

// HasKey reports whether the key has any value.
func (f Fingerprint) HasKey(key string) bool {
	_, found := slices.BinarySearch(f, checksum(key))
	return found
}

// Holds reports whether the key has this value, or one that Flink hides.
func (f Fingerprint) Holds(key, value string) bool {
	return f.HasKey(key+"="+value) || f.HasKey(key+"="+hiddenValue)
}

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
