package templates

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
)

// A user's template is given calls that watch it run, since text/template bounds
// neither time nor memory, and does not say what wrote a piece of output:
//
//	{{define "a"}}x{{range .}}y{{end}}{{end}}
//	{{define "a"}}{{enter 0}}{{pass 1}}x{{pass 2}}{{range .}}{{pass 3}}{{pass 4}}y{{end}}{{leave 5}}{{end}}
//
// Each number is an index in Folder.places.

// The limits on one call of Render.
const (
	maxDepth  = 10_000
	maxPasses = 2_000_000
	maxText   = 256 << 20
	maxList   = 1 << 20
)

// The names of the calls cannot be written in a template.
const (
	enterFunc = "_enter"
	passFunc  = "_pass"
	leaveFunc = "_leave"
)

var errTooLong = fmt.Errorf("this makes more than %d MiB of text", maxText>>20)

// A watch is the progress of one call of Render.
type watch struct {
	// stack has the latest place in each of the user's blocks that is running.
	stack  []place
	passes int
	// marks says to write each place into the output, between two markEnds.
	marks bool
}

const markEnd = "\x00"

func (f *Folder) instrument(tree *parse.Tree) {
	action := func(function string, at parse.Pos) parse.Node {
		index := len(f.places)
		f.places = append(f.places, place{tree.ParseName, at})
		command := &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: []parse.Node{
			parse.NewIdentifier(function).SetTree(tree).SetPos(at),
			&parse.NumberNode{NodeType: parse.NodeNumber, Pos: at, IsInt: true, Int64: int64(index), Text: strconv.Itoa(index)},
		}}
		return &parse.ActionNode{NodeType: parse.NodeAction, Pos: at, Pipe: &parse.PipeNode{NodeType: parse.NodePipe, Pos: at, Cmds: []*parse.CommandNode{command}}}
	}
	walk(tree.Root, func(n parse.Node) {
		list, ok := n.(*parse.ListNode)
		if !ok {
			return
		}
		var watched []parse.Node
		for _, node := range list.Nodes {
			for _, line := range linesOf(node) {
				watched = append(watched, action(passFunc, visibleStart(line)), line)
			}
		}
		if list.Nodes = watched; len(watched) == 0 {
			list.Nodes = []parse.Node{action(passFunc, list.Pos)}
		}
	})
	root := tree.Root
	root.Nodes = slices.Concat([]parse.Node{action(enterFunc, root.Pos)}, root.Nodes, []parse.Node{action(leaveFunc, root.Pos)})
}

// linesOf cuts text after each line end, and leaves any other node whole.
func linesOf(n parse.Node) (lines []parse.Node) {
	text, ok := n.(*parse.TextNode)
	if !ok {
		return []parse.Node{n}
	}
	at := text.Pos
	for line := range bytes.Lines(text.Text) {
		lines, at = append(lines, &parse.TextNode{NodeType: parse.NodeText, Pos: at, Text: line}), at+parse.Pos(len(line))
	}
	return lines
}

// addWatch adds the calls that instrument makes, and bounds the functions that
// can make a large value.
func (s *Set) addWatch(funcs template.FuncMap) {
	w := &s.watch
	funcs[enterFunc] = func(index int) (string, error) {
		if len(w.stack) == maxDepth {
			return "", fmt.Errorf("blocks call each other more than %d deep; to call the block that this one replaces, put %q before its name", maxDepth, builtinPrefix)
		}
		w.stack = append(w.stack, s.folder.places[index])
		return "", nil
	}
	funcs[leaveFunc] = func(int) string {
		w.stack = w.stack[:len(w.stack)-1]
		return ""
	}
	funcs[passFunc] = func(index int) (string, error) {
		w.stack[len(w.stack)-1] = s.folder.places[index]
		if w.passes++; w.passes > maxPasses {
			return "", fmt.Errorf("the templates take more than %d steps", maxPasses)
		}
		if w.marks {
			return markEnd + strconv.Itoa(index) + markEnd, nil
		}
		return "", nil
	}
	funcs["print"], funcs["printf"], funcs["println"] = fmt.Sprint, fmt.Sprintf, fmt.Sprintln
	for _, name := range append([]string{"print", "printf", "println"}, allowed...) {
		funcs[name] = bounded(funcs[name], forecasts[name])
	}
}

// forecasts say how large a result would be, in bytes of text and in items, for
// the functions that can make a large one from small arguments.
var forecasts = map[string]func(args []reflect.Value) (text, items float64){
	"repeat":  func(a []reflect.Value) (_, _ float64) { return float64(a[0].Int()) * float64(a[1].Len()), 0 },
	"indent":  forecastIndent,
	"nindent": forecastIndent,
	"replace": func(a []reflect.Value) (_, _ float64) {
		return float64(strings.Count(a[2].String(), a[0].String())) * float64(a[1].Len()), 0
	},
	"until": func(a []reflect.Value) (_, _ float64) { return 0, max(float64(a[0].Int()), -float64(a[0].Int())) },
	"untilStep": func(a []reflect.Value) (_, _ float64) {
		if a[2].Int() == 0 {
			return 0, 0
		}
		return 0, (float64(a[1].Int()) - float64(a[0].Int())) / float64(a[2].Int())
	},
}

func forecastIndent(a []reflect.Value) (text, items float64) {
	return float64(a[0].Int()) * float64(1+strings.Count(a[1].String(), "\n")), 0
}

// bounded returns function with a check of its result. text/template turns the
// panic into an error.
func bounded(function any, forecast func([]reflect.Value) (text, items float64)) any {
	check := func(text, items float64) {
		if text > maxText {
			panic(errTooLong)
		} else if items > maxList {
			panic(fmt.Errorf("this makes a list of more than %d items", maxList))
		}
	}
	f := reflect.ValueOf(function)
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		if forecast != nil {
			check(forecast(args))
		}
		results := call(args)
		switch result := reflect.ValueOf(results[0].Interface()); result.Kind() {
		case reflect.String:
			check(float64(result.Len()), 0)
		case reflect.Slice:
			check(0, float64(result.Len()))
		}
		return results
	}).Interface()
}

// A boundedText collects output.
type boundedText struct {
	text      strings.Builder
	unbounded bool
}

func (b *boundedText) Write(data []byte) (int, error) {
	if !b.unbounded && b.text.Len()+len(data) > maxText {
		return 0, errTooLong
	}
	return b.text.Write(data)
}
