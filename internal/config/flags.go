package config

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// GroupAnnotation is the flag annotation that holds a setting's group, for arranging help.
// ChoicesAnnotation holds its allowed words, for shell completion.
const (
	GroupAnnotation   = "group"
	ChoicesAnnotation = "choices"
)

// AddFlags adds --config and a flag for each setting named by its key or its group ("Reading").
// Help shows the defaults of the given preset.
func AddFlags(flags *pflag.FlagSet, preset string, names ...string) {
	flags.StringP("config", "c", "", "read settings from the YAML or TOML file at this `path`")
	for _, d := range selected(names) {
		flag := flags.VarPF(&flagValue{definition: d}, d.flag(), "", d.usage())
		flag.DefValue = d.fallback(preset)
		flag.Annotations = map[string][]string{GroupAnnotation: {d.group}, ChoicesAnnotation: d.choices()}
		if d.isSwitch() {
			flag.NoOptDefVal = "true"
		}
	}
}

// JoinSwitches rewrites "--shuffle false" as "--shuffle=false", the only form that pflag reads.
func JoinSwitches(args []string) []string {
	args = slices.Clone(args)
	for i := 0; i+1 < len(args); i++ {
		if _, ok := parseSwitch(args[i+1]); !ok || !strings.HasPrefix(args[i], "--") {
			continue
		}
		if slices.ContainsFunc(definitions(), func(d definition) bool { return d.isSwitch() && d.flag() == args[i][2:] }) {
			args = slices.Replace(args, i, i+2, args[i]+"="+args[i+1])
		}
	}
	return args
}

// A flagValue only collects text, so that flags are parsed and checked like every other source.
type flagValue struct {
	definition
	values []string
}

func (f *flagValue) Type() string   { return f.placeholder() }
func (f *flagValue) String() string { return strings.Join(f.values, ",") }

// Set adds to a list of columns, gates or the like, so that their flags can be repeated, and replaces anything else.
func (f *flagValue) Set(text string) error {
	if text == "" || !f.isList() || f.tag("as") == "" {
		f.values = nil
	}
	f.values = append(f.values, f.items(text)...)
	return nil
}
