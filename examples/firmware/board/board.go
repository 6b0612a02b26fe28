// Package board builds C firmware for two microcontrollers, and runs it in their
// emulators. The folder c holds the support code that every image links.
package board

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Board is a microcontroller, with its cross compiler and its emulator.
type Board struct {
	Name string
	// packages are the Debian packages that hold the tools.
	packages string
	// prefix starts the names of gcc, nm and size.
	prefix string
	// flags are for gcc. Paths in them start from the support code.
	flags []string
	// emulator is a command that takes the image as its last argument.
	emulator []string
	// uart picks what the firmware wrote out of what the emulator wrote.
	uart func(stdout, stderr string) string
}

// CortexM3 links no C library, only the compiler's own support library.
var CortexM3 = Board{
	Name:     "cortex-m3",
	packages: "gcc-arm-none-eabi qemu-system-arm",
	prefix:   "arm-none-eabi-",
	flags:    strings.Fields("-mcpu=cortex-m3 -mthumb -nostdlib -T cortex-m3.ld"),
	emulator: strings.Fields("qemu-system-arm -M mps2-an385 -display none -monitor none -nic none -serial stdio -semihosting -kernel"),
	uart:     func(stdout, _ string) string { return stdout },
}

// AVR has a 16-bit int and 2 KiB of RAM. Its lines of output must be under 256 bytes.
var AVR = Board{
	Name:     "atmega328p",
	packages: "gcc-avr avr-libc simavr",
	prefix:   "avr-",
	flags:    strings.Fields("-mmcu=atmega328p"),
	emulator: strings.Fields("simavr -m atmega328p -f 16000000"),
	uart:     func(_, stderr string) string { return simavrMarkup.ReplaceAllString(stderr, "$1") },
}

// All lists the boards.
var All = []Board{CortexM3, AVR}

// simavr colours each line, and shows its end as a full stop.
var simavrMarkup = regexp.MustCompile(`\x1b\[\d+m|\.(\n)`)

// runLimit ends firmware that hangs.
const runLimit = time.Minute

// Missing reports a tool of the board that is not installed, or nil.
func (b Board) Missing() error {
	for _, name := range []string{b.prefix + "gcc", b.emulator[0]} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("%s is not installed: on Debian, apt-get install %s", name, b.packages)
		}
	}
	return nil
}

// Run returns what an image writes to its UART before it stops.
func (image Image) Run(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	stdout, stderr, err := run(ctx, "", slices.Concat(image.board.emulator, []string{image.path})...)
	return image.board.uart(stdout, stderr), err
}

func run(ctx context.Context, dir string, command ...string) (stdout, stderr string, err error) {
	var out, messages bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &messages
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("%s: %w\n%s", command[0], err, &messages)
	}
	return out.String(), messages.String(), err
}
