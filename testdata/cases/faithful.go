package cases

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"unsafe"
)

// spendSome gives its caller a place to pause.
func spendSome() {
	for range 2 {
	}
}

// difftest:preempt calls
func CaseRepeatedConstantSeesItself() int {
	const a = 3
	{
		const (
			a = a * a
			b
		)
		spendSome()
		return a*100 + b
	}
}

// difftest:preempt calls
func CaseSizesAreNotEvaluated() []uint64 {
	type inner struct{ a, b int32 }
	type outer struct {
		pad [3]int32
		inner
	}
	var v *outer
	calls := 0
	count := func() int16 { calls++; spendSome(); return 0 }
	wide := func(n uintptr) uint64 { return uint64(n) }
	return []uint64{
		wide(unsafe.Sizeof(*v)), wide(unsafe.Sizeof(count())), wide(unsafe.Alignof(v.a)),
		wide(unsafe.Offsetof(v.b)), wide(unsafe.Offsetof(v.inner.b)), uint64(calls),
	}
}

func ownKey() any {
	type key struct{}
	spendSome()
	return key{}
}

var firstKey = ownKey()

// difftest:preempt calls
func CaseLocalTypeOfCalleeIsItself() string {
	same := ownKey() == firstKey
	return fmt.Sprintf("%v %T", same, ownKey())
}

// difftest:preempt calls
func CaseLocalTypeKeepsItsName() string {
	type corner struct{ x int }
	type marked struct{ corner }
	v := marked{corner{1}}
	spendSome()
	return fmt.Sprintf("%T %+v", v, v)
}

// difftest:preempt calls
func CaseLocalTypesAreEncodedByName() string {
	type Serial int
	type parcel struct {
		Serial
		To string
	}
	v := parcel{7, "Oslo"}
	spendSome()
	asXML, _ := xml.Marshal(v)
	asJSON, _ := json.Marshal([]parcel{v})
	return string(asXML) + string(asJSON)
}

func recoverByDefer(panicsAgain bool) (escaped bool) {
	defer func() { escaped = recover() != nil }()
	defer func() {
		if panicsAgain {
			defer func() { _ = recover() }()
		}
		spendSome()
		defer recover()
		if panicsAgain {
			panic("second")
		}
	}()
	panic("first")
}

// difftest:preempt calls
// difftest:inprocess
func CaseDeferredRecover() []bool { return []bool{recoverByDefer(false), recoverByDefer(true)} }

// difftest:preempt calls
func CaseMapLiteralEntryByEntry() map[int]int {
	n := 0
	next := func() int { spendSome(); n++; return n }
	return map[int]int{next(): n, 10: n, 20: next()}
}

func lengthMinusThree[A [3]int | [4]int](array A) int {
	spendSome()
	switch 3 {
	case len(array):
		return -1
	case 3:
		return 12 / (len(array) - 3)
	}
	return 0
}

func errorIs[T any](err error) bool {
	spendSome()
	switch err.(type) {
	case T:
		return true
	}
	_, ok := err.(T)
	return ok
}

// difftest:preempt calls
func CaseTypeArgumentsMakeNothingConstant() string {
	return fmt.Sprint(lengthMinusThree([3]int{}), lengthMinusThree([4]int{}), errorIs[int](nil))
}
