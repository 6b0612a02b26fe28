package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
)

const blockSize = 1 << 20

// A Position says how many of a file's bytes have been counted.
type Position struct{ Done, Size int64 }

// Totals describe the start of a file. Words are separated by ASCII white space.
type Totals struct {
	Lines, Words, Bytes int64
	CRC                 uint32
	inWord              bool // a word may span two blocks, and so two processes
}

func (t *Totals) add(block []byte) {
	for _, c := range block {
		space := c == ' ' || '\t' <= c && c <= '\r'
		if c == '\n' {
			t.Lines++
		}
		if !space && !t.inWord {
			t.Words++
		}
		t.inWord = !space
	}
	t.Bytes += int64(len(block))
	t.CRC = crc32.Update(t.CRC, crc32.IEEETable, block)
}

var errChanged = errors.New("the file has changed since its count began")

// A Stamp is saved in place of the open file, to tell whether it has changed.
type Stamp struct{ Size, Modified int64 }

func stampOf(file *os.File) (Stamp, error) {
	info, err := file.Stat()
	if err != nil {
		return Stamp{}, err
	}
	if !info.Mode().IsRegular() {
		return Stamp{}, fmt.Errorf("%s is not a regular file", file.Name())
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}, nil
}

func (s Stamp) check(file *os.File) error {
	now, err := stampOf(file)
	if err == nil && now != s {
		return errChanged
	}
	return err
}

func open(path string) (*os.File, Stamp, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Stamp{}, err
	}
	stamp, err := stampOf(file)
	if err != nil {
		return nil, Stamp{}, errors.Join(err, file.Close())
	}
	return file, stamp, nil
}

func reopen(path string, stamp Stamp) (*os.File, error) {
	file, now, err := open(path)
	if err == nil && now != stamp {
		return nil, errors.Join(errChanged, file.Close())
	}
	return file, err
}
