package rfc822

import (
	"cmp"
	"strconv"
	"strings"
)

// Param returns a parameter of a field, with the sections and the encoding of RFC 2231 undone.
func (h Header) Param(field, name string) string {
	params := splitParams(h[field])
	if value, ok := params[name+"*"]; ok {
		charset, value := cutCharset(value)
		return ToUTF8(unescape(nil, []byte(value), '%'), charset)
	}
	var joined []byte
	var charset string
	for i := 0; ; i++ {
		section := name + "*" + strconv.Itoa(i)
		if value, ok := params[section+"*"]; ok {
			if len(joined) == 0 {
				charset, value = cutCharset(value)
			}
			joined = unescape(joined, []byte(value), '%')
		} else if value, ok := params[section]; ok {
			joined = append(joined, value...)
		} else if i > 0 { // some programs count from 1
			return cmp.Or(ToUTF8(joined, charset), params[name])
		}
	}
}

// FileName returns the name that a part gives itself, which may be anything. Many programs put encoded words there.
func (h Header) FileName() string {
	return strings.TrimSpace(decodeWords(cmp.Or(
		h.Param("content-disposition", "filename"), h.Param("content-type", "name"))))
}

func cutCharset(value string) (charset, rest string) {
	if parts := strings.SplitN(value, "'", 3); len(parts) == 3 {
		return parts[0], parts[2]
	}
	return "", value
}

// splitParams lets an unquoted value run to the next semicolon, as Apple Mail leaves names with spaces unquoted.
func splitParams(field string) map[string]string {
	params := map[string]string{}
	for {
		before, rest, found := strings.Cut(field, "=")
		if !found {
			return params
		}
		before = strings.TrimSpace(before)
		name := strings.ToLower(before[strings.LastIndexAny(before, "; \t")+1:])
		var value string
		if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, `"`) {
			value, field = cutQuoted(rest[1:])
		} else {
			value, field, _ = strings.Cut(rest, ";")
			value = strings.TrimSpace(value)
		}
		if _, repeated := params[name]; !repeated {
			params[name] = value
		}
	}
}

// cutQuoted keeps a backslash that escapes nothing, as in a Windows path.
func cutQuoted(s string) (value, rest string) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '"' {
			return b.String(), s[i+1:]
		}
		if s[i] == '\\' && i+1 < len(s) && (s[i+1] == '"' || s[i+1] == '\\') {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String(), ""
}
