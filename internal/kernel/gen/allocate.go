package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// A variable is a virtual register. It is given a real one for the span from its first mention to its last.
type variable struct {
	span
	mentioned bool
	number    int
	text      string
}

func (v *variable) String() string { return v.text }

type scalar struct {
	variable
	cold bool // lives on the stack
}

type vector struct {
	variable
	same *vector // shares this one's register
}

// A span is a range of instructions, both ends included.
type span struct{ first, last int }

// An instruction is printed only once registers are known.
type instruction struct {
	print  func() string
	isCopy bool // from its first variable to its second: dropped if they share a register
	uses   []*variable
}

type program struct {
	code    []instruction
	loops   []span
	scalars []*scalar
	values  []*vector
}

func (p *program) newScalar() *scalar {
	p.scalars = append(p.scalars, &scalar{})
	return p.scalars[len(p.scalars)-1]
}

func (p *program) newVector() *vector {
	p.values = append(p.values, &vector{})
	return p.values[len(p.values)-1]
}

// emitFunc adds an instruction that mentions the variables among operands.
func (p *program) emitFunc(print func() string, operands ...any) {
	in := instruction{print: print}
	for _, operand := range operands {
		switch o := operand.(type) {
		case *scalar:
			in.uses = append(in.uses, &o.variable)
		case *vector:
			in.uses = append(in.uses, &o.variable)
		case address:
			for _, s := range []*scalar{o.base, o.index} {
				if s != nil {
					in.uses = append(in.uses, &s.variable)
				}
			}
		}
	}
	for _, v := range in.uses {
		if !v.mentioned {
			v.mentioned, v.first = true, len(p.code)
		}
		v.last = len(p.code)
	}
	p.code = append(p.code, in)
}

// emit adds an instruction in Go's order: sources first.
func (p *program) emit(mnemonic string, operands ...any) {
	p.emitFunc(func() string {
		words := make([]string, len(operands))
		for i, operand := range operands {
			words[i] = spell(operand)
		}
		return strings.TrimSpace(mnemonic + " " + strings.Join(words, ", "))
	}, operands...)
}

func (p *program) markCopy()         { p.code[len(p.code)-1].isCopy = true }
func (p *program) label(name string) { p.emit(name + ":") }

func spell(operand any) string {
	switch o := operand.(type) {
	case int:
		return fmt.Sprintf("$%d", o)
	case address:
		if o.base == nil {
			return fmt.Sprintf("constants<>+%d(SB)", o.offset)
		}
		text := fmt.Sprintf("%s(%s)", o.displacement(), o.base)
		if o.index != nil {
			text += fmt.Sprintf("(%s*%d)", o.index, o.scale)
		}
		return text
	}
	return fmt.Sprint(operand)
}

// allocate numbers the variables from 0 to count-1 so that no two share a number while both are live.
// There is no spilling: a kernel that does not fit must be rewritten.
func (p *program) allocate(variables []*variable, count int, function string) {
	for _, v := range variables {
		for _, loop := range p.loops {
			if v.first < loop.first && loop.first <= v.last {
				v.last = max(v.last, loop.last)
			}
		}
	}
	slices.SortStableFunc(variables, func(a, b *variable) int { return a.first - b.first })
	busyUntil := make([]int, count)
	for _, v := range variables {
		// A register whose last reader defines v comes first, which makes copies vanish.
		v.number = slices.Index(busyUntil, v.first)
		if v.number < 0 {
			v.number = slices.IndexFunc(busyUntil, func(last int) bool { return last < v.first })
		}
		if v.number < 0 {
			log.Fatalf("%s needs more than %d registers", function, count)
		}
		busyUntil[v.number] = v.last
	}
}

// assignRegisters names every variable, and returns the size of the stack frame.
func (m *machine) assignRegisters(function string) int {
	const mostSlots = 16
	var hot, cold, vectors []*variable
	for _, s := range m.scalars {
		if s.cold {
			cold = append(cold, &s.variable)
		} else {
			hot = append(hot, &s.variable)
		}
	}
	for _, v := range m.values {
		if v.same != nil {
			v.same.last = max(v.same.last, v.last)
		} else {
			vectors = append(vectors, &v.variable)
		}
	}
	m.allocate(hot, len(m.scalarNames()), function)
	m.allocate(cold, mostSlots, function)
	m.allocate(vectors, m.vectors, function)

	frame := 0
	for _, v := range hot {
		v.text = m.scalarNames()[v.number]
	}
	for _, v := range cold {
		v.text = fmt.Sprintf("%d(SP)", 8*v.number)
		frame = max(frame, 8*v.number+8)
	}
	for _, v := range m.values {
		if v.same != nil {
			v.number = v.same.number
		}
		v.text = m.vectorName(v.number)
	}
	return frame
}

// finish returns the function's text.
func (m *machine) finish(function string) string {
	m.leave()
	frame := m.assignRegisters(function)
	var text strings.Builder
	fmt.Fprintf(&text, "\n// func %s(args *%s)\nTEXT ·%[1]s(SB), NOSPLIT, $%[3]d-8\n", function, m.argsType, frame)
	for _, in := range m.code {
		if in.isCopy && in.uses[0].number == in.uses[1].number {
			continue
		}
		line := in.print()
		if !strings.HasSuffix(line, ":") {
			line = "\t" + line
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
