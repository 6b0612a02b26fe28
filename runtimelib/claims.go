package runtimelib

// In most states any two references cover the same memory or none in common.
// Such a state needs no survey: each reference claims its memory as it is
// written. A claim that overlaps another fails the attempt, and the save starts
// again with a survey, which would have given the same bytes had none done so.

// errNeedsSurvey ends such an attempt. Like any other failure of one, it is not reported.
const errNeedsSurvey = ErrUnsavable

// fewObjects is how many are looked through one by one.
const fewObjects = 12

// claims index the memory of the objects, each index being brought up to date
// only when it is needed. A tree needs just the first.
type claims struct {
	bytes            visits
	numbers          map[uintptr]int // by address
	marked, numbered int             // how many objects each has seen
}

func (o *object) region(number int) region {
	return region{o.first, uintptr(o.n) * o.typ.size, o.typ, number}
}

// claim turns r, which is what a reference covers, into the region that it
// leads to. It returns nil if only a survey can tell.
func (c *Codec) claim(r *region) *region {
	if root := c.objects.at(0).region(0); root.holds(r.first) {
		// If r is an env field, a survey would go on to what that refers to.
		mayLeadToEnv := r.typ.refers && root.typ.machine.hasEnv
		if r.end() > root.end() || r.typ != root.typ && (mayLeadToEnv || r.typ.outranks(root.typ)) {
			return nil
		}
		*r = root
		return r
	}
	many := c.objects.len > fewObjects
	if many && !c.sorting && c.markNew(r) {
		return r
	}
	for number := c.objects.len - 1; number >= max(c.objects.len-fewObjects, 0); number-- {
		if o := c.objects.at(number); o.form == memoryObject {
			if known := o.region(number); known.holds(r.first) || r.holds(known.first) {
				return r.identify(known)
			}
		}
	}
	if !many {
		return r
	}
	if number, ok := c.numberAt(r.first); ok {
		return r.identify(c.objects.at(number).region(number))
	}
	if c.sorting {
		return r // the claim is made when it is written
	}
	return nil
}

// identify gives r the number of known, if they are the same.
func (r *region) identify(known region) *region {
	if r.number = known.number; *r != known {
		return nil
	}
	return r
}

// markNew reports whether r, which is to be the next object, overlaps no other.
func (c *Codec) markNew(r *region) bool {
	for ; c.claims.marked < c.objects.len; c.claims.marked++ {
		if o := c.objects.at(c.claims.marked); o.form == memoryObject {
			earlier := o.region(0)
			c.claims.bytes.mark(uintptr(earlier.first), earlier.end())
		}
	}
	if r.bytes > uintptr(limit()) || c.claims.bytes.mark(uintptr(r.first), r.end()) < r.end() {
		return false
	}
	c.claims.marked++
	return true
}

// numberAt finds the object that starts at p.
func (c *Codec) numberAt(p address) (number int, ok bool) {
	if c.claims.numbers == nil {
		c.claims.numbers = make(map[uintptr]int, c.objects.len)
	}
	for ; c.claims.numbered < c.objects.len; c.claims.numbered++ {
		if o := c.objects.at(c.claims.numbered); o.form == memoryObject {
			c.claims.numbers[uintptr(o.first)] = c.claims.numbered
		}
	}
	number, ok = c.claims.numbers[uintptr(p)]
	return number, ok
}
