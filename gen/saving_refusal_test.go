package gen

import "maps"

const (
	gridSpec = "params: (grid [][]int)\nenv: [grid]"
	fromGrid = "taken from the env param grid"
	kidSpec  = "params: (n int)\nenv: [n]"
	fileSpec = "params: (f *os.File)\n"
)

var savingRefusals = map[string]refusal{
	"live_channel": {"", "‸c := make(chan int)\nyield(1)\nclose(c)", "c is a channel", "transient:"},
	"live_file":    {"", "‸f, _ := os.Open(\"\")\nyield(1)\nf.Close()", "private to package os", "type *os.File"},
	"live_on_fuel": {"preempt: loops", "drain := func() {\n‸c := make(chan int)\nfor range 3 {\n}\nclose(c)\n}\ndrain()\nyield(1)", "c is a channel", "opaque under callees:"},
	"silent_copy":  {"params: (all []int)\nenv: [all]", "‸some := all[1:]\nyield(1)\nsome[0]++", "taken from", "copy: ['[]int']"},

	"copy_of_element":  {gridSpec, "‸row := grid[0]\nyield(1)\nrow[0]++", fromGrid, "copy:"},
	"copy_of_variable": {gridSpec, "first := grid[0]\n‸row := first[1:]\nyield(1)\nrow[0]++", fromGrid, "copy:"},
	"copy_of_range":    {gridSpec, "for _, ‸row := range grid {\n  yield(1)\n  row[0]++\n}", fromGrid, "copy:"},
	"copy_of_address":  {gridSpec, "‸cell := &grid[0][0]\nyield(1)\n*cell++", fromGrid, "copy:"},
	"copy_in_literal":  {gridSpec, "‸pair := [2][]int{1: grid[0]}\nyield(1)\npair[1][0]++", fromGrid, "copy:"},
	"copy_in_field":    {gridSpec, "var ‸held struct{ row []int }\nheld.row = grid[0]\nyield(1)\nheld.row[0]++", fromGrid, "copy:"},
	"copy_appended":    {gridSpec, "‸rows := append([][]int(nil), grid...)\nyield(1)\nrows[0][0]++", fromGrid, "copy:"},
	"copy_returned":    {gridSpec + "\nfragments: [{name: first, returns: '[]int', body: 'return grid[0]'}]", "‸row := first()\nyield(1)\nrow[0]++", fromGrid, "copy:"},
	"copy_of_lookup":   {"params: (tables map[int][]int)\nenv: [tables]", "‸row, _ := tables[0]\nyield(1)\nrow[0]++", "taken from the env param tables", "copy:"},

	"state_shares_param": {"params: (‸n int)\nstate: p *int = &n", "*p++\nyield(n)", "the body would not share", "in the body"},

	"stray_env":      {kidSpec, "‸kid := NewG(n + 1)\nyield(1)\nkid.Next()", "is not given an env param", "own env params"},
	"stray_of_two":   {kidSpec, "NewG(n).Next()\n‸kid := NewG(3)\nyield(1)\nkid.Next()", "is not given an env param", "own env params"},
	"stray_in_slice": {kidSpec, "‸kids := []*G{NewG(3)}\nyield(1)\nkids[0].Next()", "is not given an env param", "own env params"},

	"codec_quotes":   {"codecs:\n  - type: '*os.File'\n    as: string\n    save: ‸\"hi\"\n    load: os.Open(v)", "yield(1)", "takes the quotes off", `'"hi"'`},
	"codec_save":     {"codecs: [{type: '*os.File', as: string, save: v.‸Nome(), load: os.Open(v)}]", "yield(1)", "Nome undefined", ""},
	"codec_load":     {"codecs: [{type: '*os.File', as: string, save: v.Name(), load: ‸os.Stat(v)}]", "yield(1)", "must give *os.File", ""},
	"codec_param":    {fileSpec + "codecs: [{type: '*os.File', as: string, save: v.Name(), load: ‸f}]", "yield(1)", "undefined: f", ""},
	"codec_builtin":  {"codecs: [{type: ‸int, as: string, save: strconv.Itoa(v), load: strconv.Atoi(v)}]", "yield(1)", "cannot have a codec", "defined type"},
	"codec_as_map":   {"codecs: [{type: url.Values, as: '‸map[string][]string', save: v, load: v}]", "yield(1)", "may not be complete", "slice of pairs"},
	"register_value": {"register: [‸os.Args]", "yield(1)", "cannot register os.Args", ""},
	"register_file":  {"register: [‸os.File]", "yield(1)", "private to package os", "codecs:"},
	"copy_unknown":   {"copy: [‸Nothing]", "yield(1)", "undefined: Nothing", ""},
	"transient_typo": {"transient: [‸cahce]", "cache := 1\nyield(cache)", "not a state field or a local", "did you mean cache?"},
	"transient_type": {"transient: [‸Box.n]", "yield(1)", "not a struct type", ""},
	"transient_env":  {kidSpec + "\ntransient: [‸n]", "yield(n)", "is an env param", "only one"},
}

func init() { maps.Copy(refusals, savingRefusals) }
