package guard

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/value"
)

type function struct {
	usage       string
	least, most int
	eval        func(args []value.Value) value.Value
}

var functions = map[string]function{
	"sum":      {"sum(list) or sum(a, b, ...)", 1, MaxLength, sum},
	"avg":      {"avg(list) or avg(a, b, ...)", 1, MaxLength, average},
	"min":      {"min(list) or min(a, b, ...)", 1, MaxLength, extreme(-1)},
	"max":      {"max(list) or max(a, b, ...)", 1, MaxLength, extreme(1)},
	"count":    {"count(list) or count(list, value)", 1, 2, count},
	"abs":      {"abs(number)", 1, 1, onNumber(math.Abs)},
	"floor":    {"floor(number)", 1, 1, onNumber(math.Floor)},
	"ceil":     {"ceil(number)", 1, 1, onNumber(math.Ceil)},
	"round":    {"round(number) or round(number, places)", 1, 2, round},
	"contains": {"contains(list, value) or contains(text, text)", 2, 2, contains},
	"empty":    {"empty(field)", 1, 1, func(args []value.Value) value.Value { return value.Bool(args[0].IsEmpty()) }},
	"lower":    {"lower(text)", 1, 1, onText(strings.ToLower)},
	"upper":    {"upper(text)", 1, 1, onText(strings.ToUpper)},
	"days":     {"days(from, to)", 2, 2, days},
}

func unknownFunction(name string) error {
	lower := strings.ToLower(name)
	if _, known := functions[lower]; known {
		return fmt.Errorf("write %s in small letters", name)
	}
	if lower == "today" || lower == "now" {
		return fmt.Errorf("there is no %s(), as everyone must get the same answer on any day; use a date field", name)
	}
	return fmt.Errorf("%s is not a function; the functions are %s", name,
		strings.Join(slices.Sorted(maps.Keys(functions)), ", "))
}

// flatten appends every text, number and bool among the values, however deep.
func flatten(flat, values []value.Value) []value.Value {
	for _, v := range values {
		switch v.Kind() {
		case value.KindNil, value.KindList, value.KindMap:
			flat = flatten(flat, entries(v))
		default:
			flat = append(flat, v)
		}
	}
	return flat
}

func sum(args []value.Value) value.Value {
	total := value.Number(0)
	for _, v := range flatten(nil, args) {
		total = arithmetic("+", total, v)
	}
	return total
}

func average(args []value.Value) value.Value {
	return arithmetic("/", sum(args), value.Number(float64(len(flatten(nil, args)))))
}

func extreme(wanted int) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value {
		var best value.Value
		for i, v := range flatten(nil, args) {
			if i == 0 {
				best = v
			}
			sign, ordered := compare(v, best)
			if !ordered {
				return value.Value{}
			}
			if sign == wanted {
				best = v
			}
		}
		return best
	}
}

func count(args []value.Value) value.Value {
	counted := 0
	for _, v := range entries(args[0]) {
		if len(args) == 1 && v.Kind() != value.KindNil || len(args) == 2 && v.Equal(args[1]) {
			counted++
		}
	}
	return value.Number(float64(counted))
}

func contains(args []value.Value) value.Value {
	if args[0].Kind() == value.KindText {
		return value.Bool(isWord(args[1]) && strings.Contains(args[0].String(), args[1].String()))
	}
	return value.Bool(slices.ContainsFunc(flatten(nil, args[:1]), args[1].Equal))
}

func onNumber(f func(float64) float64) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value {
		if args[0].Kind() != value.KindNumber {
			return value.Value{}
		}
		return value.Number(f(args[0].Float()))
	}
}

func onText(f func(string) string) func([]value.Value) value.Value {
	return func(args []value.Value) value.Value {
		if args[0].Kind() != value.KindText {
			return value.Value{}
		}
		return value.Text(f(args[0].String()))
	}
}

func round(args []value.Value) value.Value {
	places := value.Number(0)
	if len(args) == 2 {
		places = args[1]
	}
	if args[0].Kind() != value.KindNumber || places.Kind() != value.KindNumber {
		return value.Value{}
	}
	return Round(args[0].Float(), int(max(-300, min(300, places.Float()))))
}

func days(args []value.Value) value.Value {
	from, isFrom := date(args[0])
	to, isTo := date(args[1])
	if !isFrom || !isTo {
		return value.Value{}
	}
	return value.Number(float64((to.Unix() - from.Unix()) / (24 * 60 * 60)))
}

func date(v value.Value) (time.Time, bool) {
	if v.Kind() != value.KindText {
		return time.Time{}, false
	}
	day, err := time.Parse(time.DateOnly, v.String())
	return day, err == nil
}
