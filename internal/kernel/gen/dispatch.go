package main

import (
	"fmt"
	"go/format"
	"log"
	"strings"
)

// dispatch writes the Go side for one architecture, or for all the rest if arch is empty. It uses
// direct calls, not a table of functions, so that argument structs stay on the caller's stack.
func dispatch(arch string) string {
	var methods, stubs strings.Builder
	for _, f := range families {
		parameters, arguments := "args *"+f.args(), "args"
		if f.selector != "" {
			parameters, arguments = "variant "+f.selector+", "+parameters, "variant, args"
		}
		var cases strings.Builder
		for _, l := range levels {
			if l.arch != arch {
				continue
			}
			for _, variant := range f.variantsOn(l) {
				condition := "s.level == level" + l.name
				if f.selector != "" {
					condition += fmt.Sprintf(" && variant == %q", variant)
				}
				fmt.Fprintf(&cases, "case %s:\n%s(args)\n", condition, f.symbol(variant, l))
				fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %s(args *%s)\n", f.symbol(variant, l), f.args())
			}
		}
		body := fmt.Sprintf("%sGo(%s)", f.name, arguments)
		if cases.Len() > 0 {
			body = fmt.Sprintf("switch {\n%sdefault:\n%s\n}", &cases, body)
		}
		fmt.Fprintf(&methods, "\nfunc (s *Set) %s(%s) {\n%s\n}\n", f.name, parameters, body)
	}
	header := banner
	if arch == "" {
		header += "//go:build !amd64 && !arm64\n\n"
	}
	source, err := format.Source([]byte(header + "package kernel\n" + methods.String() + stubs.String()))
	if err != nil {
		log.Fatal(err)
	}
	return string(source)
}
