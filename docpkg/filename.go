package docpkg

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	maxFileName  = 512 // leaves half of macOS's PATH_MAX for the task's folder
	maxElement   = 255
	maxFileDepth = 16
	maxExtension = 16
)

var (
	// deviceName matches what Windows opens as a device, whatever the extension.
	deviceName = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[0-9¹²³])( *(?:\..*)?)$`)
	// shortName matches the 8.3 aliases of Windows, through which one file could overwrite another.
	shortName = regexp.MustCompile(`^([^. ]{1,6})~([0-9]{1,6})(\.[^. ]{1,3})?$`)
)

// CheckFileName says why name, slash-separated and relative to files/, cannot be used on every system.
func CheckFileName(name string) error {
	if problem := nameProblem(name); problem != "" {
		return fmt.Errorf("the file name %.120q %s; rename it, for example to %.120q",
			name, problem, CleanFileName(name))
	}
	return nil
}

func nameProblem(name string) string {
	switch {
	case name == "":
		return "is empty"
	case len(name) > maxFileName:
		return fmt.Sprintf("is longer than %d bytes", maxFileName)
	case strings.Count(name, "/") >= maxFileDepth:
		return fmt.Sprintf("has more than %d levels", maxFileDepth)
	case !utf8.ValidString(name):
		return "is not valid Unicode text"
	case !norm.NFC.IsNormalString(name):
		return "has letters in a form that differs between systems (not Unicode NFC)"
	case name[0] == '/':
		return "leads outside the document's folder"
	}
	for _, r := range name {
		if isForbidden(r) {
			return fmt.Sprintf("has the character %q, which not every system allows", r)
		}
	}
	for element := range strings.SplitSeq(name, "/") {
		if problem := elementProblem(element); problem != "" {
			return problem
		}
	}
	return ""
}

func elementProblem(element string) string {
	seen := visible(element)
	switch {
	case seen == "..":
		return "leads outside the document's folder"
	case seen == "":
		return "has a folder or file without a name"
	case len(element) > maxElement:
		return fmt.Sprintf("has a folder or file name of more than %d bytes", maxElement)
	case strings.HasSuffix(seen, ".") || strings.HasSuffix(seen, " "):
		return "has a name that ends in a dot or a space, which Windows drops"
	case deviceName.MatchString(element):
		return "has a name that Windows keeps for a device"
	case shortName.MatchString(element):
		return "looks like the short name that Windows gives to another file"
	}
	return ""
}

func isForbidden(r rune) bool {
	return strings.ContainsRune(`<>:"\|?*`, r) || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp,
		unicode.Bidi_Control, unicode.Noncharacter_Code_Point)
}

// visible drops the characters that HFS+ ignores in a name. Persian and emoji need some of them, so they are allowed.
func visible(name string) string {
	return strings.Map(func(r rune) rune {
		if r == 0x200c || r == 0x200d || r >= 0x206a && r <= 0x206f || r == 0xfeff {
			return -1
		}
		return r
	}, name)
}

// CleanFileName returns the nearest name that CheckFileName accepts: name itself, if it does.
// Two names may give one result.
func CleanFileName(name string) string {
	if nameProblem(name) == "" {
		return name
	}
	name = strings.Map(func(r rune) rune {
		if isForbidden(r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(name, "_"))
	var elements []string
	for element := range strings.SplitSeq(name, "/") {
		if element = cleanElement(element); element != "" {
			elements = append(elements, element)
		}
	}
	if len(elements) == 0 {
		return "file"
	}
	// The innermost folders give way, so that the file keeps its own name.
	file, folders := elements[len(elements)-1], elements[:min(len(elements), maxFileDepth)-1]
	for len(strings.Join(folders, "/"))+1+len(file) > maxFileName {
		folders = folders[:len(folders)-1]
	}
	return strings.Join(append(folders, file), "/")
}

func cleanElement(element string) string {
	element = norm.NFC.String(element)
	// One repair can call for another, as when cutting a name leaves a dot at its end.
	for element != "" && elementProblem(element) != "" {
		element = strings.TrimRightFunc(element, func(r rune) bool {
			return r == '.' || r == ' ' || visible(string(r)) == ""
		})
		element = deviceName.ReplaceAllString(element, "${1}_${2}")
		element = shortName.ReplaceAllString(element, "${1}_${2}${3}")
		if len(element) > maxElement {
			extension := path.Ext(element)
			if len(extension) > maxExtension {
				extension = ""
			}
			element = cutBytes(element, maxElement-len(extension)) + extension
		}
		element = norm.NFC.String(element)
	}
	return element
}

// cutBytes returns as many whole characters of s as fit in n bytes.
func cutBytes(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// FoldFileName returns a key that is equal for names which Windows or macOS may take for the same.
func FoldFileName(name string) string {
	// Windows compares in upper case, which joins a few letters that folding keeps apart, such as ı and i.
	return norm.NFC.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(visible(name)))))
}

// CheckFileNames checks each name, and that all of them can lie in one folder on every system.
func CheckFileNames(names []string) error {
	type use struct {
		spelling string
		folder   bool
	}
	used := map[string]use{}
	for _, name := range names {
		if err := CheckFileName(name); err != nil {
			return err
		}
		for at, folder := name, false; at != "."; at, folder = path.Dir(at), true {
			key := FoldFileName(at)
			if other, taken := used[key]; taken && (!folder || other != use{at, true}) {
				return clash(other.spelling, at, other.folder != folder)
			}
			used[key] = use{at, folder}
		}
	}
	return nil
}

func clash(first, second string, fileAndFolder bool) error {
	text := fmt.Sprintf("%q and %q are the same name on Windows and macOS", first, second)
	if fileAndFolder {
		text = fmt.Sprintf("%q is the name of both a file and a folder", second)
	} else if first == second {
		text = fmt.Sprintf("two files are called %q", first)
	}
	return errors.New(text + "; rename one of them")
}

var riskyExtensions = strings.Fields(`.ade .adp .apk .appx .appxbundle .bat .cab .chm .cmd .com .cpl .diagcab .diagcfg
	.diagpkg .dll .dmg .ex .ex_ .exe .hta .img .ins .iso .isp .jar .jnlp .js .jse .lib .lnk .mde .mjs .msc .msi .msix
	.msixbundle .msp .mst .nsh .pif .ps1 .scr .sct .shb .sys .vb .vbe .vbs .vhd .vxd .wsc .wsf .wsh .xll`)

// RiskyFileName reports whether Gmail refuses files of this type, even compressed or inside an archive.
func RiskyFileName(name string) bool {
	name = strings.ToLower(strings.TrimRight(visible(name), ". "))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".bz2")
	return slices.Contains(riskyExtensions, path.Ext(name))
}
