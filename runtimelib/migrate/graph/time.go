package graph

import (
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

// The fields of a time.
const (
	timeSeconds = iota
	timeNanoseconds
	timeForm
	timeZone
	timeOffset
)

// The forms of its zone.
const (
	zoneUTC = iota
	zoneLocal
	zoneFixed
	zoneNamed
)

// Zones keeps the zones that have been loaded by name.
type Zones map[string]*time.Location

// Time returns the value of a time.Time. It fails if its zone cannot be loaded.
func (v *Value) Time(zones Zones) time.Time {
	when, name := time.Unix(int64(v.Field(timeSeconds).Bits), int64(v.Field(timeNanoseconds).Bits)), string(v.Field(timeZone).Raw)
	switch v.Field(timeForm).Bits {
	case zoneUTC:
		return when.UTC()
	case zoneLocal:
		return when
	case zoneFixed:
		return when.In(time.FixedZone(name, int(v.Field(timeOffset).Bits)))
	}
	if zones[name] == nil {
		zone, err := time.LoadLocation(name)
		if err != nil {
			Check(&runtimelib.StatusError{Status: runtimelib.ErrVersion, Cause: err})
		}
		zones[name] = zone
	}
	return when.In(zones[name])
}

// SetTime sets a time.Time that is zero.
func (v *Value) SetTime(when time.Time) {
	v.Field(timeSeconds).Bits, v.Field(timeNanoseconds).Bits = uint64(when.Unix()), uint64(when.Nanosecond())
	switch zone := when.Location(); zone {
	case time.UTC:
	case time.Local:
		v.Field(timeForm).Bits = zoneLocal
	default:
		v.Field(timeForm).Bits, v.Field(timeZone).Raw = zoneNamed, []byte(zone.String())
		if start, end := when.ZoneBounds(); start.IsZero() && end.IsZero() {
			_, offset := when.Zone()
			v.Field(timeForm).Bits, v.Field(timeOffset).Bits = zoneFixed, uint64(offset)
		}
	}
}
