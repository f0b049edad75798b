//go:build realmail

package lwe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/internal/realmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// Without a screen, LibreOffice shows that it has opened the workbook by saving it as CSV.
func TestAQuotationGetsDifferentContractsInTheOfficeAndOnTheRoad(t *testing.T) {
	o, servers, network := office.New(t), realmail.Start(t), internet(t)
	network.Route("127.0.0.1:5432", realmail.Postgres(t, "CREATE TABLE articles AS SELECT 'lens' AS name, 12.50 AS price"))
	join := func(name string) *office.Person { return onRealServers(o, servers.Account(name+"@example.org")) }
	ann, bob, cy := join("ann"), atComputer(o, join("bob"), network), atComputer(o, join("cy"), network).travels()
	path, findings, err := lwe.OpenPath("../examples/quotation")
	o.Must(err)
	same(t, len(findings), 0)
	asks := func(pricer *computer) string {
		thread := ann.New(path, office.Roles{"pricer": {pricer.Person}})
		ann.Done("request", "", office.Fields{"article": "lens", "count": "4"})
		awaitsTask(o, pricer.Person)
		pricer.allows()
		return thread
	}

	shown := t.TempDir()
	libreOffice := func(format, folder string) []string {
		return []string{"soffice", "-env:UserInstallation=file://" + t.TempDir(), "--headless", "--convert-to", format, "--outdir", folder, "{file}"}
	}
	for _, tool := range []lwe.Tool{
		{Name: "spreadsheet", Command: libreOffice("csv", shown)}, {Endings: []string{"xlsx"}, To: "pdf", Command: libreOffice("pdf", "{folder}")},
	} {
		_, err = bob.Engine.AddTool(tool)
		o.Must(err)
	}
	stock := lwe.Database{Name: "Stock", URL: "postgres://" + realmail.DatabaseUser + "@127.0.0.1/postgres"}
	_, err = bob.Engine.AddDatabase(t.Context(), stock, "wrong")
	textHas(t, fmt.Sprint(err), "stock was not set up", "password")
	_, err = bob.Engine.AddDatabase(t.Context(), stock, realmail.Password)
	o.Must(err)

	thread := asks(bob)
	page := bob.Start("price")
	same(t, fmt.Sprint(page.Services.Contract), "map[network:office performer:device reliability:retry resources:normal security:encrypted]")
	sameJSON(t, page.Fields, `{"article":"lens","count":4,"price":12.5,"rate":1.1,"total":55}`)
	settleUntil(o, "LibreOffice had opened the workbook", func() bool {
		sheet, _ := os.ReadFile(filepath.Join(shown, "quotation.csv")) // it is not there at first
		return strings.Contains(string(sheet), "Valid for (days),30")
	})
	bob.Done("price", "quote", nil)
	awaitsTask(o, ann)
	same(t, strings.HasPrefix(ann.Reads("send", "quotation.pdf"), "%PDF-"), true)
	ann.Done("send", "", nil)
	awaitsEnd(o, ann, thread)

	dialled := len(network.Dialled())
	asks(cy)
	page, err = cy.Engine.Start(lwe.Attended(t.Context(), &sitter{answers: []string{"10", "1,2"}}), cy.Task("price").ID)
	o.Must(err)
	same(t, fmt.Sprint(page.Services.Contract), "map[network:none performer:document reliability:once resources:low security:encrypted]")
	cy.Done("price", "quote", nil)
	awaitsTask(o, ann)
	same(t, ann.Start("send").Fields.Get("total").Float(), 48)
	same(t, len(network.Dialled()), dialled)
	same(t, o.Server.Sent(), 0)
}
