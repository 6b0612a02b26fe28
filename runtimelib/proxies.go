package runtimelib

import "strconv"

// A proxy is a type that is saved as a value of another type, its state. The
// standard types among them are reached through their methods, so that this
// package imports none of theirs.

type proxyOps struct {
	save, load func(c *Codec, value, state address) error
	// check charges for a state, and refuses one that load could not take.
	check func(c *Codec, state address)
}

func describeProxy[T, S any](t *Table, save, load func(*Codec, *T, *S) error) *proxyOps {
	described := define[T](t, kindProxy)
	described.elem = typeOf[S](t)
	described.proxy = &proxyOps{
		save: func(c *Codec, value, state address) error { return save(c, at[T](value), at[S](state)) },
		load: func(c *Codec, value, state address) error { return load(c, at[T](value), at[S](state)) },
	}
	return described.proxy
}

// proxyState returns the state of the value at p, or nil on failure.
func (c *Codec) proxyState(t *typ, p address) address {
	state := t.elem.alloc(1)
	if err := t.proxy.save(c, p, state); err != nil {
		c.refuse(ErrUnsavable, "", err)
		return nil
	}
	return state
}

func (c *Codec) proxyValue(t *typ, p address) {
	var state address
	switch {
	case !c.charge(1, t.elem.size):
	case c.reading:
		state = t.elem.alloc(1)
	default:
		state = c.proxyState(t, p)
	}
	if state == nil {
		return
	}
	c.postpone(pending{target: p, targetType: t, source: state})
	if c.value(t.elem, state); t.proxy.check != nil && c.err == nil && !c.sorting {
		t.proxy.check(c, state)
	}
}

// describeBytes adds a type that converts itself to bytes and back.
func describeBytes[T any](t *Table, save func(*T) ([]byte, error), load func(*T, []byte) error) {
	describeProxy(t,
		func(_ *Codec, value *T, state *string) error {
			data, err := save(value)
			*state = string(data)
			return err
		},
		func(_ *Codec, value *T, state *string) error { return load(value, []byte(*state)) },
	).check = func(c *Codec, state address) {
		// Once for the argument of load, and once for what it builds.
		c.charge(len(*at[string](state)), 2)
	}
}

// DescribeMarshaler adds a type with binary marshalling methods of its own.
func DescribeMarshaler[T any, P interface {
	*T
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}](t *Table) {
	describeBytes(t,
		func(value *T) ([]byte, error) { return P(value).MarshalBinary() },
		func(value *T, data []byte) error { return P(value).UnmarshalBinary(data) })
}

// DescribeBigInt adds big.Int.
func DescribeBigInt[T any, P interface {
	*T
	Sign() int
	Bytes() []byte
	SetBytes([]byte) *T
	Neg(*T) *T
}](t *Table) {
	describeBytes(t,
		func(value *T) ([]byte, error) {
			return append([]byte{byte(max(-P(value).Sign(), 0))}, P(value).Bytes()...), nil
		},
		func(value *T, data []byte) error {
			if len(data) == 0 || data[0] > 1 {
				return ErrCorrupt
			}
			if P(value).SetBytes(data[1:]); data[0] == 1 {
				P(value).Neg(value)
			}
			return nil
		})
}

// DescribeBuilder adds strings.Builder.
func DescribeBuilder[T any, P interface {
	*T
	String() string
	Write([]byte) (int, error)
}](t *Table) {
	describeBytes(t,
		func(value *T) ([]byte, error) { return []byte(P(value).String()), nil },
		func(value *T, data []byte) (err error) {
			// Until it is written to, a Builder may be copied.
			if len(data) > 0 {
				_, err = P(value).Write(data)
			}
			return err
		})
}

// bufferState keeps the buffer's own memory, which slices from Bytes share.
type bufferState struct {
	data []byte
	// last is how many bytes of data were just read, and can be unread.
	last    uint8
	wasRune bool
}

// DescribeBuffer adds bytes.Buffer.
func DescribeBuffer[T any, P interface {
	*T
	Bytes() []byte
	Next(int) []byte
	ReadRune() (rune, int, error)
	UnreadRune() error
	UnreadByte() error
}](t *Table, newBuffer func([]byte) *T) {
	describeProxy(t,
		func(_ *Codec, value *T, state *bufferState) error {
			duplicate := *value
			rewound := P(&duplicate)
			if state.wasRune = rewound.UnreadRune() == nil; !state.wasRune {
				_ = rewound.UnreadByte() // fails if there is nothing to unread
			}
			state.data = rewound.Bytes()
			state.last = uint8(len(state.data) - len(P(value).Bytes()))
			return nil
		},
		func(_ *Codec, value *T, state *bufferState) error {
			if int(state.last) > len(state.data) {
				return ErrCorrupt
			}
			if state.wasRune {
				*value = *newBuffer(state.data)
				if _, size, err := P(value).ReadRune(); err == nil && size == int(state.last) {
					return nil
				}
			}
			*value = *newBuffer(state.data)
			P(value).Next(int(state.last))
			return nil
		})
}

// The forms of a time's zone.
const (
	zoneUTC = iota
	zoneLocal
	zoneFixed
	zoneNamed
)

type timeState struct {
	seconds     int64
	nanoseconds uint32
	form        uint8
	zone        string
	offset      int // of a fixed zone
}

// What a loaded zone and a fixed one are charged.
const (
	namedZoneCost = 32 << 10
	fixedZoneCost = 256
)

// TimePackage is what the codec needs of package time.
type TimePackage[T, L any] struct {
	Unix         func(sec, nsec int64) T
	LoadLocation func(name string) (*L, error)
	FixedZone    func(name string, offset int) *L
	UTC, Local   **L
}

type instant[T, L any] interface {
	Unix() int64
	Nanosecond() int
	IsZero() bool
	In(*L) T
	Location() *L
	Zone() (string, int)
	ZoneBounds() (T, T)
}

// DescribeTime adds time.Time.
func DescribeTime[T instant[T, L], L any, P interface {
	*L
	String() string
}](t *Table, pkg TimePackage[T, L]) {
	describeProxy(t,
		func(_ *Codec, value *T, state *timeState) error {
			when := *value
			state.seconds, state.nanoseconds = when.Unix(), uint32(when.Nanosecond())
			switch zone := when.Location(); zone {
			case *pkg.UTC:
			case *pkg.Local:
				state.form = zoneLocal
			default:
				if start, end := when.ZoneBounds(); start.IsZero() && end.IsZero() {
					state.form, state.zone = zoneFixed, P(zone).String()
					_, state.offset = when.Zone()
				} else {
					state.form, state.zone = zoneNamed, P(zone).String()
				}
			}
			return nil
		},
		func(c *Codec, value *T, state *timeState) error {
			var zone *L
			switch state.form {
			case zoneUTC:
				zone = *pkg.UTC
			case zoneLocal:
				zone = *pkg.Local
			case zoneFixed:
				// Times that were equal stay so only if they share their zone.
				key := strconv.Itoa(state.offset) + "\x00" + state.zone
				if c.zones[key] == nil {
					c.keepZone(key, pkg.FixedZone(state.zone, state.offset), nil)
				}
				zone = c.zones[key].(*L)
			default:
				zone = c.zones[state.zone].(*L)
			}
			*value = pkg.Unix(state.seconds, int64(state.nanoseconds)).In(zone)
			return nil
		},
	).check = func(c *Codec, p address) {
		switch state := at[timeState](p); {
		case !c.Require(state.form <= zoneNamed && state.nanoseconds < 1e9):
		case state.form == zoneFixed:
			c.charge(1, fixedZoneCost)
		case state.form == zoneNamed && c.zones[state.zone] == nil && c.charge(1, namedZoneCost):
			zone, err := pkg.LoadLocation(state.zone)
			c.keepZone(state.zone, zone, err)
		}
	}
}

func (c *Codec) keepZone(name string, zone any, err error) {
	if err != nil {
		status := ErrUnsavable
		if c.reading {
			status = ErrVersion
		}
		c.refuse(status, "a time zone cannot be loaded by its name; import time/tzdata if this system has no zones", err)
		return
	}
	if c.zones == nil {
		c.zones = map[string]any{}
	}
	c.zones[name] = zone
}

func describeProxyStates(t *Table) {
	DescribeStruct(t, func(s *bufferState) []Field {
		return []Field{FieldAt(t, "data", &s.data), FieldAt(t, "last", &s.last), FieldAt(t, "wasRune", &s.wasRune)}
	})
	DescribeStruct(t, func(s *timeState) []Field {
		return []Field{
			FieldAt(t, "seconds", &s.seconds), FieldAt(t, "nanoseconds", &s.nanoseconds),
			FieldAt(t, "form", &s.form), FieldAt(t, "zone", &s.zone), FieldAt(t, "offset", &s.offset),
		}
	})
}
