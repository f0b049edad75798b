package officefile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/workbook"
)

const stock = "Article,Name,Count\nA1,Bolts,10\nB2,Nuts,20\nC3,Crème; fine,30\n"

func mergeTables(base string, key []string, choices merge.Choices, bob, cy string) (string, []merge.Clash, error) {
	data, clashes, err := Merge("stock.csv", []byte(base), []workbook.Version{version("bob", []byte(bob)), version("cy", []byte(cy))}, key, choices)
	return string(data), clashes, err
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(stock) }

func TestRowsAreKnownByTheirKey(t *testing.T) {
	for name, c := range map[string]struct{ base, bob, cy, want string }{
		"sorted and saved by LibreOffice": {stock, string(sample(t, "stock-bob.csv")), edited("Nuts", "Wing nuts"),
			"Article,Name,Count\nC3,Crème; fine,30\nB2,Wing nuts,25\nA1,Bolts,10\n"},
		"both add":             {stock, stock + "D4,Pins,1\n", stock + "E5,\"Nails, long\",2", stock + "D4,Pins,1\nE5,\"Nails, long\",2\n"},
		"remove and edit":      {stock, edited("A1,Bolts,10\n", ""), edited("20", "21"), edited("A1,Bolts,10\n", "", "20", "21")},
		"a new column":         {"Id,A\n1,x\n", "Id,B,A\n1,b,x\n", "Id,A\n1,y\n2,z\n", "Id,B,A\n1,b,y\n2,,z\n"},
		"a renamed column":     {"Id,A\n1,x\n", "Id,Alpha\n1,x\n", "Id,A\n1,y\n", "Id,Alpha\n1,y\n"},
		"a number respelt":     {"Id,A\n1,1.50\n", "Id,A\n1,1.5\n", "Id,A\n1,2\n", "Id,A\n1,2\n"},
		"saved in Germany":     {"Id,A,B\n1,1.50,x\n2,3.25,y\n", "sep=;\nId;A;B;\n1;1,5;z;\n2;3,25; y;\n", "Id,A,B\n1,2,x\n2,3.25,w\n", "Id,A,B\n1,2,z\n2,3.25,w\n"},
		"zeros dropped":        {"Id,Zip,N\n007,01067,1\n008,04109,2\n", "Id,Zip,N\n7,1067,5\n8,4109,2\n", "Id,Zip,N\n007,01069,1\n008,04109,2\n", "Id,Zip,N\n007,01069,5\n008,04109,2\n"},
		"7 beside 007":         {"Id,N\n007,1\n", "Id,N\n007,1\n7,2\n", "Id,N\n007,3\n", "Id,N\n007,3\n7,2\n"},
		"another decimal mark": {"Id;A;V\n1;1,50;1.1\n2;2,25;1.2\n", "Id,A,V\n1,1.5,1.1\n2,2.75,1.3\n3,0.5,\n", "Id;A;V\n1;1,50;1.1\n2;2,75;1.2\n", "Id;A;V\n1;1,50;1.1\n2;2,75;1.3\n3;0,5;\n"},
		"a key of two":         {"A,B,N\nx,1,0\nx,2,0\n", "A,B,N\nx,2,5\nx,1,0\n", "A,B,N\nx,1,7\nx,2,0\n", "A,B,N\nx,2,5\nx,1,7\n"},
		"titles and quoting":   {"\uFEFFStock;\r\n\r\nId;A\r\n\"1\";\"x\"\r\n;\r\n2;y\r\n", "Stock\nId,A\n1,x\n2,z\n", "Stock\nId\tA\n1\tx\n2\ty\n3\tq\n", "\uFEFFStock;\r\n\r\nId;A\r\n\"1\";\"x\"\r\n;\r\n2;z\r\n3;q\r\n"},
	} {
		if got, clashes, err := mergeTables(c.base, nil, nil, c.bob, c.cy); got != c.want || clashes != nil || err != nil {
			t.Errorf("%s: got %q, %v, %v; want %q", name, got, clashes, err, c.want)
		}
	}
}

func TestClashesInATable(t *testing.T) {
	bob, cy := edited("10", "11", "B2,Nuts,20\n", ""), edited("10", "12", "20", "22")
	got, clashes, err := mergeTables(stock, []string{"name"}, nil, bob, cy)
	check(t, err)
	if want := "[{Row Bolts: Count Row Bolts: Count 10 [{[bob] 11} {[cy] 12}] true} {Row Nuts Row Nuts  [{[bob] Removed it} {[cy] Entered 22}] false}]"; fmt.Sprint(clashes) != want {
		t.Error(clashes)
	}
	if got != edited("10", "<<LWE clash: bob has 11 | cy has 12>>", "20", "22") || !HasMarkers("stock.csv", []byte(got)) {
		t.Error(got)
	}
	got, clashes, _ = mergeTables(stock, []string{"name"}, merge.Choices{"Row Bolts: Count": "cy", "Row Nuts": "bob"}, bob, cy)
	if got != edited("10", "12", "B2,Nuts,20\n", "") || clashes != nil {
		t.Error(got, clashes)
	}
}

func TestWithoutAKey(t *testing.T) {
	if _, _, err := mergeTables(stock, nil, nil, edited("A1", "X1"), edited("A1", "Y1")); !errors.Is(err, ErrByLine) {
		t.Errorf("two new keys for one row gave %v", err)
	}
	for key, want := range map[string]string{"Article": `bob: lines 2 and 3 have the same key, "A1"`, "Code": "has the heading Code"} {
		if _, _, err := mergeTables(stock, []string{key}, nil, edited("B2", "A1"), stock); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the key %s gave %v", key, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add(stock, edited("10", "11"), edited("Nuts", "\"a\nb\""))
	f.Fuzz(func(t *testing.T, base, bob, cy string) {
		_, _, _ = mergeTables(base, []string{"Article"}, nil, bob, cy)
		if _, clashes, _ := mergeTables(base, nil, nil, bob, bob); clashes != nil {
			t.Errorf("the same change clashes with itself: %v", clashes)
		}
	})
}
