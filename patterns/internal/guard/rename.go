package guard

import "strings"

// Rename returns an expression with each of its [Expr.Names] replaced, and the rest as written. One that cannot be
// parsed comes back unchanged.
func Rename(src string, rename func(dotted string) string) string {
	expr, err := Parse(src)
	if err != nil {
		return src
	}
	var out strings.Builder
	copied := 0
	var visit func(*node)
	visit = func(n *node) {
		name := n.dotted()
		if name == "" {
			for _, arg := range n.args {
				visit(arg)
			}
			return
		}
		out.WriteString(src[copied:n.start])
		for i, word := range strings.Split(rename(name), ".") {
			switch {
			case i == 0:
				out.WriteString(word)
			case IsKeyword(word):
				out.WriteString(`["` + word + `"]`)
			default:
				out.WriteString("." + word)
			}
		}
		if copied = n.start + len(n.source); leadingName(src[copied:]) != "" {
			out.WriteString(" ") // as in (a).b["c"]or d
		}
	}
	visit(expr.root)
	return out.String() + src[copied:]
}
