package board

import (
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed c
var support embed.FS

// Firmware is what goes into an image, beside the support code.
type Firmware struct {
	// Sources are C files. One of them defines firmware_main.
	Sources []string
	// Recording stands in for the outside world: board_read gives its bytes.
	Recording []byte
	// Flags are further arguments for the compiler.
	Flags []string
}

// An Image is firmware that is linked for a board.
type Image struct {
	board Board
	path  string
}

var commonFlags = strings.Fields(`-std=c99 -pedantic -Wall -Wextra -Werror -Os -ffreestanding
	-ffunction-sections -fdata-sections -Wl,--gc-sections -I.`)

// Build compiles and links firmware, in a new folder under scratch.
func (b Board) Build(ctx context.Context, scratch string, firmware Firmware) (Image, error) {
	if err := b.Missing(); err != nil {
		return Image{}, err
	}
	dir, err := os.MkdirTemp(scratch, b.Name)
	if err != nil {
		return Image{}, err
	}
	if err := os.CopyFS(dir, support); err != nil {
		return Image{}, err
	}
	dir = filepath.Join(dir, "c")
	if err := os.WriteFile(filepath.Join(dir, "recording.c"), recordingSource(firmware.Recording), 0o644); err != nil {
		return Image{}, err
	}
	command := slices.Concat([]string{b.prefix + "gcc"}, commonFlags, b.flags, firmware.Flags, []string{"board.c", b.Name + ".c", "recording.c"})
	for _, source := range firmware.Sources {
		path, err := filepath.Abs(source)
		if err != nil {
			return Image{}, err
		}
		command = append(command, path)
	}
	_, _, err = run(ctx, dir, append(command, "-lgcc", "-o", "firmware.elf")...)
	return Image{b, filepath.Join(dir, "firmware.elf")}, err
}

func recordingSource(recording []byte) []byte {
	source := []byte("#include \"board.h\"\nconst uint8_t board_recording[] BOARD_FLASH = {\n")
	for _, b := range recording {
		source = fmt.Appendf(source, "%d,\n", b)
	}
	// C has no empty arrays, so there is one byte more.
	return fmt.Appendf(source, "0};\nconst uint16_t board_recording_size = %d;\n", len(recording))
}

// Size is what an image takes, in bytes. RAM leaves out the stack.
type Size struct{ Flash, RAM int }

// Size measures the image.
func (image Image) Size(ctx context.Context) (Size, error) {
	table, _, err := run(ctx, "", image.board.prefix+"size", image.path)
	if err != nil {
		return Size{}, err
	}
	_, row, _ := strings.Cut(table, "\n")
	var text, data, bss int
	_, err = fmt.Sscan(row, &text, &data, &bss)
	return Size{Flash: text + data, RAM: data + bss}, err
}

// Symbols returns the size of each function and variable in the image, by name.
func (image Image) Symbols(ctx context.Context) (map[string]int, error) {
	table, _, err := run(ctx, "", image.board.prefix+"nm", "--size-sort", image.path)
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for row := range strings.Lines(table) {
		var size int
		var kind, name string
		if _, err := fmt.Sscanf(row, "%x %s %s", &size, &kind, &name); err != nil {
			return nil, fmt.Errorf("reading nm's %q: %w", row, err)
		}
		sizes[name] += size
	}
	return sizes, nil
}
