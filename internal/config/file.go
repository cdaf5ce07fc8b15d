package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A fileDecoder is the viper decoder for one config file. It keeps each value as it was written,
// with its line: viper's own would turn a column named 007 into 7 and 1.5 epochs into 1.
type fileDecoder struct{ path string }

func (f fileDecoder) Decoder(string) (viper.Decoder, error) { return f, nil }

func (f fileDecoder) read(layers *viper.Viper) error {
	raw, err := os.ReadFile(f.path)
	if err != nil {
		return fmt.Errorf("cannot read the config: %w", err)
	}
	layers.SetConfigType("yaml") // viper insists on a type; Decode goes by the file's name
	err = layers.ReadConfig(transform.NewReader(bytes.NewReader(raw), unicode.BOMOverride(transform.Nop)))
	if wrapped, ok := errors.AsType[viper.ConfigParseError](err); ok {
		return wrapped.Unwrap()
	}
	return err
}

// An entry is a key of a config file with its value as written.
type entry struct {
	key            string
	line           int
	values         []string
	null, compound bool // compound: neither a scalar nor a list of scalars
	list           bool
}

func (f fileDecoder) Decode(text []byte, into map[string]any) error {
	parse := f.parseYAML
	if strings.EqualFold(filepath.Ext(f.path), ".toml") {
		parse = f.parseTOML
	}
	entries, err := parse(text)
	if err != nil {
		return err
	}
	for _, e := range entries {
		from := origin{FromFile, fmt.Sprintf("%s:%d", f.path, e.line)}
		d, err := lookup(e.key)
		switch {
		case e.compound:
			return fmt.Errorf("%s: %q must hold a value or a list; settings are not nested in sections", from.place, e.key)
		case err != nil:
			return fmt.Errorf("%s: %w", from.place, err)
		case into[e.key] != nil:
			return fmt.Errorf("%s: %s is set twice; remove one", from.place, e.key)
		case e.null:
			continue
		case !e.list:
			e.values = d.items(e.values[0])
		}
		if d.tag("as") == "path" && len(e.values) == 1 && e.values[0] != "-" && !filepath.IsAbs(e.values[0]) {
			e.values[0] = filepath.Join(filepath.Dir(f.path), e.values[0])
		}
		into[e.key] = given{e.values, from}
	}
	return nil
}

func (f fileDecoder) parseYAML(text []byte) ([]entry, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return nil, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: expected lines such as \"target: price\" (a TOML file's name must end in .toml)", f.path, root.Line)
	}
	var entries []entry
	for i := 0; i < len(root.Content); i += 2 {
		key, value := root.Content[i], resolveAlias(root.Content[i+1])
		e := entry{key: key.Value, line: key.Line, null: value.Tag == "!!null", list: value.Kind == yaml.SequenceNode}
		items := []*yaml.Node{value}
		if e.list {
			items = value.Content
		}
		for _, item := range items {
			item = resolveAlias(item)
			e.compound = e.compound || item.Kind != yaml.ScalarNode
			e.values = append(e.values, item.Value)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (f fileDecoder) parseTOML(text []byte) ([]entry, error) {
	if syntax, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(text, new(map[string]any))); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("%s:%d: %w", f.path, line, syntax)
	}
	var entries []entry
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		e := entry{key: string(keys.Node().Data), line: parser.Shape(keys.Node().Raw).Start.Line}
		e.compound = expression.Kind != unstable.KeyValue || !keys.IsLast()
		add := func(item *unstable.Node) {
			e.compound = e.compound || item.Kind == unstable.Array || item.Kind == unstable.InlineTable
			e.values = append(e.values, string(item.Data))
		}
		switch {
		case e.compound:
		case expression.Value().Kind == unstable.Array:
			e.list = true
			for items := expression.Value().Children(); items.Next(); {
				add(items.Node())
			}
		default:
			add(expression.Value())
		}
		entries = append(entries, e)
	}
	return entries, parser.Error()
}
