package saved

import "github.com/tinylib/msgp/msgp"

// The peers call msgp's primitives directly, with no reflection and no field
// names. They write no version and no checksum, keep no sharing, and leave a
// map in the order that Go gives.

// A reader keeps the first error of a run of reads.
type reader struct {
	rest []byte
	err  error
}

func read[T any](r *reader, primitive func([]byte) (T, []byte, error)) (v T) {
	if r.err == nil {
		v, r.rest, r.err = primitive(r.rest)
	}
	return v
}

func appendInts(b []byte, ints []int) []byte {
	b = msgp.AppendArrayHeader(b, uint32(len(ints)))
	for _, v := range ints {
		b = msgp.AppendInt(b, v)
	}
	return b
}

func readInts(r *reader) []int {
	ints := make([]int, read(r, msgp.ReadArrayHeaderBytes))
	for i := 0; i < len(ints) && r.err == nil; i++ {
		ints[i], r.rest, r.err = msgp.ReadIntBytes(r.rest)
	}
	return ints
}

func appendWords(b []byte, words []string) []byte {
	b = msgp.AppendArrayHeader(b, uint32(len(words)))
	for _, word := range words {
		b = msgp.AppendString(b, word)
	}
	return b
}

func readWords(r *reader) []string {
	words := make([]string, read(r, msgp.ReadArrayHeaderBytes))
	for i := 0; i < len(words) && r.err == nil; i++ {
		words[i], r.rest, r.err = msgp.ReadStringBytes(r.rest)
	}
	return words
}

// appendBuffer keeps the capacity, but not what lies past the length.
func appendBuffer(b, buffer []byte) []byte {
	return msgp.AppendBytes(msgp.AppendInt(b, cap(buffer)), buffer)
}

func readBuffer(r *reader) []byte {
	return append(make([]byte, 0, read(r, msgp.ReadIntBytes)), read(r, msgp.ReadBytesZC)...)
}

func appendJob(b []byte, job Job) []byte {
	b = msgp.AppendString(msgp.AppendString(msgp.AppendString(b, job.ID), job.Customer), job.Address)
	return appendInts(msgp.AppendInt64(b, job.Cents), job.Items)
}

func readJob(r *reader) Job {
	return Job{
		read(r, msgp.ReadStringBytes), read(r, msgp.ReadStringBytes), read(r, msgp.ReadStringBytes),
		read(r, msgp.ReadInt64Bytes), readInts(r),
	}
}

func appendCursor(b []byte, c Cursor) []byte {
	b = msgp.AppendInt(msgp.AppendString(msgp.AppendString(b, c.Table), c.Key), c.Page)
	for _, weight := range c.Weights {
		b = msgp.AppendFloat64(b, weight)
	}
	return b
}

func readCursor(r *reader) Cursor {
	c := Cursor{Table: read(r, msgp.ReadStringBytes), Key: read(r, msgp.ReadStringBytes), Page: read(r, msgp.ReadIntBytes)}
	for i := range c.Weights {
		c.Weights[i] = read(r, msgp.ReadFloat64Bytes)
	}
	return c
}

func appendTally(b []byte, tally map[string]int) []byte {
	b = msgp.AppendMapHeader(b, uint32(len(tally)))
	for word, n := range tally {
		b = msgp.AppendInt(msgp.AppendString(b, word), n)
	}
	return b
}

func readTally(r *reader) map[string]int {
	n := read(r, msgp.ReadMapHeaderBytes)
	tally := make(map[string]int, n)
	for range n {
		word := read(r, msgp.ReadStringBytes)
		tally[word] = read(r, msgp.ReadIntBytes)
	}
	return tally
}

func appendTree(b []byte, n *Node) []byte {
	if b = msgp.AppendBool(b, n != nil); n == nil {
		return b
	}
	return msgp.AppendInt(appendTree(appendTree(b, n.Left), n.Right), n.Value)
}

func readTree(r *reader) *Node {
	if !read(r, msgp.ReadBoolBytes) {
		return nil
	}
	return &Node{readTree(r), readTree(r), read(r, msgp.ReadIntBytes)}
}

func appendEvent(b []byte, e Event) []byte {
	refund, ok := e.About.(Refund)
	if b = msgp.AppendBool(msgp.AppendTime(b, e.At), ok); !ok {
		return b
	}
	return msgp.AppendInt64(msgp.AppendString(b, refund.Order), refund.Cents)
}

func readEvent(r *reader) Event {
	e := Event{At: read(r, msgp.ReadTimeUTCBytes)}
	if read(r, msgp.ReadBoolBytes) {
		e.About = Refund{read(r, msgp.ReadStringBytes), read(r, msgp.ReadInt64Bytes)}
	}
	return e
}

// ranging is Each as a machine.
type ranging struct {
	items []int
	next  int
}

func appendRanging(b []byte, s *ranging) []byte {
	return msgp.AppendInt(appendInts(b, s.items), s.next)
}

func readRanging(r *reader) *ranging { return &ranging{readInts(r), read(r, msgp.ReadIntBytes)} }

// A frame is a call of Descent's fragment.
type frame struct {
	depth  int
	caller uint8
}

func appendFrames(b []byte, frames []frame) []byte {
	b = msgp.AppendArrayHeader(b, uint32(len(frames)))
	for _, f := range frames {
		b = msgp.AppendUint8(msgp.AppendInt(b, f.depth), f.caller)
	}
	return b
}

func readFrames(r *reader) []frame {
	frames := make([]frame, read(r, msgp.ReadArrayHeaderBytes))
	for i := 0; i < len(frames) && r.err == nil; i++ {
		if frames[i].depth, r.rest, r.err = msgp.ReadIntBytes(r.rest); r.err == nil {
			frames[i].caller, r.rest, r.err = msgp.ReadUint8Bytes(r.rest)
		}
	}
	return frames
}
