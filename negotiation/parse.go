package negotiation

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// MaxProfileSize is the most bytes that [ParseProfile] reads.
const MaxProfileSize = 64 << 10

const (
	maxDepth = 16
	shape    = "a profile is {weights: {attribute: weight}, values: {attribute: {value: utility}}}"
)

// ParseProfile reads a profile from YAML or JSON with the keys weights, values and never, and checks it. Names are
// taken as they are written, so 1.0 and 1 are different values.
func ParseProfile(data []byte) (Profile, error) {
	root, err := parseYAML(data)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Values: map[string]map[string]float64{}}
	err = eachEntry(root, func(key string, value ast.Node) (err error) {
		switch key {
		case "weights":
			p.Weights, err = numbers(value)
			return err
		case "values":
			return eachEntry(value, func(attribute string, utilities ast.Node) (err error) {
				p.Values[attribute], err = numbers(utilities)
				return err
			})
		case "never":
			p.Never, err = limits(value)
			return err
		}
		return mistake(value, "%q is not a key of a profile; it has weights, values and never", key)
	})
	if err == nil && len(p.Values) == 0 {
		err = errors.New("it has no values; " + shape)
	}
	if err == nil {
		err = p.Check()
	}
	if err != nil {
		return Profile{}, err
	}
	return p, nil
}

func parseYAML(data []byte) (root ast.Node, err error) {
	if len(data) > MaxProfileSize {
		return nil, fmt.Errorf("it is larger than %d KB, which is the most for a profile", MaxProfileSize>>10)
	}
	if data, _, err = transform.Bytes(transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), norm.NFC), data); err != nil {
		return nil, fmt.Errorf("it is not text: %w; save it as UTF-8", err)
	}
	text := strings.ReplaceAll(string(data), "\u00A0", " ") // as copied from a web page
	if at := strings.Index(text, "\n\t"); at >= 0 && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, fmt.Errorf("line %d: it is indented with a tab, which YAML does not allow; use spaces", strings.Count(text[:at], "\n")+2)
	}
	tokens, depth := lexer.Tokenize(text), 0
	for _, t := range tokens {
		switch t.Type {
		case token.MappingStartType, token.SequenceStartType:
			depth++
		case token.MappingEndType, token.SequenceEndType:
			depth--
		}
		if depth > maxDepth {
			return nil, fmt.Errorf("line %d: it is nested more than %d deep; look for brackets that are not closed", t.Position.Line, maxDepth)
		}
	}
	file, err := parser.Parse(tokens, 0)
	if located := yaml.Error(nil); errors.As(err, &located) && located.GetToken() != nil {
		return nil, fmt.Errorf("line %d: %s; %s", located.GetToken().Position.Line, located.GetMessage(), shape)
	}
	if err != nil {
		return nil, err
	}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if root != nil {
			return nil, mistake(doc.Body, "a second YAML document starts here; give each profile a file of its own")
		}
		root = doc.Body
	}
	if root == nil {
		return nil, errors.New("it is empty; " + shape)
	}
	return root, nil
}

func mistake(at ast.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", at.GetToken().Position.Line, fmt.Sprintf(format, args...))
}

func eachEntry(node ast.Node, do func(key string, value ast.Node) error) error {
	entries, ok := node.(*ast.MappingNode)
	if !ok {
		return mistake(node, "names with colons belong here; %s", shape)
	}
	for _, entry := range entries.Values {
		key, err := word(entry.Key)
		if err == nil {
			err = do(key, entry.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func word(node ast.Node) (string, error) {
	switch node.(type) {
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return node.GetToken().Value, nil
	}
	return "", mistake(node, "a word or a number belongs here; %s", shape)
}

func numbers(node ast.Node) (map[string]float64, error) {
	numbers := map[string]float64{}
	return numbers, eachEntry(node, func(key string, value ast.Node) error {
		text, _ := word(value) // What is no word is no number either.
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return mistake(value, "%q needs a number with a decimal point, such as 0.5", key)
		}
		numbers[key] = number
		return nil
	})
}

func limits(node ast.Node) ([]Terms, error) {
	list, ok := node.(*ast.SequenceNode)
	if !ok {
		return nil, mistake(node, "never needs a list, such as [{network: mobile, size: large}]")
	}
	var limits []Terms
	for _, item := range list.Values {
		terms := Terms{}
		err := eachEntry(item, func(attribute string, value ast.Node) (err error) {
			terms[attribute], err = word(value)
			return err
		})
		if err != nil {
			return nil, err
		}
		limits = append(limits, terms)
	}
	return limits, nil
}
