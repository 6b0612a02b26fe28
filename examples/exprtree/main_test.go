package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func Example() {
	main()
	// Output:
	// prefix:  [* + 1 2 3]
	// infix:   [( ( 1 + 2 ) * 3 )]
	// postfix: [1 2 + 3 *]
	// after left/right/operand come [) * 3 )]
}

// randomTree returns a tree and the tokens of its Go source.
func randomTree(r *rand.Rand, operators int) (*Expr, []string) {
	if operators == 0 {
		number := strconv.Itoa(r.IntN(1000))
		return &Expr{Token: number}, []string{number}
	}
	onLeft := r.IntN(operators)
	left, before := randomTree(r, onLeft)
	right, after := randomTree(r, operators-1-onLeft)
	operator := string("+-*/"[r.IntN(4)])
	return &Expr{operator, left, right}, slices.Concat([]string{"("}, before, []string{operator}, after, []string{")"})
}

// byGoAST returns the tokens in the orders that ast.Inspect enters and leaves them.
func byGoAST(t *testing.T, source []string) (entered, left []string) {
	root, err := parser.ParseExpr(strings.Join(source, " "))
	if err != nil {
		t.Fatal(err)
	}
	var open [][]string
	ast.Inspect(root, func(n ast.Node) bool {
		var tokens []string
		switch n := n.(type) {
		case nil:
			left, open = append(left, open[len(open)-1]...), open[:len(open)-1]
			return true
		case *ast.BinaryExpr:
			tokens = []string{n.Op.String()}
		case *ast.BasicLit:
			tokens = []string{n.Value}
		}
		entered, open = append(entered, tokens...), append(open, tokens)
		return true
	})
	return entered, left
}

// restoredAtEveryYield collects what is left of g, moving to a copy before each step.
func restoredAtEveryYield[G interface {
	runtimelib.Generator[string]
	Clone() (G, error)
}](t *testing.T, g G) (tokens []string) {
	for {
		var err error
		if g, err = g.Clone(); err != nil {
			t.Fatal(err)
		}
		token, err := g.Next()
		if errors.Is(err, runtimelib.ErrStopIteration) {
			return tokens
		}
		if err != nil {
			t.Fatal(err)
		}
		tokens = append(tokens, token)
	}
}

func TestWalksMatchGoAST(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for operators := range 40 {
		tree, infix := randomTree(r, operators)
		prefix, postfix := byGoAST(t, infix)
		check := func(name string, got, want []string) {
			if !slices.Equal(got, want) {
				t.Errorf("%s:\n got %v\nwant %v", name, got, want)
			}
		}
		check("PreOrderSeq", slices.Collect(PreOrderSeq(tree)), prefix)
		check("InOrderSeq", slices.Collect(InOrderSeq(tree)), infix)
		check("PostOrderSeq", slices.Collect(PostOrderSeq(tree)), postfix)
		check("restored PreOrder", restoredAtEveryYield(t, NewPreOrder(tree)), prefix)
		check("restored InOrder", restoredAtEveryYield(t, NewInOrder(tree)), infix)
		check("restored PostOrder", restoredAtEveryYield(t, NewPostOrder(tree)), postfix)
	}
}

func TestCycleEndsInAnError(t *testing.T) {
	cycle := &Expr{Token: "+"}
	cycle.Left = cycle
	if token, err := NewPostOrder(cycle).Next(); !errors.Is(err, runtimelib.ErrTooDeep) {
		t.Errorf("got %q, %v; want ErrTooDeep", token, err)
	}
}
