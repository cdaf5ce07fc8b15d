package main

func rescale(m *machine, _ string) {
	arrays := map[string]*scalar{}
	for _, name := range []string{"dst", "src", "center", "scale", "fill"} {
		arrays[name] = m.scalar(m.field(name))
	}
	offset, last := m.scalar(0), m.bytes(m.length("src"))
	m.retreat(last, m.width())
	poison := m.zero()
	one := func(offset *scalar) {
		in := func(name string) address { return at(arrays[name]).indexed(offset, 1) }
		x := m.load(in("src"))
		scaled := m.mul(m.sub(x, m.load(in("center"))), m.load(in("scale")))
		m.store(in("dst"), m.choose(x, equals, x, scaled, m.load(in("fill"))))
		m.assign(poison, m.binary(opOr, poison, m.sub(x, x)))
	}
	m.repeat(offset, less, last, func() {
		one(offset)
		m.advance(offset, m.width())
	})
	one(last) // overlaps the vector before it, so no length needs a tail
	m.storeSums(m.field("poison"), [4]*vector{poison, poison, poison, poison})
}
